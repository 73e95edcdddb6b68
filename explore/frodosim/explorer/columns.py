"""The figures of designs.csv: what each is called, which way is better, and whose error it has."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from frodosim.costs import Technology, estimate

DIGITS = 12  # of a figure: enough for any use, and too few for rounding noise to break a tie


class Figure(NamedTuple):
    label: str
    unit: str = ""
    error: str = ""  # the column with its relative error; empty where it is exact
    follows: str = ""  # the figure with which it moves when prices are drawn
    maximise: bool = False

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def direction(self) -> str:
        return "max" if self.maximise else "min"

    @property
    def sign(self) -> int:
        """The factor with which less is better."""
        return -1 if self.maximise else 1


_TIME, _RATE = ("frequency_error", "time_ms"), ("frequency_error", "frequency_mhz", True)
_ENERGY, _POWER = ("energy_error", "energy_uj"), ("power_error", "power_w")

_OF_WORKLOAD = {
    "time_ms": Figure("time", "ms", *_TIME),
    "worst_time_ms": Figure("worst time", "ms", *_TIME),
    "energy_uj": Figure("energy", "µJ", *_ENERGY),
    "worst_energy_uj": Figure("worst energy", "µJ", *_ENERGY),
    "time_area": Figure("time × area", "", "time_area_error", "time_area"),
    "cycles": Figure("cycles"),
    "worst_cycles": Figure("worst cycles"),
    "ops_per_s": Figure("operations a second", "", *_RATE),
    "sustained_ops_per_s": Figure("sustained operations a second", "", *_RATE),
    "utilization": Figure("utilization", maximise=True),
}
OF_SERVICE = {
    "engines": Figure("engines"),
    "p99_ms": Figure("99th percentile of latency", "ms", follows="time_ms"),
    "system_equivalent_lut": Figure(
        "system equivalent LUTs", "", "system_equivalent_error", "equivalent_lut"
    ),
    "system_lut": Figure("system LUTs", "", "system_error", "lut"),
    "system_mm2": Figure("system area", "mm²", "system_error", "area_mm2"),
}
_ESTIMATED_AREAS = {
    "lut": "LUTs",
    "ff": "flip-flops",
    "core_lut": "core LUTs",
    "core_ff": "core flip-flops",
    "area_mm2": "area",
    "logic_mm2": "logic area",
    "memory_mm2": "memory area",
    "core_logic_mm2": "core logic area",
    "io_mm2": "I/O area",
}
FIGURES = (
    _OF_WORKLOAD
    | OF_SERVICE
    | {
        "frequency_mhz": Figure("clock", "MHz", *_RATE),
        "max_frequency_mhz": Figure(
            "fastest clock", "MHz", "frequency_error", "max_frequency_mhz", True
        ),
        "power_w": Figure("power", "W", *_POWER),
        "core_power_w": Figure("core power", "W", *_POWER),
        "equivalent_lut": Figure("equivalent LUTs", "", "equivalent_error", "equivalent_lut"),
        "device_share": Figure("share of the device", "", "area_error", "device_share"),
        "dsp": Figure("DSPs"),
        "bram": Figure("BRAMs"),
        "io_bram": Figure("I/O BRAMs"),
        **{
            name: Figure(label, "mm²" * name.endswith("mm2"), "area_error", name)
            for name, label in _ESTIMATED_AREAS.items()
        },
        "memory_kib": Figure("working memory", "KiB"),
    }
)
_UNITLESS = ("time_area", "utilization", "device_share")


def figure(column: str) -> Figure:
    """That of a column, or of an objective that is a formula, whose text names its column.

    An objective's direction is the spec's: see `Spec.figure`.
    """
    return FIGURES.get(column) or Figure(column, error=f"error of {column}")


def cost_columns(technology: Technology) -> list[str]:
    return list(estimate("ref-t16", technology).columns())


def design_columns(technology: Technology) -> list[str]:
    """What a constraint may name, beside the knobs."""
    costs = cost_columns(technology)
    errors = [
        "energy_error",
        "time_area_error",
        *["equivalent_error"] * (technology.kind == "fpga"),
    ]
    return [*_OF_WORKLOAD, "bottleneck", "assumptions", *costs, *errors, "memory_kib", "buildable"]


def system_column(technology: Technology) -> str:
    """The one that stands for a system's area."""
    return "system_equivalent_lut" if technology.kind == "fpga" else "system_mm2"


def service_columns(technology: Technology) -> list[str]:
    """Those that [service] adds."""
    on_fpga = ["system_equivalent_error", "system_lut"] * (technology.kind == "fpga")
    return ["engines", "p99_ms", system_column(technology), *on_fpga, "system_error"]


def equivalent_error(columns: Mapping[str, Any]) -> float:
    """Of `equivalent_lut`, in which only the LUTs have a range. Of an ASIC, the area's own."""
    estimated = columns["lut"] / columns["equivalent_lut"] if "lut" in columns else 1
    return round(float(columns["area_error"] * estimated), 4)


def number(value: float) -> str:
    """To four figures, or in whole units from 1,000 up."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def percent(share: float) -> str:
    """To a tenth under 10%, and never 0% or 100% unless it is so."""
    if share and abs(share) < 0.0005:
        return f"{100 * share:.1g}%" if abs(share) >= 1e-6 else "0.0%"
    return f"{share:.1%}" if 0 < abs(share) < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def has_unit(column: str) -> bool:
    return column in FIGURES and column not in _UNITLESS


def amount(column: str, value: float) -> str:
    """Such as "0.35 ms" or "46,561 LUTs"."""
    unit = figure(column).unit or figure(column).label
    return f"{number(value)} {unit}" if has_unit(column) else number(value)


def rounded(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind != "i":
        values = values.copy()
        values[:] = [float(f"{value:.{DIGITS}g}") for value in values.tolist()]
    return values
