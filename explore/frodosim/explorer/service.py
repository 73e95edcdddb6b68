"""`[service]` in a sweep: each design gets the fewest engines that meet the target."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from frodosim.explorer.bills import Bills
from frodosim.explorer.columns import service_columns, system_column
from frodosim.explorer.judging import UNSERVED, apply_constraints, reject
from frodosim.explorer.measure import Measurement, sizing_name
from frodosim.explorer.simulation import Workers
from frodosim.explorer.spec import Spec


def size(spec: Spec, designs: pd.DataFrame, bills: Bills, workers: Workers) -> None:
    """Sizing is slow, so the designs are first held to the constraints that need none."""
    added = service_columns(spec.technology)
    apply_constraints(spec, designs, [c for c in spec.constraints if c.names.isdisjoint(added)])
    size_rows(spec, designs, bills, workers, designs.index[designs["status"] == "ok"])


def size_rows(
    spec: Spec, designs: pd.DataFrame, bills: Bills, workers: Workers, rows: Iterable[int]
) -> None:
    assert spec.service
    shares = zip(spec.workload, spec.shares(), strict=True)
    mix = [(*point, share) for point, share in shares if share]
    clocks = designs["frequency_mhz"].tolist()
    asked = {i: (bills.design(i), [sizing_name(mix, clocks[i], *spec.service)]) for i in rows}
    with workers.simulating(asked.values, "sizing") as points:
        sizings = {index: points(design)[name] for index, (design, [name]) in asked.items()}
    _add_systems(spec, designs, bills, sizings)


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
