"""Where `costs.sensitivity` and stored pickles find what `explorer.sensitivity` defines."""

from frodosim.explorer.sensitivity import KnobSteps, Sensitivity, Step, sensitivity

__all__ = ["KnobSteps", "Sensitivity", "Step", "sensitivity"]
