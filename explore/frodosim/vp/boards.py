"""Boards: a CPU, memories and devices, as a TOML file describes them."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from frodosim import _core
from frodosim.errors import InputError, located, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.arguments import as_path
from frodosim.files.configs import CONFIGS

DEFAULT_BOARD = "basic"
RV32IMAC, CORTEX_M4 = "rv32imac", "cortex-m4"
BOARDS = {path.stem: path for path in sorted((CONFIGS / "boards").glob("*.toml"))}


class DeviceKind(NamedTuple):
    size: int
    compatible: str  # in a device tree
    register_bits: int
    registers: list[tuple[str, int, str]]  # the name, offset and description of each


KINDS = {name: DeviceKind(*kind) for name, kind in _core.device_kinds().items()}
CONSOLES = ["console", "ns16550", "cmsdk-uart"]
INTERRUPTING = ["accelerator", "ns16550", "cmsdk-uart"]  # the kinds with an interrupt line


class Memory(NamedTuple):
    address: int
    size: int

    def holds(self, address: int, size: int = 1) -> bool:
        return self.address <= address <= self.address + self.size - size


class Device(NamedTuple):
    address: int
    interrupt: int | None = None


class Board(NamedTuple):
    name: str
    description: str
    cpu: str
    clock_hz: int
    timer_hz: int
    memories: dict[str, Memory]  # one is `ram`, and the kit's code goes in `code` if there is one
    devices: dict[str, Device]  # by kind

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def identifier(self) -> str:
        """The name, as it can stand in a source file."""
        return re.sub(r"[^\w-]", "_", self.name, flags=re.ASCII)

    def memory_at(self, address: int, size: int = 1) -> str | None:
        return next((name for name, m in self.memories.items() if m.holds(address, size)), None)


def load_board(board: StrPath | Board) -> Board:
    """A bundled board by name, or else a file."""
    if isinstance(board, Board):
        return board
    if isinstance(board, str) and (path := BOARDS.get(board.lower().replace("_", "-"))):
        return _bundled(path)
    path = as_path(board)
    if not path.suffix and not path.is_file():
        raise InputError(
            f"{quoted(str(board))} is neither a file nor a board."
            f"{suggest(str(board), BOARDS)} The boards are {', '.join(BOARDS)}."
        )
    from frodosim.vp.board_file import checked  # pydantic is slow to import

    table = read_toml(path)
    with located(path):
        return _board(path, checked(table))


@cache
def _bundled(path: Path) -> Board:
    return _board(path, read_toml(path))


def _board(path: Path, table: dict[str, Any]) -> Board:
    return Board(
        path.stem,
        table["description"],
        table["cpu"],
        table["clock_hz"],
        table.get("timer_hz") or table["clock_hz"],
        {name: Memory(each["address"], each["bytes"]) for name, each in table["memories"].items()},
        {kind: Device(**each) for kind, each in table["devices"].items()},
    )
