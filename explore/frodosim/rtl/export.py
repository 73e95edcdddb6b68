"""Writes one design's RTL to a folder, with its testbench, file lists and vectors."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from frodosim import __version__
from frodosim.design import DEFAULT_SET, Design, load_design
from frodosim.design.buildable import parameters
from frodosim.errors import InputError
from frodosim.files import StrPath, overwriting, read_bytes, write_files
from frodosim.files.arguments import as_path
from frodosim.files.ownership import is_overwriting, may_replace
from frodosim.rtl import bus as block
from frodosim.rtl.cases import KNOWN, case_trial, known_trial
from frodosim.rtl.sources import Texts, dataflow_of, design_sources, plusargs, vectors

FILE_LIST, TESTBENCH_LIST = "files.f", "testbench.f"

_MANIFEST, _FORMAT = "manifest.json", "frodosim-rtl-1"
_RAM_SHAPE = ("banks", "width_bits", "built_depth", "strobes", "ports")


class WrittenRtl(NamedTuple):
    """A design's RTL in a folder. Paths are from the top of that folder."""

    folder: Path
    top: str
    files: list[str]  # synthesisable, in the order in which to read them
    testbench: str
    testbench_files: list[str]
    parameters: dict[str, int]
    plusargs: list[str]  # that run the testbench on the vectors


def write_rtl(
    design: Design | StrPath,
    folder: StrPath,
    parameter_set: str = DEFAULT_SET,
    operation: str = "encaps",
    record: int = 0,
    *,
    force: bool = False,
    case: str = KNOWN,
    bus: str | None = None,
) -> WrittenRtl:
    """Writes the design's RTL, its testbench, file lists, and vectors for one of lock-step's cases.

    The RTL itself runs every set and operation. A file that was edited is replaced only by `force`.
    `bus="axi"` puts an array behind registers and a DMA, and adds a core file and a constraint.
    """
    design, root = load_design(design), as_path(folder)
    if bus is None:
        top, testbench, _ = dataflow_of(design)
        values, sources_of = parameters(design), design_sources
    else:
        block.check_bus(bus)
        top, testbench = block.TOP, block.TESTBENCH
        values, sources_of = block.bus_parameters(design), block.bus_sources
    sources, files = sources_of(design, testbench=True), list(sources_of(design, testbench=False))
    trial = case_trial(known_trial(design, parameter_set, operation, record), case)
    simulated = [path for path in sources if path not in files]
    known = {f"vectors/{path}": text for path, text in vectors(trial).items()}
    texts, arguments = sources | known, plusargs(trial, "vectors")
    if bus is not None:
        texts[block.CORE_FILE] = block.core_file(files, list(known), arguments)
        texts[block.CONSTRAINT] = block.clock_constraint(design)
    texts[FILE_LIST] = "".join(f"{path}\n" for path in files)
    texts[TESTBENCH_LIST] = "".join(f"{path}\n" for path in files + simulated)
    texts["design.toml"] = design.to_toml()
    manifest = {
        "format": _FORMAT,
        "version": __version__,
        "top": top,
        "memories": {
            memory.name: {field: getattr(memory, field) for field in _RAM_SHAPE}
            for memory in design.hardware.memories
        },
        "sha256": {path: _digest(text.encode()) for path, text in texts.items()},
    }
    with overwriting(force):
        _replace(root, texts | {_MANIFEST: json.dumps(manifest, indent=1) + "\n"})
    return WrittenRtl(root, top, files, testbench, simulated, values, arguments)


def _replace(root: Path, texts: Texts) -> None:
    """Of what an earlier export left and this one lacks, only the edited files stay."""
    untouched = _untouched(root)
    for path in sorted(texts.keys() - untouched):
        if not may_replace(root / path, texts[path].encode()):
            raise InputError(
                f"{root / path} is not as frodosim wrote it. Choose another folder, or add --force."
            )
    with overwriting():
        write_files({root / path: text for path, text in texts.items()})
    for path in untouched - texts.keys():
        (root / path).unlink()
        if not any((root / path).parent.iterdir()):
            (root / path).parent.rmdir()


def _untouched(root: Path) -> set[str]:
    """The folder's files that are as its manifest has them, wherever the folder was written."""
    if not (root / _MANIFEST).exists():
        return set()
    try:
        manifest = json.loads(read_bytes(root / _MANIFEST))
        digests = dict(manifest["sha256"]) if manifest["format"] == _FORMAT else None
    except (ValueError, KeyError, TypeError, RecursionError):
        digests = None
    if digests is None:
        if is_overwriting():
            return set()
        raise InputError(f"{root / _MANIFEST} is not from `frodosim rtl`. Choose another folder.")
    inside = (p for p in digests if (root / p).resolve().is_relative_to(root.resolve()))
    present = (path for path in inside if (root / path).is_file())
    return {_MANIFEST, *(p for p in present if _digest((root / p).read_bytes()) == digests[p])}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
