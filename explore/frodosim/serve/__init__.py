"""Engines under load: throughput, latency, and how many engines a target takes."""

from frodosim.costs import system_cost
from frodosim.serve.report import Service
from frodosim.serve.serving import serve
from frodosim.serve.sizing import Sizing, fewest_engines

__all__ = ["Service", "Sizing", "fewest_engines", "serve", "system_cost"]
