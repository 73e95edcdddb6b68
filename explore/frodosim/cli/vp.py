"""`frodosim vp`: runs firmware on the virtual prototype."""

import argparse
import re
import sys

from frodosim.cli.options import USUAL_SET, add_design, design_from, whole_number
from frodosim.cli.printing import print_json, print_note, print_text, printable
from frodosim.cli.vp_report import report
from frodosim.design import names
from frodosim.errors import InputError
from frodosim.files import read_bytes
from frodosim.simulation.drbg import RECORDS, known_randomness
from frodosim.vp import run
from frodosim.vp.boards import BOARDS, DEFAULT_BOARD, load_board
from frodosim.vp.injection import FAULTS
from frodosim.vp.logs import check_names
from frodosim.vp.programs import bundled_programs, copy_kit
from frodosim.vp.running import DEFAULT_DESIGN, MAX_PORT


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    bundled = ", ".join(sorted(bundled_programs()))
    add(
        "firmware",
        metavar="FIRMWARE",
        nargs="?",
        default="kem",
        help=f"an ELF file (./kem is always one), or {bundled}",
    )
    add("--board", default=DEFAULT_BOARD, help=f"{', '.join(BOARDS)} or a file; default: basic")
    add_design(parser, "--design", default=DEFAULT_DESIGN)
    add("--rtl", action="store_true", help="run an array design's RTL, under Verilator")
    add(
        "--parameter-set",
        metavar="SET",
        help=f"what the program reads from PARAMETER_SET; {USUAL_SET}",
    )
    source = parser.add_mutually_exclusive_group().add_argument
    source(
        "--entropy", metavar="FILE", help="raw bytes for the entropy source; default: the host's"
    )
    source(
        "--record",
        metavar="N",
        type=whole_number(0, RECORDS - 1),
        help="use known answer N's randomness: keygen's, then encaps's",
    )
    add("--max-cycles", metavar="N", type=whole_number(1), help="stop a program that runs longer")
    add(
        "--gdb",
        metavar="PORT",
        type=whole_number(0, MAX_PORT),
        help="wait for gdb on 127.0.0.1; 0 is any port",
    )
    add(
        "--profile",
        metavar="FILE",
        help="write cycles by function: callgrind, or .json for speedscope",
    )
    add("--check", action="store_true", help="warn of the driver bugs that silicon hides")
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
        metavar="FAULT[@N]",
        action="append",
        default=[],
        help=f"{', '.join(FAULTS)}; it strikes the Nth start, or else the next",
    )
    add("--copy-kit", metavar="DIR", help="only copy the driver and the board's files")


def execute(args: argparse.Namespace) -> int:
    board = load_board(args.board)
    if args.copy_kit is not None:
        files = copy_kit(args.copy_kit, board)
        if args.json:
            print_json({"files": files})
        else:
            print_text(f"Copied {len(files)} files to {args.copy_kit}.")
        return 0

    design, asked = design_from(args), args.parameter_set  # the driver refuses one that it lacks
    chosen = design.choose_set() if asked is None else names.parameter_set(asked)
    trace, *more = args.trace or [None]
    if more:  # `run` takes several, so the last must not quietly win
        raise InputError("vp writes one trace, so give --trace once.")
    inputs = filter(None, (args.firmware, args.entropy, args.design, args.board))
    check_names(args.log_registers, trace, args.profile, *inputs)
    result = run(
        args.firmware,
        design,
        chosen,
        board=board,
        rtl=args.rtl,
        entropy=_entropy(args, chosen.name),
        max_cycles=args.max_cycles,
        inject=args.inject,
        gdb=args.gdb,
        log_registers=args.log_registers,
        trace=trace,
        profile=args.profile,
        check=args.check,
        on_output=None if args.json else _echo,
        announce=print_note,
    )
    used = {each.parameter_set for each in result.transactions}  # the firmware's own choice
    notes = design.notes(min(used) if len(used) == 1 else None) if used else []
    if args.json:
        about = {"firmware": args.firmware, "design": design.label, "parameter_set": chosen.name}
        print_json(
            about | {"board": board.name, "rtl": args.rtl} | result._asdict() | {"notes": notes}
        )
    else:
        sets = f"{len(used)} sets" if len(used) > 1 else min(used, default=chosen.name)
        place = "" if board.name == DEFAULT_BOARD else f" on {board.name}"
        label = design.label + " as RTL" * args.rtl
        report(result, f"{args.firmware}{place} · {label} · {sets}", board, notes)
        if args.check and not (result.warnings or result.faults):
            print_text("--check found nothing.")
    sys.stdout.flush()
    for warning in result.warnings:
        print_note(f"frodosim: warning: {warning.text} [{warning.kind}]")
    if taken := sum(fault.times for fault in result.faults):
        first = f"{result.faults[0].cause}, at {result.faults[0].place}"
        count = "a fault" if taken == 1 else f"{taken:,} faults. The first"
        print_note(f"frodosim: warning: the program took {count}: {first}.")
    if result.exit_code == 0 and result.missed_injections:
        print_note(
            f"frodosim: --inject {', '.join(result.missed_injections)} found nothing to strike."
        )
    if result.exit_code != 0:
        print_note(f"frodosim: {result.error or f'the program exited with {result.exit_code}.'}")
    return 0 if result.exit_code == 0 else 1


def _entropy(args: argparse.Namespace, parameter_set: str) -> bytes | None:
    if args.record is not None:
        return b"".join(known_randomness(parameter_set, args.record))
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
