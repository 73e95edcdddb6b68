"""One record of a known-answer file, computed on the model."""

from frodosim.design import Design, load_design
from frodosim.errors import DesignError
from frodosim.files import StrPath
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import check_secrets, exchange, is_standard
from frodosim.simulation.drbg import seeded_randomness
from frodosim.simulation.result import Result

FIELDS = ("seed", "pk", "sk", "ct", "ss")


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


def answer(accelerator: Accelerator, seed: bytes) -> dict[str, Result]:
    """All three operations, on the randomness that NIST's generator draws from the seed."""
    randomness = seeded_randomness(accelerator.parameter_set.name, seed)
    results = exchange(accelerator, accelerator.design.choose_operations(), randomness, {})
    check_secrets(results["encaps"], results["decaps"], f" The seed is {seed.hex()}.")
    return results
