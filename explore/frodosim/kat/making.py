"""Makes an official known-answer file on the model, and holds it against the bundled digests."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from frodosim._core import ParameterSet
from frodosim.design import Design
from frodosim.errors import CheckError
from frodosim.files import StrPath, check_output, write_atomic
from frodosim.files.arguments import as_path, as_whole
from frodosim.kat.answers import answer, standard_design
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import check_known, known_rows, outputs
from frodosim.simulation.drbg import RECORDS, known_seeds
from frodosim.simulation.result import Result


class MadeFile(NamedTuple):
    parameter_set: str
    records: int
    sha256: str
    whole: bool  # all 100 records, so that `sha256` was held against the official file's
    rejections: int  # damaged ciphertexts that gave the right secret, in a valid one's cycles
    path: Path | None


def make_file(
    design: Design | StrPath,
    parameter_set: str | ParameterSet,
    count: int = RECORDS,
    out: StrPath | None = None,
    resolution: str = "burst",
    on_record: Callable[[], object] = lambda: None,
) -> MadeFile:
    """Makes the first `count` records, and writes them as `out`/SET.rsp if `out` is given.

    Raises CheckError, and writes nothing, if any byte is not the official one.
    """
    count = as_whole(count, "the count", 1, RECORDS)
    accelerator = Accelerator(standard_design(design), parameter_set, resolution)
    name = accelerator.parameter_set.name
    if path := None if out is None else as_path(out) / f"{name}.rsp":
        check_output(path)
    parts = [f"# {name.removeprefix('e')}\n\n"]  # the official header leaves out the e
    for number, seed in enumerate(known_seeds()[:count]):
        record = answer(accelerator, seed)
        for result in record.values():
            check_known(result, number)
        if number == 0:
            rejections = _check_rejections(accelerator, record)
        fields = {"seed": seed} | outputs(*record.values())
        lines = "".join(f"{field} = {value.hex().upper()}\n" for field, value in fields.items())
        parts.append(f"count = {number}\n{lines}\n")
        on_record()

    content = "".join(parts).encode()
    digest = hashlib.sha256(content).hexdigest()
    if count == RECORDS and digest != known_rows("files", name)[0]["sha256"]:
        raise CheckError(f"{name}: the file's SHA-256, {digest}, is not the official one.")
    if path:
        write_atomic(path, content)
    return MadeFile(name, count, digest, count == RECORDS, rejections, path)


def _check_rejections(accelerator: Accelerator, valid: dict[str, Result]) -> int:
    name = accelerator.parameter_set.name
    decapsulates = "decaps" in accelerator.design.choose_operations()
    cases = known_rows("rejection", name) if decapsulates else []
    for case in cases:
        damaged = bytearray(valid["encaps"].ct)
        damaged[int(case["byte_offset"])] ^= int(case["xor_mask"])
        got = accelerator.decaps(valid["keygen"].sk, damaged)
        if got.ss.hex() != case["ss"]:
            raise CheckError(f"{name}: the damaged ciphertext {case['case']} gave a wrong secret.")
        if got.cycles != valid["decaps"].cycles:
            raise CheckError(
                f"{name}: the damaged ciphertext {case['case']} took {got.cycles:,} cycles, "
                f"and a valid one {valid['decaps'].cycles:,}."
            )
    return len(cases)
