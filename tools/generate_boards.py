"""Rewrites the headers and linker scripts that the bundled firmware is built with."""

from pathlib import Path
from tempfile import TemporaryDirectory

from frodosim.files import write_own
from frodosim.vp.boards import BOARDS, DEFAULT_BOARD
from frodosim.vp.programs import SOURCES, copy_kit


def generated() -> dict[Path, str]:
    files: dict[Path, str] = {}
    for board in BOARDS:
        folder = SOURCES / "board" if board == DEFAULT_BOARD else SOURCES / "boards" / board
        with TemporaryDirectory() as kit:
            copy_kit(kit, board)
            files |= {folder / n: Path(kit, n).read_text() for n in ("memory_map.h", "link.ld")}
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        write_own(path, text)
