"""The least time × area for the six salted sets, on an FPGA and on an ASIC."""

from dataclasses import replace

from frodosim.design import load_design
from frodosim.explorer.ranking import with_range
from frodosim.explorer.space import DATAFLOW
from frodosim.papers.studies.answers import Answer, study_of
from frodosim.papers.studies.study import Run, Study

_PRESETS = ("ref-t16", "ref-t32", "ref-t64")


def conduct(run: Run) -> Study:
    answers = [
        Answer(kind.upper(), f"{kind}-time-area.toml", run.search(f"best-{kind}"))
        for kind in ("fpga", "asic")
    ]
    findings = [_finding(run, answer) for answer in answers]
    findings.append(
        "The goal is the least time × area, over the six salted sets and the three operations. "
        "Areas and clocks are estimates for the reference RTL. Its cycles include its input and "
        "output where it is an array, and otherwise leave them out."
    )
    return study_of("The best designs", answers, findings)


def _finding(run: Run, answer: Answer) -> str:
    found, row = answer.found, answer.row
    others = found.designs[found.designs["buildable"] & (found.designs[DATAFLOW] != row[DATAFLOW])]
    alone = (replace(found.spec, base=load_design(name), axes={}, listed=()) for name in _PRESETS)
    presets = min(run(spec).row(0)["time_area"] for spec in alone)
    return (
        f"**{answer.title}: {answer.link}.** The mean operation takes {row['time_ms']:.2f} ms at "
        f"{with_range(row, 'frequency_mhz')}, in "
        f"{with_range(row, found.spec.technology.area_column)}. The best buildable design of the "
        f"other dataflow has {others['time_area'].min() / row['time_area']:.1f} times its time × "
        f"area, and the best `ref-*` preset {presets / row['time_area']:.1f} times."
    )
