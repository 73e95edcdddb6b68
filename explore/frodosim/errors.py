"""What frodosim raises. On the command line, bad input gives status 2 and a failed check 1."""

from frodosim._core import DesignError, InputError, SimulationError

__all__ = ["CheckError", "DesignError", "InputError", "SimulationError"]


class CheckError(RuntimeError):
    """A simulation finished, but its bytes are not the ones expected."""
