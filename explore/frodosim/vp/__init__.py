"""The virtual prototype: firmware on a simulated CPU, or the peripheral alone."""

from frodosim.vp.measure import Call, Usage
from frodosim.vp.peripheral import BusError, Peripheral
from frodosim.vp.profile import Profile
from frodosim.vp.results import DriverWarning, Fault, Transaction, VpResult
from frodosim.vp.running import run
from frodosim.vp.stacks import Stack

__all__ = [
    "BusError",
    "Call",
    "DriverWarning",
    "Fault",
    "Peripheral",
    "Profile",
    "Stack",
    "Transaction",
    "Usage",
    "VpResult",
    "run",
]
