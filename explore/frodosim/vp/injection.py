"""The faults that can be injected into the accelerator, as `FAULT` or `FAULT@N`."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from frodosim import _core
from frodosim.errors import InputError, quoted, suggest
from frodosim.vp.registers import error_name

FAULTS = (  # in the model's order
    "dma-error",
    "lost-interrupt",
    "hang",
    "dma-write-error",
    "spurious-interrupt",
    "ignored-abort",
)
_MODEL_ONLY = ("hang", "ignored-abort")  # faults within the block, and not on its wires


class Injection(NamedTuple):
    fault: int
    start: int  # counted from 1; 0 is the next in turn


def injection(text: str, rtl: bool = False) -> Injection:
    name, at, start = str(text).lower().replace("_", "-").partition("@")
    if name not in FAULTS:
        hint = suggest(name, FAULTS)
        raise InputError(f"unknown fault {quoted(text)}.{hint} The faults are {', '.join(FAULTS)}.")
    if at and not re.fullmatch("0*[1-9][0-9]{0,17}", start):
        raise InputError(f"in {quoted(text)}, the @ needs the number of a start, from 1.")
    if rtl and name in _MODEL_ONLY:
        raise InputError(
            f"{name} is a fault within the accelerator, which only the model can have."
        )
    return Injection(FAULTS.index(name), int(start or 0))


def missed(texts: Iterable[str], starts: int, ended: Sequence[_core.Activity]) -> list[str]:
    """Those whose start never came, or gave them no write or ABORT to act on."""
    turns = count(1)

    def struck(fault: int, start: int) -> bool:
        start = start or next(turns)
        if start > len(ended):
            return start <= starts
        needs = {
            "dma-write-error": error_name(ended[start - 1].error) == "DMA_WRITE",
            "ignored-abort": ended[start - 1].ignored_abort,
        }
        return needs.get(FAULTS[fault], True)

    return [text for text in texts if not struck(*injection(text))]
