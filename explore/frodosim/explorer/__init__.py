"""Sweeps: simulating and pricing many designs, and choosing among them.

`frodosim.sweep` is the way in. Workers import this package, so it imports nothing itself.
"""
