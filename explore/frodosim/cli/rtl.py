"""`frodosim rtl`: a design as SystemVerilog, with a self-checking testbench."""

import argparse
import shlex

from frodosim.cli.options import USUAL_SET, add_design, design_from, whole_number
from frodosim.cli.printing import print_heading, print_json, print_table, print_text, printable
from frodosim.rtl.bus import BUSES, CONSTRAINT, CORE, CORE_FILE
from frodosim.rtl.cases import CASES, KNOWN
from frodosim.rtl.export import FILE_LIST, TESTBENCH_LIST, write_rtl
from frodosim.simulation.drbg import RECORDS


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument("--out", metavar="DIR", required=True, help="the folder to write")
    parser.add_argument("--force", action="store_true", help="replace files that were edited")
    parser.add_argument(
        "--bus", choices=BUSES, help="put an array behind registers, a DMA and an interrupt"
    )
    vectors = parser.add_argument_group(
        "the testbench's vectors", "The RTL itself runs every parameter set and operation."
    )
    vectors.add_argument("--parameter-set", metavar="SET", help=USUAL_SET)
    vectors.add_argument("--operation", metavar="OP", default="encaps", help="default: encaps")
    vectors.add_argument(
        "--record",
        metavar="N",
        type=whole_number(0, RECORDS - 1),
        default=0,
        help="which known answer (default: 0)",
    )
    vectors.add_argument(
        "--case", choices=CASES, default=KNOWN, help="that answer, or a directed case with its keys"
    )


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    rtl = write_rtl(
        design,
        args.out,
        design.choose_set(args.parameter_set).name,
        args.operation,
        args.record,
        force=args.force,
        case=args.case,
        bus=args.bus,
    )
    if args.json:
        print_json({"design": design.label} | rtl._asdict())
        return 0
    print_heading(f"{design.label} is in {rtl.folder}")
    inputs = f"known answer {args.record}" if args.case == KNOWN else CASES[args.case]
    contents = [
        (FILE_LIST, f"the {len(rtl.files)} files to synthesise; the top is {rtl.top}"),
        (TESTBENCH_LIST, f"those and the testbench; its top is {rtl.testbench}"),
        ("vectors/", f"the inputs and expected outputs of {inputs}"),
    ]
    if args.bus:
        contents += [(CORE_FILE, "the core, for FuseSoC"), (CONSTRAINT, "its clock")]
    print_table(["", ""], contents, "  ")
    print_text("\nTo run the testbench:")
    print(printable(f"  cd {shlex.quote(str(rtl.folder.absolute()))}"))
    print(f"  verilator --binary --top-module {rtl.testbench} -f {TESTBENCH_LIST}")
    print(f"  obj_dir/V{rtl.testbench} {' '.join(rtl.plusargs)}")
    if args.bus:
        print_text("Or, with FuseSoC, whose other target is lint:")
        print(f"  fusesoc --cores-root . run --target sim {CORE}")
    else:
        print_text("Add +write_log=log.csv for a log that `frodosim lockstep` reads.")
    return 0
