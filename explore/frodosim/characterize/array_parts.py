"""The components of an array, each mapped alone, under the names that its bill has."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.modules import Module, digest
from frodosim.characterize.synthesis import Block, reference
from frodosim.characterize.targets import Figures, Target
from frodosim.design import Design
from frodosim.rtl.bus import TOP, bus_parameters
from frodosim.rtl.sources import Texts, bundled, read_folders

# These count only their own logic. The AES cores inside are those of the other dataflow.
_OPENED = ("frodo_array", "frodo_array_generator", "frodo_array_aes")
_ROUND = "frodo_keccak_round"  # apart from its core, since a folded core has a share of one
_MODULES = {"array_top": _OPENED[0], "array_round": _ROUND, "array_bus": TOP}


def array_parts(design: Design, target: Target) -> list[Block]:
    mapper, totals = Mapper(_sources(), target), defaultdict[str, Counter[str]](Counter)
    for module, figures in (*_parts(mapper, reference(design)[1]), *_bus_parts(mapper, design)):
        totals[module].update(figures)
    names = {module: name for name, module in _MODULES.items()}
    named = ((names.get(each, each.removeprefix("frodo_")), each) for each in totals)
    return [Block(name, each, {}, dict(totals[each]), part_digest(name)) for name, each in named]


def part_digest(name: str) -> str:
    return digest(_MODULES.get(name, f"frodo_{name}"), _sources())


def _sources() -> Texts:
    return bundled("array", testbench=False) | read_folders({"bus": "bus/"})


def _bus_parts(mapper: Mapper, design: Design) -> Iterator[tuple[str, Figures]]:
    mapped = mapper.map(Module(TOP, bus_parameters(design)), Keep.ALL)
    yield TOP, mapped.figures
    for child in mapped.children.values():
        if child.name != _OPENED[0]:
            yield TOP, mapper.total(child)


def _parts(mapper: Mapper, module: Module) -> Iterator[tuple[str, Figures]]:
    if module.name in _OPENED:
        mapped = mapper.map(module, Keep.ALL)
        yield module.name, mapped.figures
        for child in mapped.children.values():
            if child.name.startswith(_OPENED[0]):
                yield from _parts(mapper, child)
        return
    figures = Counter(mapper.total(module))
    for child in mapper.map(module).children.values():
        if child.name == _ROUND:
            yield _ROUND, mapper.total(child)
            figures.subtract(mapper.total(child))
    yield module.name, dict(figures)
