"""The command line, with one module for each command. They parse and print, and hold no policy."""

from frodosim.cli.main import COMMANDS, main

__all__ = ["COMMANDS", "main"]
