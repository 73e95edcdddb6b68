"""The one place that checks a simulation's bytes: by a known answer, or by the other party."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from frodosim import _core
from frodosim.design import Design
from frodosim.errors import CheckError
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table
from frodosim.simulation.accelerator import INPUTS, Accelerator, Recording
from frodosim.simulation.drbg import RECORDS, Randomness, known_randomness
from frodosim.simulation.result import Result

OUTPUTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("ss",)}


def is_standard(design: Design) -> bool:
    """Whether the design makes A as the standard does, and so must give the known answers."""
    return bool(design["generator.kind"] == "standard" or design["matrix.dataflow"] == "array")


def run_checked(
    design: Design | StrPath,
    parameter_set: str | _core.ParameterSet,
    operations: Iterable[str] | None = None,
    resolution: str = "burst",
    *,
    count: int = 0,
    recording: Recording | None = None,
) -> dict[str, Result]:
    """Runs the operations on known answer number `count`; raises CheckError if a byte is wrong.

    They default to all that the design supports.
    A design outside the standard has no known answer, so its two parties' secrets are compared.
    """
    count = as_whole(count, "count", 0, RECORDS - 1)
    asked = Accelerator(design, parameter_set, resolution, mask_seed=count)
    return run_checked_on(asked, operations, count, recording)


def run_checked_on(
    asked: Accelerator,
    operations: Iterable[str] | None,
    count: int = 0,
    recording: Recording | None = None,
) -> dict[str, Result]:
    """As `run_checked`, on an accelerator that is already built."""
    wanted = asked.design.choose_operations(operations)
    standard = is_standard(asked.design)
    partial = standard and {*wanted} != {*_core.OPERATIONS}
    given = _known_answer(asked.parameter_set.name, count) if partial else {}
    randomness = known_randomness(asked.parameter_set.name, count)
    results = exchange(asked, wanted, randomness, given, recording)
    if standard:
        for result in results.values():
            check_known(result, count)
    else:
        check_secrets(results["encaps"], results["decaps"])
    return {operation: results[operation] for operation in wanted}


def exchange(
    accelerator: Accelerator,
    wanted: Sequence[str],
    randomness: Randomness,
    given: Mapping[str, bytes],
    recording: Recording | None = None,
) -> dict[str, Result]:
    """The three operations in turn, unchecked, each on what is `given` or was made before it.

    The other party runs one that is not wanted, unless its output is given or an input is missing.
    """
    results: dict[str, Result] = {}
    for operation in _core.OPERATIONS:
        inputs = {**given, **outputs(*results.values()), **randomness.of(operation)}
        if operation in wanted:
            results[operation] = accelerator.perform(operation, inputs, recording)
        elif OUTPUTS[operation][0] not in given and inputs.keys() >= {*INPUTS[operation]}:
            results[operation] = _other_party(accelerator).perform(operation, inputs)
    return results


def outputs(*results: Result) -> dict[str, bytes]:
    return {field: getattr(each, field) for each in results for field in OUTPUTS[each.operation]}


def _other_party(accelerator: Accelerator) -> Accelerator:
    """One that is fast and has every operation, to supply inputs or the other secret."""
    design = accelerator.design
    if accelerator.resolution == "burst" and design["supports.operations"] == [*_core.OPERATIONS]:
        return accelerator
    return Accelerator(design.replace({"supports.operations": "all"}), accelerator.parameter_set)


@lru_cache(maxsize=24)
def _known_answer(set_name: str, count: int) -> dict[str, bytes]:
    """A record's keys and ciphertext. Only their digests are bundled."""
    return outputs(*run_checked(Design("default", "", {}), set_name, count=count).values())


def check_secrets(sender: Result, receiver: Result, hint: str = "") -> None:
    """Raises CheckError unless a decapsulation gave the encapsulation's secret."""
    if sender.ss != receiver.ss:
        raise CheckError(f"{sender.parameter_set}: the two parties' secrets differ.{hint}")


def check_known(result: Result, count: int = 0) -> None:
    """Raises CheckError unless the result has the bytes of known answer number `count`."""
    expected = known_rows("records", result.parameter_set)[count]
    for field, value in outputs(result).items():
        if not hashlib.sha256(value).hexdigest().startswith(expected[field]):
            raise CheckError(
                f"{result.parameter_set} {result.operation}: {field} is not that of "
                f"known-answer record {count}."
            )


@cache
def known_rows(table: str, set_name: str) -> list[dict[str, str]]:
    """One set's rows of a table in configs/known_answers."""
    return [cells for cells in _known_table(table) if cells["set"] == set_name]


@cache
def _known_table(name: str) -> list[dict[str, str]]:
    return [row.cells for row in read_table(CONFIGS / "known_answers" / f"{name}.csv").rows]
