"""The figures of designs.csv: what each is called, which way is better, and whose error it has."""

from typing import NamedTuple

from frodosim.costs import Technology, estimate


class Figure(NamedTuple):
    label: str
    unit: str = ""
    error: str = ""  # the column with its relative error; empty where it is exact
    maximise: bool = False

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


_OF_WORKLOAD = {
    "time_ms": Figure("time", "ms", "frequency_error"),
    "worst_time_ms": Figure("worst time", "ms", "frequency_error"),
    "energy_uj": Figure("energy", "µJ", "energy_error"),
    "worst_energy_uj": Figure("worst energy", "µJ", "energy_error"),
    "time_area": Figure("time × area", "", "time_area_error"),
    "cycles": Figure("cycles"),
    "worst_cycles": Figure("worst cycles"),
    "ops_per_s": Figure("operations a second", "", "frequency_error", maximise=True),
    "sustained_ops_per_s": Figure("sustained operations a second", "", "frequency_error", True),
    "utilization": Figure("utilization", maximise=True),
}
FIGURES = _OF_WORKLOAD | {
    "frequency_mhz": Figure("clock", "MHz", "frequency_error", maximise=True),
    "power_w": Figure("power", "W", "power_error"),
    "core_power_w": Figure("core power", "W", "power_error"),
    "lut": Figure("LUTs", "", "area_error"),
    "ff": Figure("flip-flops", "", "area_error"),
    "dsp": Figure("DSPs"),
    "bram": Figure("BRAMs", "", "area_error"),
    "core_lut": Figure("core LUTs", "", "area_error"),
    "core_ff": Figure("core flip-flops", "", "area_error"),
    "io_bram": Figure("I/O BRAMs", "", "area_error"),
    "area_mm2": Figure("area", "mm²", "area_error"),
    "logic_mm2": Figure("logic area", "mm²", "area_error"),
    "memory_mm2": Figure("memory area", "mm²", "area_error"),
    "core_logic_mm2": Figure("core logic area", "mm²", "area_error"),
    "io_mm2": Figure("I/O area", "mm²", "area_error"),
    "memory_kib": Figure("working memory", "KiB"),
}
UNITLESS = ("time_area", "utilization")


def cost_columns(technology: Technology) -> list[str]:
    return list(estimate(technology.accelerators[0].design, technology).columns())


def design_columns(technology: Technology) -> list[str]:
    """What a constraint may name, beside the knobs."""
    costs = cost_columns(technology)
    errors = ["energy_error", "time_area_error"]
    return [*_OF_WORKLOAD, "bottleneck", "assumptions", *costs, *errors, "memory_kib"]


def number(value: float) -> str:
    """To four figures, or in whole units from 1,000 up."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def amount(column: str, value: float) -> str:
    """Such as "0.35 ms" or "46,561 LUTs"."""
    figure = FIGURES[column]
    return number(value) if column in UNITLESS else f"{number(value)} {figure.unit or figure.label}"
