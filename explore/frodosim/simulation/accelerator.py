"""One design's accelerator, running the three operations of one parameter set."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from frodosim import _core
from frodosim.design import Design, load_design, names
from frodosim.errors import InputError, quoted
from frodosim.files import StrPath
from frodosim.files.arguments import as_bytes, as_whole
from frodosim.simulation.result import Result

Buffer = bytes | bytearray | memoryview
INPUTS = {"keygen": ("randomness",), "encaps": ("pk", "randomness"), "decaps": ("sk", "ct")}


class Recording(NamedTuple):
    """What to keep of a run beyond its counts. It is found in the result's `outcome`."""

    tracks: bool = False  # when each block was busy, and each hand-over ready or valid
    accesses: bool = False  # every RAM access
    golden: bool = False  # A, and the memories after each phase; needs cycle resolution
    window: tuple[int, int] | None = None  # the cycles kept, from the first up to the second
    words: bool = False  # every word written, and with `accesses` read; needs cycle resolution


_Kept = Recording | None


class Accelerator:
    """Computes real keys, and counts the cycles that the hardware would take.

    Every resolution gives the same counts, and "burst" is the fastest.
    `mask_seed` fixes the shares of a masked decryption, which are otherwise fresh each time.
    """

    def __init__(
        self,
        design: Design | StrPath,
        parameter_set: str | _core.ParameterSet,
        resolution: str = "burst",
        mask_seed: int | None = None,
    ) -> None:
        self.design = load_design(design)
        self.parameter_set = self.design.choose_set(names.parameter_set(parameter_set))
        self.resolution = names.resolution(resolution)
        if mask_seed is not None:
            mask_seed = as_whole(mask_seed, "mask_seed", 0, (1 << 64) - 1)
        self._mask_seed = mask_seed
        self._simulator = _core.Simulator(self.design.core, self.resolution)

    def for_set(self, parameter_set: str | _core.ParameterSet) -> "Accelerator":
        """The same hardware on another set, which is quicker than building it again."""
        other = object.__new__(Accelerator)
        vars(other).update(vars(self), parameter_set=self.design.choose_set(parameter_set))
        return other

    def keygen(self, randomness: Buffer | None = None, *, recording: _Kept = None) -> Result:
        """Makes `.pk` and `.sk` from s ‖ seedSE ‖ z, or else from the system's randomness."""
        return self.perform("keygen", {"randomness": randomness}, recording)

    def encaps(
        self, pk: Buffer, randomness: Buffer | None = None, *, recording: _Kept = None
    ) -> Result:
        """Makes `.ct` and `.ss` from u ‖ salt, or else from the system's randomness."""
        return self.perform("encaps", {"pk": pk, "randomness": randomness}, recording)

    def decaps(self, sk: Buffer, ct: Buffer, *, recording: _Kept = None) -> Result:
        """Makes `.ss`. A damaged ciphertext is no error: it gives the rejection secret."""
        return self.perform("decaps", {"sk": sk, "ct": ct}, recording)

    def perform(
        self, operation: str, inputs: Mapping[str, Buffer | None], recording: _Kept = None
    ) -> Result:
        """The operation of that name, on those of `inputs` that it takes."""
        if recording and not isinstance(recording, Recording):
            raise InputError(f"recording must be a frodosim.Recording, not {quoted(recording)}.")
        operation, sizes = names.operation(operation), self.parameter_set
        arguments = recording._asdict() if recording else {}
        for name in INPUTS[operation]:
            value = inputs.get(name)
            if value is None and name == "randomness":
                value = os.urandom(getattr(sizes, f"{operation}_random_bytes"))
            arguments[name] = as_bytes(value, name)
        seed = int.from_bytes(os.urandom(8)) if self._mask_seed is None else self._mask_seed
        outcome = self._simulator.run(sizes.name, operation, mask_seed=seed, **arguments)
        return Result(sizes.name, operation, outcome)

    def __reduce__(self) -> tuple[object, ...]:
        return Accelerator, (self.design, self.parameter_set.name, self.resolution, self._mask_seed)

    def __repr__(self) -> str:
        return f"<Accelerator {self.design.label}, {self.parameter_set.name}, {self.resolution}>"
