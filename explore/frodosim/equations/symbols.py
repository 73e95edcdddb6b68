"""What any formula starts from, ours or a user's: the parameter set and the knobs."""

from typing import Any

from frodosim import _core
from frodosim.design import Design

# From the FrodoKEM specification, by n: D, and the bytes of a secret and of the hash's rate.
_LEVELS = {640: (15, 16, 168), 976: (16, 24, 136), 1344: (16, 32, 136)}


def given(
    design: Design, parameter_set: str | _core.ParameterSet, operation: str
) -> dict[str, Any]:
    """The values by name. A knob set to `auto` has the number that this stands for."""
    chosen = design.choose_set(parameter_set)
    knobs: dict[str, Any] = {k: v for k, v in design.knobs.items() if not isinstance(v, list)}
    if knobs["shake.block_cycles"] == "auto":
        knobs["shake.block_cycles"] = 24 * knobs["shake.fold"] // knobs["shake.unroll"] + 1
    for name, value in knobs.items():
        if value == "auto" and name.endswith("lanes"):
            knobs[name] = knobs["matrix.lanes"]
    log_q, secret_bytes, rate_bytes = _LEVELS[chosen.n]
    return knobs | {
        "parameter_set": chosen.name,
        "operation": operation,
        "n": chosen.n,
        "nbar": 8,
        "log_q": log_q,
        "uses_aes": chosen.uses_aes,
        "secret_bytes": secret_bytes,
        "salt_bytes": 2 * secret_bytes if chosen.salted else 0,
        "rate_bytes": rate_bytes,
    }
