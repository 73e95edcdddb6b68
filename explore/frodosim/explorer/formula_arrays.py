"""A formula over whole arrays of designs and draws, in floating point."""

import ast
import zlib
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from frodosim.files.formula import EQUALITY, OPERATIONS, Formula, interpret

Arrays = Mapping[str, np.ndarray]


def as_array(values: Any, _what: str = "") -> np.ndarray:
    """A text can only be compared for equality, so it stands as a number that no figure has."""
    if isinstance(values, str):
        values = 1e200 * (1 + zlib.crc32(ascii(values).encode()))
    elif isinstance(values, np.ndarray) and values.dtype.kind == "O":
        values = [as_array(each) for each in values.tolist()]
    return np.asarray(values, float)


def over(formula: Formula, arrays: Arrays) -> np.ndarray:
    """Its values, of `as_array`'s. True is 1, and where it has none it is not finite."""
    with np.errstate(all="ignore"):
        return _over(formula.tree, arrays)


def gap(formula: Formula, arrays: Arrays) -> np.ndarray:
    """0 where it holds. Else how far apart a comparison's sides are, over the larger; or 1."""
    with np.errstate(all="ignore"):
        return _gap(formula.tree, arrays)


def _apply(operation: object, *operands: Any) -> np.ndarray:
    name = "where" if operation is ast.IfExp else OPERATIONS[operation][1]
    function: Callable[..., Any] = getattr(np, name)
    return np.asarray(function(*operands), float)


def _over(node: ast.expr, arrays: Arrays) -> np.ndarray:
    return np.asarray(interpret(node, arrays, as_array, _apply))


def _gap(node: ast.expr, arrays: Arrays) -> np.ndarray:
    total: Any = 1.0
    match node:
        case ast.BoolOp(op, operands):
            gaps = (_gap(each, arrays) for each in operands)
            total = reduce(np.add if isinstance(op, ast.And) else np.minimum, gaps)
        case ast.Compare(left, ops, others):
            total, sides = 0.0, [_over(side, arrays) for side in (left, *others)]
            for link, one, other in zip(map(type, ops), sides, sides[1:], strict=False):
                apart = np.nan_to_num(abs(one - other) / np.maximum(abs(one), abs(other)), nan=1)
                apart = 1 if link in EQUALITY else apart
                total = total + np.where(_apply(link, one, other), 0, apart)
    return np.where(_over(node, arrays) != 0, 0.0, total)
