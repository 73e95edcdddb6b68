"""Runs firmware from start to end, and writes the files that were asked for."""

import os
import sys
from collections.abc import Callable, Iterable

from frodosim import _core
from frodosim.design import DEFAULT_SET, Design, load_design, names
from frodosim.errors import InputError, quoted
from frodosim.files import StrPath, read_bytes
from frodosim.files.arguments import as_bytes, as_whole
from frodosim.vp import logs
from frodosim.vp.boards import DEFAULT_BOARD, Board, load_board
from frodosim.vp.elf import read_elf
from frodosim.vp.gdb_server import serve
from frodosim.vp.hardware import build_rtl
from frodosim.vp.injection import injection
from frodosim.vp.profile import summarise, write_profile
from frodosim.vp.programs import find_program
from frodosim.vp.results import VpResult
from frodosim.vp.target import Target

DEFAULT_DESIGN = "dls26-t16"
MAX_PORT = 65535


def run(
    firmware: StrPath = "kem",
    design: StrPath | Design = DEFAULT_DESIGN,
    parameter_set: str | _core.ParameterSet = DEFAULT_SET,
    *,
    board: StrPath | Board = DEFAULT_BOARD,
    rtl: bool = False,
    entropy: bytes | StrPath | None = None,
    max_cycles: int | None = None,
    inject: str | Iterable[str] = (),
    gdb: int | None = None,
    log_registers: StrPath | None = None,
    trace: StrPath | None = None,
    profile: StrPath | bool | None = None,
    check: bool = False,
    on_output: Callable[[str], None] | None = None,
    announce: Callable[[str], object] = len,
) -> VpResult:
    """Runs an ELF file or a bundled program. A crash is a result too: see its `error`.

    `entropy` is bytes or a file of them, and otherwise the system's. `gdb` is a port on which to
    wait for a debugger. `profile` is a file to write, or True for the result's alone. `on_output`
    gets the console's text as it comes. With `rtl`, the design's RTL takes the model's place, and
    `announce` is told if that must first be built.
    """
    max_cycles = None if max_cycles is None else as_whole(max_cycles, "max_cycles", 1)
    gdb = None if gdb is None else as_whole(gdb, "gdb's port", 0, MAX_PORT)
    if on_output is not None and not callable(on_output):
        raise InputError(f"on_output must be a function, not {quoted(on_output)}.")
    chosen = load_board(board)
    path, loaded = find_program(firmware, chosen), load_design(design)
    profile_file = None if isinstance(profile, bool) else profile
    inputs: list[StrPath] = [path] if isinstance(board, Board) else [path, board]
    if isinstance(entropy, str | os.PathLike):
        inputs.append(entropy)
        entropy = read_bytes(entropy)
    logs.check_names(log_registers, trace, profile_file, *inputs)
    elf, used_set = read_elf(path, chosen), names.parameter_set(parameter_set)
    faults = list(names.one_or_many(inject or ()))
    for fault in faults:  # before a long build
        injection(fault, rtl)
    target = Target(
        elf,
        loaded,
        used_set,
        rtl=build_rtl(loaded, announce) if rtl else "",
        board=chosen,
        entropy=None if entropy is None else as_bytes(entropy, "entropy"),
        max_cycles=max_cycles,
        faults=faults,
        logging=trace is not None or log_registers is not None,
        tracks=trace is not None,
        profiling=bool(profile),
        checking=bool(check),
        on_output=on_output,
    )

    title = f"{path.name} on {loaded.label}"

    def write_logs() -> None:
        if log_registers is not None:
            logs.write_register_log(log_registers, target)
        if profile_file is not None:
            write_profile(profile_file, target.elf, target.cpu, title)
        if trace is not None:
            logs.write_trace(trace, target, title)

    try:
        stop = target.finish() if gdb is None else serve(target, gdb, path)
    except KeyboardInterrupt:  # a run that needs Ctrl-C is one whose logs are wanted
        if trace is not None:
            print(f"Stopped. Writing {trace}, which a second Ctrl-C gives up.", file=sys.stderr)
        write_logs()
        raise
    result = target.result(stop)
    if profile:
        target.cut_short()
        summary = summarise(target.call_paths(), target.activities, target.cpu.idle_cycles)
        result = result._replace(profile=summary)
    write_logs()
    return result
