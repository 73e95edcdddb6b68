"""`frodosim run`: one operation on one design, explained, with its bytes, trace and golden data."""

import argparse

from frodosim.cli.options import add_design, add_resolution, design_from, whole_number
from frodosim.cli.printing import print_json, print_note
from frodosim.cli.run_report import print_report
from frodosim.explain.running import Wanted, explain_run
from frodosim.simulation.drbg import RECORDS
from frodosim.simulation.inputs import DEFAULT_SET
from frodosim.traces.request import FORMATS

_FILES = {
    "pk": "a public key",
    "sk": "a secret key; with encaps, it checks the result",
    "ct": "a ciphertext",
    "randomness": "s, seedSE and z for keygen, or u and the salt for encaps",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument(
        "--parameter-set", metavar="SET", help=f"default: the key's own, else {DEFAULT_SET}"
    )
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
        help="for the costs: %(default)s (the default), artix7, ultrascale-yosys, nangate45, "
        "an FPGA part or a TOML file",
    )

    data = parser.add_argument_group(
        "bytes", "Raw bytes or hex; a key also as PKCS #8, SubjectPublicKeyInfo or a certificate."
    )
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
    inputs = {name: path for name in _FILES if (path := getattr(args, name)) is not None}
    wanted = Wanted(args.trace, args.window, args.dump, args.out)
    choices = args.parameter_set, args.operation, args.record, args.resolution
    trial, summary = explain_run(design_from(args), args.technology, inputs, wanted, *choices)
    if summary["resolution"] != args.resolution:
        print_note("Switched to cycle resolution, which waveforms, write logs and dumps need.")
    if args.json:
        print_json(summary)
    else:
        print_report(trial, summary)
    return 0
