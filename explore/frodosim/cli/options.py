"""The arguments that several commands share. The command line adds --json to all of them."""

import argparse
from collections.abc import Callable

from frodosim.design import DEFAULT_SET, Design, load_design, names
from frodosim.design.knobs import find_knob, parse_knob
from frodosim.errors import InputError, quoted

DESIGN_HELP = "a preset's name (see `frodosim designs`) or a TOML file"
USUAL_SET = f"default: {DEFAULT_SET}, or else the design's first"


def add_design(
    parser: argparse.ArgumentParser, flag: str = "design", default: str | None = None
) -> None:
    """DESIGN and --set. For an option instead: add_design(parser, "--design", default=NAME)."""
    parser.add_argument(flag, metavar="DESIGN", help=DESIGN_HELP, default=default)
    add_set(parser)


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a knob, such as matrix.lanes=32; may be repeated",
    )


def add_resolution(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--resolution",
        type=str.lower,
        choices=names.RESOLUTIONS,
        default="burst",
        help="all give the same counts: burst (the default) is the fastest, cycle steps every "
        "cycle, and clocked runs on an sc_clock",
    )


def overrides_from(args: argparse.Namespace) -> dict[str, object]:
    """The knobs given with --set. Where one is given twice, the last wins."""
    overrides: dict[str, object] = {}
    for setting in args.set:
        name, equals, text = setting.partition("=")
        if not equals:
            raise InputError(
                f"--set takes KEY=VALUE, such as matrix.lanes=32, not {quoted(setting)}."
            )
        overrides[find_knob(name).name] = parse_knob(name, text)
    return overrides


def design_from(args: argparse.Namespace) -> Design:
    return load_design(args.design, overrides_from(args))


def whole_number(minimum: int, maximum: int | None = None) -> Callable[[str], int]:
    """An argparse type for a count within bounds."""

    def parse(text: str) -> int:
        try:
            number = int(text.replace(",", ""))
        except ValueError:
            number = minimum - 1
        if number < minimum or (maximum is not None and number > maximum):
            bounds = (
                f"of {minimum:,} or more" if maximum is None else f"from {minimum} to {maximum}"
            )
            raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number {bounds}")
        return number

    return parse
