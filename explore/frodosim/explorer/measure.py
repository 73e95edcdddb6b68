"""What a worker does: simulate one design on real data, check its bytes, and keep its counts."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import frodosim
from frodosim import _core
from frodosim.costs import activity
from frodosim.design import Design, names
from frodosim.errors import CheckError, InputError, SimulationError
from frodosim.explain import bottleneck
from frodosim.simulation.checked import OUTPUTS, is_standard, known_randomness, run_checked
from frodosim.simulation.result import Result
from frodosim.simulation.transfer import transfer_cycles

_ROW_COLUMNS = ("row_make_cycles", "row_use_cycles")
STALL_COLUMNS = tuple(f"stall_{reason}" for reason in _core.STALLS)
# A point that ran is a list of these, then of its activity: the key of the counts' names, which a
# design's points share, and the counts. One that the design refuses is the reason, as text.
FIELDS = ("bottleneck", "cycles", "transfer_cycles", "mac_cycles", *_ROW_COLUMNS, *STALL_COLUMNS)

Measurement = list[Any] | str
# By "SET OPERATION".
Points = dict[str, Measurement]


class Task(NamedTuple):
    key: str
    model: str  # the fingerprint that the worker must have
    knobs: dict[str, Any]
    points: list[str]


class Finished(NamedTuple):
    key: str
    points: Points
    failures: dict[str, str]  # points whose bytes were wrong, or whose simulation broke


def point_name(parameter_set: str, operation: str) -> str:
    return f"{parameter_set} {operation}"


def activity_at(points: Points, point: str) -> dict[str, int]:
    *_, names_key, counts = points[point]
    return dict(zip(points[names_key], counts, strict=True))


@cache
def fingerprint() -> str:
    """A digest of the C++ model and of this package: no count outlives a change to either."""
    digest = hashlib.sha256(_core.MODEL_DIGEST.encode())
    for source in sorted(Path(frodosim.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def measure(task: Task) -> Finished:
    _core.keep_matrices(True)  # every design of a sweep expands the same few A
    design = Design("point", "", task.knobs)
    simulator = _core.Simulator(design.core)
    wanted: dict[str, list[str]] = {}
    for point in task.points:
        set_name, operation = point.split()
        wanted.setdefault(set_name, []).append(operation)

    finished, ran = Finished(task.key, {}, {}), dict[str, Result]()
    simulate = _against_known_answer if is_standard(design) else _against_other_party
    for set_name, operations in wanted.items():
        points = [point_name(set_name, operation) for operation in operations]
        if set_name not in design["supports.parameter_sets"]:
            refusal = f"supports.parameter_sets leaves out {set_name}."
            finished.points.update(dict.fromkeys(points, refusal))
            continue
        try:
            results = list(simulate(simulator, set_name, operations))
        except InputError as error:
            finished.points.update(dict.fromkeys(points, str(error)))
        except (CheckError, SimulationError) as error:
            finished.failures.update(dict.fromkeys(points, str(error)))
            simulator = _core.Simulator(design.core)
        else:
            ran.update(zip(points, results, strict=True))
    finished.points.update(_measurements(design, ran) if ran else {})
    return finished


def _measurements(design: Design, ran: dict[str, Result]) -> Points:
    activities = {point: activity(result) for point, result in ran.items()}
    counted = sorted(set[str]().union(*activities.values()))
    key = f"activity {hashlib.sha256(' '.join(counted).encode()).hexdigest()[:12]}"
    return {key: counted} | {
        point: [*_counts(design, ran[point]), key, [counts.get(name, 0) for name in counted]]
        for point, counts in activities.items()
    }


def _counts(design: Design, result: Result) -> list[Any]:
    parameter_set, stalls = names.parameter_set(result.parameter_set), result.stalls
    return [
        bottleneck(design, parameter_set, result).reason,
        result.cycles,
        transfer_cycles(design, parameter_set, result.operation),
        result.mac_cycles,
        result.outcome.row_make_cycles,
        result.outcome.row_use_cycles,
        *(stalls.get(reason, 0) for reason in _core.STALLS),
    ]


@cache
def _known_answer(set_name: str) -> dict[str, bytes]:
    """Record 0's keys, ciphertext and secret. Only their digests are packaged."""
    results = run_checked(Design("default", "", {}), set_name, ("keygen", "encaps"))
    return {field: getattr(results[op], field) for op in results for field in OUTPUTS[op]}


def _run(
    simulator: _core.Simulator, set_name: str, operation: str, given: dict[str, bytes]
) -> Result:
    randomness = _randomness(set_name)
    if operation == "decaps":
        outcome = simulator.run(set_name, operation, sk=given["sk"], ct=given["ct"])
    else:
        pk = given["pk"] if operation == "encaps" else b""
        outcome = simulator.run(set_name, operation, randomness=randomness[operation], pk=pk)
    return Result(set_name, operation, outcome)


@cache
def _randomness(set_name: str) -> dict[str, bytes]:
    known = known_randomness(set_name, 0)
    return {"keygen": known.keygen, "encaps": known.encaps}


def _against_known_answer(
    simulator: _core.Simulator, set_name: str, operations: Sequence[str]
) -> Iterator[Result]:
    known = _known_answer(set_name)
    for operation in operations:
        result = _run(simulator, set_name, operation, known)
        for field in OUTPUTS[operation]:
            if getattr(result, field) != known[field]:
                raise CheckError(f"{set_name} {operation}: {field} is not the known answer's.")
        yield result


def _against_other_party(
    simulator: _core.Simulator, set_name: str, operations: Sequence[str]
) -> Iterator[Result]:
    made: dict[str, bytes] = {}
    results = {}
    for operation in _core.OPERATIONS:
        results[operation] = result = _run(simulator, set_name, operation, made)
        made |= {field: getattr(result, field) for field in OUTPUTS[operation]}
    if results["encaps"].ss != results["decaps"].ss:
        raise CheckError(f"{set_name}: the two parties' secrets differ.")
    return (results[operation] for operation in operations)
