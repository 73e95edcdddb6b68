"""The register log and the trace of a run. Both count the same cycles, from reset."""

from collections.abc import Iterator

from frodosim import _core
from frodosim.files import StrPath, check_output
from frodosim.files.tables import write_table
from frodosim.traces import writing
from frodosim.traces.request import trace_format
from frodosim.traces.signals import Trace
from frodosim.vp import registers
from frodosim.vp.target import Target, transaction

_STAGES = ("dma_in", "compute", "dma_out")
_COLUMNS = ("cycle", "access", "register", "value", "meaning", "pc", "times", "last_cycle")


def check_names(
    register_log: StrPath | None, trace: StrPath | None, profile: StrPath | None, *inputs: StrPath
) -> None:
    """Before the run, which may be a long session in gdb."""
    if register_log is not None:
        check_output(register_log, *inputs)
    if profile is not None:
        check_output(profile, register_log, trace, *inputs)
    if trace is not None:
        check_output(trace, register_log, *inputs)
        trace_format(trace)


def write_register_log(path: StrPath, target: Target) -> None:
    """A row for each access; a poll that keeps getting one answer has one row."""
    rows = (
        (
            access.cycle,
            "write" if access.write else "read",
            registers.name_at(access.offset),
            f"{access.value:#010x}",
            f"refused: {access.refusal}"
            if access.refusal
            else registers.spell(access.offset, access.value),
            target.elf.describe(access.pc),
            access.count,
            access.last_cycle,
        )
        for access in target.accesses
    )
    write_table(path, (dict(zip(_COLUMNS, row, strict=True)) for row in rows), _COLUMNS)


def write_trace(path: StrPath, target: Target, title: str) -> None:
    target.cut_short()
    trace, end = Trace(title), target.platform.cycle
    awake = [0, *(cycle for sleep in target.sleeps for cycle in sleep), end]
    trace.add("cpu.running", _high_between(awake))
    trace.add("peripheral.irq", _high_between([*target.irq_edges, end]))
    for name, write in (("read", False), ("write", True)):
        own = [access for access in target.accesses if access.write == write]
        limits = [*(access.cycle for access in own[1:]), end + 1]  # one loop may poll two registers
        spans = [
            (access.cycle, min(access.last_cycle + 1, limit), registers.name_at(access.offset))
            for access, limit in zip(own, limits, strict=False)
        ]
        trace.add_labelled(f"peripheral.register_{name}", spans, labels=registers.REGISTERS)
    shown = 0  # a queued operation overlaps the one before, and is named only once that has ended
    for activity in target.activities:
        command = (activity.begin, activity.end, transaction(activity).operation)
        for name, spans in (("operation", [command]), ("stage", list(_stages(activity)))):
            trace.add_labelled(f"peripheral.{name}", [(max(b, shown), e, s) for b, e, s in spans])
        shown = activity.end
        if activity.outcome.cycles:
            trace.add_operation(activity.outcome, activity.stages[1][0])
    writing.write_trace(trace, path)


def _high_between(edges: list[int]) -> list[tuple[int, int, int]]:
    return [(rise, fall, 1) for rise, fall in zip(edges[::2], edges[1::2], strict=False)]


def _stages(activity: _core.Activity) -> Iterator[tuple[int, int, str]]:
    counts = (activity.fetch_cycles, activity.compute_cycles, activity.store_cycles)
    last = activity.begin
    for name, (begin, end), cycles in zip(_STAGES, activity.stages, counts, strict=True):
        if begin or end:  # one that was cut short has no end
            last = end or min(begin + cycles, activity.end)
        yield begin, last if begin or end else 0, name
    yield last, activity.end if activity.error else last, "hung"
