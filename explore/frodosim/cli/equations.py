"""`frodosim equations`: a design's closed forms, in symbols and in numbers."""

import argparse

from frodosim import _core, equations
from frodosim.cli.options import USUAL_SET, add_design, design_from
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.design import Design


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument("--parameter-set", metavar="SET", help=USUAL_SET)
    parser.add_argument("--operation", metavar="OP", help="default: all that it supports")


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    set_name = design.choose_set(args.parameter_set).name
    operations = design.choose_operations(args.operation)
    sheets, declined = {}, {}
    for operation in operations:
        try:
            sheets[operation] = equations.terms(design, set_name, operation)
        except equations.NoClosedFormError as error:
            declined[operation] = error
    if not sheets:
        raise declined[operations[0]]
    paper = equations.paper(design, set_name) if design["matrix.dataflow"] == "rows" else None
    if args.json:
        solved = {
            operation: {
                "cycles": terms[-1].value,
                "phases": equations.phases(design, set_name, operation),
                "terms": terms,
            }
            for operation, terms in sheets.items()
        }
        about = {"design": design.label, "parameter_set": set_name, "paper": paper}
        notes = design.notes(set_name)
        print_json(about | {"operations": solved, "declined": declined, "notes": notes})
        return 0
    _print_ours(design, set_name, sheets)
    for operation, reason in declined.items():
        print_text(f"\n{operation}: {reason}")
    if paper:
        _print_paper(paper, next(iter(sheets.values())))
    return 0


def _print_ours(design: Design, set_name: str, sheets: dict[str, list[equations.Term]]) -> None:
    totals = "   ".join(f"{operation} {terms[-1].value:,}" for operation, terms in sheets.items())
    print_heading(f"{design.label} · {set_name}   {totals} cycles")
    print_text("From closed forms, with no simulation.")
    for note in design.assumptions(set_name):
        print_text(f"{note.knob} is {note.kind}. {note.text}")
    shown: dict[str, equations.Term] = {}
    for operation, terms in sheets.items():
        print()
        print_heading(operation + (" (other symbols as above)" if shown else ""))
        _print_terms([t for t in terms if t.symbol in _core.PHASES or shown.get(t.symbol) != t])
        shown |= {term.symbol: term for term in terms}


def _print_paper(paper: equations.PaperEquations, ours: list[equations.Term]) -> None:
    print_heading("\nDLS26's equations, as printed")
    _print_terms([term for term in (paper.mat_mul, paper.row_mult, paper.row_gen) if term])
    value = {term.symbol: term.value for term in ours}
    waits = value["span"] - (value["n"] - 1) * (value["U"] + value["gap"])
    said = {True: "says no stall", False: "says that it stalls", None: "has no row_gen for AES"}
    found = f"waits {waits:,} cycles" if waits else "never waits"
    passes = " in each pass" if waits and value["r"] < 8 else ""
    print_text(
        f"\nEquation 2 {said[paper.no_stall]}. After row 0 of A, the multiplier {found}{passes}."
    )


def _print_terms(terms: list[equations.Term]) -> None:
    rows = [
        (meaning, symbol, value, "" if formula == str(value) else f"= {formula}")
        for symbol, formula, value, meaning in terms
    ]
    print_table([""] * 4, rows, indent="  ")
