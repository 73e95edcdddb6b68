"""The simulator's speed and memory. Times are ratios to a yardstick measured in the same run."""

from collections.abc import Callable

from frodosim.bench import firmware, operations, processes, rtl, serving, sweeping
from frodosim.bench.yardstick import Figure

__all__ = ["BENCHMARKS", "Figure"]

BENCHMARKS: dict[str, Callable[[], list[Figure]]] = {
    "speed": operations.speed,
    "start-up": processes.start_up,
    "memory": operations.memory,
    "vp": firmware.kem,
    "sweep": sweeping.sweep,
    "serve": serving.serve,
    "rtl": rtl.speed_up,
}
