"""Holds each design to the spec's constraints, and works out the objectives that are formulas."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from frodosim.errors import InputError
from frodosim.explorer.axes import cell
from frodosim.explorer.columns import FIGURES, figure, rounded
from frodosim.explorer.formula_arrays import as_array, gap, over
from frodosim.explorer.spec import Spec
from frodosim.files.formula import Formula


def quantities(spec: Spec, designs: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Those columns and knobs of each design. A knob that is no axis has the base's value."""
    found = {name: designs[name] if name in designs else cell(spec.base[name]) for name in names}
    return pd.DataFrame(found, index=designs.index)


def arrays(spec: Spec, designs: pd.DataFrame, names: Iterable[str]) -> dict[str, np.ndarray]:
    table = quantities(spec, designs, names)
    return {name: as_array(table[name].to_numpy()) for name in table.columns}


def judge(spec: Spec, designs: pd.DataFrame) -> None:
    apply_constraints(spec, designs, spec.constraints)
    _add_formulas(spec, designs)


def apply_constraints(spec: Spec, designs: pd.DataFrame, constraints: Sequence[Formula]) -> None:
    """Rejects each `ok` design that breaks one, with the figures that do."""
    named = {name for each in constraints for name in each.names}
    ok = designs[designs["status"] == "ok"]
    reject(designs, {i: _broken(constraints, values) for i, values in _rows(spec, ok, named)})


def _add_formulas(spec: Spec, designs: pd.DataFrame) -> None:
    """A column for each objective that is a formula, and one for its range of error."""
    valid = designs[designs["status"] != "invalid"]
    for name, formula in spec.formulas.items():
        found, reasons = np.full(len(designs), np.nan), {}
        for index, values in _rows(spec, valid, formula.names):
            try:
                found[index] = _number(formula, values)
            except InputError as error:
                reasons[index] = str(error)
        designs[name] = rounded(found)
        designs[figure(name).error] = _error(spec, designs, formula)
        reject(designs, reasons)


def reject(designs: pd.DataFrame, reasons: dict[int, str]) -> None:
    """Those that have a reason, unless they have one already."""
    statuses, earlier = designs["status"].tolist(), designs["reason"].tolist()
    for index, reason in reasons.items():
        if reason and statuses[index] == "ok":
            statuses[index], earlier[index] = "rejected", reason
    designs["status"], designs["reason"] = statuses, earlier


def shortfalls(spec: Spec, designs: pd.DataFrame) -> "pd.Series[float]":
    """How far each design is from the constraints and the device: the sum of its relative gaps.

    A condition with no gap to measure counts as 1.
    """
    total = (1 - designs["max_frequency_mhz"] / designs["frequency_mhz"]).clip(lower=0)
    if "device_share" in designs:
        total += 1 - 1 / designs["device_share"].clip(lower=1)
    if spec.service:  # of those that have no number of engines, the quickest is the nearest
        slowness = designs["worst_time_ms"] / (designs["worst_time_ms"] + spec.service.p99_ms)
        total += (1 + slowness).where(designs["engines"].isna(), 0)
    for constraint in spec.constraints:  # whether it fits is counted above
        total += gap(constraint, arrays(spec, designs, constraint.names) | {"fits": as_array(1)})
    return total


def _rows(
    spec: Spec, designs: pd.DataFrame, names: Iterable[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    table = quantities(spec, designs, names)
    columns = {name: table[name].tolist() for name in table.columns}
    for place, index in enumerate(table.index.tolist()):
        yield index, {name: column[place] for name, column in columns.items()}


def _number(formula: Formula, values: dict[str, Any]) -> float:
    value = formula.evaluate(values)
    if isinstance(value, str) or abs(value) > 1e100:
        raise InputError(f"the objective {formula.text} has no value that can be ranked.")
    return float(value)


def _error(spec: Spec, designs: pd.DataFrame, formula: Formula) -> np.ndarray:
    """The sum of what each figure's own range does to the formula, as for time × area."""
    given = arrays(spec, designs, formula.names)
    value, spread = over(formula, given), np.zeros(len(designs))
    with np.errstate(all="ignore"):
        for name in sorted(formula.names & FIGURES.keys()):
            if error := FIGURES[name].error:
                moved = given[name] * (1 + designs[error].to_numpy(float))
                spread += abs(over(formula, given | {name: moved}) - value)
        return np.where(spread == 0, 0.0, spread / abs(value)).clip(max=1).round(4)


def _broken(constraints: Sequence[Formula], values: dict[str, Any]) -> str:
    broken = []
    for constraint in constraints:
        try:
            if not constraint.evaluate(values):
                found = (f"{name} is {_short(values[name])}" for name in sorted(constraint.names))
                broken.append(f"fails {constraint.text}: {', '.join(found)}".removesuffix(": "))
        except InputError as error:
            broken.append(str(error))
    return "; ".join(broken)


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
