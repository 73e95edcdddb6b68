"""Writes docs/knobs.md from the model's declarations: .venv/bin/python tools/knob_reference.py"""

from pathlib import Path

from frodosim._core import Knob
from frodosim.design.knobs import KNOBS, toml_value
from frodosim.files import write_atomic

PAGE = Path(__file__).resolve().parents[1] / "docs" / "knobs.md"

INTRODUCTION = """\
<!-- Made by tools/knob_reference.py from model/design/knobs.cpp. Edit that, not this. -->
# Knobs

Set a knob in a [design file](designs.md), with `--set KEY=VALUE`, or as an axis of a sweep. The
defaults are the preset `dls26-t16`.

A combination that cannot work is refused, with both knobs named. A knob that does not apply, is
overridden or is capped is legal, so that sweeps can cross knobs freely; `show` and `run` say so.
"""


def row(knob: Knob) -> str:
    default = "all" if isinstance(knob.default, list) else toml_value(knob.default).strip('"')
    meaning = knob.meaning + (f" **Calibrated:** {knob.source}" if knob.source else "")
    cells = (f"`{knob.name}`", f"`{default}`", knob.values, meaning)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def page() -> str:
    sections: dict[str, list[Knob]] = {}
    for name, knob in KNOBS.items():
        sections.setdefault(name.partition(".")[0], []).append(knob)
    header = "| Knob | Default | Values | Meaning |\n| --- | --- | --- | --- |\n"
    tables = (f"\n## {name}\n\n{header}{''.join(map(row, own))}" for name, own in sections.items())
    return INTRODUCTION + "".join(tables)


if __name__ == "__main__":
    write_atomic(PAGE, page())
