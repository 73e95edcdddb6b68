"""Where the bundled programs, their sources and the CPU's library are."""

import os
from importlib.util import find_spec
from pathlib import Path

from frodosim.errors import InputError, quoted, suggest
from frodosim.files import StrPath, write_atomic
from frodosim.files.arguments import as_path
from frodosim.files.configs import CONFIGS

_INSTALLED = Path(__file__).resolve().parents[1] / "_firmware"
SOURCES = _INSTALLED if _INSTALLED.is_dir() else CONFIGS.parent / "firmware"
_BUILT = _INSTALLED if _INSTALLED.is_dir() else CONFIGS.parent / "build" / "firmware"
NEEDS_THE_EXTRA = (
    "the virtual prototype needs Unicorn and pyelftools. Install frodosim with its extra, "
    "as in: pip install '.[vp]'"
)
_KIT = ("board", "driver", "kem")


def bundled_programs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUILT.glob("*.elf"))}


def find_program(firmware: StrPath) -> Path:
    """A bundled program by name, or else a file. `./kem` is always the file."""
    bundled = bundled_programs()
    if isinstance(firmware, str) and firmware.lower() in bundled:
        return bundled[firmware.lower()]
    path = as_path(firmware)
    if path.suffix or path.name != str(firmware) or os.path.isfile(path):  # noqa: PTH113
        return path
    if not bundled:
        raise InputError(
            "the bundled programs are missing, as frodosim was built without a RISC-V compiler. "
            "Install gcc-riscv64-unknown-elf, then install frodosim again."
        )
    raise InputError(
        f"{quoted(firmware)} is neither a file nor a bundled program."
        f"{suggest(str(firmware), bundled)} The programs are {', '.join(sorted(bundled))}."
    )


def copy_kit(folder: StrPath) -> list[Path]:
    """Copies the start-up code, linker script and driver. Refuses to replace an edited file."""
    sources = [path for part in _KIT for path in sorted((SOURCES / part).iterdir())]
    copies = {as_path(folder) / path.name: path.read_bytes() for path in sources}
    for target, content in copies.items():
        if target.is_file() and target.read_bytes() != content:
            raise InputError(f"{target} exists and differs. Move it, or name another folder.")
    for target, content in copies.items():
        write_atomic(target, content)
    return list(copies)


def unicorn_library() -> str:
    spec = find_spec("unicorn")  # its Python half is slow to import, and not needed
    for folder in (spec and spec.submodule_search_locations) or ():
        for name in ("libunicorn.so.2", "libunicorn.2.dylib"):
            if (library := Path(folder, "lib", name)).exists():
                return str(library)
    raise InputError(NEEDS_THE_EXTRA)
