"""What a report must say of a design, lest its reader count on more than is there."""

from frodosim.design import Design


def masking_caveat(design: Design) -> str | None:
    if not design.in_effect["matrix.masked_decrypt"]:
        return None
    return (
        "Masking covers the product B′S only. Keccak, the sampler, decode and compare are not "
        "masked, and neither the cycles nor the costs include masking them."
    )
