"""The reference RTL: the designs that it builds, its files, lock-step and synthesis."""

from typing import TYPE_CHECKING

import lazy_loader

from frodosim.rtl.buildable import is_buildable, nearest_buildable, obstacles, refusal

if TYPE_CHECKING:
    from frodosim.rtl.characterisation import characterize
    from frodosim.rtl.checking import lockstep
    from frodosim.rtl.sources import write_rtl
    from frodosim.rtl.synthesis import synthesise
    from frodosim.rtl.whole import synthesise_whole

__all__ = [
    "characterize",
    "is_buildable",
    "lockstep",
    "nearest_buildable",
    "obstacles",
    "refusal",
    "synthesise",
    "synthesise_whole",
    "write_rtl",
]

# Imported on first use: every `frodosim run` asks what is buildable, and needs none of these.
_LATE = {
    "characterisation": ["characterize"],
    "checking": ["lockstep"],
    "sources": ["write_rtl"],
    "synthesis": ["synthesise"],
    "whole": ["synthesise_whole"],
}
__getattr__ = lazy_loader.attach(__name__, submod_attrs=_LATE)[0]
