"""`frodosim compare`: designs side by side."""

import argparse

from frodosim import _core
from frodosim.cli.options import DESIGN_HELP, USUAL_SET, add_set, overrides_from
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.costs import Technology, load_technology
from frodosim.design import ASSUMPTIONS, Design, load_design
from frodosim.design.design_files import preset_names
from frodosim.design.knobs import as_typed
from frodosim.errors import InputError
from frodosim.explorer.comparison import Row, compare
from frodosim.papers.published import as_published

_MOST_COLUMNS = 4  # with more designs than this, their knobs are listed and not tabled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "designs",
        nargs="*",
        metavar="DESIGN",
        help=f"{DESIGN_HELP}; the others are compared with the first (default: every preset)",
    )
    parser.add_argument("--parameter-set", metavar="SET", help=USUAL_SET)
    parser.add_argument(
        "--operation", metavar="OP", help="keygen, encaps or decaps (default: all that they share)"
    )
    parser.add_argument(
        "--technology", metavar="T", default="zynq-ultrascale", help="a name or a TOML file"
    )
    add_set(parser)
    parser.epilog = (
        "--set changes every design. One DESIGN alone is compared with its changed self."
    )


def execute(args: argparse.Namespace) -> int:
    overrides = overrides_from(args)
    sources = args.designs or sorted(preset_names(), key=lambda name: "dls26" not in name)
    designs = [load_design(source, overrides) for source in sources]
    if len(designs) == 1 and overrides:
        designs.insert(0, load_design(sources[0]))
    chosen = designs[0].choose_set(args.parameter_set)
    set_name = chosen.name
    offered = [design.choose_operations(args.operation) for design in designs]
    if not (operations := [op for op in offered[0] if all(op in each for each in offered)]):
        raise InputError("these designs have no operation in common: see supports.operations.")
    technology = load_technology(args.technology)
    rows = compare(designs, set_name, operations, technology)
    for row, design in zip(rows, designs, strict=True):
        row["published"] = as_published(design, chosen.n)
    if args.json:
        print_json({"parameter_set": set_name, "technology": technology.name, "designs": rows})
        return 0

    _print_speed(rows, set_name, operations)
    _print_costs(rows, technology)
    _print_published(rows)
    _print_differences(rows, designs)
    _print_caveats(rows)
    return 0


def _print_speed(rows: list[Row], set_name: str, operations: list[str]) -> None:
    print_heading(f"Cycles for {set_name}, with their bytes checked")
    lines = [
        [
            _name(row),
            *row["cycles"].values(),
            max(row["transfer_cycles"].values()),
            row["bottleneck"],
        ]
        for row in rows
    ]
    print_table(["design", *operations, "most transfer", "bottleneck"], lines)


def _print_costs(rows: list[Row], technology: Technology) -> None:
    print_heading(
        f"\nEstimates for {technology.name}: an operation's mean, and ratios to the first"
    )
    shown = {"frequency_mhz": "MHz", "time_ms": "ms"}
    if technology.kind == "fpga":
        shown |= {"lut": "lut", "dsp": "dsp", "bram": "bram", "equivalent_lut": "equivalent"}
    else:
        shown |= {"logic_mm2": "logic_mm2", "area_mm2": "area_mm2"}
    shown |= {"energy_uj": "µJ"} if technology.has_energy else {}
    ratios = ["speed", "area", *["energy"] * technology.has_energy]
    lines = [
        [
            _name(row),
            *map(row.get, shown),
            *(f"{row[f'{k}_ratio']:.2f}×" for k in ratios),
            _basis(row),
        ]
        for row in rows
    ]
    print_table(["design", *shown.values(), *ratios, "basis ±area/clock"], lines)
    print_text(f"They are of {' or '.join(dict.fromkeys(row['circuit'] for row in rows))}.")


def _basis(row: Row) -> str:
    ranges = f" ±{row['area_error']:.0%}/{row['frequency_error']:.0%}"
    measured = row["cost_basis"] == "measured"
    return (
        f"{row['cost_basis']}{'' if measured else ranges}{'' if row['fits'] else ', does not fit'}"
    )


def _print_published(rows: list[Row]) -> None:
    keys = ("device", "frequency_mhz", "lut", "ff", "dsp", "bram")
    lines = [
        [_name(row), *map(row["published"].get, keys), row["published"]["source"].split(";")[0]]
        for row in rows
        if row["published"]
    ]
    if lines:
        print_heading("\nAs published, each on its authors' own device")
        print_table(["design", "device", "MHz", "lut", "ff", "dsp", "bram", "source"], lines)
        if any(row["published"] and row["cost_basis"] != "measured" for row in rows):
            print_text(
                "The estimates above build each architecture from the technology's own blocks. "
                "They do not predict its authors' hardware."
            )


def _print_differences(rows: list[Row], designs: list[Design]) -> None:
    knobs = [name for name in designs[0].knobs if any(name in row["differs"] for row in rows)]
    if not knobs:
        return
    if len(rows) <= _MOST_COLUMNS:
        print_heading("\nWhat differs")
        lines = [[name, *(_value(design[name]) for design in designs)] for name in knobs]
        print_table(["knob", *(row["design"] for row in rows)], lines)
        return
    print_heading(f"\nWhat differs from {rows[0]['design']}")
    for row in rows[1:]:
        changes = ", ".join(f"{name}={_value(value)}" for name, value in row["differs"].items())
        print_text(f"{row['design']}: {changes or 'nothing'}")


def _print_caveats(rows: list[Row]) -> None:
    print()
    first = rows[0]["design"]
    if unlike := [row["design"] for row in rows if not row["same_assumptions"]]:
        print_text(f"Not like for like with {first}, under other assumptions: {', '.join(unlike)}.")
    if close := [row["design"] for row in rows[1:] if row["time_overlaps"] and row["differs"]]:
        print_text(f"Within the clock's range of error of {first}'s time: {', '.join(close)}.")
    if masked := [row for row in rows if row["masking"]]:
        print_text(f"{', '.join(row['design'] for row in masked)}: {masked[0]['masking']}")
    for kind, heading in ASSUMPTIONS.items():
        holders: dict[tuple[str, str], list[str]] = {}
        for row in rows:
            for note in (note for note in row["notes"] if note["kind"] == kind):
                holders.setdefault((note["knob"], note["text"]), []).append(row["design"])
        for (knob, text), designs in holders.items():
            who = "all" if len(designs) == len(rows) > 1 else ", ".join(designs)
            print_text(f"{'* ' * (kind == 'nonstandard')}{heading}, {knob} ({who}): {text}")


def _name(row: Row) -> str:
    return f"{row['design']}{'' if row['standard'] else ' *'}"


def _value(value: "_core.KnobValue") -> str:
    if isinstance(value, list):
        return f"{len(value)} sets" if len(value) > 2 else " ".join(value)
    return as_typed(value)
