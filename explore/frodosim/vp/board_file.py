"""What a board's file may hold."""

from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from frodosim import _core
from frodosim.errors import InputError, quoted, suggest
from frodosim.files.schema import Section, must_be

RV32IMAC, CORTEX_M4 = "rv32imac", "cortex-m4"


class DeviceKind(NamedTuple):
    size: int
    compatible: str  # in a device tree, with spaces between
    register_bits: int
    registers: list[tuple[str, int, str]]  # the name, offset and description of each


KINDS = {name: DeviceKind(*kind) for name, kind in _core.device_kinds().items()}
CONSOLES = ["console", "ns16550", "cmsdk-uart"]
INTERRUPTING = ["accelerator", "ns16550", "cmsdk-uart"]  # the kinds with an interrupt line
_PAGE, _MOST_MEMORY = 4096, 1 << 30
_TIMERS = ["timer", "clint"]
_CORTEX_M4_OWN = (0xE000_0000, 0x2000_0000, "the Cortex-M4's system space")

_Address = Annotated[
    int, Field(ge=0, lt=1 << 32, multiple_of=_PAGE), must_be("a 32-bit multiple of 0x1000")
]
_Size = Annotated[
    int, Field(gt=0, le=_MOST_MEMORY, multiple_of=_PAGE), must_be("a multiple of 0x1000, to 1 GiB")
]
_Hertz = Annotated[int, Field(ge=1, lt=1 << 32), must_be("a whole number from 1 to 4,294,967,295")]
_Name = Annotated[str, Field(pattern="^[a-z][a-z0-9_]*$"), must_be("a name in small letters")]


class _Memory(Section):
    address: _Address
    bytes: _Size


class _Device(Section):
    address: _Address
    interrupt: Annotated[int | None, Field(ge=0, le=63), must_be("from 0 to 63")] = None


class BoardFile(Section):
    description: str = "A board of your own."
    cpu: Literal["rv32imac", "cortex-m4"]
    clock_hz: _Hertz
    timer_hz: _Hertz | None = None
    memories: dict[_Name, _Memory]
    devices: dict[str, _Device]
    stubs: dict[_Name, _Memory] = Field({})

    @model_validator(mode="after")
    def _is_a_board(self) -> Self:
        if self.clock_hz % (self.timer_hz or 1):
            raise InputError("timer_hz must divide clock_hz.")
        if "ram" not in self.memories:
            raise InputError("memories: one must be named ram.")
        self._check_kinds()
        self._check_interrupts()
        self._check_overlaps()
        return self

    def _check_kinds(self) -> None:
        arm = self.cpu == CORTEX_M4
        allowed = [kind for kind in KINDS if not (arm and kind in [*_TIMERS, "plic"])]
        for kind in self.devices.keys() - allowed:
            hint = suggest(kind, allowed) or f" It may have {', '.join(allowed)}."
            raise InputError(f"devices: a board for {self.cpu} has no {quoted(kind)}.{hint}")
        for group in (["accelerator"], ["entropy"], ["control"], CONSOLES, *[_TIMERS] * (not arm)):
            if len(self.devices.keys() & group) != 1:
                raise InputError(f"devices: there must be one {' or '.join(group)}.")

    def _check_interrupts(self) -> None:
        numbers = range(32) if self.cpu == CORTEX_M4 else range(1, 64)
        has_controller = self.cpu == CORTEX_M4 or "plic" in self.devices
        for kind, device in self.devices.items():
            if has_controller and kind in INTERRUPTING and device.interrupt not in numbers:
                raise InputError(
                    f"devices: {kind} needs an interrupt from {numbers[0]} to {numbers[-1]}."
                )
            if device.interrupt is not None and not (has_controller and kind in INTERRUPTING):
                raise InputError(f"devices: {kind} has no numbered interrupt on this board.")

    def _check_overlaps(self) -> None:
        ranges = [*self.memories.items(), *self.stubs.items()]
        spans = [(each.address, each.bytes, name) for name, each in ranges]
        spans += [(each.address, KINDS[kind].size, kind) for kind, each in self.devices.items()]
        spans += [
            _CORTEX_M4_OWN if self.cpu == CORTEX_M4 else (0xFFFF_F000, _PAGE, "the last page")
        ]
        for (address, size, name), (following, _, other) in pairwise(sorted(spans)):
            if address + size > following:
                raise InputError(f"{name} and {other} overlap, at {following:#010x}.")
