"""Runs a Yosys script, in a process of its own: `python yosys_worker.py SCRIPT`.

Yosys keeps global state and ends the process on an error, so it never runs inside frodosim's.
A line `if SELECTION: COMMAND` runs its command only where the selection is not empty.
"""

import sys
from pathlib import Path

from pyosys import libyosys  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main(script: str) -> None:
    for line in Path(script).read_text().splitlines():
        command = line
        if line.startswith("if "):
            selection, command = line.removeprefix("if ").split(": ", 1)
            libyosys.run_pass(f"select -write selected {selection}")
            if not Path("selected").read_text().strip():
                continue
        libyosys.run_pass(command)


if __name__ == "__main__":
    main(sys.argv[1])
