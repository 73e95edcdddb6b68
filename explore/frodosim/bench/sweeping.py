"""A large sweep as a user runs it: its speed, its memory, and how its time grows."""

import json
import tempfile
from pathlib import Path

from frodosim.bench.processes import Usage, run_python
from frodosim.bench.yardstick import Figure, beside_yardsticks
from frodosim.errors import CheckError

_JOBS = 2
_POINTS_A_DESIGN = 18  # six sets and three operations
_SHARED_AXES = {
    "matrix.lanes": [8, 12, 16, 24, 32, 48, 64, 96, 128, 256],
    "shake.unroll": [1, 2, 3, 4, 6],
    "aes.cores": [1, 2],
}
_TENFOLD_AXES = {"rows.buffers": [1, 2, 3, 4, 8], "shake.cores": [1, 2]}


def sweep() -> list[Figure]:
    small = _sweep(_SHARED_AXES, designs=100)
    large, unit = beside_yardsticks(lambda: _sweep(_SHARED_AXES | _TENFOLD_AXES, designs=1000))
    points = 1000 * _POINTS_A_DESIGN
    each = large.seconds / points
    return [
        Figure(
            f"sweep of {points:,} on {_JOBS} cores, each", each / unit, "yardsticks", 0.35, each
        ),
        Figure("its largest process", large.peak_bytes / 1e6, "MB", 500),
        Figure("its time", large.seconds / small.seconds, "× a tenth of it", 12, large.seconds),
    ]


def _sweep(axes: dict[str, list[int]], designs: int) -> Usage:
    with tempfile.TemporaryDirectory(prefix="frodosim-bench-") as folder:
        spec = Path(folder, "spec.toml")
        lines = (f'"{knob}" = {values}' for knob, values in axes.items())
        spec.write_text("\n".join(['base = "dls26-t16"', "[axes]", *lines]))
        options = [f"--out={folder}/out", f"--jobs={_JOBS}", "--json"]
        usage = run_python("-m", "frodosim", "sweep", str(spec), *options)
    simulated = json.loads(usage.output)["simulated"]
    if simulated < designs * _POINTS_A_DESIGN:
        raise CheckError(f"a sweep of {designs:,} designs simulated only {simulated:,} points.")
    return usage
