"""`[service]` in a sweep: each design gets the fewest engines that meet the target."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from frodosim.design import Design
from frodosim.explorer.bills import Bills
from frodosim.explorer.columns import system_column
from frodosim.explorer.judging import UNSERVED, reject
from frodosim.explorer.measure import Points, sizing_name
from frodosim.explorer.spec import Spec


def to_size(spec: Spec, designs: pd.DataFrame, bills: Bills) -> Iterator[tuple[int, Design, str]]:
    """Each design that is still `ok`, with the name under which the journal keeps its sizing."""
    assert spec.service
    mix = [(*point, share) for point, share in zip(spec.workload, spec.shares(), strict=True)]
    for index, mhz in designs.loc[designs["status"] == "ok", "frequency_mhz"].items():
        assert isinstance(index, int)
        name = sizing_name([each for each in mix if each[-1]], mhz, *spec.service)
        yield index, bills.design(index), name


def add_systems(
    spec: Spec, designs: pd.DataFrame, bills: Bills, points: Callable[[Design], Points]
) -> None:
    """Fills in the systems' columns, and rejects what no number of engines can serve.

    From here on, `fits` and `overflows` are those of the whole system.
    """
    area = system_column(spec.technology)
    added = {name: np.full(len(designs), np.nan) for name in ("engines", "p99_ms", area)}
    errors, overflows = np.full(len(designs), np.nan), designs["overflows"].tolist()
    reasons = {}
    for index, design, name in to_size(spec, designs, bills):
        if isinstance(sized := points(design)[name], str):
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
