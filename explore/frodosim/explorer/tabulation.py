"""Turns counts and costs into the two tables: one row a point, and one row a design."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from frodosim.costs import assumptions, estimate
from frodosim.costs.structure import built_memories
from frodosim.design import Design
from frodosim.errors import DesignError, InputError
from frodosim.explorer.axes import cell
from frodosim.explorer.columns import cost_columns, design_columns
from frodosim.explorer.measure import FIELDS, STALL_COLUMNS, Points, point_name
from frodosim.explorer.spec import Spec

DIGITS = 12  # of a figure: enough for any use, and too few for rounding noise to break a tie

_NO_COUNTS = [None] * (len(FIELDS) - 1)
_LEADING = (
    *("parameter_set", "operation", "status", "reason", "cycles", "utilization", "bottleneck"),
    *("frequency_mhz", "time_ms", "ops_per_s", "power_w", "energy_uj", "assumptions", "cost_basis"),
)
_TRAILING = ("sustained_ops_per_s", *FIELDS[2:], "design")


class Entry(NamedTuple):
    setting: Mapping[str, Any]
    design: Design | str  # or why the setting is not one
    points: Points


class Tables(NamedTuple):
    points: pd.DataFrame
    designs: pd.DataFrame


def tabulate(spec: Spec, entries: Iterable[Entry]) -> Tables:
    """Every design is `ok`, `invalid` or `rejected`; none is yet on a front."""
    wanted = [point_name(*point) for point in spec.workload]
    rows, counts, words, constrained = [], [], [], []
    knobs_named = {name for each in spec.constraints for name in each.names if "." in name}
    for setting, design, points in entries:
        row = {name: cell(value) for name, value in setting.items()}
        try:
            row |= _price(spec, design)
            found = [points[name] for name in wanted]
        except (DesignError, InputError) as error:
            found = [str(error)] * len(wanted)
        rows.append(row)
        constrained.append({n: design[n] for n in knobs_named if not isinstance(design, str)})
        words += [("", each) if isinstance(each, str) else (each[0], "") for each in found]
        counts.append(np.array([_NO_COUNTS if isinstance(e, str) else e[1:] for e in found], float))

    axes = [name for name in rows[0] if name in spec.axes]
    priced = ["assumptions", *cost_columns(spec.technology), "memory_kib"]
    costs = pd.DataFrame(rows, columns=[*axes, *priced])
    costs["fits"] = costs["fits"].eq(True)
    for name in priced:
        if name == "assumptions" or name.endswith("basis"):
            costs[name] = [row.get(name, "") for row in rows]
    costs["overflows"] = [row.get("overflows", "") for row in rows]
    costs["design"] = np.arange(1, len(costs) + 1)

    points_table = _points(spec, costs, np.concatenate(counts), words)
    designs = _designs(spec, costs, points_table)
    _apply_constraints(spec, designs, constrained)
    rest = [name for name in priced if name not in _LEADING]
    in_designs = ["status", "reason", "pareto", *design_columns(spec.technology), *STALL_COLUMNS]
    return Tables(
        points_table[[*axes, *_LEADING, *rest, *_TRAILING]],
        designs[[*axes, *in_designs, "overflows", "design", "description"]],
    )


def _price(spec: Spec, design: Design | str) -> dict[str, Any]:
    if isinstance(design, str):
        raise DesignError(design)
    memories = built_memories(design)
    bits = sum(each.width_bits * each.depth for each in memories if each.role != "io")
    cost = estimate(design, spec.technology)
    return {
        "assumptions": assumptions(design),
        **cost.columns(),
        "overflows": "; ".join(cost.overflows),
        "memory_kib": bits / 8192,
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
    table["energy_uj"] = 1e3 * table["power_w"] * table["time_ms"]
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
        "energy_error": (costs["power_error"] + costs["frequency_error"]).to_numpy().clip(max=1),
        "time_area_error": (costs["area_error"] + costs["frequency_error"]).to_numpy().clip(max=1),
        **{name: mean(name) for name in STALL_COLUMNS},
    }
    table = costs.assign(**{name: _rounded(values) for name, values in figures.items()})
    table["reason"] = [next(filter(None, reasons), "") for reasons in grid("reason")]
    table["status"] = np.where(table["reason"] == "", "ok", "invalid")
    heaviest = np.nan_to_num(grid("cycles") * shares).argmax(axis=1)
    labels = grid("bottleneck")[np.arange(len(costs)), heaviest]
    table["bottleneck"] = np.where(table["reason"] == "", labels, "")
    return table.assign(pareto=False, description=spec.description)


def _rounded(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind == "i":
        return values
    return np.array([float(f"{value:.{DIGITS}g}") for value in values.tolist()])


def _apply_constraints(spec: Spec, designs: pd.DataFrame, knobs: list[dict[str, Any]]) -> None:
    if not spec.constraints:
        return
    named = {name for each in spec.constraints for name in each.names if "." not in name}
    columns = {name: designs[name].tolist() for name in named}
    statuses, reasons = designs["status"].tolist(), designs["reason"].tolist()
    for index, status in enumerate(statuses):
        if status == "ok":
            values = knobs[index] | {name: column[index] for name, column in columns.items()}
            if reason := _broken_constraints(spec, values):
                statuses[index], reasons[index] = "rejected", reason
    designs["status"], designs["reason"] = statuses, reasons


def _broken_constraints(spec: Spec, values: dict[str, Any]) -> str:
    broken = []
    for constraint in spec.constraints:
        try:
            if not constraint.evaluate(values):
                found = (f"{name} is {_short(values[name])}" for name in sorted(constraint.names))
                broken.append(f"fails {constraint.text}: {', '.join(found)}".removesuffix(": "))
        except InputError as error:
            broken.append(str(error))
    return "; ".join(broken)


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
