"""Why an operation took the cycles that it did, and which knob would change that."""

from frodosim.explain.limits import Bottleneck, bottleneck, bottleneck_reason, limits

__all__ = ["Bottleneck", "bottleneck", "bottleneck_reason", "limits"]
