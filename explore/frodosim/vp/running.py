"""Runs firmware from start to end, and writes the files that were asked for."""

from collections.abc import Callable, Iterable

from frodosim import _core, names
from frodosim.design import Design, load_design
from frodosim.errors import InputError
from frodosim.files import StrPath, read_bytes
from frodosim.vp import logs
from frodosim.vp.elf import read_elf
from frodosim.vp.programs import find_program
from frodosim.vp.results import VpResult
from frodosim.vp.target import Target

DEFAULT_DESIGN = "dls26-t16"
DEFAULT_SET = "FrodoKEM-640-SHAKE"


def run(
    firmware: StrPath = "kem",
    design: StrPath | Design = DEFAULT_DESIGN,
    parameter_set: str | _core.ParameterSet = DEFAULT_SET,
    *,
    entropy: bytes | StrPath | None = None,
    max_cycles: int | None = None,
    inject: str | Iterable[str] = (),
    gdb: int | None = None,
    log_registers: StrPath | None = None,
    trace: StrPath | None = None,
    on_output: Callable[[str], None] | None = None,
) -> VpResult:
    """Runs an ELF file or a bundled program. A crash is a result too: see its `error`.

    `entropy` is bytes or a file of them, and otherwise the system's. `gdb` is a port on which to
    wait for a debugger. `on_output` gets the UART's text as it comes.
    """
    if max_cycles is not None and max_cycles < 1:
        raise InputError(f"max_cycles must be 1 or more, not {max_cycles}.")
    if entropy is not None and not isinstance(entropy, bytes | bytearray | memoryview):
        entropy = read_bytes(entropy)
    if trace is not None:
        from frodosim.traces.request import trace_format

        trace_format(trace)
    path, loaded = find_program(firmware), load_design(design)
    target = Target(
        read_elf(path),
        loaded,
        names.parameter_set(parameter_set),
        entropy=None if entropy is None else bytes(entropy),
        max_cycles=max_cycles,
        faults=[inject] if isinstance(inject, str) else inject,
        logging=trace is not None or log_registers is not None,
        tracks=trace is not None,
        on_output=on_output,
    )

    def write_logs() -> None:
        if log_registers is not None:
            logs.write_register_log(log_registers, target)
        if trace is not None:
            logs.write_trace(trace, target, f"{path.name} on {loaded.label}")

    try:
        if gdb is None:
            stop = target.finish()
        else:
            from frodosim.vp.gdb_server import serve

            stop = serve(target, gdb, path)
    except KeyboardInterrupt:  # a run that needs Ctrl-C is one whose logs are wanted
        write_logs()
        raise
    result = target.result(stop)
    write_logs()
    return result
