"""Where a run's cycles went: by function, by what the accelerator did, and as a viewer's file."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from frodosim import _core
from frodosim.files import StrPath, write_atomic
from frodosim.vp.elf import Elf

ASLEEP, UNNAMED = "[asleep]", "[no symbol]"


class Function(NamedTuple):
    name: str
    calls: int
    own_cycles: int
    inclusive_cycles: int  # with what it calls, and without the handlers that interrupt it


class Profile(NamedTuple):
    """The first four sum to the run's cycles, and so do the functions' own."""

    cpu_cycles: int  # the accelerator is idle, and the CPU runs
    sleep_cycles: int  # both are idle
    dma_cycles: int  # with no computing meanwhile
    compute_cycles: int  # or hung
    functions: list[Function]  # the costliest first


class Path(NamedTuple):
    """A function as it was reached: its callers from the outermost, and then itself."""

    names: tuple[str, ...]
    calls: int
    own_cycles: int


def function_starts(elf: Elf) -> dict[int, str]:
    """Names all of memory, from 0 up. A label in code that no function holds stands for one."""
    functions = [symbol for symbol in elf.symbols if symbol.is_function and symbol.size]
    ends = [each.address + each.size for each in functions]
    ends += [each.address + each.size for each in elf.sections]
    starts = dict.fromkeys([0, *ends], UNNAMED)
    for label in elf.symbols:
        section = None if label.size else elf.section_at(label.address)
        if section and section.executable and not any(f.holds(label.address) for f in functions):
            starts[label.address] = label.name
    starts |= {function.address: function.name for function in reversed(functions)}
    return {address: starts[address] for address in sorted(starts) if address < 2**32}


def paths(cpu: _core.Cpu, starts: dict[int, str]) -> list[Path]:
    names = [UNNAMED, *starts.values(), ASLEEP]  # the platform's numbers, of which -1 is the last
    (_, _, unplaced, _), *nodes = cpu.call_tree()
    found = [Path((), 0, 0)]
    for parent, function, own, calls in nodes:
        found.append(Path((*found[parent].names, names[function]), calls, own))
    return found[1:] + [Path((UNNAMED,), 0, unplaced)] * (unplaced > 0)


def summarise(tree: list[Path], activities: Iterable[_core.Activity], idle: int) -> Profile:
    """`idle` is the time for which the CPU slept while the accelerator had nothing to do."""
    calls, own, inclusive = Counter[str](), Counter[str](), Counter[str]()
    for path in tree:
        calls[path.names[-1]] += path.calls
        own[path.names[-1]] += path.own_cycles
        inclusive.update(dict.fromkeys(path.names, path.own_cycles))
    busy = compute = transfers = last_end = 0
    for each in activities:  # queued operations overlap
        busy += max(each.end - max(each.begin, last_end), 0)
        last_end = max(last_end, each.end)
        compute += each.compute_cycles
        transfers += each.fetch_cycles + each.store_cycles
    dma = min(transfers, busy - compute)
    functions = [Function(name, calls[name], n, inclusive[name]) for name, n in own.most_common()]
    return Profile(own.total() - busy - idle, idle, dma, busy - dma, functions)


def write_profile(file: StrPath, tree: list[Path], title: str) -> None:
    """For speedscope if the name ends in .json, and otherwise in callgrind's format."""
    if str(file).lower().endswith(".json"):
        write_atomic(file, json.dumps(_speedscope(tree, title)))
    else:
        lines = ("".join(filter(str.isprintable, line)) for line in _callgrind(tree, title))
        write_atomic(file, "\n".join(lines) + "\n")


def _speedscope(tree: list[Path], title: str) -> dict[str, object]:
    numbers = {name: n for n, name in enumerate(dict.fromkeys(path.names[-1] for path in tree))}
    weights = [path.own_cycles for path in tree]
    profile = {
        "type": "sampled",
        "name": f"{title}, in cycles",
        "unit": "none",
        "startValue": 0,
        "endValue": sum(weights),
        "samples": [[numbers[name] for name in path.names] for path in tree],
        "weights": weights,
    }
    return {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": name} for name in numbers]},
        "profiles": [profile],
    }


def _callgrind(tree: list[Path], title: str) -> Iterator[str]:
    own, calls, spent = Counter[str](), Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for names, count, cycles in tree:
        own[names[-1]] += cycles
        calls[names[-2:]] += count
        spent.update({names[depth : depth + 2]: cycles for depth in range(len(names) - 1)})
    yield from ("# callgrind format", "version: 1", "creator: frodosim", f"cmd: {title}")
    yield from ("events: Cycles", f"summary: {own.total()}", "", "fl=???")
    for name, cycles in own.items():
        yield from ("", f"fn={name}", f"0 {cycles}")
        for edge in (edge for edge in spent if edge[0] == name):
            yield from (f"cfn={edge[1]}", f"calls={max(calls[edge], 1)} 0", f"0 {spent[edge]}")
