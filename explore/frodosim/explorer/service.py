"""`[service]` in a sweep: each design gets the fewest engines that meet the target."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from frodosim.explorer.bills import Bills
from frodosim.explorer.columns import OF_SERVICE, equivalent_error, service_columns
from frodosim.explorer.judging import apply_constraints, reject, shortfalls
from frodosim.explorer.measure import sizing_name
from frodosim.explorer.simulation import Workers
from frodosim.explorer.spec import Spec

_MISSES_SIZED = 12


def size(
    spec: Spec, designs: pd.DataFrame, bills: Bills, workers: Workers, by_formula: bool = False
) -> None:
    """Sizing is slow, so the designs are first held to the constraints that need none."""
    added = [*service_columns(spec.technology), "device_share"]
    apply_constraints(spec, designs, [c for c in spec.constraints if c.names.isdisjoint(added)])
    unsized = designs["status"] == "rejected"
    size_rows(spec, designs, bills, workers, designs.index[designs["status"] == "ok"], by_formula)
    apply_constraints(spec, designs, spec.constraints)
    if not by_formula and not ((designs["status"] == "ok") & designs["fits"]).any():
        nearest = shortfalls(spec, designs[unsized]).nsmallest(_MISSES_SIZED)  # one may be named
        size_rows(spec, designs, bills, workers, nearest.index)


def size_rows(
    spec: Spec,
    designs: pd.DataFrame,
    bills: Bills,
    workers: Workers,
    rows: Iterable[int],
    by_formula: bool = False,
) -> None:
    """Fills in the systems' columns, and rejects what no number of engines can serve.

    From here on, `fits`, `overflows` and `device_share` are those of the whole system.
    """
    assert spec.service
    shares = zip(spec.workload, spec.shares(), strict=True)
    mix = [(*point, share) for point, share in shares if share]
    clocks = designs["frequency_mhz"].tolist()
    asked = {
        index: (bills.design(index), [sizing_name(mix, clocks[index], *spec.service, by_formula)])
        for index in rows
    }
    with workers.simulating(asked.values, "sizing") as points:
        sizings = {index: points(design)[name] for index, (design, [name]) in asked.items()}

    for column in service_columns(spec.technology):
        designs[column] = designs.get(column, np.nan)
    systems: dict[int, dict[str, object]] = {}
    for index, sized in sizings.items():
        if not isinstance(sized, str):
            bills.engines[index], p99_ms, bills.slowest_clocks[index] = sized
            system = bills.system(index)
            whole = system.columns()
            systems[index] = {
                "engines": bills.engines[index],
                "p99_ms": p99_ms,
                **{
                    k: whole[v.follows]
                    for k, v in OF_SERVICE.items()
                    if v.follows and v.follows in whole
                },
                "system_equivalent_error": equivalent_error(whole),
                "system_error": whole["area_error"],
                "overflows": "; ".join(system.overflows),
                **{name: whole[name] for name in ("fits", "device_share") if name in whole},
            }
    for name, values in pd.DataFrame.from_dict(systems, "index").items():
        if name in designs:
            designs.loc[values.index, str(name)] = values
    reject(
        designs,
        {i: f"fails [service]: {why}" for i, why in sizings.items() if isinstance(why, str)},
    )
