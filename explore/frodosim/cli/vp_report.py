"""What `frodosim vp` prints after a program's own text."""

from collections.abc import Sequence

from frodosim.cli.printing import print_knob_notes, print_table, print_text
from frodosim.design import Note
from frodosim.vp import Profile, Stack, Transaction, VpResult
from frodosim.vp.board_file import CORTEX_M4
from frodosim.vp.boards import Board

_TOP_FUNCTIONS, _MOST_ROWS = 10, 16


def report(result: VpResult, title: str, board: Board, notes: list[Note]) -> None:
    if result.output:
        print("\n" * (not result.output.endswith("\n")))
    print_text(f"{title}   {result.cycles:,} cycles")
    rows = [
        (name, result.operation_cycles[name], of.instructions, of.stack_bytes, None, of.code_bytes)
        for name, of in result.operations.items()
    ]
    sizes = (result.stack_bytes, result.static_bytes, result.code_bytes)
    header = ("", "cycles", "instructions", "stack bytes", "static bytes", "code bytes")
    print_table(header, [*rows, ("whole program", result.cycles, result.instructions, *sizes)])
    if len(result.stacks) > 1 or any(stack.unchecked for stack in result.stacks):
        _print_stacks(result.stacks)
    if result.faults:
        faults = [(each.cause, each.place, each.times) for each in result.faults]
        _print_first(("fault taken", "at", "times"), faults)
    if result.transactions:
        _print_commands(result.transactions)
    if result.profile:
        _print_profile(result.profile, max(result.cycles, 1))
    print()
    if board.cpu == CORTEX_M4:
        print_text("The CPU's cycles follow Arm's published timings, with no wait states.")
    else:
        print_text("The CPU counts one cycle for each instruction. It is not cycle-accurate.")
    print_knob_notes(notes)


def _print_stacks(stacks: Sequence[Stack]) -> None:
    rows = [
        (
            each.place,
            f"{each.top:#010x}",
            each.used_bytes,
            None if each.unchecked else each.room_bytes,
            "OVERFLOWED"
            if each.used_bytes > each.room_bytes
            else f"not fully checked: {each.unchecked}"
            if each.unchecked
            else "checked",
        )
        for each in sorted(stacks, key=lambda each: -each.used_bytes)
    ]
    _print_first(("stack in", "top", "bytes used", "of", "overflow"), rows)


def _print_first(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print()
    print_table(header, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        print_text(f"--json has the other {len(rows) - _MOST_ROWS:,}.")


def _print_commands(transactions: list[Transaction]) -> None:
    """A row for each operation and way of ending, with its cycles summed."""
    groups: dict[str, list[Transaction]] = {}
    for each in transactions:
        label = f"{each.operation}, {each.error}" if each.error else each.operation
        groups.setdefault(label, []).append(each)
    rows = [
        (
            label,
            len(group),
            sum(each.compute_cycles for each in group),
            sum(each.transfer_cycles for each in group),
        )
        for label, group in groups.items()
    ]
    print()
    print_table(("accelerator", "commands", "compute cycles", "transfer cycles"), rows)


def _print_profile(profile: Profile, total: int) -> None:
    split = {
        "the accelerator computes": profile.compute_cycles,
        "the DMA moves data": profile.dma_cycles,
        "only the CPU runs": profile.cpu_cycles,
        "all sleep": profile.sleep_cycles,
    }
    print()
    print_table(("while", "cycles", ""), [(k, n, f"{n / total:.1%}") for k, n in split.items()])
    rows: list[Sequence[object]] = [
        (name, calls or None, own, f"{own / total:.1%}", inclusive, f"{inclusive / total:.1%}")
        for name, calls, own, inclusive in profile.functions[:_TOP_FUNCTIONS]
    ]
    if rest := sum(function.own_cycles for function in profile.functions[_TOP_FUNCTIONS:]):
        rows.append(("all others", None, rest, f"{rest / total:.1%}", None, None))
    print()
    print_table(("function", "calls", "own cycles", "", "inclusive", ""), rows)
