"""What one operation gave, and what it cost."""

from types import SimpleNamespace
from typing import Any

from frodosim import _core


class Result:
    """The bytes that the operation made (the others are empty), and its cycles."""

    __slots__ = ("operation", "outcome", "parameter_set")

    def __init__(self, parameter_set: str, operation: str, outcome: _core.Outcome) -> None:
        self.parameter_set = parameter_set
        self.operation = operation
        self.outcome = outcome

    @property
    def pk(self) -> bytes:
        return self.outcome.pk

    @property
    def sk(self) -> bytes:
        return self.outcome.sk

    @property
    def ct(self) -> bytes:
        return self.outcome.ct

    @property
    def ss(self) -> bytes:
        return self.outcome.ss

    @property
    def cycles(self) -> int:
        """From start to done, with the inputs already in the accelerator's memories."""
        return self.outcome.cycles

    @property
    def phases(self) -> dict[str, int]:
        """Sums to `cycles`. A cycle in which two overlap goes to the one that ends later.

        Work that only feeds or trails the product with A takes no cycle from another phase.
        """
        return self.outcome.phases

    @property
    def mac_cycles(self) -> int:
        """The cycles in which the multiplier works."""
        return self.outcome.mac_cycles

    @property
    def stalls(self) -> dict[str, int]:
        """Every other cycle, each under exactly one reason."""
        return self.outcome.stalls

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
    if isinstance(value, _core.Outcome | _core.Step | _core.Snapshot):
        fields = (name for name in dir(value) if not name.startswith("_"))
        return SimpleNamespace(**{name: _picklable(getattr(value, name)) for name in fields})
    return [_picklable(each) for each in value] if isinstance(value, list) else value
