"""The reference RTL's files, as bundled and as written out for one design."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from frodosim import __version__
from frodosim.design import DEFAULT_SET, Design, load_design, names
from frodosim.errors import InputError
from frodosim.files import StrPath, overwriting, read_bytes, read_text, write_files, write_own
from frodosim.files.arguments import as_path, as_whole
from frodosim.files.configs import CONFIGS
from frodosim.rtl.buildable import parameters
from frodosim.simulation.accelerator import INPUTS
from frodosim.simulation.drbg import RECORDS
from frodosim.simulation.trial import Trial, run_trial

TOP, TESTBENCH = "frodo_accelerator", "frodo_tb"
FILE_LIST, TESTBENCH_LIST = "files.f", "testbench.f"

_ROOT = CONFIGS.with_name(CONFIGS.name.replace("configs", "rtl"))  # beside it, installed or not
_MANIFEST, _FORMAT = "manifest.json", "frodosim-rtl-1"

Texts = dict[str, str]  # by path from the folder's top


class WrittenRtl(NamedTuple):
    """A design's RTL in a folder. Paths are from the top of that folder."""

    folder: Path
    top: str
    files: list[str]  # synthesisable, in the order in which to read them
    testbench: str
    testbench_files: list[str]
    parameters: dict[str, int]
    plusargs: list[str]  # that run the testbench on the vectors


def bundled(*, testbench: bool) -> Texts:
    """The sources as a folder has them, packages first, with their parameters at the defaults."""
    places = {"rows": "", "common": "common/"}
    if testbench:
        places |= {"rows/tb": "tb/", "common/monitor": "monitor/"}
    texts = {
        place + path.name: path.read_text()
        for folder, place in places.items()
        for path in sorted((_ROOT / folder).glob("*.*v"))
    }
    return dict(sorted(texts.items(), key=lambda item: not item[0].endswith("_pkg.sv")))


def design_sources(design: Design) -> Texts:
    """The sources with the testbench, with the design's values as the parameters' defaults."""
    texts, values = bundled(testbench=True), parameters(design)
    for path in (f"{TOP}.sv", f"tb/{TESTBENCH}.sv"):
        for name, value in values.items():
            default = rf"(parameter\s+(?:\w+\s+)?{name}\s*=\s*)\w+"
            texts[path], count = re.subn(default, rf"\g<1>{value}", texts[path])
            assert count == 1, f"{path} must declare {name} once"
    return texts


def folder_sources(folder: StrPath) -> Texts:
    """The sources with the testbench in a folder that `write_rtl` made, as they now stand."""
    root = as_path(folder)
    if not (root / TESTBENCH_LIST).is_file():
        raise InputError(f"{folder} has no {TESTBENCH_LIST}. Make the folder with `frodosim rtl`.")
    listed = re.sub(r"(#|//).*", "", read_text(root / TESTBENCH_LIST)).split()
    if outside := [path for path in listed if path[0] in "/+-" or ".." in Path(path).parts]:
        raise InputError(
            f"{root / TESTBENCH_LIST} may only list files within its folder, not {outside[0]}. "
            "For a build of your own, run it yourself and give lockstep its log."
        )
    return {path: read_text(root / path) for path in listed}


def known_trial(design: Design | StrPath, parameter_set: str, operation: str, record: int) -> Trial:
    """The model's run on the inputs of a known answer."""
    chosen = names.parameter_set(parameter_set), names.operation(operation)
    return run_trial(
        load_design(design), *chosen, record=as_whole(record, "record", 0, RECORDS - 1)
    )


def vectors(trial: Trial) -> Texts:
    """The testbench's inputs and expected outputs, a byte a line."""
    inputs = {name: trial.inputs[name] for name in INPUTS[trial.result.operation]}
    return {
        f"{kind}/{name}.hex": value.hex("\n") + "\n"
        for kind, values in (("inputs", inputs), ("outputs", trial.outputs))
        for name, value in values.items()
    }


def plusargs(trial: Trial, vectors_folder: str) -> list[str]:
    return [
        f"+parameter_set={trial.parameter_set.name}",
        f"+operation={trial.result.operation}",
        f"+vectors={vectors_folder}",
    ]


def write_texts(folder: Path, texts: Mapping[str, str]) -> None:
    for path, text in texts.items():
        write_own(folder / path, text)


def write_rtl(
    design: Design | StrPath,
    folder: StrPath,
    parameter_set: str = DEFAULT_SET,
    operation: str = "encaps",
    record: int = 0,
    *,
    force: bool = False,
) -> WrittenRtl:
    """Writes the design's RTL, its testbench, file lists, and vectors for one known answer.

    The RTL itself runs every set and operation. A file that was edited is replaced only by `force`.
    """
    design, root = load_design(design), as_path(folder)
    sources = design_sources(design)
    trial = known_trial(design, parameter_set, operation, record)
    files = list(bundled(testbench=False))
    simulated = [path for path in sources if path not in files]
    texts = sources | {f"vectors/{path}": text for path, text in vectors(trial).items()}
    texts[FILE_LIST] = "".join(f"{path}\n" for path in files)
    texts[TESTBENCH_LIST] = "".join(f"{path}\n" for path in files + simulated)
    texts["design.toml"] = design.to_toml()

    digests = {path: _digest(text.encode()) for path, text in texts.items()}
    if not force:
        _refuse_to_replace_edits(root, digests)
    manifest = {"format": _FORMAT, "version": __version__, "top": TOP, "sha256": digests}
    texts[_MANIFEST] = json.dumps(manifest, indent=1) + "\n"
    with overwriting():  # the manifest's digests have told which files are ours
        write_files({root / path: text for path, text in texts.items()})
    arguments = plusargs(trial, "vectors")
    return WrittenRtl(root, TOP, files, TESTBENCH, simulated, parameters(design), arguments)


def _refuse_to_replace_edits(root: Path, digests: Mapping[str, str]) -> None:
    earlier: dict[str, str] = {}
    if (root / _MANIFEST).exists():
        try:
            earlier = dict(json.loads(read_bytes(root / _MANIFEST))["sha256"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(
                f"{root / _MANIFEST} is not from `frodosim rtl`. Choose another folder."
            ) from None
    for path, digest in digests.items():
        if (root / path).is_file():
            if _digest(read_bytes(root / path)) in (digest, earlier.get(path)):
                continue
            raise InputError(
                f"{root / path} is not as frodosim wrote it. Choose another folder, or add --force."
            )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
