"""Whole commands, each in a process of its own."""

import os
import subprocess
import sys
from time import perf_counter
from typing import NamedTuple

from frodosim.bench.operations import DESIGN
from frodosim.bench.yardstick import Figure, ratio
from frodosim.errors import CheckError


class Usage(NamedTuple):
    seconds: float  # on the wall's clock
    peak_bytes: int  # of the process, or of the largest that it started
    output: bytes


def run_python(*arguments: str) -> Usage:
    # A numpy that is compiled at every import would flatter whatever is held against it.
    variables = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-P", *arguments]
    start = perf_counter()
    # In a group of its own, so that Ctrl-C reaches only this process, which then ends it.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=variables, process_group=0
    ) as process:
        try:
            output = process.stdout.read() if process.stdout else b""
            _, status, resources = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            process.kill()
            raise
    if status:
        raise CheckError(f"python {' '.join(arguments)} failed.")
    return Usage(perf_counter() - start, resources.ru_maxrss * 1024, output)


def start_up() -> list[Figure]:
    def ours() -> float:
        return run_python(
            "-m", "frodosim", "run", DESIGN, "--parameter-set=FrodoKEM-640-AES"
        ).seconds

    def numpy() -> float:
        return run_python("-c", "import numpy").seconds

    return [ratio("frodosim run, whole process", 3.0, ours, 9, numpy, "× import numpy")]
