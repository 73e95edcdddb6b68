"""`frodosim vp`: runs firmware on the virtual prototype."""

import argparse
import re
import sys

from frodosim.cli.options import add_design, design_from, whole_number
from frodosim.cli.printing import print_json, print_note, print_table, print_text, printable
from frodosim.design import Note, names
from frodosim.errors import InputError
from frodosim.files import read_bytes
from frodosim.simulation.drbg import RECORDS, known_randomness
from frodosim.vp import Transaction, VpResult, run
from frodosim.vp.logs import check_names
from frodosim.vp.peripheral import FAULTS
from frodosim.vp.programs import bundled_programs, copy_kit
from frodosim.vp.running import DEFAULT_DESIGN, DEFAULT_SET, MAX_PORT


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    bundled = ", ".join(sorted(bundled_programs()))
    add("firmware", metavar="FIRMWARE", nargs="?", default="kem", help=f"an ELF file, or {bundled}")
    add_design(parser, "--design", default=DEFAULT_DESIGN)
    add("--parameter-set", metavar="SET", default=DEFAULT_SET, help="default: %(default)s")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--entropy", metavar="FILE", help="raw bytes for the entropy source, in order")
    source(
        "--record",
        metavar="N",
        type=whole_number(0, RECORDS - 1),
        help="use a known answer's randomness as the entropy",
    )
    add("--max-cycles", metavar="N", type=whole_number(1), help="stop a program that runs longer")
    add("--gdb", metavar="PORT", type=whole_number(0, MAX_PORT), help="wait for gdb on 127.0.0.1")
    add("--log-registers", metavar="FILE", help="write each register access, as CSV")
    add(
        "--trace",
        metavar="FILE",
        action="append",
        default=[],
        help="write a waveform (.vcd) or a timeline (.json, .png)",
    )
    add(
        "--inject",
        metavar="FAULT",
        action="append",
        default=[],
        help=f"{', '.join(FAULTS)}; each use strikes the next operation",
    )
    add("--copy-kit", metavar="DIR", help="only copy the start-up code, linker script and driver")


def execute(args: argparse.Namespace) -> int:
    if args.copy_kit is not None:
        files = copy_kit(args.copy_kit)
        if args.json:
            print_json({"files": files})
        else:
            print_text(f"Copied {len(files)} files to {args.copy_kit}.")
        return 0

    design, chosen = design_from(args), names.parameter_set(args.parameter_set)
    trace, *more = args.trace or [None]
    if more:  # `run` takes several, so the last must not quietly win
        raise InputError("vp writes one trace, so give --trace once.")
    check_names(args.log_registers, trace, *filter(None, (args.entropy, args.design)))
    result = run(
        args.firmware,
        design,
        chosen,
        entropy=_entropy(args),
        max_cycles=args.max_cycles,
        inject=args.inject,
        gdb=args.gdb,
        log_registers=args.log_registers,
        trace=trace,
        on_output=None if args.json else _echo,
    )
    used = {each.parameter_set for each in result.transactions}  # the firmware's own choice
    notes = design.notes(min(used) if len(used) == 1 else None) if used else []
    if args.json:
        about = {"firmware": args.firmware, "design": design.label, "parameter_set": chosen.name}
        print_json(about | result._asdict() | {"notes": notes})
    else:
        sets = f"{len(used)} sets" if len(used) > 1 else min(used, default=chosen.name)
        _report(result, f"{args.firmware} · {design.label} · {sets}", notes)
    sys.stdout.flush()
    if result.exit_code == 0 and (spare := args.inject[len(result.transactions) :]):
        print_note(f"frodosim: no operation was left for --inject {', '.join(spare)}.")
    if result.exit_code != 0:
        print_note(f"frodosim: {result.error or f'the program exited with {result.exit_code}.'}")
    return 0 if result.exit_code == 0 else 1


def _entropy(args: argparse.Namespace) -> bytes | None:
    if args.record is not None:
        return b"".join(known_randomness(args.parameter_set, args.record))
    if args.entropy is None:
        return None
    data = read_bytes(args.entropy)
    if re.fullmatch(rb"(?:\xef\xbb\xbf)?[0-9A-Fa-f\s]{32,}", data):
        print_note(
            f"frodosim: {args.entropy} looks like hex, but is read as raw bytes. "
            "`xxd -r -p` converts it."
        )
    return data


def _echo(text: str) -> None:
    print(printable(text.replace("\r", "")), end="", flush=True)


def _report(result: VpResult, title: str, notes: list[Note]) -> None:
    if result.output:
        print("\n" * (not result.output.endswith("\n")))
    print_text(f"{title}   {result.cycles:,} cycles")
    rows = [
        (name, each.instructions, each.stack_bytes, None, each.code_bytes)
        for name, each in result.operations.items()
    ]
    sizes = (result.stack_bytes, result.static_bytes, result.code_bytes)
    header = ("", "instructions", "stack bytes", "static bytes", "code bytes")
    print_table(header, [*rows, ("whole program", result.instructions, *sizes)])
    if result.transactions:
        print()
        _print_commands(result.transactions)
    print()
    print_text("The CPU counts one cycle for each instruction. It is not cycle-accurate.")
    for note in notes:
        print_text(f"{note.kind.capitalize()}: {note.knob}. {note.text}")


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
    print_table(("accelerator", "commands", "compute cycles", "transfer cycles"), rows)
