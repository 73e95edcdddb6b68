"""Turns counts and costs into the two tables: one row a point, and one row a design."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from frodosim.costs import Cost, assumptions, estimate
from frodosim.costs.bill import built_memories
from frodosim.design import Design
from frodosim.design.buildable import is_buildable
from frodosim.errors import DesignError, InputError
from frodosim.explorer.axes import cell
from frodosim.explorer.bills import Bills
from frodosim.explorer.columns import cost_columns, design_columns, equivalent_error, rounded
from frodosim.explorer.measure import FIELDS, STALL_COLUMNS, Points, activities, point_name
from frodosim.explorer.spec import Spec

_NO_COUNTS = [None] * (len(FIELDS) - 1)
_LEADING = (
    *("parameter_set", "operation", "status", "reason", "cycles", "utilization", "bottleneck"),
    *("frequency_mhz", "time_ms", "ops_per_s", "power_w", "energy_uj", "assumptions", "cost_basis"),
)
_TRAILING = ("sustained_ops_per_s", *FIELDS[2:], "design")
_STANDING = {"pareto": False, "chance_best": 0.0, "shortlist": False}


class Entry(NamedTuple):
    setting: Mapping[str, Any]
    design: Design | str  # or why the setting is not one
    points: Points


class Tables(NamedTuple):
    points: pd.DataFrame
    designs: pd.DataFrame
    bills: Bills


def tabulate(spec: Spec, entries: Iterable[Entry], bills: Bills) -> Tables:
    """Every design is `ok` or `invalid`: none is yet judged or ranked. Fills in `bills`."""
    wanted, shares = [point_name(*point) for point in spec.workload], np.array(spec.shares())
    unpriced = 0.0 if spec.technology.has_energy else np.nan
    rows, counts, words, energies = [], [], [], []
    for index, (setting, design, points) in enumerate(entries):
        row = {name: cell(value) for name, value in setting.items()}
        try:
            if isinstance(design, str):
                raise DesignError(design)
            cost = estimate(design, spec.technology)
            row |= _priced(design, cost)
            found = [points[name] for name in wanted]
        except (DesignError, InputError) as error:
            found = [str(error)] * len(wanted)
        ran = [name for name, each in zip(wanted, found, strict=True) if not isinstance(each, str)]
        energy = {}
        if ran:
            counted, activity = activities(points, ran)
            rates = [cost.uj_a_count.get(name, unpriced) for name in counted]
            matrix = np.array(activity, float)
            energy = dict(zip(ran, (matrix @ rates).tolist(), strict=True))
        if ran == wanted:
            mean = bills.add(index, cost, counted, shares @ matrix)
            row["energy_error"] = mean.error if mean else np.nan
        energies += [energy.get(name, np.nan) for name in wanted]
        rows.append(row)
        words += [("", each) if isinstance(each, str) else (each[0], "") for each in found]
        numbers = [_NO_COUNTS if isinstance(e, str) else e[1 : len(FIELDS)] for e in found]
        counts.append(np.array(numbers, float))

    axes = [name for name in rows[0] if name in spec.axes]
    priced = ["assumptions", *cost_columns(spec.technology), "memory_kib"]
    costs = pd.DataFrame(
        rows, columns=[*axes, *priced, "energy_error", "equivalent_error", "buildable"]
    )
    for name in ("fits", "buildable"):
        costs[name] = costs[name].eq(True)
    for name in [*priced, "overflows"]:
        if name in ("assumptions", "overflows") or name.endswith("basis"):
            costs[name] = [row.get(name, "") for row in rows]
    costs["design"] = np.arange(1, len(costs) + 1)

    points_table = _points(spec, costs, np.concatenate(counts), words).assign(energy_uj=energies)
    designs = _designs(spec, costs, points_table)
    rest = [name for name in priced if name not in _LEADING]
    in_designs = ["status", "reason", *_STANDING, *design_columns(spec.technology), *STALL_COLUMNS]
    return Tables(
        points_table[[*axes, *_LEADING, *rest, *_TRAILING]],
        designs[[*axes, *in_designs, "overflows", "design", "description"]].copy(),
        bills,
    )


def _priced(design: Design, cost: Cost) -> dict[str, Any]:
    memories, columns = built_memories(design), cost.columns()
    bits = sum(each.width_bits * each.depth for each in memories if each.role != "io")
    return {
        "assumptions": assumptions(design),
        **{name: np.nan if value is None else value for name, value in columns.items()},
        "equivalent_error": equivalent_error(columns),
        "overflows": "; ".join(cost.overflows),
        "memory_kib": bits / 8192,
        "buildable": is_buildable(design),
    }


def _points(
    spec: Spec, costs: pd.DataFrame, counts: np.ndarray, words: list[tuple[str, str]]
) -> pd.DataFrame:
    each = len(spec.workload)
    table = costs.take(np.repeat(np.arange(len(costs)), each)).reset_index(drop=True)
    table["parameter_set"] = [name for name, _ in spec.workload] * len(costs)
    table["operation"] = [operation for _, operation in spec.workload] * len(costs)
    table["bottleneck"] = [label for label, _ in words]
    table["reason"] = [reason for _, reason in words]
    table["status"] = ["invalid" if reason else "ok" for _, reason in words]
    whole = counts if np.isnan(counts).any() else counts.astype(np.int64)
    for place, name in enumerate(FIELDS[1:]):
        table[name] = whole[:, place]
    hertz = table["frequency_mhz"] * 1e6
    table["utilization"] = table["mac_cycles"] / table["cycles"]
    table["time_ms"] = 1e3 * table["cycles"] / hertz
    table["ops_per_s"] = hertz / table["cycles"]
    table["sustained_ops_per_s"] = hertz / (table["cycles"] + table["transfer_cycles"])
    return table


def _designs(spec: Spec, costs: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    shares = np.array(spec.shares())

    def grid(column: str) -> np.ndarray:
        return points[column].to_numpy().reshape(len(costs), -1)

    def mean(column: str) -> np.ndarray:
        return np.asarray((grid(column) * shares).sum(axis=1))

    figures = {name: mean(name) for name in ("time_ms", "energy_uj", "cycles")}
    figures |= {f"worst_{name}": grid(name).max(axis=1) for name in figures}
    cycles, hertz = figures["cycles"], costs["frequency_mhz"].to_numpy() * 1e6
    figures |= {
        "time_area": figures["time_ms"] * costs[spec.technology.area_column].to_numpy(),
        "ops_per_s": hertz / cycles,
        "sustained_ops_per_s": hertz / (cycles + mean("transfer_cycles")),
        "utilization": mean("mac_cycles") / cycles,
        "time_area_error": (costs["equivalent_error"] + costs["frequency_error"])
        .to_numpy()
        .clip(max=1),
        **{name: mean(name) for name in STALL_COLUMNS},
    }
    table = costs.assign(**{name: rounded(values) for name, values in figures.items()})
    table["reason"] = [next(filter(None, reasons), "") for reasons in grid("reason")]
    table["status"] = np.where(table["reason"] == "", "ok", "invalid")
    heaviest = np.nan_to_num(grid("cycles") * shares).argmax(axis=1)
    labels = grid("bottleneck")[np.arange(len(costs)), heaviest]
    table["bottleneck"] = np.where(table["reason"] == "", labels, "")
    return table.assign(**_STANDING, description=spec.description)
