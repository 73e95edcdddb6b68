"""The papers' own figures, from configs/published/. Nothing here is simulated or estimated."""

from typing import NamedTuple

from frodosim.design import Design, load_design
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table

DLS26_UNROLLS = {16: 1, 32: 2, 64: 3}  # of its Keccak core, by lanes


class Implementation(NamedTuple):
    """A published FPGA design. Its area is its authors', on their device, and is no estimate."""

    design: str  # the preset that models it
    device: str
    technology: str | None  # the bundled technology of that device, if there is one
    lut: int  # the four areas include the cores that make random bits
    ff: int
    dsp: int
    bram: float
    frequency_mhz: float
    time_ms: dict[str, float]  # by operation
    source: str


def table(name: str, **cells: object) -> list[dict[str, str]]:
    """The rows of one file that have those cells, as printed."""
    rows = read_table(CONFIGS / "published" / f"{name}.csv").rows
    return [row for _, row in rows if all(row[k] == str(cells[k]) for k in cells)]


def row(name: str, **cells: object) -> dict[str, str]:
    return table(name, **cells)[0]


def brams(area: dict[str, str]) -> float:
    """In blocks of 36 kb. HOKG18 counts those of 18."""
    return float(area["bram"]) / (2 if area.get("design") == "hokg18" else 1)


def implementations(n: int = 640) -> list[Implementation]:
    """Every FPGA design that was published for that size, with its times for the SHAKE set."""
    others = [_other(area, n) for area in table("other_area", n=n)]
    return [_dls26(area, n) for area in table("dls26_table4")] + others


def _dls26(area: dict[str, str], n: int) -> Implementation:
    """Table 4 leaves out the SHAKE and AES cores, so Table 2's are added."""
    unroll = DLS26_UNROLLS[int(area["t"])]
    shake = row("dls26_table2", platform="fpga", prng="shake128", unroll=unroll)
    aes = row("dls26_table2", platform="fpga", prng="aes128")
    timings = table("dls26_table5", prng="shake", t=area["t"], n=n)
    return Implementation(
        design=f"dls26-t{area['t']}",
        device="Zynq UltraScale+",
        technology="zynq-ultrascale",
        lut=sum(int(each["lut"]) for each in (area, shake, aes)),
        ff=sum(int(each["ff"]) for each in (area, shake, aes)),
        dsp=int(area["dsp"]),
        bram=float(area["bram"]),
        frequency_mhz=float(area["freq_mhz"]),
        time_ms={each["operation"]: _time_ms(each) for each in timings},
        source="DLS26 Tables 2, 4 and 5",
    )


def _other(area: dict[str, str], n: int) -> Implementation:
    its_own = table("other_timing", design=area["design"])
    timings = [each for each in its_own if each["parameter_set"].endswith(f"-{n}-SHAKE")]
    return Implementation(
        design=area["design"],
        device=area["device"],
        technology="artix7",
        lut=int(area["lut"]),
        ff=int(area["ff"]),
        dsp=int(area["dsp"]),
        bram=float(area["bram"]),
        frequency_mhz=float(area["freq_mhz"]),
        time_ms={each["operation"]: _time_ms(each) for each in timings},
        source=f"{area['source']}; the sum of three modules, one for each operation",
    )


def _time_ms(timing: dict[str, str]) -> float:
    """From cycles and clock where both are printed, and otherwise from the rate."""
    if timing.get("cycles") and timing["freq_mhz"]:
        return round(int(timing["cycles"]) / float(timing["freq_mhz"]) / 1000, 4)
    return round(1000 / float(timing["ops_per_s"]), 4)


def as_published(design: Design, n: int) -> dict[str, object] | None:
    """The authors' own figures on their own device, if this is their design unchanged."""
    for each in implementations(n):
        if each.design == design.name and design == load_design(each.design):
            return {key: value for key, value in each._asdict().items() if key != "time_ms"}
    return None
