"""The results that lie in registers, and so in no memory's writes."""

from typing import NamedTuple

from frodosim.rtl.log_reader import Rows
from frodosim.rtl.sources import dataflow_of
from frodosim.simulation.trial import Trial

# By the name that a log gives each. A row has it as a word, with byte 0 in the lowest bits.
RESULTS = {"ss": "the shared secret", "seed_a": "seedA", "pkh": "the public key's hash"}
RESULT_LANES = 16


class WrongResult(NamedTuple):
    name: str
    line: int
    expected: str  # in hex, byte 0 first
    got: str


def expected_results(trial: Trial) -> dict[str, bytes]:
    result = trial.result
    if not dataflow_of(trial.design).result_registers:
        return {}
    if result.operation != "keygen":
        return {"ss": result.ss}
    return {"seed_a": result.pk[:16], "pkh": result.sk[-trial.parameter_set.secret_bytes :]}


def wrong_result(name: str, expected: bytes, rows: Rows) -> WrongResult | None:
    """The first row that is not the result. Bits beyond its length may be anything."""
    for line, data, unknown in zip(rows.line.tolist(), rows.data, rows.unknown, strict=True):
        lanes = data.astype("<u2").tobytes().hex(" ", 2).split()
        got = "".join("xxxx" if x else lane for lane, x in zip(lanes, unknown, strict=True))
        if not got.startswith(expected.hex()):
            return WrongResult(name, line, expected.hex(), got[: 2 * len(expected)])
    return None
