"""One design's accelerator, running the three operations of one parameter set."""

import os
from typing import NamedTuple

from frodosim import _core
from frodosim.design import Design, load_design, names
from frodosim.errors import InputError, quoted
from frodosim.files import StrPath
from frodosim.files.arguments import as_bytes, as_whole
from frodosim.simulation.result import Result

Buffer = bytes | bytearray | memoryview


class Recording(NamedTuple):
    """What to keep of a run beyond its counts. It is found in the result's `outcome`."""

    tracks: bool = False  # when each block was busy, and each hand-over ready or valid
    accesses: bool = False  # every RAM access
    golden: bool = False  # A, and the memories after each phase; needs cycle resolution
    window: tuple[int, int] | None = None  # the cycles kept, from the first up to the second
    words: bool = False  # every word written, and with `accesses` read; needs cycle resolution


class Accelerator:
    """Computes real keys, and counts the cycles that the hardware would take.

    Both resolutions give the same counts: "cycle" steps a clock, and "burst" is faster.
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
        self.parameter_set = names.parameter_set(parameter_set)
        self.resolution = names.resolution(resolution)
        supported = self.design["supports.parameter_sets"]
        if self.parameter_set.name not in supported:
            raise InputError(
                f"{self.design.name} does not support {self.parameter_set.name}: "
                f"its supports.parameter_sets has {', '.join(supported)}."
            )
        if mask_seed is not None:
            mask_seed = as_whole(mask_seed, "mask_seed", 0, (1 << 64) - 1)
        self._mask_seed = mask_seed
        self._simulator = _core.Simulator(self.design.core, self.resolution)

    def keygen(
        self, randomness: Buffer | None = None, *, record: Recording | None = None
    ) -> Result:
        """Makes `.pk` and `.sk` from s ‖ seedSE ‖ z, or else from the system's randomness."""
        if randomness is None:
            randomness = os.urandom(self.parameter_set.keygen_random_bytes)
        return self._run("keygen", record, randomness=randomness)

    def encaps(
        self, pk: Buffer, randomness: Buffer | None = None, *, record: Recording | None = None
    ) -> Result:
        """Makes `.ct` and `.ss` from u ‖ salt, or else from the system's randomness."""
        if randomness is None:
            randomness = os.urandom(self.parameter_set.encaps_random_bytes)
        return self._run("encaps", record, pk=pk, randomness=randomness)

    def decaps(self, sk: Buffer, ct: Buffer, *, record: Recording | None = None) -> Result:
        """Makes `.ss`. A damaged ciphertext is no error: it gives the rejection secret."""
        seed = int.from_bytes(os.urandom(8)) if self._mask_seed is None else self._mask_seed
        return self._run("decaps", record, seed, sk=sk, ct=ct)

    def _run(
        self, operation: str, record: Recording | None, mask_seed: int = 0, **inputs: Buffer
    ) -> Result:
        if record and not isinstance(record, Recording):
            raise InputError(f"record must be a frodosim.Recording, not {quoted(record)}.")
        arguments = record._asdict() if record else {}
        arguments |= {name: as_bytes(value, name) for name, value in inputs.items()}
        set_name = self.parameter_set.name
        outcome = self._simulator.run(set_name, operation, mask_seed=mask_seed, **arguments)
        return Result(set_name, operation, outcome)

    def __reduce__(self) -> tuple[object, ...]:
        return Accelerator, (self.design, self.parameter_set.name, self.resolution, self._mask_seed)

    def __repr__(self) -> str:
        return f"<Accelerator {self.design.label}, {self.parameter_set.name}, {self.resolution}>"
