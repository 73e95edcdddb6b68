"""A derivation, line by line. Each value comes from the very formula that is shown beside it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from frodosim.errors import DesignError
from frodosim.files.formula import Formula

_PARSED: dict[str, Formula] = {}


class NoClosedFormError(DesignError):
    """The design is sound, but only a simulation can count its cycles."""

    def __init__(self, case: str) -> None:
        super().__init__(case)

    def __str__(self) -> str:
        return f"there is no closed form for {self.args[0]}. Simulate it with `frodosim run`."


class Term(NamedTuple):
    symbol: str
    formula: str
    value: float  # an int wherever it is whole
    meaning: str


class Sheet:
    def __init__(self, given: Mapping[str, Any]) -> None:
        self._values = dict(given)
        self.terms: list[Term] = []

    def __getitem__(self, formula: str) -> Any:
        """The value of a name, or of a formula in the names so far."""
        if formula in self._values:
            return self._values[formula]
        if formula not in _PARSED:
            _PARSED[formula] = Formula(formula, self._values)
        return _PARSED[formula].evaluate(self._values)

    def let(self, symbol: str, formula: str, meaning: str) -> None:
        self.found(symbol, formula, self[formula], meaning)

    def found(self, symbol: str, how: str, value: float, meaning: str) -> None:
        """A term that takes a search, such as the block at which a maximum is reached."""
        self._values[symbol] = value
        self.terms.append(Term(symbol, how, value, meaning))
