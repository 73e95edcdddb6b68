"""A checked formula over whole arrays of designs and draws, in floating point.

The tables' values come from `Formula.evaluate`, which is exact but takes one design at a time.
"""

import ast
import zlib
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from frodosim.files.formula import Formula

Arrays = Mapping[str, np.ndarray]

_OPERATORS: dict[type, Callable[..., Any]] = {ast.UAdd: np.positive, ast.USub: np.negative}
_OPERATORS |= {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide}
_OPERATORS |= {ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power}
_OPERATORS |= {ast.Not: np.logical_not, ast.And: np.logical_and, ast.Or: np.logical_or}
_OPERATORS |= {ast.Eq: np.equal, ast.NotEq: np.not_equal, ast.Lt: np.less, ast.Gt: np.greater}
_OPERATORS |= {ast.LtE: np.less_equal, ast.GtE: np.greater_equal}
_OF_ONE: dict[str, np.ufunc] = {"ceil": np.ceil, "floor": np.floor, "abs": np.abs, "log2": np.log2}
_OF_MANY: dict[str, np.ufunc] = {"min": np.minimum, "max": np.maximum}


def as_numbers(column: "pd.Series[Any]") -> np.ndarray:
    """A column of the tables, as `evaluate` takes it."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float)
    return np.array([_number(value) for value in column.tolist()])


def evaluate(formula: Formula, arrays: Arrays) -> np.ndarray:
    """True is 1 and false is 0. Where the formula has no value, it is not finite."""
    return _parts(formula, arrays)[formula.tree]


def shortfall(constraint: Formula, arrays: Arrays) -> np.ndarray:
    """0 where it holds. Else the gap between a comparison's sides, over the larger; or else 1."""
    values = _parts(constraint, arrays)

    def of(node: ast.expr) -> np.ndarray:
        gap: Any = 1.0
        match node:
            case ast.BoolOp(op, operands):
                gap = reduce(np.add if isinstance(op, ast.And) else np.minimum, map(of, operands))
            case ast.Compare(left, ops, others):
                sides = [values[side] for side in (left, *others)]
                gap = sum(map(_gap, ops, sides, sides[1:]))
        return np.where(values[node] != 0, 0.0, gap)

    return of(constraint.tree)


def _gap(op: ast.cmpop, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        apart = np.nan_to_num(abs(left - right) / np.maximum(abs(left), abs(right)), nan=1.0)
    apart = np.ones_like(apart) if isinstance(op, ast.Eq | ast.NotEq) else apart
    return np.where(_OPERATORS[type(op)](left, right), 0.0, apart)


def _number(value: Any) -> float:
    """A text can only be compared for equality, so it stands as a number that no figure has."""
    return (
        1e200 * (1 + zlib.crc32(ascii(value).encode())) if isinstance(value, str) else float(value)
    )


def _parts(formula: Formula, arrays: Arrays) -> dict[ast.AST, np.ndarray]:
    """The value of every node, from the leaves up, so that a long formula needs no deep stack."""
    named = {"true": 1, "false": 0, **arrays}
    values: dict[ast.AST, np.ndarray] = {}
    with np.errstate(all="ignore"):
        for node in reversed(list(ast.walk(formula.tree))):
            value: Any
            match node:
                case ast.Constant(constant):
                    value = _number(constant)
                case ast.Name() | ast.Attribute():
                    value = named.get(ast.unparse(node), np.nan)  # or a function, or a section
                case ast.UnaryOp(op, operand):
                    value = _OPERATORS[type(op)](values[operand])
                case ast.BinOp(left, op, right):
                    value = _OPERATORS[type(op)](values[left], values[right])
                case ast.BoolOp(op, operands):
                    value = reduce(_OPERATORS[type(op)], (values[each] for each in operands))
                case ast.IfExp(test, body, orelse):
                    value = np.where(values[test] != 0, values[body], values[orelse])
                case ast.Compare(left, ops, others):
                    sides = [values[side] for side in (left, *others)]
                    holds = (_OPERATORS[type(op)](*sides[i : i + 2]) for i, op in enumerate(ops))
                    value = reduce(np.logical_and, holds)
                case ast.Call(ast.Name(name), [argument]):
                    value = _OF_ONE[name](values[argument])
                case ast.Call(ast.Name(name), arguments):
                    value = reduce(_OF_MANY[name], (values[each] for each in arguments))
                case _:
                    continue
            values[node] = np.asarray(value, float)
    return values
