"""Runs the bundled software on the virtual prototype, on a known answer, and checks its secrets."""

import re
from typing import NamedTuple

from frodosim import vp
from frodosim.design import load_design, names
from frodosim.errors import CheckError
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness

BOARD = "mps2-an386"  # a Cortex-M4, as both papers have
# Each program's budget in kB. The first has none, and the last is outside the standard.
FASTEST, TWEAKED = "soft", "soft-4k-tweaked"
BUDGETS_KB = {FASTEST: None, "soft-16k": 16, "soft-8k": 8, "soft-4k": 4, TWEAKED: 4}


class SoftwareRun(NamedTuple):
    program: str
    parameter_set: str
    result: vp.VpResult

    @property
    def memory_bytes(self) -> int:
        """What a budget covers: the whole program's peak stack and writable static data."""
        return self.result.stack_bytes + self.result.static_bytes

    @property
    def instructions(self) -> int:
        """Of the three operations."""
        return sum(usage.instructions for usage in self.result.operations.values())

    @property
    def cycles(self) -> int:
        """Of the three operations."""
        return sum(self.result.operation_cycles.values())

    def settings(self, operation: str) -> str:
        """Those that the program says it chose."""
        return str(re.findall(rf"^{operation}: .*\((.*)\)", self.result.output, re.MULTILINE)[0])


def run_software(program: str, parameter_set: str, board: str = BOARD) -> SoftwareRun:
    """Raises CheckError unless both secrets are the known answer's.

    That secret is a hash of the public key and the ciphertext, so it vouches for them too. The
    tweaked generator has no known answer, and is held against the accelerator's own.
    """
    name = names.parameter_set(parameter_set).name
    generator = "shake-chunked" if program == TWEAKED else "standard"
    design = load_design("dls26-t16", {"generator.kind": generator})
    secret = run_checked(design, name, ["encaps"])["encaps"].ss.hex()
    entropy = b"".join(known_randomness(name))
    result = vp.run(program, parameter_set=name, board=board, entropy=entropy, profile=True)
    if result.exit_code != 0 or result.output.count(secret) != 2:
        cause = result.error or f"it printed:\n{result.output}"
        raise CheckError(f"{program} did not give the known secret of {name}: {cause}")
    return SoftwareRun(program, name, result)
