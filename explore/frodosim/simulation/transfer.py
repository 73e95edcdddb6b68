"""The cycles that the peripheral's DMA adds to an operation."""

from frodosim import _core
from frodosim.design import Design, names


def transfer_cycles(design: Design, parameter_set: str | _core.ParameterSet, operation: str) -> int:
    """What TRANSFER_CYCLES reads afterwards, when the secret key too crosses the bus."""
    number = _core.OPERATIONS.index(names.operation(operation))
    return _core.transfer_cycles(design.core, names.parameter_set(parameter_set).name, number)
