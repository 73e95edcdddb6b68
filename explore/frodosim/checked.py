"""Running known answers, with their bytes checked."""

from frodosim.errors import CheckError
from frodosim.simulation.checked import check_known, is_standard, run_checked
from frodosim.simulation.drbg import known_randomness

__all__ = ["CheckError", "check_known", "is_standard", "known_randomness", "run_checked"]
