"""Takes a spec's designs through the workers to judged tables, and on to a decision."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from frodosim.design import Design
from frodosim.design.knobs import KNOBS
from frodosim.errors import DesignError
from frodosim.explorer import judging, service
from frodosim.explorer.axes import cell
from frodosim.explorer.bills import Bills
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.measure import point_name
from frodosim.explorer.ranking import rank
from frodosim.explorer.simulation import Workers
from frodosim.explorer.spec import Spec
from frodosim.explorer.tabulation import Entry, Tables, tabulate

# Each setting of the axes, with its design or the reason that it has none.
_Listing = Callable[[], Iterator[tuple[dict[str, Any], Design | str]]]


def evaluate(spec: Spec, workers: Workers, by_formula: bool = False) -> Tables:
    """Simulates, prices, sizes and judges the designs. For any list of them, see `Spec.of`.

    `by_formula` sizes them far sooner, but well enough only to guide a search.
    """

    def listing() -> Iterator[tuple[dict[str, Any], Design | str]]:
        for setting in spec.settings():
            try:
                yield setting, spec.design_at(setting)
            except DesignError as error:
                yield setting, str(error)

    tables = _tabulate(spec, listing, Bills(spec, spec.design), workers)
    if spec.service:
        service.size(spec, tables.designs, tables.bills, workers, by_formula)
    judging.judge(spec, tables.designs)
    return tables


def conduct(spec: Spec, workers: Workers) -> Exploration:
    published = [each.design for each in spec.technology.accelerators]
    ours = evaluate(spec, workers)
    if published:
        theirs = _published(spec, published, workers)
    else:
        none = ours.designs[:0].assign(**dict.fromkeys([*KNOBS, "name"], ""))
        theirs = Tables(ours.points[:0], none, Bills(spec, published.__getitem__))
    asked = len(spec.workload) * len(workers.asked)
    return Exploration(
        spec,
        *ours,
        contests=rank(spec, ours.designs, ours.bills),
        published=theirs.designs,
        published_points=theirs.points,
        published_bills=theirs.bills,
        simulated=workers.simulated,
        reused=asked - workers.simulated,
        outdated=workers.journal.outdated,
        failures=sorted(reason for each in workers.failures.values() for reason in each.values()),
    )


def _published(spec: Spec, designs: Sequence[Design], workers: Workers) -> Tables:
    """They are no settings of the axes, so each has its own value of every knob."""
    bills = Bills(spec, designs.__getitem__)
    tables = _tabulate(spec, lambda: (({}, each) for each in designs), bills, workers)
    knobs = {name: [cell(design[name]) for design in designs] for name in KNOBS}
    marks = tables.designs.assign(**knobs, name=[design.name for design in designs])
    if spec.service:
        service.size_rows(spec, marks, bills, workers, marks.index[marks["status"] == "ok"])
    judging.judge(spec, marks)
    return tables._replace(designs=marks)


def _tabulate(spec: Spec, listing: _Listing, bills: Bills, workers: Workers) -> Tables:
    workload = [point_name(*each) for each in spec.workload]

    def wanted() -> Iterator[tuple[Design, list[str]]]:
        return ((design, workload) for _, design in listing() if isinstance(design, Design))

    with workers.simulating(wanted, "sweep") as points:
        entries = (
            Entry(setting, design, {} if isinstance(design, str) else points(design))
            for setting, design in listing()
        )
        return tabulate(spec, entries, bills)
