"""Writes docs/knobs.md from the model's declarations: .venv/bin/python tools/knob_reference.py"""

from pathlib import Path

from frodosim._core import Knob
from frodosim.design.knobs import KNOBS, toml_value
from frodosim.files import write_own

PAGE = Path(__file__).resolve().parents[1] / "docs" / "knobs.md"

INTRODUCTION = """\
<!-- Made by tools/knob_reference.py from model/design/knobs.cpp. Edit that, not this. -->
# Knobs

Set a knob in a [design file](designs.md), with `--set KEY=VALUE`, or as a sweep's axis. Defaults
are bold, and are the preset `dls26-t16`. A combination that cannot work is refused. A knob that is
capped or does not apply is legal, so that sweeps can cross knobs; `show` and `run` say so.
"""


def values(knob: Knob) -> str:
    """With the default in bold."""
    if isinstance(knob.default, list):
        return "**all**, or a list"
    default = toml_value(knob.default).strip('"')
    if knob.kind == "integer" and not knob.choices:
        return f"**{default}**; {knob.minimum}–{knob.maximum}"
    listed = (toml_value(each).strip('"') for each in knob.choices or [False, True])
    return ", ".join(f"**{each}**" if each == default else each for each in listed)


def row(knob: Knob) -> str:
    meaning = knob.meaning + (f" **Calibrated:** {knob.source}" if knob.source else "")
    return f"| `{knob.name}` | {values(knob)} | {meaning} |\n"


def page() -> str:
    sections: dict[str, list[Knob]] = {}
    for knob in KNOBS.values():
        sections.setdefault(" and ".join(knob.dataflows), []).append(knob)
    header = "| Knob | Values | Meaning |\n| --- | --- | --- |\n"
    return INTRODUCTION + "".join(
        f"\n## For {dataflows}\n\n{header}{''.join(map(row, own))}"
        for dataflows, own in sections.items()
    )


if __name__ == "__main__":
    write_own(PAGE, page())
