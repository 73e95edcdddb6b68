"""What reproducing one paper gives: findings, tables and figures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from frodosim.design import Design
from frodosim.files.tables import write_table

Row = dict[str, Any]


class Finding(NamedTuple):
    """One line of the summary. With no bound it is only reported, and `passed` is None."""

    subject: str
    result: str
    bound: str = ""
    passed: bool | None = None


class Table(NamedTuple):
    """`rows` go to NAME.csv and to JSON. `header` and `lines` are the same, laid out to be read."""

    name: str
    title: str
    note: str
    rows: list[Row]
    header: Sequence[str]
    lines: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Report:
    paper: str
    findings: list[Finding]
    tables: list[Table]
    # By file name, the function that draws the figure at a path. Drawing waits until it is wanted.
    figures: Mapping[str, Callable[[Path], None]] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return all(finding.passed is not False for finding in self.findings)

    def write(self, folder: Path) -> list[Path]:
        """Saves the tables and figures, and returns their paths."""
        for table in self.tables:
            write_table(folder / f"{table.name}.csv", table.rows)
        for name, draw in self.figures.items():
            draw(folder / name)
        names = [*(f"{table.name}.csv" for table in self.tables), *self.figures]
        return [folder / name for name in names]


def error_percent(ours: float, low: float, high: float | None = None) -> float:
    """How far ours is from a published figure, or from the nearest end of a published range."""
    nearest = min(max(ours, low), low if high is None else high)
    return round(100 * (ours - nearest) / nearest, 4) + 0.0


def signed(percent: float, digits: int = 2) -> str:
    return f"{percent:+.{digits}f}%" if round(percent, digits) else f"{0:.{digits}f}%"


def worst_within(subject: str, errors: Iterable[float], bound: float) -> Finding:
    worst = max(map(abs, errors))
    return Finding(subject, f"worst {worst:.2f}%", f"{bound:g}%", worst <= bound)


def calibrated_knobs(design: Design, parameter_set: str) -> str:
    """Those that bear on this set, with their values."""
    knobs = {note.knob: None for note in design.notes(parameter_set) if note.kind == "calibrated"}
    return "; ".join(f"{knob}={design[knob]}" for knob in knobs)


def speed(cycles: int, mhz: float, prefix: str = "") -> Row:
    """The columns for a count at a clock."""
    return {
        f"{prefix}mhz": mhz,
        f"{prefix}time_ms": round(cycles / mhz / 1000, 4),
        f"{prefix}ops_per_s": round(mhz * 1e6 / cycles, 1),
    }
