"""Where a run's cycles went: by function, by what the accelerator did, and as a viewer's file."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from frodosim import _core
from frodosim.files import StrPath, write_atomic
from frodosim.vp import dwarf
from frodosim.vp.elf import Elf

ASLEEP, UNNAMED = "[asleep]", "[no symbol]"
_NOWHERE = ("???", 0)  # callgrind's file and line, where there is none
_Costs = dict[str, Counter[tuple[str, int]]]  # cycles by function, and by file and line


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


def write_profile(file: StrPath, elf: Elf, cpu: _core.Cpu, title: str) -> None:
    """For speedscope if the name ends in .json, and otherwise in callgrind's format."""
    starts = function_starts(elf)
    tree = paths(cpu, starts)
    if str(file).lower().endswith(".json"):
        write_atomic(file, json.dumps(_speedscope(tree, title)))
    else:
        lines = _callgrind(tree, _by_line(elf, starts, cpu.cycles_by_address()), title)
        write_atomic(file, "".join("".join(filter(str.isprintable, line)) + "\n" for line in lines))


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


def _by_line(elf: Elf, starts: dict[int, str], spent: dict[int, int]) -> _Costs:
    """Each function's lines come in the order of their addresses."""
    lines, addresses = dwarf.lines(elf), list(starts)
    costs: _Costs = defaultdict(Counter)
    for address in sorted(spent):
        index = bisect_right(lines, address, key=lambda line: line.begin) - 1
        place = lines[index][2:] if index >= 0 and address < lines[index].end else _NOWHERE
        costs[starts[addresses[bisect_right(addresses, address) - 1]]][place] += spent[address]
    return costs


def _callgrind(tree: list[Path], costs: _Costs, title: str) -> Iterator[str]:
    """A function's calls stand at its first line."""
    own, calls, spent = Counter[str](), Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for names, count, cycles in tree:
        own[names[-1]] += cycles
        calls[names[-2:]] += count
        spent.update({names[depth : depth + 2]: cycles for depth in range(len(names) - 1)})
    first = {name: next(iter(costs[name]), _NOWHERE) for name in own}
    yield from ("# callgrind format", "version: 1", "creator: frodosim", f"cmd: {title}")
    yield from ("events: Cycles", f"summary: {own.total()}")
    for name, (file, line) in first.items():
        yield from ("", f"fl={file}", f"fn={name}")
        for edge in (edge for edge in spent if edge[0] == name):
            yield from (f"cfi={first[edge[1]][0]}", f"cfn={edge[1]}")
            yield from (f"calls={max(calls[edge], 1)} {first[edge[1]][1]}", f"{line} {spent[edge]}")
        costs[name][file, line] += own[name] - costs[name].total()  # time asleep has no instruction
        for (source, number), cycles in costs[name].items():
            yield from [f"fi={source}"] * (source != file) + [f"{number} {cycles}"]
            file = source
