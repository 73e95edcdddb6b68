"""`[service]` in a sweep: each design gets the fewest engines that meet the target."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from frodosim.design import Design
from frodosim.explorer.bills import Bills
from frodosim.explorer.columns import service_columns, system_column
from frodosim.explorer.journal import Journal
from frodosim.explorer.judging import UNSERVED, apply_constraints, reject
from frodosim.explorer.measure import Measurement, sizing_name
from frodosim.explorer.simulation import Runner, simulating
from frodosim.explorer.spec import Spec


def size(
    spec: Spec, tables: Sequence[tuple[pd.DataFrame, Bills]], journal: Journal, runner: Runner
) -> list[dict[str, str]]:
    """Sizes the designs of each table in the workers, and returns what failed there.

    Sizing is slow, so the first table is held to the constraints that need none beforehand.
    """
    added = service_columns(spec.technology)
    apply_constraints(
        spec, tables[0][0], [c for c in spec.constraints if c.names.isdisjoint(added)]
    )
    questions = [_questions(spec, *table) for table in tables]
    wanted = [(design, [name]) for each in questions for design, name in each.values()]
    with simulating(lambda: wanted, journal, runner, "sizing") as work:
        for table, each in zip(tables, questions, strict=True):
            sizings = {index: work.points(design)[name] for index, (design, name) in each.items()}
            _add_systems(spec, *table, sizings)
    return list(work.failures.values())


def _questions(spec: Spec, designs: pd.DataFrame, bills: Bills) -> dict[int, tuple[Design, str]]:
    """Each design that is still `ok`, with the name under which the journal keeps its sizing."""
    assert spec.service
    shares = zip(spec.workload, spec.shares(), strict=True)
    mix = [(*point, share) for point, share in shares if share]
    clocks = designs.loc[designs["status"] == "ok", "frequency_mhz"]
    return {
        index: (bills.design(index), sizing_name(mix, mhz, *spec.service))
        for index, mhz in zip(clocks.index.tolist(), clocks.tolist(), strict=True)
    }


def _add_systems(
    spec: Spec, designs: pd.DataFrame, bills: Bills, sizings: Mapping[int, Measurement]
) -> None:
    """Fills in the systems' columns, and rejects what no number of engines can serve.

    From here on, `fits` and `overflows` are those of the whole system.
    """
    area = system_column(spec.technology)
    added = {name: np.full(len(designs), np.nan) for name in ("engines", "p99_ms", area)}
    errors, overflows = np.full(len(designs), np.nan), designs["overflows"].tolist()
    reasons = {}
    for index, sized in sizings.items():
        if isinstance(sized, str):
            reasons[index] = UNSERVED + sized
            continue
        added["engines"][index], added["p99_ms"][index] = sized
        bills.engines[index] = sized[0]
        system = bills.system(index)
        added[area][index] = system.columns()[spec.technology.area_column]
        errors[index], overflows[index] = system.area_trust.error, "; ".join(system.overflows)
    designs["fits"] &= np.array(overflows) == ""
    for column, values in (added | {"system_error": errors}).items():
        designs[column] = values
    designs["overflows"] = overflows
    reject(designs, reasons)
