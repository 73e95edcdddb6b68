"""One record of a known-answer file, computed on the model."""

from typing import NamedTuple

from frodosim.design import Design, load_design
from frodosim.errors import DesignError
from frodosim.files import StrPath
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import check_secrets, is_standard, outputs
from frodosim.simulation.drbg import seeded_randomness
from frodosim.simulation.result import Result

FIELDS = ("seed", "pk", "sk", "ct", "ss")


class Answer(NamedTuple):
    keygen: Result
    encaps: Result
    decaps: Result

    def outputs(self) -> dict[str, bytes]:
        return outputs(self.keygen) | outputs(self.encaps)


def standard_design(source: Design | StrPath) -> Design:
    """The design, if it can be expected to give the known answers."""
    design = load_design(source)
    if not is_standard(design):
        raise DesignError(
            f'{design.name} has generator.kind = "{design["generator.kind"]}", which makes A in a '
            "way that is outside the standard, so the known answers do not apply to it. "
            "`frodosim run` checks it against the other party's secret."
        )
    return design


def answer(accelerator: Accelerator, seed: bytes) -> Answer:
    """All three operations, on the randomness that NIST's generator draws from the seed."""
    parameter_set = accelerator.parameter_set
    randomness = seeded_randomness(parameter_set, seed)
    keys = accelerator.keygen(randomness.keygen)
    sent = accelerator.encaps(keys.pk, randomness.encaps)
    got = accelerator.decaps(keys.sk, sent.ct)
    check_secrets(sent, got, f" The seed is {seed.hex()}.")
    return Answer(keys, sent, got)
