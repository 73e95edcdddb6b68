"""Users' formulas and constraints: parsed, checked against a short grammar, and interpreted.

No text is ever run as code. Arithmetic is on exact fractions, so `ceil(1.1 * 640)` is 704.
"""

import ast
import math
import numbers
import operator
import warnings
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from frodosim.errors import InputError, suggest

MAX_CHARACTERS = 2000
MAX_DEPTH = 120
MAX_BITS = 2048

Value = bool | int | float | str
_Exact = bool | Fraction | str


class _RefusalError(Exception):
    """What is wrong, without the formula's text."""


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Fraction, exponent: Fraction) -> Fraction | float:
    if abs(exponent) * _bits(base) > 2 * MAX_BITS:
        raise OverflowError
    return base**exponent.numerator if exponent.denominator == 1 else math.pow(base, exponent)


_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_EQUALITY: dict[type, Callable[..., bool]] = {ast.Eq: operator.eq, ast.NotEq: operator.ne}
_ORDER: dict[type, Callable[..., bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OF_ONE: dict[str, Callable[..., Any]] = {
    "ceil": math.ceil,
    "floor": math.floor,
    "abs": abs,
    "log2": math.log2,
}
_OF_MANY: dict[str, Callable[..., Any]] = {"min": min, "max": max}
_FUNCTIONS = _OF_ONE | _OF_MANY
_TRUTHS = {"true": True, "false": False}
_TYPESET = str.maketrans(
    {
        "\N{LESS-THAN OR EQUAL TO}": "<=",
        "\N{GREATER-THAN OR EQUAL TO}": ">=",
        "\N{MULTIPLICATION SIGN}": "*",
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{LEFT SINGLE QUOTATION MARK}": "'",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    }
)
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH}."
_GRAMMAR = (
    "Use names, numbers, quoted text, + - * / // % **, == != < <= > >=, and, or, not, "
    f"X if CONDITION else Y, and the functions {', '.join(_FUNCTIONS)}."
)


class Formula:
    """An expression in `known_names`. Raises InputError, naming the fault, for any other text."""

    def __init__(self, text: str, known_names: Iterable[str]) -> None:
        self.text = text
        try:
            self.tree = _parse(text)
            self.names = frozenset(_check(self.tree, frozenset(known_names), 0))
        except _RefusalError as refusal:
            raise self._error(str(refusal)) from None

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def evaluate(self, values: Mapping[str, object]) -> Value:
        """The formula's value: an int wherever it is whole. Raises InputError if it has none."""
        try:
            result = _evaluate(self.tree, values)
            if isinstance(result, Fraction):
                return result.numerator if result.denominator == 1 else float(result)
        except _RefusalError as refusal:
            raise self._error(str(refusal)) from None
        except ZeroDivisionError:
            raise self._error("it divides by zero.") from None
        except OverflowError:
            raise self._error("a number in it grows too large.") from None
        except ValueError:
            raise self._error("it takes a logarithm or a root that does not exist.") from None
        return result

    def comparisons(self) -> list[tuple[str, Value]]:
        """Each name that is compared directly with a constant, and that constant."""
        found = []
        for node in ast.walk(self.tree):
            sides = _operands(node) if isinstance(node, ast.Compare) else []
            for one, other in [*pairwise(sides), *pairwise(reversed(sides))]:
                match _dotted(one), other:
                    case str(name), ast.Constant(int() | float() | str() as constant):
                        found.append((name, constant))
        return [each for each in found if each[0] in self.names]

    def _error(self, reason: str) -> InputError:
        return InputError(f"formula {_shorten(self.text)}: {reason}")


def _shorten(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:77] + "...")


def _parse(text: str) -> ast.expr:
    if len(text) > MAX_CHARACTERS:
        raise _RefusalError(f"it is longer than the limit of {MAX_CHARACTERS} characters.")
    line = " ".join(text.translate(_TYPESET).split())
    if not line:
        raise _RefusalError("it is empty.")
    if "#" in line:
        raise _RefusalError("a comment cannot stand inside a formula.")
    if "^" in line:
        raise _RefusalError("write a power with **, as in n**2.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(line, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if "too many nested" in str(error) or not isinstance(error, SyntaxError | ValueError):
            raise _RefusalError(_TOO_DEEP) from None
        raise _RefusalError(f"it is not a well-formed expression. {_GRAMMAR}") from None


def _dotted(node: ast.expr) -> str | None:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else None


def _run_of(node: ast.BinOp) -> list[ast.BinOp]:
    """The steps of a + b - c, from the left. Python nests them, though the text is flat."""
    run = [node]
    while isinstance(left := run[-1].left, ast.BinOp):
        run.append(left)
    return run[::-1]


def _operands(node: ast.expr) -> list[ast.expr]:
    """Refuses whatever is outside the grammar."""
    match node:
        case ast.Constant(value=int() | float() | str()):
            return []
        case ast.BinOp() if all(type(step.op) in _ARITHMETIC for step in _run_of(node)):
            return [_run_of(node)[0].left, *(step.right for step in _run_of(node))]
        case ast.UnaryOp(op, operand) if not isinstance(op, ast.Invert):
            return [operand]
        case ast.BoolOp(_, operands):
            return operands
        case ast.IfExp(test, body, orelse):
            return [test, body, *(_operands(orelse) if isinstance(orelse, ast.IfExp) else [orelse])]
        case ast.Compare(left, ops, others) if all(type(op) in _EQUALITY | _ORDER for op in ops):
            return [left, *others]
        case ast.Call(ast.Name(name), arguments, []):
            if name not in _FUNCTIONS:
                hint = suggest(name, list(_FUNCTIONS)) or f" Use {', '.join(_FUNCTIONS)}."
                raise _RefusalError(f"unknown function {name}.{hint}")
            if not arguments or (len(arguments) == 1) != (name in _OF_ONE):
                wanted = "one argument" if name in _OF_ONE else "two or more arguments"
                raise _RefusalError(f"{name} takes {wanted}.")
            return arguments
        case ast.Tuple():
            raise _RefusalError("it has a stray comma. Write numbers as 60000 or 1.5.")
    raise _RefusalError(f"it uses something that a formula cannot. {_GRAMMAR}")


def _check(node: ast.expr, known: frozenset[str], depth: int) -> set[str]:
    """The names that `node` uses."""
    if depth > MAX_DEPTH:
        raise _RefusalError(_TOO_DEEP)
    name = _dotted(node)
    if name is None:
        return {used for part in _operands(node) for used in _check(part, known, depth + 1)}
    if name in _TRUTHS:
        return set()
    if name not in known:
        hint = suggest(name, sorted(known)) or " If it is text, put it in quotes."
        raise _RefusalError(f"unknown name {name}.{hint}")
    return {name}


def _exact(value: object, what: str = "a result") -> _Exact:
    if isinstance(value, bool | str):
        return value
    if isinstance(value, Fraction | int):
        number = Fraction(value)
    elif isinstance(value, numbers.Real) and math.isfinite(value):
        number = Fraction(repr(float(value)))
    else:
        raise _RefusalError(f"{what} has no value that is a finite number, text, true or false.")
    if _bits(number) > MAX_BITS:
        raise OverflowError
    return number


def _number(value: _Exact) -> Fraction:
    if isinstance(value, str):
        raise _RefusalError(f"{_shorten(value)} is text, where a number is needed.")
    return Fraction(value)


def _compare(op: ast.cmpop, left: _Exact, right: _Exact) -> bool:
    if type(op) in _EQUALITY:
        return _EQUALITY[type(op)](left, right)
    return _ORDER[type(op)](_number(left), _number(right))


def _evaluate(node: ast.expr, values: Mapping[str, object]) -> _Exact:
    def number(part: ast.expr) -> Fraction:
        return _number(_evaluate(part, values))

    match node:
        case ast.Constant(value):
            return _exact(value, "a constant")
        case ast.UnaryOp(ast.Not(), operand):
            return not number(operand)
        case ast.UnaryOp(op, operand):
            return _exact(_ARITHMETIC[type(op)](number(operand)))
        case ast.BinOp():
            run = _run_of(node)
            result = _evaluate(run[0].left, values)
            for step in run:
                result = _exact(_ARITHMETIC[type(step.op)](_number(result), number(step.right)))
            return result
        case ast.BoolOp(op, operands):
            return (all if isinstance(op, ast.And) else any)(map(number, operands))
        case ast.IfExp(test, body, orelse):
            return _evaluate(body if number(test) else orelse, values)
        case ast.Compare(left, ops, others):
            sides = [_evaluate(side, values) for side in (left, *others)]
            return all(map(_compare, ops, sides, sides[1:]))
        case ast.Call(ast.Name(function), arguments):
            return _exact(_FUNCTIONS[function](*map(number, arguments)))
    name = _dotted(node) or ""
    return _TRUTHS[name] if name in _TRUTHS else _exact(values.get(name), name)
