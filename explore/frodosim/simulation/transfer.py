"""The cycles that the peripheral's DMA adds to an operation."""

from frodosim import _core
from frodosim.design import Design, names
from frodosim.simulation.checked import run_checked
from frodosim.simulation.result import Result


def transfer_cycles(
    design: Design,
    parameter_set: str | _core.ParameterSet,
    operation: str,
    result: Result | None = None,
) -> int:
    """What TRANSFER_CYCLES reads afterwards, when the secret key too crosses the bus.

    A streamed engine hides part of each burst behind its work. That takes a run, or its `result`.
    """
    chosen, operation = names.parameter_set(parameter_set), names.operation(operation)
    timing = None
    if design["matrix.dataflow"] == "array":
        if result is None or not isinstance(result.outcome, _core.Outcome):  # as once pickled
            result = run_checked(design, chosen, [operation])[operation]
        timing = result.outcome
    number = _core.OPERATIONS.index(operation)
    return _core.transfer_cycles(design.core, chosen.name, number, timing)
