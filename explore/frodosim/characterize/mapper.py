"""Maps modules with Yosys, each in a run of its own, and keeps every result.

A module is mapped flat, but for the children that it keeps. A result depends only on the module,
its parameters and the target. So a block that two designs share is mapped once, and an interrupted
run loses one block at most.
"""

import gzip
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from frodosim.characterize import yosys
from frodosim.characterize.modules import RAM, Module, elaboration
from frodosim.characterize.targets import Figures, Target
from frodosim.files import write_own
from frodosim.rtl.sources import Texts
from frodosim.rtl.tools import cache_path

_UNMARK = "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy"


class Keep(Enum):
    """The children that keep their boundaries, as Yosys selects them."""

    ALL = "*"
    MARKED = f"A:keep_hierarchy A:src={RAM}* %u"
    # Most of a design's gates are copies of these two, which no constant reaches.
    LEAVES = f"A:src=frodo_aes_sbox.* A:src=frodo_keccak_round.* %u A:src={RAM}* %u"


class Mapped(NamedTuple):
    figures: Figures  # without the kept children
    children: dict[str, Module]  # by instance
    netlist: Path  # the target's `netlist` file, compressed


class Mapper:
    def __init__(self, sources: Texts, target: Target) -> None:
        """Each of `sources` holds one module, package or set of macros, and is named for it."""
        self.sources, self.target = sources, target

    def map(self, module: Module, keep: Keep = Keep.MARKED) -> Mapped:
        target, top = self.target, module.name
        script, files = elaboration(module, self.sources)
        if keep is Keep.LEAVES:  # ABC must see the whole of the key schedule's long path
            script += [f"proc; {_UNMARK}; flatten A:src=frodo_aes_key_schedule.*"]
        script += [
            f"blackbox {keep.value} {top} %d",
            _UNMARK,
            "proc; write_json -compat-int children.json",
            *target.library(),
            *target.mapping(top),
            f"tee -q -o cells.json stat -json {top}",
            f"json -o instances.json {top}/t:$paramod* {self._types(top, files)}",
            *target.saving(top),
        ]
        kept = cache_path("yosys", target.key, target.tools, script, files)
        record, netlist = kept.with_suffix(".cells.json"), kept.with_suffix(".gz")
        if not (record.exists() and netlist.exists()):
            with yosys.run(top, script, files | target.files, target.links) as folder:
                write_own(netlist, gzip.compress(target.netlist(top, folder), 1))
                write_own(record, json.dumps(_read(top, folder)))
        cells, children = json.loads(record.read_text())
        modules = {instance: Module(*child) for instance, child in children.items()}
        return Mapped(target.figures(cells), modules, netlist)

    def total(self, module: Module, keep: Keep = Keep.MARKED) -> Figures:
        """With all that is inside it."""
        if module.name.startswith(RAM) and not self.target.maps_memories:
            return {}
        mapped = self.map(module, keep)
        figures = Counter(mapped.figures)
        for child, count in _counted(mapped.children):
            figures.update({name: count * value for name, value in self.total(child).items()})
        return dict(figures)

    def netlists(self, module: Module, keep: Keep = Keep.MARKED) -> Iterator[Path]:
        """Its own, and that of each distinct module inside it but the RAMs."""
        mapped = self.map(module, keep)
        yield mapped.netlist
        for child, _ in _counted(mapped.children):
            if not child.name.startswith(RAM):
                yield from self.netlists(child)

    @staticmethod
    def _types(top: str, files: Texts) -> str:
        return " ".join(f"{top}/t:{Path(name).stem}" for name in files)


def _read(top: str, folder: Path) -> tuple[dict[str, int], dict[str, Module]]:
    boxes, instances, statistics = (
        json.loads((folder / f"{name}.json").read_text())["modules"]
        for name in ("children", "instances", "cells")
    )
    types = {
        name: cell["type"] for name, cell in instances.get(top, {"cells": {}})["cells"].items()
    }
    counts = statistics[f"\\{top}"]["num_cells_by_type"]
    cells = {kind: n for kind, n in counts.items() if kind not in {*boxes, "$scopeinfo"}}
    return cells, {instance: _as_module(boxes[kind]) for instance, kind in types.items()}


def _as_module(box: Mapping[str, Any]) -> Module:
    name = Path(box["attributes"]["src"].partition(":")[0]).stem
    values = box.get("parameter_default_values", {})
    return Module(name, {k: v if isinstance(v, int) else int(v, 2) for k, v in values.items()})


def _counted(children: Mapping[str, Module]) -> list[tuple[Module, int]]:
    counts = Counter(json.dumps(child) for child in children.values())
    return [(Module(*json.loads(child)), count) for child, count in counts.items()]
