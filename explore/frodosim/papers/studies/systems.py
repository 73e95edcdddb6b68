"""The findings of a search with `[service]`."""

from collections.abc import Sequence

from frodosim.errors import counted
from frodosim.explorer.chances import CONFIDENCE, Scenarios
from frodosim.explorer.columns import percent
from frodosim.explorer.ranking import in_order
from frodosim.explorer.verdicts import clock_margin
from frodosim.papers.studies.answers import Answer, described
from frodosim.papers.studies.study import claim


def system_findings(answers: Sequence[Answer], brief: str) -> list[str]:
    return [*map(_answer, answers), brief, *map(_margin, answers)]


def _answer(answer: Answer) -> str:
    row, system = answer.row, answer.found.bills.system(answer.place)
    return claim(
        system.devices,
        f"**{answer.title}: {counted(row['engines'], 'engine')}, {answer.link}.** With DMA and "
        f"registers, that is {row['system_lut']:,.0f} LUTs ± {row['system_error']:.0%}, "
        f"{counted(system.area.get('dsp', 0), 'DSP')} and {counted(system.area['bram'], 'BRAM')}. "
        f"The 99th percentile is {row['p99_ms']:.2f} ms. The smallest part that holds it is the "
        f"{next(iter(system.devices), None)}.",
    )


def _margin(answer: Answer) -> str:
    """The smallest system has little to spare, so a safer one is named if it is at risk."""
    found = answer.found
    text = f"**{answer.title}, the margin.** {clock_margin(found, answer.place)}"
    allowed = found.designs[(found.designs["status"] == "ok") & found.designs["fits"]]
    places = in_order(found.spec, allowed, found.spec.objectives).index.tolist()
    field = Scenarios(found.spec, found.designs, found.bills, places)
    chances = dict(zip(places, field.allowed(field.draw()).mean(axis=0), strict=True))
    enough = min(CONFIDENCE, max(chances.values()))
    if (safe := next(each for each in places if chances[each] >= enough)) == answer.place:
        return text
    return (
        f"{text} So it meets the brief at {percent(chances[answer.place])} of plausible prices. "
        f"The smallest that does at {percent(chances[safe])} is {described(found.design(safe))}, "
        f"in a system of {found.row(safe)['system_lut']:,.0f} LUTs."
    )
