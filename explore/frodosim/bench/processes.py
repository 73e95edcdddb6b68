"""Whole commands, each in a process of its own."""

import subprocess
import sys
from time import perf_counter

from frodosim.bench.operations import DESIGN
from frodosim.bench.yardstick import Figure, ratio, timed
from frodosim.errors import CheckError


def start_up() -> list[Figure]:
    def ours() -> float:
        return _seconds("-m", "frodosim", "run", DESIGN, "--parameter-set", "FrodoKEM-640-AES")

    def numpy() -> float:
        return _seconds("-c", "import numpy")

    return [ratio("frodosim run, whole process", 3.0, ours, 9, numpy, "× import numpy")]


def _seconds(*arguments: str) -> float:
    def run() -> None:
        done = subprocess.run([sys.executable, "-P", *arguments], capture_output=True, text=True)
        if done.returncode:
            raise CheckError(f"python {' '.join(arguments)} failed: {done.stderr.strip()}")

    return timed(run, perf_counter)
