"""Builds a board, and loads a program into it."""

from frodosim import _core
from frodosim.vp import measure, stacks
from frodosim.vp.board_file import RV32IMAC
from frodosim.vp.boards import Board
from frodosim.vp.elf import Elf
from frodosim.vp.programs import unicorn_library


def describe(elf: Elf, board: Board) -> _core.Setup:
    setup = _core.Setup()
    setup.unicorn_library = unicorn_library()
    # A program built without compressed instructions gets a CPU without them, as it expects.
    setup.cpu = "rv32ima" if board.cpu == RV32IMAC and not elf.compressed else board.cpu
    setup.clock_hz, setup.timer_hz = board.clock_hz, board.timer_hz
    setup.devices = {kind: (at, interrupt or 0) for kind, (at, interrupt) in board.devices.items()}
    setup.stubs = list(board.stubs)
    setup.entry = elf.entry
    tohost = elf.address_of("tohost")
    if tohost is not None and board.memory_at(tohost, 8):
        setup.tohost, setup.fromhost = tohost, elf.address_of("fromhost")
    setup.operations = dict(measure.entries(elf))
    setup.boundaries = stacks.boundaries(elf)
    ram = board.memories["ram"]
    used = max([ram.address, *(edge for edge in setup.boundaries if ram.holds(edge))])
    setup.spare = (free := used + -used % 16), ram.address + ram.size - free
    return setup


def load(platform: _core.Platform, elf: Elf, setup: _core.Setup) -> _core.Cpu:
    for segment in elf.segments:
        platform.poke(segment.address, segment.data)
    return _core.Cpu(platform, setup)
