"""The virtual prototype: firmware on a simulated CPU, or the peripheral alone."""

from frodosim.vp.measure import Call, Usage
from frodosim.vp.peripheral import BusError, Peripheral
from frodosim.vp.results import Transaction, VpResult
from frodosim.vp.running import run

__all__ = ["BusError", "Call", "Peripheral", "Transaction", "Usage", "VpResult", "run"]
