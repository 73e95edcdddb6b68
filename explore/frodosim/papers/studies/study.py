"""What a study gives, and its folder: a page of findings, a figure, and tables."""

import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from frodosim.errors import CheckError
from frodosim.explorer.columns import number
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.frames import write_frame
from frodosim.explorer.searching import search
from frodosim.explorer.spec import BUNDLED, Spec
from frodosim.explorer.sweeping import explore
from frodosim.files import write_atomic
from frodosim.files.plotting import save

LANES, UNROLL = "matrix.lanes", "shake.unroll"
_DIGITS = 5


class Run(NamedTuple):
    """Takes a bundled spec by its name."""

    jobs: int | None

    def __call__(self, spec: str | Spec) -> Exploration:
        """Sweeps it, or a spec that was made from one."""
        source = BUNDLED / f"{spec}.toml" if isinstance(spec, str) else spec
        return _checked(explore(source, jobs=self.jobs))

    def search(self, spec: str, designs: int | None = None) -> Exploration:
        return _checked(search(BUNDLED / f"{spec}.toml", jobs=self.jobs, designs=designs))


def _checked(found: Exploration) -> Exploration:
    if found.failures:
        raise CheckError(found.failures[0])
    return found


class Table(NamedTuple):
    name: str
    caption: str
    rows: pd.DataFrame
    on_page: bool = True  # a long one is only linked


class Study(NamedTuple):
    title: str
    specs: list[str]
    findings: list[str]
    figure: Figure
    tables: list[Table]
    files: Mapping[str, str] = {}


def claim(holds: object, sentence: str) -> str:
    """A finding whose words, unlike its figures, do not follow the data by themselves."""
    if not holds:
        raise CheckError(f"a study's data no longer bear out its finding: {sentence}")
    return sentence


def listed(items: object) -> str:
    """Such as "1, 2 and 3"."""
    *most, last = map(str, pd.Series(items))
    return f"{', '.join(most)} and {last}" if most else last


def write_study(name: str, study: Study, results: Path) -> Path:
    """Returns the path of the page."""
    folder = results / name
    save(study.figure, folder / f"{name}.png")
    specs = listed([f"`configs/sweeps/{spec}.toml`" for spec in study.specs])
    parts = [
        f"# {study.title}",
        "\n".join(_wrapped(finding, "- ") for finding in study.findings),
        f"![{study.title}]({name}.png)",
    ]
    for table in study.tables:
        write_frame(folder / f"{table.name}.csv", table.rows, _DIGITS)
        parts.append(_wrapped(f"{table.caption} ([{table.name}.csv]({table.name}.csv))"))
        if table.on_page:
            parts.append(_markdown(table.rows))
    for file, text in study.files.items():
        write_atomic(folder / file, text)
    parts.append(_wrapped(f"`./run study {name}` remakes this folder from {specs}."))
    write_atomic(folder / "README.md", "\n\n".join(parts) + "\n")
    return folder / "README.md"


def _wrapped(text: str, bullet: str = "") -> str:
    hanging = " " * len(bullet)
    return textwrap.fill(bullet + text, 120, subsequent_indent=hanging, break_on_hyphens=False)


def _markdown(rows: pd.DataFrame) -> str:
    def text(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return "–" if pd.isna(value) else number(value)
        return str(value)

    rule = ["---:" if kind.kind in "if" else "---" for kind in rows.dtypes]
    body = zip(*(map(text, rows[name].tolist()) for name in rows.columns), strict=True)
    return "\n".join(f"| {' | '.join(line)} |" for line in [list(rows.columns), rule, *body])
