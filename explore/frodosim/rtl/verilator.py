"""Builds the testbench with Verilator, once for each set of sources, and runs it."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import BinaryIO

from frodosim.errors import InputError
from frodosim.rtl import coverage
from frodosim.rtl.export import TESTBENCH_LIST
from frodosim.rtl.sources import DATAFLOWS, Texts, plusargs, vectors, write_texts
from frodosim.rtl.tools import cache_path, find_program, first_errors, version_of
from frodosim.simulation.trial import Trial

_SOURCES = "sources.sv"
_OPTIONS = ("--assert", "-Wno-fatal", "-o", "testbench")
_LIBRARY = (
    *("--cc", "--exe", "--build", "--savable", "-LDFLAGS", "-shared"),
    *("-CFLAGS", "-fPIC -fvisibility=hidden -DVL_TIME_CONTEXT"),
)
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
    found = version_of(find_program("verilator", "verilator"), "--version")
    if re.match(r"Verilator [0-4]\.", found):
        raise InputError(f"this needs Verilator 5 or later, and finds {found}.")
    return found


def build(
    sources: Texts | Path,
    announce: Callable[[str], object] = len,
    *,
    testbench: str = DATAFLOWS["rows"].testbench,
    optimised: bool = False,
    covered: bool = False,
) -> Path:
    """The module `testbench` as a program, from these texts or from a folder of `write_rtl`.

    `announce` is told when that is not already in the cache. A `covered` program counts coverage.
    """
    options = "--binary", "--top-module", testbench, *(_QUICK_RUN if optimised else _QUICK_BUILD)
    text = _preprocessed(sources)
    if covered:
        options, text = (*options, *coverage.OPTIONS), text + coverage.recorder(testbench)
    return _build({_SOURCES: text}, options, announce)


def build_library(
    sources: Texts, top: str, harness: Texts, announce: Callable[[str], object] = len
) -> Path:
    """The module `top` as a shared library, with the harness's C++ and Verilator settings."""
    listed = [path for path in harness if not path.endswith(".hpp")]
    options = *_LIBRARY, "--top-module", top, *_QUICK_BUILD, *listed
    return _build(harness | {_SOURCES: _preprocessed(sources)}, options, announce)


def _build(texts: Texts, options: tuple[str, ...], announce: Callable[[str], object]) -> Path:
    options = *_OPTIONS, *options
    program = cache_path("verilator", version(), options, texts)
    if program.exists():
        return program
    find_program("make", "make")
    announce("Building the RTL with Verilator. The build is kept for next time.")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or "0"  # 0 is one for each core
    with TemporaryDirectory(prefix="frodosim-", dir=_place_for_make(program.parent)) as folder:
        write_texts(Path(folder), texts)
        command = ["verilator", *options, "-j", jobs, _SOURCES]
        if jobs == "1":  # as one file, which reads Verilator's headers once
            command += ["-MAKEFLAGS", "VM_PARALLEL_BUILDS=0"]
        if shutil.which("ccache"):  # Verilator's own library is the same in every build
            command += ["-MAKEFLAGS", "OBJCACHE=ccache"]
        _verilate(command, Path(folder), TMPDIR=folder)
        with TemporaryDirectory(dir=program.parent) as beside:
            draft = Path(beside, "testbench")
            draft.write_bytes(Path(folder, "obj_dir", "testbench").read_bytes())
            draft.chmod(0o755)
            draft.replace(program)
    return program


def _preprocessed(sources: Texts | Path) -> str:
    """One text, with all that is included. It is all that a build reads, so none can be stale."""
    version()  # which first says if Verilator is missing or too old
    command = ["verilator", "-E", "--relative-includes"]
    if isinstance(sources, Path):
        if not (sources / TESTBENCH_LIST).is_file():
            raise InputError(
                f"{sources} has no {TESTBENCH_LIST}. Make the folder with `frodosim rtl`."
            )
        return _verilate([*command, "-f", TESTBENCH_LIST], sources)
    with TemporaryDirectory(prefix="frodosim-") as folder:
        write_texts(Path(folder), sources)
        return _verilate([*command, *sources], Path(folder))


def _verilate(command: list[str], folder: Path, **environment: str) -> str:
    env = os.environ | environment
    done = subprocess.run(
        command, cwd=folder, env=env, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        # After a failed make, Verilator adds its own whole command line.
        errors = re.sub(r"(?m)^%Error: (Command Failed|make -C) .*", "", done.stderr)
        raise InputError(f"Verilator cannot build the RTL:\n{first_errors(errors)}")
    return done.stdout


def _place_for_make(cache: Path) -> Path:
    """Verilator's makefiles take no path with a space."""
    for place in (Path(gettempdir()).resolve(), cache.resolve()):
        if not re.search(r"\s", str(place)):
            return place
    raise InputError("Verilator cannot build in a path with a space: set TMPDIR to one without.")


class Run:
    """One run of the testbench, which goes on to the operation `then` with no reset and no log.

    Once it is over, `failure` is what its own check said, or None.
    """

    def __init__(
        self, program: Path, trial: Trial, *more_plusargs: str, then: Trial | None = None
    ) -> None:
        self._command = [str(program), *plusargs(trial, "."), *_RANDOM_START, *more_plusargs]
        self.trial, self._vectors, self._passes = trial, vectors(trial), 2 if then else 1
        if then:
            self._command.append("+then=then.txt")
            self._vectors |= {f"then/{path}": text for path, text in vectors(then).items()}
            self._vectors["then.txt"] = f"{then.parameter_set.name} {then.result.operation} then\n"
        self.failure: str | None = None
        self.counts: list[str] = []  # the texts of coverage.FILES, from a `covered` program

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
            paths = (Path(folder, name) for name in coverage.FILES)
            self.counts = [path.read_text(errors="replace") for path in paths if path.exists()]
        if process.returncode or len(re.findall(r"(?m)^PASS\b", said)) < self._passes:
            verdict = re.search(r"\bFAIL\b.*", said)
            self.failure = verdict[0] if verdict else first_errors(said) or "nothing, and no PASS"
