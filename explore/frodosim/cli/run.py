"""`frodosim run`: one operation on one design, explained, with its bytes, trace and golden data."""

import argparse
from pathlib import Path

from frodosim import costs
from frodosim.cli.options import add_design, add_resolution, design_from, whole_number
from frodosim.cli.printing import print_json, print_note
from frodosim.cli.run_report import print_report
from frodosim.design import Design, names
from frodosim.errors import InputError
from frodosim.explain.summary import summarise
from frodosim.simulation.drbg import RECORDS
from frodosim.simulation.trial import Trial, read_inputs, run_trial
from frodosim.traces.request import FORMATS, parse_window, trace_format

_DEFAULT_SET = "FrodoKEM-640-SHAKE"
_FILES = {
    "pk": "a public key",
    "sk": "a secret key; with encaps, it checks the result",
    "ct": "a ciphertext",
    "randomness": "s, seedSE and z for keygen, or u and the salt for encaps",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument("--parameter-set", metavar="SET", help=f"default: {_DEFAULT_SET}")
    parser.add_argument(
        "--operation",
        metavar="OP",
        help="keygen, encaps or decaps (default: encaps, or decaps with --ct)",
    )
    add_resolution(parser)
    parser.add_argument(
        "--technology",
        metavar="T",
        default="zynq-ultrascale",
        help="for time, area and power: zynq-ultrascale (the default), nangate45 or a TOML file",
    )

    data = parser.add_argument_group("bytes", "Files are read as raw bytes or as hex.")
    for name, meaning in _FILES.items():
        data.add_argument(f"--{name}", metavar="FILE", help=meaning)
    data.add_argument(
        "--record",
        metavar="N",
        type=whole_number(0, RECORDS - 1),
        help="take the other inputs from known answer N (default: 0, but fresh randomness with "
        "any of these files or --out)",
    )
    data.add_argument("--out", metavar="DIR", help="write pk.bin, sk.bin, ct.bin and ss.bin")

    views = parser.add_argument_group("traces and golden data")
    views.add_argument(
        "--trace",
        metavar="FILE",
        action="append",
        default=[],
        help=f"by its suffix: {', '.join(f'.{s} ({what})' for s, what in FORMATS.items())}",
    )
    views.add_argument(
        "--window",
        metavar="BEGIN:END",
        help="trace only these cycles, or a phase's, such as sample; in a picture, the close-up",
    )
    views.add_argument("--dump", metavar="DIR", help="write $readmemh files for a testbench")


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    technology = costs.load_technology(args.technology)
    for path in args.trace:
        trace_format(path)
    if args.window is not None and not args.trace:
        raise InputError("--window limits a trace, so it needs --trace FILE.")
    trial = _run(design, args)
    summary = summarise(trial, technology)
    summary["files"] = _write(trial, args)
    stepped = args.dump or {"vcd", "csv"} & set(map(trace_format, args.trace))
    summary["resolution"] = "cycle" if stepped else args.resolution
    if summary["resolution"] != args.resolution:
        print_note("Switched to cycle resolution, which waveforms and golden data need.")
    if args.json:
        print_json(summary)
    else:
        print_report(trial, summary)
    return 0


def _run(design: Design, args: argparse.Namespace) -> Trial:
    paths = {name: path for name in _FILES if (path := getattr(args, name)) is not None}
    if args.parameter_set is not None:
        chosen = args.parameter_set
    elif paths.keys() - {"randomness"}:
        raise InputError("a key does not tell its AES set from its SHAKE set: add --parameter-set.")
    else:
        supported = design["supports.parameter_sets"]
        chosen = _DEFAULT_SET if _DEFAULT_SET in supported else supported[0]
    parameter_set = names.parameter_set(chosen)
    usual = "decaps" if "ct" in paths else "encaps"
    operation = names.operation(usual if args.operation is None else args.operation)
    record = 0 if args.record is None and not paths and args.out is None else args.record
    given = read_inputs(paths, parameter_set, operation)
    return run_trial(design, parameter_set, operation, given, record, args.resolution)


def _write(trial: Trial, args: argparse.Namespace) -> list[Path]:
    written: list[Path] = []
    window = parse_window(args.window, trial.result)
    if args.trace:
        from frodosim.traces.operation import write_traces

        written += write_traces(trial, args.trace, window)
    if args.dump:
        from frodosim.traces.golden import write_golden

        written.append(write_golden(trial, args.dump))
    return written + (trial.save(args.out) if args.out else [])
