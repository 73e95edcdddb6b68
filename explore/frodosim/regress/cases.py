"""What a regression expects of one operation, and those expectations from our own equations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from frodosim import _core, equations
from frodosim.design import Design, Note, names

TOTAL = "cycles"
QUANTITIES = (*_core.PHASES, TOTAL)


class Case(NamedTuple):
    design: Design
    parameter_set: str
    operation: str
    expected: Mapping[str, float]  # by phase, with the total as "cycles"
    skipped: str = ""  # why nothing is expected
    line: int | None = None  # in a table of measured counts

    @property
    def assumptions(self) -> list[Note]:
        """What the model's counts rest on."""
        return self.design.assumptions(self.parameter_set)


def selection(parameter_sets: Sequence[str], operations: Sequence[str]) -> list[tuple[str, str]]:
    """Each set with each operation, under their own names. An empty list stands for all."""
    sets = [names.parameter_set(each) for each in parameter_sets] or _core.parameter_sets()
    chosen = [names.operation(each) for each in operations] or _core.OPERATIONS
    return list(dict.fromkeys((each.name, operation) for each in sets for operation in chosen))


def points(
    designs: Iterable[Design], parameter_sets: Sequence[str], operations: Sequence[str]
) -> Iterator[tuple[Design, str, str]]:
    """Each design, with as much of the selection as it supports."""
    selected = selection(parameter_sets, operations)
    for design in designs:
        supported = {*design["supports.parameter_sets"], *design["supports.operations"]}
        yield from ((design, *pair) for pair in selected if supported.issuperset(pair))


def from_equations(
    designs: Iterable[Design], parameter_sets: Sequence[str] = (), operations: Sequence[str] = ()
) -> list[Case]:
    """What the closed forms give. A case that has none is skipped, with the reason."""
    cases = []
    for point in points(designs, parameter_sets, operations):
        try:
            phases = equations.phases(*point)
        except equations.NoClosedFormError as error:
            cases.append(Case(*point, {}, skipped=str(error)))
        else:
            cases.append(Case(*point, phases | {TOTAL: sum(phases.values())}))
    return cases
