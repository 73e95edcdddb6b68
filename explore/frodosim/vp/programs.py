"""Where the bundled programs, their sources and the CPU's library are."""

import os
from importlib.util import find_spec
from pathlib import Path

from frodosim.errors import InputError, quoted, suggest
from frodosim.files import StrPath
from frodosim.files.arguments import as_path
from frodosim.files.configs import CONFIGS
from frodosim.vp.board_file import CORTEX_M4
from frodosim.vp.boards import BOARDS, DEFAULT_BOARD, Board, load_board
from frodosim.vp.kit import write_kit

_INSTALLED = Path(__file__).resolve().parents[1] / "_firmware"
SOURCES = _INSTALLED if _INSTALLED.is_dir() else CONFIGS.parent / "firmware"
_BUILT = _INSTALLED if _INSTALLED.is_dir() else CONFIGS.parent / "build" / "firmware"


def bundled_programs(board: str = DEFAULT_BOARD) -> dict[str, Path]:
    folder = _BUILT if board == DEFAULT_BOARD else _BUILT / board
    return {path.stem: path for path in sorted(folder.glob("*.elf"))}


def find_program(firmware: StrPath, board: StrPath | Board = DEFAULT_BOARD) -> Path:
    """A bundled program by name, or else a file. `./kem` is always the file."""
    loaded = load_board(board)
    is_bundled = (
        loaded.name in BOARDS and loaded[:-1] == load_board(loaded.name)[:-1]
    )  # stubs apart
    bundled = bundled_programs(loaded.name) if is_bundled else {}
    if isinstance(firmware, str) and firmware.lower() in bundled:
        return bundled[firmware.lower()]
    path = as_path(firmware)
    if path.suffix or path.name != str(firmware) or os.path.isfile(path):  # noqa: PTH113
        return path
    if not is_bundled:
        raise InputError(
            f"there is no file {quoted(firmware)}, and a board of your own has no bundled "
            "programs. Build one with its kit, from --copy-kit."
        )
    if not bundled:
        compiler = "gcc-arm-none-eabi" if loaded.cpu == CORTEX_M4 else "gcc-riscv64-unknown-elf"
        raise InputError(
            f"the programs for {loaded.name} are missing, as frodosim was built without their "
            f"compiler. Install {compiler}, then install frodosim again."
        )
    raise InputError(
        f"{quoted(firmware)} is neither a file nor a bundled program."
        f"{suggest(str(firmware), bundled)} The programs are {', '.join(sorted(bundled))}."
    )


def copy_kit(folder: StrPath, board: StrPath | Board = DEFAULT_BOARD) -> list[Path]:
    """Copies the start-up code and the driver, with a board's header, linker script and so on."""
    return write_kit(as_path(folder), load_board(board), SOURCES)


def unicorn_library() -> str:
    spec = find_spec("unicorn")  # its Python half is slow to import, and not needed
    for folder in (spec and spec.submodule_search_locations) or ():
        for name in ("libunicorn.so.2", "libunicorn.2.dylib"):
            if (library := Path(folder, "lib", name)).exists():
                return str(library)
    raise InputError(
        "the virtual prototype needs Unicorn. Install frodosim with its extra: pip install '.[vp]'"
    )
