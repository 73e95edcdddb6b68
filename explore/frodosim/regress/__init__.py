"""Holds expected cycle counts against the simulation, phase by phase.

report = regress.check(regress.from_measured("rtl.csv").cases, tolerance_percent=0.5)
"""

from frodosim.regress.cases import Case, from_equations
from frodosim.regress.formula_files import from_formulas
from frodosim.regress.grid import grid
from frodosim.regress.junit import junit_xml
from frodosim.regress.measured import from_measured
from frodosim.regress.verdicts import Report, check

__all__ = [
    "Case",
    "Report",
    "check",
    "from_equations",
    "from_formulas",
    "from_measured",
    "grid",
    "junit_xml",
]
