"""Equations 1 to 3 of DLS26 (Deshpande, Longa and Szefer, TCHES 2026(3)), as printed."""

from typing import NamedTuple

from frodosim.equations.sheet import Sheet, Term


class PaperEquations(NamedTuple):
    mat_mul: Term  # equation 1
    row_mult: Term  # equation 2's right side
    row_gen: Term | None  # equation 3, which is for SHAKE alone
    no_stall: bool | None  # equation 2


def paper_equations(s: Sheet) -> PaperEquations:
    s.let("T", "matrix.lanes", "")
    s.let("mat_mul", "2 + ceil(n**2 * nbar / T)", "equation 1: the product with A")
    s.let("row_mult", "n * nbar / T", "equation 2: no stall if row_gen <= row_mult")
    if s["uses_aes"]:
        return PaperEquations(s.terms[1], s.terms[2], None, None)
    # The paper offers blocks of 1344 and of 1088 bits, but A always comes from SHAKE128.
    s.let("row_gen", "ceil(n * 16 / 1344) * (24 / shake.unroll + 1)", "equation 3: a row of A")
    return PaperEquations(s.terms[1], s.terms[2], s.terms[3], s["row_gen <= row_mult"])
