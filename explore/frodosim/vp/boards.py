"""Boards: a CPU, memories and devices, as a TOML file describes them."""

import re
from typing import NamedTuple

from frodosim.errors import InputError, located, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.arguments import as_path
from frodosim.files.configs import CONFIGS
from frodosim.files.schema import validate
from frodosim.vp.board_file import BoardFile

DEFAULT_BOARD = "basic"
BOARDS = {path.stem: path for path in sorted((CONFIGS / "boards").glob("*.toml"))}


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
    stubs: tuple[Memory, ...] = ()  # these read as zero, and ignore writes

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
    path = BOARDS.get(board.lower().replace("_", "-")) if isinstance(board, str) else None
    path = path or as_path(board)
    if not path.suffix and not path.is_file():
        raise InputError(
            f"{quoted(str(board))} is neither a file nor a board."
            f"{suggest(str(board), BOARDS)} The boards are {', '.join(BOARDS)}."
        )
    table = read_toml(path)
    with located(path):
        file = validate(BoardFile, table)
    return Board(
        path.stem,
        file.description,
        file.cpu,
        file.clock_hz,
        file.timer_hz or file.clock_hz,
        {name: Memory(each.address, each.bytes) for name, each in file.memories.items()},
        {kind: Device(each.address, each.interrupt) for kind, each in file.devices.items()},
        tuple(Memory(each.address, each.bytes) for each in file.stubs.values()),
    )
