"""The estimates put designs in the order in which synthesis does."""

import csv
from itertools import combinations

import numpy as np
import pytest

from frodosim.rtl.drawing import draw_design
from frodosim.simulation.checked import run_checked


def kendall_tau(first, second):
    """Pairs in the same order less pairs in opposite orders, over all pairs."""
    pairs = combinations(zip(first, second, strict=True), 2)
    return np.mean([np.sign((a - c) * (b - d)) for (a, b), (c, d) in pairs])


def test_tau_counts_pairs():
    assert kendall_tau([1, 2, 3, 4], [1, 3, 2, 4]) == (5 - 1) / 6


def test_designs_that_were_synthesised_blind_are_ranked_as_measured(root):
    if not (table := root / "configs/synthesis/blind_test.csv").exists():
        pytest.skip("needs the table that tools/blind_test.py makes")
    with table.open() as file:
        rows = list(csv.DictReader(file))
    designs = [draw_design(int(row["seed"])) for row in rows]
    runs = (run_checked(design, "FrodoKEM-640-SHAKE", "encaps") for design in designs)
    cycles = np.array([run["encaps"].cycles for run in runs], float)
    predicted, measured = ([float(row[name]) for row in rows] for name in ("estimated_lut", "lut"))
    assert len(rows) >= 10
    assert kendall_tau(cycles * predicted, cycles * measured) >= 0.9
