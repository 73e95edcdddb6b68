"""One operation on a known answer's bytes or the user's own, checked as well as they allow."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from frodosim import _core
from frodosim.design import Design
from frodosim.errors import CheckError, InputError
from frodosim.files import StrPath, read_bytes, write_files
from frodosim.files.arguments import as_path
from frodosim.files.ownership import is_overwriting
from frodosim.simulation import checked
from frodosim.simulation.accelerator import Accelerator, Recording
from frodosim.simulation.drbg import Randomness, known_randomness
from frodosim.simulation.result import Result

Check = Literal["known_answer", "other_party", "none"]


class Trial(NamedTuple):
    design: Design
    parameter_set: _core.ParameterSet
    result: Result
    inputs: dict[str, bytes]  # with the rest of the key pair, where that is known
    given: frozenset[str]  # the inputs that are the user's
    record: int | None  # the known answer that supplied the others; None for the system
    check: Check

    @property
    def outputs(self) -> dict[str, bytes]:
        return checked.outputs(self.result)

    @property
    def title(self) -> str:
        return f"{self.design.label} · {self.parameter_set.name} · {self.result.operation}"

    @property
    def rejected(self) -> bool:
        """Whether decapsulation found the ciphertext invalid, and gave the rejection secret."""
        if self.result.operation != "decaps":
            return False
        size = self.parameter_set.secret_bytes
        shake = hashlib.shake_128 if self.parameter_set.n == 640 else hashlib.shake_256
        return self.result.ss == shake(self.inputs["ct"] + self.inputs["sk"][:size]).digest(size)

    def replay(self, resolution: str, recording: Recording) -> Result:
        """The same run again, recorded. Raises CheckError if its bytes or its cycles differ."""
        accelerator = Accelerator(self.design, self.parameter_set, resolution, self.record)
        again = accelerator.perform(self.result.operation, self.inputs, recording)
        if any(getattr(again, f) != getattr(self.result, f) for f in (*self.outputs, "cycles")):
            raise CheckError(f"{self.title}: the run differs at {resolution} resolution.")
        return again

    def save(self, folder: StrPath) -> list[Path]:
        """Writes the outputs, and any keys and ciphertext made for the run, as NAME.bin."""
        made = {n: v for n, v in self.inputs.items() if n not in self.given | {"randomness"}}
        files = {as_path(folder) / f"{n}.bin": v for n, v in (made | self.outputs).items()}
        for path, value in files.items():
            # Even one of ours, since fresh randomness cannot make it again.
            is_kept = path.stem == "sk" and path.is_file() and not is_overwriting()
            if is_kept and read_bytes(path) != value:
                raise InputError(f"{path} holds another secret key. Change --out, or add --force.")
        write_files(files, private=[path for path in files if path.stem in ("sk", "ss")])
        return list(files)


def run_trial(
    design: Design,
    parameter_set: _core.ParameterSet,
    operation: str,
    given: Mapping[str, bytes] | None = None,
    record: int | None = 0,
    resolution: str = "burst",
) -> Trial:
    """What is not given comes from known answer `record`, or if that is None, from fresh keys."""
    given, sizes = given or {}, parameter_set
    fresh = Randomness(os.urandom(sizes.keygen_random_bytes), os.urandom(sizes.encaps_random_bytes))
    randomness = fresh if record is None else known_randomness(sizes, record)
    if "randomness" in given:
        randomness = randomness._replace(**{operation: given["randomness"]})
    inputs = dict(given)
    if "sk" in inputs:
        within = inputs["sk"][sizes.secret_bytes :][: sizes.pk_bytes]
        if inputs.setdefault("pk", within) != within:
            raise InputError("--pk and --sk are not a pair: the secret key holds another pk.")
    elif operation == "decaps" and ("pk" in inputs or ("ct" in inputs and record is None)):
        raise InputError("decaps needs the secret key: add --sk.")

    asked = Accelerator(design, sizes, resolution, record)
    results = checked.exchange(asked, [operation], randomness, inputs)
    check: Check = "none"
    if record is not None and not given and checked.is_standard(design):
        checked.check_known(results[operation], record)
        check = "known_answer"
    elif "encaps" in results and "decaps" in results:
        hint = " A key from a file may be damaged, or made for another parameter set or generator."
        checked.check_secrets(results["encaps"], results["decaps"], hint)
        check = "other_party"
    earlier = list(results.values())[: list(results).index(operation)]
    inputs |= checked.outputs(*earlier) | randomness.of(operation)
    inputs.pop("ss", None)
    return Trial(design, sizes, results[operation], inputs, frozenset(given), record, check)
