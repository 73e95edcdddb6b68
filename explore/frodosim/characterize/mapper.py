"""Maps modules with Yosys, each in a run of its own, and keeps every result.

A module is mapped flat, but for the children that it keeps: all of the top's, and elsewhere the
RAMs and those marked `keep_hierarchy`. A result depends only on the module, its parameters and the
target. So a block that two designs share is mapped once, and an interrupted run loses one block at
most.
"""

import gzip
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from frodosim.characterize.targets import Figures, Target
from frodosim.errors import InputError
from frodosim.files import write_own
from frodosim.rtl.sources import TOP, Texts, write_texts
from frodosim.rtl.tools import cache_path, first_errors

_WORKER = Path(__file__).with_name("yosys_worker.py")
_RAM = "frodo_ram_"  # how the names of the RAMs' modules begin


class Module(NamedTuple):
    name: str
    parameters: Mapping[str, int]


class Mapped(NamedTuple):
    figures: Figures  # without the kept children
    children: dict[str, Module]  # by instance
    netlist: Path


class Mapper:
    def __init__(self, sources: Texts, target: Target) -> None:
        """Each of `sources` holds one module or package, and is named for it."""
        self._sources = {Path(path).stem: _code(text) for path, text in sources.items()}
        self._target = target

    def map(self, module: Module) -> Mapped:
        texts = self.sources_of(module)
        script = self._script(module, texts)
        kept = cache_path("yosys", self._target.key, self._target.tools, script, texts)
        record, netlist = kept.with_suffix(".cells.json"), kept.with_suffix(".il.gz")
        if not (record.exists() and netlist.exists()):
            with self.run_yosys(module, script, texts) as folder:
                write_own(netlist, gzip.compress((folder / "mapped.il").read_bytes(), 1))
                write_own(record, json.dumps(self._read(module, folder)))
        cells, children = json.loads(record.read_text())
        modules = {instance: Module(*child) for instance, child in children.items()}
        return Mapped(self._target.figures(cells), modules, netlist)

    def total(self, module: Module) -> Figures:
        """With all that is inside it."""
        if module.name.startswith(_RAM) and not self._target.maps_memories:
            return {}
        mapped = self.map(module)
        figures = Counter(mapped.figures)
        for child, count in _counted(mapped.children):
            figures.update({name: count * value for name, value in self.total(child).items()})
        return dict(figures)

    def delays(self, module: Module) -> Figures:
        """Of the module on its own, without its RAMs: from an input or a register to the next."""
        netlists = {each.name: each for each in self._netlists(module)}
        script = [*self._target.library(), *(f"read_rtlil {name}" for name in netlists)]
        script += ["setattr -mod -unset keep_hierarchy", "flatten", f"hierarchy -top {module.name}"]
        script += self._target.timing()
        record = cache_path("yosys", script).with_suffix(".json")
        if not record.exists():
            texts = {name: gzip.decompress(p.read_bytes()).decode() for name, p in netlists.items()}
            with self.run_yosys(module, script, texts) as folder:
                write_own(record, json.dumps(self._target.delays(module.name, folder)))
        return dict(json.loads(record.read_text()))

    def _netlists(self, module: Module) -> Iterator[Path]:
        mapped = self.map(module)
        yield mapped.netlist
        for child, _ in _counted(mapped.children):
            if not child.name.startswith(_RAM):
                yield from self._netlists(child)

    def sources_of(self, module: Module) -> Texts:
        """Its source and all that this names, in the order of reading, and an instance of it."""
        found, unread = {module.name}, [module.name]
        while unread:
            named = self._sources.keys() & re.findall(r"\w+", self._sources[unread.pop()])
            unread += named - found
            found |= named
        values = ", ".join(f".{name}({value})" for name, value in module.parameters.items())
        instance = f"module instance_of; {module.name} #({values}) it (); endmodule\n"
        texts = {f"{stem}.sv": text for stem, text in self._sources.items() if stem in found}
        return texts | {"instance_of.sv": instance}

    def _script(self, module: Module, texts: Texts) -> list[str]:
        top = module.name
        kept = "*" if top == TOP else f"A:keep_hierarchy A:src={_RAM}* %u"
        return [
            *elaboration(module, texts),
            f"blackbox {kept} {top} %d",
            "proc",
            "write_json -compat-int elaborated.json",
            *self._target.library(),
            *self._target.mapping(top),
            f"select {top}",
            "opt_clean -purge; rename -hide w:* x:* %d; rename -enumerate",
            "json -o mapped.json",
            "write_rtlil -selected mapped.il",
        ]

    def _read(self, module: Module, folder: Path) -> tuple[Counter[str], dict[str, Module]]:
        modules, mapped = (
            json.loads((folder / f"{stage}.json").read_text())["modules"]
            for stage in ("elaborated", "mapped")
        )
        cells: Counter[str] = Counter()
        children = {}
        for instance, cell in mapped[module.name]["cells"].items():
            if child := self._as_ours(modules.get(cell["type"])):
                children[instance] = child
            elif cell["type"] != "$scopeinfo":
                cells[cell["type"]] += 1
        return cells, children

    def _as_ours(self, module: Mapping[str, Any] | None) -> Module | None:
        name = Path(module["attributes"].get("src", "").partition(":")[0]).stem if module else ""
        if not module or name not in self._sources:
            return None
        values = module.get("parameter_default_values", {})
        return Module(name, {k: v if isinstance(v, int) else int(v, 2) for k, v in values.items()})

    @contextmanager
    def run_yosys(self, module: Module, script: Sequence[str], texts: Texts) -> Iterator[Path]:
        """Runs the script among those files, and gives the folder with what it wrote."""
        with TemporaryDirectory(prefix="frodosim-") as name:
            folder = Path(name)
            write_texts(folder, {**texts, **self._target.files, "script": "\n".join(script)})
            with (folder / "log").open("w+", errors="replace") as log:
                command = [sys.executable, "-P", str(_WORKER), "script"]
                done = subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=False)
                if done.returncode:
                    log.seek(0)
                    raise InputError(f"Yosys failed on {module.name}:\n{first_errors(log.read())}")
            yield folder


def elaboration(module: Module, texts: Texts) -> list[str]:
    """Through an instance, since `hierarchy -chparam` fails on some modules in Yosys 0.70."""
    return [
        f"read_verilog -sv -defer {' '.join(texts)}",
        "hierarchy -check -top instance_of",
        "delete instance_of",
        "hierarchy -auto-top",
        f"rename -top {module.name}",
    ]


def _counted(children: Mapping[str, Module]) -> list[tuple[Module, int]]:
    counts = Counter(json.dumps(child) for child in children.values())
    return [(Module(*json.loads(child)), count) for child, count in counts.items()]


def _code(text: str) -> str:
    """Without comments and layout, so that changing those changes no result."""
    return " ".join(re.sub(r"//.*", "", text).split()).replace("; ", ";\n") + "\n"
