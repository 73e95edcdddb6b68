"""Simulations on a known answer's inputs, with their bytes checked."""

import hashlib
from collections.abc import Iterable
from functools import cache

from frodosim import _core
from frodosim.design import Design, names
from frodosim.errors import CheckError
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.files.configs import CONFIGS
from frodosim.simulation.accelerator import Accelerator, Recording
from frodosim.simulation.drbg import RECORDS, known_randomness
from frodosim.simulation.result import Result

__all__ = ["CheckError", "check_known", "is_standard", "known_randomness", "run_checked"]

OUTPUTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("ss",)}


def is_standard(design: Design) -> bool:
    """Whether the design makes A as the standard does, and so must give the known answers."""
    return bool(design["generator.kind"] == "standard")


def run_checked(
    design: Design | StrPath,
    parameter_set: str | _core.ParameterSet,
    operations: Iterable[str] = _core.OPERATIONS,
    resolution: str = "burst",
    *,
    count: int = 0,
    record: Recording | None = None,
) -> dict[str, Result]:
    """Runs the operations on known answer number `count`; raises CheckError if a byte is wrong.

    A design outside the standard has no known answer, so its two parties' secrets are compared.
    Operations that only supply inputs or the other secret run at burst resolution, unrecorded.
    """
    wanted = [names.operation(each) for each in names.one_or_many(operations)]
    count = as_whole(count, "count", 0, RECORDS - 1)
    asked = Accelerator(design, parameter_set, resolution, mask_seed=count)
    helping = asked if resolution == "burst" else Accelerator(asked.design, parameter_set)
    standard = is_standard(asked.design)
    randomness = known_randomness(parameter_set, count)

    results: dict[str, Result] = {}
    for operation in _core.OPERATIONS:
        if standard and all(each in results for each in wanted):
            break
        accelerator, keep = (asked, record) if operation in wanted else (helping, None)
        if operation == "keygen":
            result = accelerator.keygen(randomness.keygen, record=keep)
        elif operation == "encaps":
            result = accelerator.encaps(results["keygen"].pk, randomness.encaps, record=keep)
        else:
            result = accelerator.decaps(results["keygen"].sk, results["encaps"].ct, record=keep)
        if standard:
            check_known(result, count)
        results[operation] = result
    if not standard and results["encaps"].ss != results["decaps"].ss:
        raise CheckError(f"{asked.parameter_set.name}: the two parties' secrets differ.")
    return {operation: results[operation] for operation in wanted}


def check_known(result: Result, count: int = 0) -> None:
    """Raises CheckError unless the result has the bytes of known answer number `count`."""
    expected = known_rows("records", result.parameter_set)[count]
    for field in OUTPUTS[result.operation]:
        if not hashlib.sha256(getattr(result, field)).hexdigest().startswith(expected[field]):
            raise CheckError(
                f"{result.parameter_set} {result.operation}: {field} is not that of "
                f"known-answer record {count}."
            )


@cache
def known_rows(table: str, set_name: str) -> list[dict[str, str]]:
    """One set's rows of a table in configs/known_answers."""
    header, *lines = (CONFIGS / "known_answers" / f"{table}.csv").read_text().splitlines()
    rows = (line.split(",") for line in lines if line.startswith(f"{set_name},"))
    return [dict(zip(header.split(","), row, strict=True)) for row in rows]
