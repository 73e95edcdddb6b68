"""Working memory and time of one key exchange, for software and for accelerators alike."""

from collections.abc import Iterable, Iterator

from frodosim.costs import estimate, load_technology
from frodosim.costs.bill import built_memories
from frodosim.design import load_design, names
from frodosim.papers import published
from frodosim.papers.reproduce.report import Row, Table
from frodosim.papers.reproduce.software_runs import TWEAKED, SoftwareRun
from frodosim.simulation.checked import run_checked

SETS = ("eFrodoKEM-640-AES", "eFrodoKEM-640-SHAKE")  # the size that every source has
CPU_MHZ = 168  # HOKG18's Cortex-M4
TECHNOLOGY = "zynq-ultrascale"
SOFTWARE, BBC23, ACCELERATOR = "software", "BBC23", "accelerator"

_PRESETS = ("hokg18", "dls26-t16", "dls26-t32", "dls26-t64")
# The most lanes that the model has, with more generators to feed them.
_LARGEST = {
    "matrix.lanes": 512,
    "shake.cores": 8,
    "aes.cores": 8,
    "aes.feed": "streaming",
    "rows.buffers": 16,
}


def bbc23_cells(parameter_set: str) -> list[dict[str, str]]:
    """The cells of Table 4 that BBC23's own code fills, for one set."""
    sizes = names.parameter_set(parameter_set)
    wanted = ("bbc23", "aes" if sizes.uses_aes else "shake", str(sizes.n))
    return [
        cell
        for cell in published.table("bbc23_table4")
        if (cell["implementation"], cell["prng"], cell["n"]) == wanted and cell["stack_bytes"]
    ]


def table(runs: Iterable[SoftwareRun]) -> Table:
    ours = [run for run in runs if run.parameter_set in SETS and run.program != TWEAKED]
    rows = []
    for name in dict.fromkeys(run.parameter_set for run in ours):
        points = [
            *(_software(run) for run in ours if run.parameter_set == name),
            *_bbc23(name),
            *_accelerators(name),
        ]
        rows += [{"parameter_set": name} | point for point in points]
    return Table(
        "memory_time",
        "Memory and time of a key exchange, from software to accelerator",
        f"The three operations together. Software is on a Cortex-M4 at {CPU_MHZ} MHz with no wait "
        "states, which flash memory at that clock would add. An accelerator is built for this set "
        f"alone, at its clock in {TECHNOLOGY}; its memory is the bits of its RAMs, and its time "
        "leaves out transfers. Nobody's key and ciphertext buffers are counted.",
        rows,
        ["set", "kind", "", "bytes", "cycles", "MHz", "ms", "basis"],
        [list(row.values()) for row in rows],
    )


def _point(kind: str, name: str, memory: int, cycles: int, mhz: float, basis: str) -> Row:
    return {
        "kind": kind,
        "name": name,
        "memory_bytes": memory,
        "cycles": cycles,
        "mhz": mhz,
        "time_ms": round(cycles / mhz / 1000, 3),
        "basis": basis,
    }


def _software(run: SoftwareRun) -> Row:
    return _point(SOFTWARE, run.program, run.memory_bytes, run.cycles, CPU_MHZ, "simulated")


def _bbc23(name: str) -> Iterator[Row]:
    for budget in ("16", "8", "4"):
        cells = [cell for cell in bbc23_cells(name) if cell["budget_kb"] == budget]
        if len(cells) == 3:
            stack = max(int(cell["stack_bytes"]) for cell in cells)
            cycles = sum(int(cell["megacycles"]) for cell in cells) * 10**6
            label = f"{budget} kB{', tweaked' * (cells[0]['tweaked_gen'] == '1')}"
            yield _point(BBC23, label, stack, cycles, CPU_MHZ, "published")


def _accelerators(name: str) -> Iterator[Row]:
    designs = {preset: load_design(preset) for preset in _PRESETS}
    designs["512 lanes"] = load_design("dls26-t64", _LARGEST)
    for label, general in designs.items():
        design = general.replace({"supports.parameter_sets": [name]})
        memories = [memory for memory in built_memories(design) if memory.role != "io"]
        bits = sum(memory.width_bits * memory.depth for memory in memories)
        cycles = sum(result.cycles for result in run_checked(design, name).values())
        cost = estimate(design, load_technology(TECHNOLOGY))
        basis = f"clock {cost.frequency_trust.basis}"
        yield _point(ACCELERATOR, label, bits // 8, cycles, cost.frequency_mhz, basis)
