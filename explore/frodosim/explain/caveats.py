"""What a report must say of a design, lest its reader count on more than is there."""

from frodosim.costs import Technology, own_rtl
from frodosim.design import Design


def in_own_rtl(design: Design, technology: Technology) -> str:
    """What `frodosim rtl` would give, since the other figures may be of another circuit."""
    cost = own_rtl(design, technology)
    columns = cost.columns()
    area = f"{columns['lut']:,} LUTs" if "lut" in columns else f"{columns['area_mm2']:.3g} mm²"
    return f"in {area} at {cost.max_frequency_mhz:.0f} MHz on {cost.technology.name}"


def masking_caveat(design: Design) -> str | None:
    if not design.in_effect["matrix.masked_decrypt"]:
        return None
    return (
        "Masking covers the product B′S only. Keccak, the sampler, decode and compare are not "
        "masked, and neither the cycles nor the costs include masking them."
    )
