"""Golden data for a testbench: one operation's bytes, A and memories, as $readmemh files."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frodosim import __version__, _core
from frodosim.errors import InputError
from frodosim.files import StrPath, adopt, check_output, read_bytes, write_atomic
from frodosim.files.arguments import as_path
from frodosim.simulation.accelerator import INPUTS, Recording
from frodosim.simulation.trial import Trial

FORMAT = "frodosim-golden-1"

_ELEMENT_BITS = 16
_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)

Entry = dict[str, Any]  # of the manifest
Words = NDArray[np.int32]  # a row of elements for each word; -1 where none was written


def write_golden(trial: Trial, folder: StrPath, *inputs: StrPath) -> Path:
    """Replaces any earlier dump in `folder`, unless one of `inputs` would be lost with it."""
    root = as_path(folder)
    stale = _earlier_files(root)
    adopt(root / "manifest.json", [root / path for path in (*stale, "parameters.vh")])
    outcome = trial.replay("cycle", Recording(golden=True)).outcome
    texts, entries = {}, []
    for entry, words, bits in _contents(trial, outcome):
        texts[entry["path"]] = _hex_lines(words, bits)
        entries.append(entry | {"words": len(words), "width_bits": words.shape[1] * bits})
    manifest = _description(trial) | {"files": entries}
    texts["parameters.vh"] = _parameters(manifest, trial.parameter_set).encode()

    for path in sorted(stale | texts.keys()):
        if not (root / path).is_file() or (root / path).read_bytes() != texts.get(path):
            check_output(root / path, *inputs)
    # A dump that is cut short says so, and still owns its files, so that the next can replace it.
    unfinished = {"format": FORMAT, "complete": False}
    claimed = [{"path": path} for path in sorted(stale | texts.keys())]
    write_atomic(root / "manifest.json", json.dumps(unfinished | {"files": claimed}))
    for path in stale - texts.keys():
        (root / path).unlink(missing_ok=True)
    for each in {(root / path).parent for path in stale} - {root}:
        if each.is_dir() and not any(each.iterdir()):
            each.rmdir()
    for path, text in texts.items():
        write_atomic(root / path, text, private=trial.record is None or bool(trial.given))
    write_atomic(root / "manifest.json", json.dumps(manifest, indent=1) + "\n")
    return root / "manifest.json"


def _earlier_files(root: Path) -> set[str]:
    """What an earlier dump left in the folder."""
    manifest = root / "manifest.json"
    if not manifest.exists():
        return set()
    try:
        earlier = json.loads(read_bytes(manifest))
        if earlier["format"] == FORMAT:
            present = {path.relative_to(root).as_posix() for path in root.glob("*/*.hex")}
            return present & {entry["path"] for entry in earlier["files"]}
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError(f"{manifest} is not from a dump of frodosim's. Choose another folder.")


def _description(trial: Trial) -> Entry:
    result = trial.result
    return {
        "format": FORMAT,
        "complete": True,
        "version": __version__,
        "design": trial.design.label,
        "parameter_set": trial.parameter_set.name,
        "operation": result.operation,
        "check": trial.check,
        "record": trial.record,
        "n": trial.parameter_set.n,
        "log_q": trial.parameter_set.log_q,
        "lanes": result.outcome.lanes,
        "row_stride": _row_stride(trial),
        "layout": "Element i of a word is bits [16 * i +: 16]. An x was never written.",
        "cycles": result.cycles,
        "phases": result.phases,
        "knobs": dict(trial.design.knobs),
        "notes": [f"{note.kind}: {note.text}" for note in trial.design.notes(trial.parameter_set)],
    }


def _row_stride(trial: Trial) -> int:
    """The elements from one row of an 8 x n matrix to the next, in the datapath's memories."""
    n, design = trial.parameter_set.n, trial.design.in_effect
    padded = design["matrix.packing"] == "padded" or design["rows.buffers"] == 0
    return n + (-n % trial.result.outcome.lanes if padded else 0)


def _parameters(manifest: Entry, parameter_set: _core.ParameterSet) -> str:
    """What a Verilog testbench needs of the manifest, which it cannot parse."""
    values = {name: manifest[name] for name in ("n", "log_q", "lanes", "row_stride", "cycles")}
    for name in ("pk_bytes", "sk_bytes", "ct_bytes", "secret_bytes"):
        values[name] = getattr(parameter_set, name)
    return "".join(f"localparam GOLDEN_{name.upper()} = {n};\n" for name, n in values.items())


def _contents(trial: Trial, outcome: _core.Outcome) -> Iterator[tuple[Entry, Words, int]]:
    """Each file's entry, its words, and the bits in an element."""
    inputs = {name: trial.inputs[name] for name in INPUTS[trial.result.operation]}
    strings = {"input": inputs, "register": outcome.registers, "output": trial.outputs}
    for kind, values in strings.items():
        for name, value in values.items():
            if value:
                entry: Entry = {"path": f"{kind}s/{name}.hex", "kind": kind, "name": name}
                yield entry, np.frombuffer(value, np.uint8).astype(np.int32).reshape(-1, 1), 8

    n, lanes = trial.parameter_set.n, outcome.lanes
    rows = np.frombuffer(outcome.matrix_a, "<u2").astype(np.int32).reshape(n, n)
    word = min(lanes, trial.design.hardware.word)  # an array's is narrower than its lanes
    rows = np.pad(rows, ((0, 0), (0, -n % word)))
    yield {"path": "a.hex", "kind": "matrix", "name": "a"}, rows.reshape(-1, word), _ELEMENT_BITS

    memories = trial.design.hardware.memories
    for number, snapshot in enumerate(outcome.snapshots):
        contents = snapshot.memories
        for memory in memories:
            words = _in_words(
                np.array(contents[memory.name], np.int32), memory.word_elements(lanes)
            )
            if len(words):
                path = f"{number:02}_{snapshot.phase}/{memory.name}.hex"
                entry = {"path": path, "kind": "memory", "name": memory.name}
                when = {"phase": snapshot.phase, "cycle": snapshot.cycle, "depth": memory.depth}
                yield entry | when, words, _ELEMENT_BITS


def _in_words(elements: NDArray[np.int32], word: int) -> Words:
    """Up to the last word that was written."""
    count = int(np.flatnonzero(elements >= 0).max(initial=-1)) + 1
    return np.pad(elements[:count], (0, -count % word), constant_values=-1).reshape(-1, word)


def _hex_lines(words: Words, bits: int) -> bytes:
    """A line for each word, with its first element in the lowest bits."""
    elements = words[:, ::-1, np.newaxis]
    digits = _DIGITS[(elements >> np.arange(bits - 4, -1, -4, dtype=np.int32)) & 0xF]
    lines = np.where(elements < 0, np.uint8(ord("x")), digits).reshape(len(words), -1)
    return np.pad(lines, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
