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
from functools import reduce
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


# Each operator and function: on exact numbers, and as numpy names it.
_Operations = dict[object, tuple[Callable[..., Any], str]]
_ARITHMETIC: _Operations = {
    ast.Add: (operator.add, "add"),
    ast.Sub: (operator.sub, "subtract"),
    ast.Mult: (operator.mul, "multiply"),
    ast.Div: (operator.truediv, "divide"),
    ast.FloorDiv: (operator.floordiv, "floor_divide"),
    ast.Mod: (operator.mod, "mod"),
    ast.Pow: (_power, "power"),
    ast.UAdd: (operator.pos, "positive"),
    ast.USub: (operator.neg, "negative"),
    ast.Not: (operator.not_, "logical_not"),
    ast.And: (lambda one, other: bool(one and other), "logical_and"),
    ast.Or: (lambda one, other: bool(one or other), "logical_or"),
}
EQUALITY: _Operations = {ast.Eq: (operator.eq, "equal"), ast.NotEq: (operator.ne, "not_equal")}
_COMPARISONS = EQUALITY | {
    ast.Lt: (operator.lt, "less"),
    ast.LtE: (operator.le, "less_equal"),
    ast.Gt: (operator.gt, "greater"),
    ast.GtE: (operator.ge, "greater_equal"),
}
_OF_ONE: _Operations = {
    "ceil": (math.ceil, "ceil"),
    "floor": (math.floor, "floor"),
    "abs": (abs, "abs"),
    "log2": (math.log2, "log2"),
}
_OF_MANY: _Operations = {"min": (min, "minimum"), "max": (max, "maximum")}
OPERATIONS = _ARITHMETIC | _COMPARISONS | _OF_ONE | _OF_MANY
_FUNCTIONS = [*map(str, _OF_ONE | _OF_MANY)]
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
            result = interpret(self.tree, values, _exact, _apply)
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
        value: Value = result
        return value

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
        case ast.Compare(left, ops, others) if all(type(op) in _COMPARISONS for op in ops):
            return [left, *others]
        case ast.Call(ast.Name(name), arguments, []):
            if name not in _FUNCTIONS:
                hint = suggest(name, _FUNCTIONS) or f" Use {', '.join(_FUNCTIONS)}."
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


def _apply(operation: object, *operands: Any) -> Any:
    exact, _ = OPERATIONS[operation]
    return _exact(exact(*(operands if operation in EQUALITY else map(_number, operands))))


def interpret(
    node: ast.expr,
    values: Mapping[str, object],
    read: Callable[..., Any],
    apply: Callable[..., Any],
) -> Any:
    """`read` makes each constant and name an exact value or an array, and `apply` computes."""

    def of(part: ast.expr) -> Any:
        return interpret(part, values, read, apply)

    match node:
        case ast.Constant(value):
            return read(value, "a constant")
        case ast.UnaryOp(op, operand):
            return apply(type(op), of(operand))
        case ast.BinOp():
            run = _run_of(node)
            result = of(run[0].left)
            for step in run:
                result = apply(type(step.op), result, of(step.right))
            return result
        case ast.BoolOp(op, operands):
            decisive = isinstance(op, ast.Or)
            result = not decisive
            for each in operands:
                if (result := apply(type(op), result, of(each))) is decisive:
                    break
            return result
        case ast.IfExp(test, body, orelse):
            if isinstance(holds := of(test), _Exact):
                return of(body if _number(holds) else orelse)
            return apply(ast.IfExp, holds, of(body), of(orelse))
        case ast.Compare(left, ops, others):
            sides = [of(side) for side in (left, *others)]
            links = map(apply, map(type, ops), sides, sides[1:])
            return reduce(lambda one, other: apply(ast.And, one, other), links)
        case ast.Call(ast.Name(function), [argument]):
            return apply(function, of(argument))
        case ast.Call(ast.Name(function), arguments):
            return reduce(lambda one, other: apply(function, one, other), map(of, arguments))
    name = _dotted(node) or ""
    return read(_TRUTHS[name] if name in _TRUTHS else values.get(name), name)
