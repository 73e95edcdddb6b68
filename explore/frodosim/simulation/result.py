"""What one operation gave, and what it cost."""

from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from frodosim import _core


def _of_outcome(field: str, meaning: str | None = None) -> Any:
    return property(attrgetter(f"outcome.{field}"), doc=meaning)


class Result:
    """The bytes that the operation made (the others are empty), and its cycles."""

    __slots__ = ("operation", "outcome", "parameter_set")

    def __init__(self, parameter_set: str, operation: str, outcome: _core.Outcome) -> None:
        self.parameter_set = parameter_set
        self.operation = operation
        self.outcome = outcome

    pk: bytes = _of_outcome("pk")
    sk: bytes = _of_outcome("sk")
    ct: bytes = _of_outcome("ct")
    ss: bytes = _of_outcome("ss")
    cycles: int = _of_outcome("cycles", "From start to done, with the inputs already loaded.")
    phases: dict[str, int] = _of_outcome("phases", "Cycles by phase, which sum to `cycles`.")
    mac_cycles: int = _of_outcome("mac_cycles", "The cycles in which the multiplier works.")
    stalls: dict[str, int] = _of_outcome("stalls", "Every other cycle, each under one reason.")

    @property
    def utilization(self) -> float:
        """The share of the cycles in which the multiplier works."""
        return self.mac_cycles / self.cycles

    def __repr__(self) -> str:
        """Without the bytes, so that a notebook or a log keeps no secret."""
        return f"<Result {self.parameter_set} {self.operation}: {self.cycles:,} cycles>"

    def __reduce__(self) -> tuple[object, ...]:
        return Result, (self.parameter_set, self.operation, _picklable(self.outcome))


def _picklable(value: Any) -> Any:
    """The extension's records as plain objects with the same fields."""
    if type(value).__module__ == _core.__name__:
        fields = (name for name in dir(value) if not name.startswith("_"))
        return SimpleNamespace(**{name: _picklable(getattr(value, name)) for name in fields})
    return [_picklable(each) for each in value] if isinstance(value, list) else value
