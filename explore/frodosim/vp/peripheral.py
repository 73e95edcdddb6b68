"""The peripheral and its RAM without a CPU, for trying a driver's logic from Python."""

from frodosim import _core
from frodosim.design import Design, load_design, names
from frodosim.errors import InputError
from frodosim.files import StrPath
from frodosim.files.arguments import as_bytes, as_whole
from frodosim.vp import registers
from frodosim.vp.hardware import build_rtl
from frodosim.vp.injection import injection

_EVENTS_PER_SLICE = 100  # between looks at Ctrl-C


class BusError(RuntimeError):
    """An access got an error response, on which a CPU would trap."""


class Peripheral:
    """Only `advance` and `wait` move the clock. With `rtl`, an access takes its cycles too."""

    RAM = _core.RAM_BASE
    RAM_BYTES = _core.RAM_BYTES

    def __init__(
        self,
        design: StrPath | Design = "dls26-t16",
        resolution: str = "burst",
        *,
        rtl: bool = False,
    ) -> None:
        self.design, chosen = load_design(design), names.resolution(resolution)
        self._rtl = build_rtl(self.design) if rtl else ""
        self._platform = _core.Platform(self.design.core, chosen, self._rtl)

    @property
    def cycle(self) -> int:
        return self._platform.cycle

    @property
    def irq(self) -> bool:
        return self._platform.irq

    def read(self, register: str | int, size: int = 4) -> int:
        """A register by name or by offset."""
        return self._access(register, False, 0, size)

    def fields(self, register: str | int) -> dict[str, int | str]:
        return registers.decode(_named(register), self.read(register))

    def write(
        self, register: str | int, value: int = 0, size: int = 4, **fields: int | str
    ) -> None:
        """Writes a word, or fields by name: write("CONFIG", operation="keygen", set=name)."""
        if fields:
            value = _word(value, "a value") | registers.encode(_named(register), fields)
        self._access(register, True, value, size)

    def read_memory(self, address: int, size: int) -> bytes:
        """RAM, or the registers as a debugger sees them."""
        address, size = _word(address, "an address"), _word(size, "a size")
        found = self._platform.peek(address, size)
        if len(found) < size:
            raise BusError(f"{size:,} bytes at {address:#010x} cannot be read.")
        return found

    def write_memory(self, address: int, data: bytes) -> None:
        address, data = _word(address, "an address"), as_bytes(data, "data")
        if not self._platform.poke(address, data):
            raise BusError(f"{len(data):,} bytes at {address:#010x} are not all in RAM.")

    def advance(self, cycles: int) -> None:
        until = self.cycle + as_whole(cycles, "cycles", 0, _core.LAST_CYCLE - self.cycle)
        while self.cycle < until:
            self._platform.advance(until, _EVENTS_PER_SLICE, False)

    def wait(self) -> int:
        """Advances until the device has nothing more to do, and returns the cycles that took.

        A hung device has nothing to do either, and stays busy.
        """
        begin = self.cycle
        while self._platform.advance(_core.LAST_CYCLE, _EVENTS_PER_SLICE, True):
            pass
        return self.cycle - begin

    def reset(self) -> None:
        """Pulses the reset line."""
        self._platform.drive_reset(True)
        self._platform.drive_reset(False)

    def inject(self, fault: str) -> None:
        """Makes the next operation suffer a fault such as "hang", or with "hang@3" the third."""
        self._platform.inject(*injection(fault, bool(self._rtl)))

    def _access(self, register: str | int, write: bool, value: int, size: int) -> int:
        is_name = isinstance(register, str)
        offset = _named(register).offset if is_name else _word(register, "an offset")
        if size not in (1, 2, 4):
            raise InputError(f"an access has 1, 2 or 4 bytes, not {size}.")
        value, refusal = self._platform.access(offset, write, _word(value, "a value"), int(size))
        if refusal:
            verb = "write" if write else "read"
            raise BusError(f"{verb} of {registers.name_at(offset)} failed: {refusal}.")
        return value


def _named(register: str | int) -> _core.Register:
    name = (
        register if isinstance(register, str) else registers.name_at(_word(register, "an offset"))
    )
    return registers.find_register(name)


def _word(number: object, what: str) -> int:
    return as_whole(number, what, 0, (1 << 32) - 1)
