"""The command line: finds the command, and turns errors into one message and an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from frodosim import __version__
from frodosim.cli.printing import printable
from frodosim.errors import CheckError, DesignError, InputError, SimulationError, quoted, suggest
from frodosim.files import overwriting

# Each is the module frodosim.cli.NAME, with configure(parser) and execute(args) -> status.
COMMANDS = {
    "reproduce": "simulate the published tables, and show them beside ours",
    "run": "one design: its cycles by phase, its stalls by reason, and its bottleneck",
    "kat": "make the known-answer files on the model, or check one of yours",
    "designs": "list the preset designs",
    "show": "print a design in full, as TOML that loads again",
    "equations": "the closed forms for a design's cycles",
    "regress": "hold equations or measured counts against the simulation",
    "rtl": "write a design as SystemVerilog, with a self-checking testbench",
    "lockstep": "hold RTL against the model write by write, and name the first difference",
    "synth": "synthesise a design's RTL with open tools, beside the estimate",
    "characterize": "make a technology file by synthesising the blocks",
    "costs": "a design's bill: each item with its count, price, source and range",
    "compare": "designs side by side: what differs, and what it buys and costs",
    "sweep": "simulate and price many designs, and find the best",
    "search": "find the best design over every knob that a spec does not fix",
    "sensitivity": "each knob one step down and up: time, area and energy",
    "serve": "engines under load: throughput, latency, and how many it takes",
    "study": "remake the studies that extend the published tables",
    "vp": "run firmware on the virtual prototype",
    "bench": "measure the simulator's speed and memory",
}

_WRITING_OPTIONS = {"--out", "--trace", "--junit"}  # a command with one of them also takes --force

CHECK_FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if mistyped := message.partition("unrecognized arguments: ")[2]:
            message += "." + suggest(mistyped.partition(" ")[0], self._option_string_actions)
        raise InputError(
            f"{message.rstrip('.')}{'.' * (message[-1] != '?')} See {self.prog} --help."
        )


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that has no × gets a ?
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (DesignError, InputError, OSError) as error:
        return _report(str(error), BAD_INPUT)
    except (CheckError, SimulationError) as error:
        return _report(str(error), CHECK_FAILED)
    except MemoryError:
        return _report("out of memory.", BAD_INPUT)
    except KeyboardInterrupt:
        return _report("interrupted.", INTERRUPTED)
    return status


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["--json"] and len(words) > 1:
        words = [words[1], "--json", *words[2:]]
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    name = words[0] if words else "--help"
    if name in ("-h", "--help", "-V", "--version"):
        print(_overview() if name in ("-h", "--help") else f"frodosim {__version__}")
        return 0
    if name not in COMMANDS:
        hint = suggest(name, COMMANDS)
        raise InputError(f"unknown command {quoted(name)}.{hint} See frodosim --help.")
    command = import_module(f"frodosim.cli.{name}")
    # Abbreviated options would stop working whenever a new one was added.
    parser = _Parser(f"frodosim {name}", description=COMMANDS[name], allow_abbrev=False)
    parser.register("type", None, _filled)
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON document, and no more")
    options = parser._option_string_actions.keys()
    if options & _WRITING_OPTIONS and "--force" not in options:
        parser.add_argument(
            "--force", action="store_true", help="replace files that frodosim did not write"
        )
    args = parser.parse_intermixed_args(words[1:])
    with overwriting(getattr(args, "force", False)):
        return int(command.execute(args))


def _filled(text: str) -> str:
    """An empty argument is most often a shell variable that was never set."""
    if not text:
        raise argparse.ArgumentTypeError("it is empty")
    return text


def _overview() -> str:
    commands = "\n".join(f"  {name:<14}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: frodosim COMMAND [ARGUMENTS] [--json]\n\n"
        "A cycle-accurate simulator and design-space explorer for FrodoKEM hardware.\n\n"
        f"{commands}\n\n"
        "Try `frodosim run dls26-t16`, `frodosim COMMAND --help` or `frodosim --version`.\n"
        "The exit status is 0 for success, 1 when a check failed, and 2 for bad input."
    )


def _report(message: str, status: int) -> int:
    with suppress(BrokenPipeError):
        print(f"frodosim: {printable(message)}", file=sys.stderr)
    return status
