"""The reference RTL: which designs it builds, its files, lock-step with the model, and synthesis."""

from frodosim.rtl.buildable import is_buildable, nearest_buildable, obstacles, refusal

__all__ = ["is_buildable", "nearest_buildable", "obstacles", "refusal"]
