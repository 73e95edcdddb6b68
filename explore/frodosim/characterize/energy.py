"""The energy of a design's logic in one operation, on a cell library."""

from collections.abc import Iterable
from typing import NamedTuple

from frodosim.characterize import switching
from frodosim.characterize.gates import Netlist
from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.synthesis import reference
from frodosim.characterize.targets import Liberty, LibertyPaths
from frodosim.design import DEFAULT_SET, Design, load_design
from frodosim.files import StrPath
from frodosim.rtl.cases import known_trial


class Switched(NamedTuple):
    """Dynamic energy, with the allowances for wires and the clock tree, and without the RAMs."""

    parameter_set: str
    operation: str
    cycles: int
    energy_uj: dict[str, float]  # by block; a design that was mapped whole is all "top"
    clock_uj: dict[str, float]  # the clock's part of that

    @property
    def total_uj(self) -> float:
        return sum(self.energy_uj.values())


def measure_energy(
    design: Design | StrPath,
    liberty: LibertyPaths,
    runs: Iterable[tuple[str, str]] = ((DEFAULT_SET, "encaps"),),
    *,
    dont_use: Iterable[str] = (),
    whole: bool = False,
) -> list[Switched]:
    """For each parameter set and operation in `runs`, on the inputs of the first known answer."""
    design = load_design(design)
    sources, top = reference(design)
    trials = [known_trial(design, *run, 0) for run in runs]
    target = Liberty(liberty, dont_use)
    netlist = Netlist(Mapper(sources, target), top, Keep.LEAVES if whole else Keep.ALL)
    results = []
    for trial in trials:
        samples = switching.sample(netlist, design, trial)
        draws, cycles = switching.draws(netlist, target.cells, samples), trial.result.cycles
        clock = {block: draw.clock_pj * cycles / 1e6 for block, draw in draws.items()}
        energy = {block: sum(draw) * cycles / 1e6 for block, draw in draws.items()}
        named = trial.parameter_set.name, trial.result.operation
        results.append(Switched(*named, cycles, energy, clock))
    return results
