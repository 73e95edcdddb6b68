"""Builds the testbench with Verilator, once for each set of sources, and runs it."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from frodosim.errors import InputError
from frodosim.rtl.sources import TESTBENCH, Texts, plusargs, vectors, write_texts
from frodosim.rtl.tools import cache_path, find_program, first_errors, version_of
from frodosim.simulation.trial import Trial

_OPTIONS = ("--binary", "--top-module", TESTBENCH, "-Wno-fatal", "-o", "testbench")
# Loops stay rolled up. The DFG pass would turn a lane-by-lane assignment into a long concatenation.
_QUICK_BUILD = (
    *("--unroll-count", "15", "-fno-dfg"),
    *("--output-split", "0", "--output-split-cfuncs", "400"),
    *("-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O1"),
)
_QUICK_RUN = ("-O3", "-fno-dfg", "-MAKEFLAGS", "OPT_FAST=-O2")
# Registers and memories start with random bits, so that RTL which relies on zeros is caught.
_RANDOM_START = ("+verilator+rand+reset+2", "+verilator+seed+1")


def version() -> str:
    return version_of(find_program("verilator", "verilator"), "--version")


def build(
    sources: Texts, announce: Callable[[str], object] = len, *, optimised: bool = False
) -> Path:
    """The testbench as a program. `announce` is told when that is not already in the cache."""
    options = *_OPTIONS, *(_QUICK_RUN if optimised else _QUICK_BUILD)
    program = cache_path("verilator", version(), options, list(sources.items()))
    if program.exists():
        return program
    announce("Building the RTL with Verilator. The build is kept for next time.")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or "0"  # 0 is one for each core
    with TemporaryDirectory(prefix="frodosim-") as folder:  # make takes no path with a space
        write_texts(Path(folder), sources)
        command = ["verilator", *options, "-j", jobs, *sources]
        if jobs == "1":  # as one file, which reads Verilator's headers once
            command += ["-MAKEFLAGS", "VM_PARALLEL_BUILDS=0"]
        if shutil.which("ccache"):  # Verilator's own library is the same in every build
            command += ["-MAKEFLAGS", "OBJCACHE=ccache"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"Verilator cannot build the RTL:\n{first_errors(done.stderr)}")
        with TemporaryDirectory(dir=program.parent) as beside:
            draft = Path(beside, "testbench")
            draft.write_bytes(Path(folder, "obj_dir", "testbench").read_bytes())
            draft.chmod(0o755)
            draft.replace(program)
    return program


class Run:
    """One run of the testbench. Once it is over, `failure` is what its own check said, or None."""

    def __init__(self, program: Path, trial: Trial) -> None:
        self._command = [str(program), *plusargs(trial, "."), *_RANDOM_START]
        self._vectors = vectors(trial)
        self.failure: str | None = None

    def without_log(self) -> None:
        with self._running():
            pass

    @contextmanager
    def log(self) -> Iterator[BinaryIO]:
        """The write log, through a pipe, as the simulation makes it."""
        reading, writing = os.pipe()
        with (
            os.fdopen(reading, "rb") as log,
            os.fdopen(writing, "w") as ours,
            self._running(writing),
        ):
            ours.close()
            yield log
            while log.read(1 << 20):
                pass

    @contextmanager
    def _running(self, *log: int) -> Iterator[None]:
        with TemporaryDirectory(prefix="frodosim-") as folder:
            write_texts(Path(folder), self._vectors)
            command = self._command + [f"+write_log=/dev/fd/{each}" for each in log]
            with Path(folder, "output").open("w+", errors="replace") as output:
                process = subprocess.Popen(
                    command, cwd=folder, stdout=output, stderr=output, pass_fds=log
                )
                try:
                    yield
                    process.wait()
                finally:
                    process.kill()
                    process.wait()
                output.seek(0)
                said = output.read()
        if process.returncode or not re.search(r"^PASS\b", said, re.MULTILINE):
            verdict = re.search(r"\bFAIL\b.*", said)
            self.failure = verdict[0] if verdict else first_errors(said) or "nothing, and no PASS"
