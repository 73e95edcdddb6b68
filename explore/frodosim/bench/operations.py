"""Operations called from Python: their speed, and whether many of them grow the process."""

import resource
from functools import partial
from pathlib import Path

from frodosim.bench.yardstick import Figure, ratio, timed
from frodosim.files.progress import track
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import check_secrets

DESIGN = "dls26-t16"
_RUNS = 10_000
_SETTLING_RUNS = 300
_RUNS_AN_ACCELERATOR = 30


def speed() -> list[Figure]:
    cases = (
        (DESIGN, "burst", "FrodoKEM-640-SHAKE", 1.0, 200),
        (DESIGN, "burst", "FrodoKEM-640-AES", 0.5, 200),
        ("array-t64", "burst", "FrodoKEM-640-SHAKE", 1.0, 200),
        (DESIGN, "cycle", "FrodoKEM-640-SHAKE", 15.0, 25),
        (DESIGN, "clocked", "FrodoKEM-640-SHAKE", 60.0, 7),
    )
    figures = []
    for design, resolution, name, at_most, repeats in cases:
        measured, other_party = Accelerator(design, name, resolution), Accelerator(design, name)
        subject = partial(_encapsulation_seconds, measured, other_party)
        what = f"{name} encapsulation, {resolution}" + f", {design}" * (design != DESIGN)
        figures.append(ratio(what, at_most, subject, repeats))
    return figures


def memory() -> list[Figure]:
    """Runs all three operations, and builds a new accelerator now and then, as a sweep does."""
    _exchange_secrets(_SETTLING_RUNS)
    before = _resident_bytes()
    _exchange_secrets(_RUNS)
    return [Figure(f"growth over {_RUNS:,} runs", (_resident_bytes() - before) / 1e6, "MB", 1.0)]


def _encapsulation_seconds(measured: Accelerator, other_party: Accelerator) -> float:
    """Each uses a fresh key, so that nothing can be remembered, and its secret is checked."""
    keys = other_party.keygen()
    pk, sent = keys.pk, []
    seconds = timed(lambda: sent.append(measured.encaps(pk)))
    check_secrets(sent[0], other_party.decaps(keys.sk, sent[0].ct))
    return seconds


def _exchange_secrets(runs: int) -> None:
    for _ in track(range(0, runs, _RUNS_AN_ACCELERATOR), "memory"):
        accelerator = Accelerator(DESIGN, "FrodoKEM-640-AES")
        for _ in range(_RUNS_AN_ACCELERATOR // 3):
            _encapsulation_seconds(accelerator, accelerator)


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
