"""Open synthesis of a design's reference RTL, block by block."""

from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from frodosim.characterize.digests import block_digests
from frodosim.characterize.gates import GLUE
from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.modules import Module
from frodosim.characterize.targets import Figures, Fpga, Liberty, LibertyPaths, Target
from frodosim.characterize.timing import delay
from frodosim.design import Design, load_design
from frodosim.design.buildable import parameters
from frodosim.errors import InputError
from frodosim.files import StrPath
from frodosim.files.progress import Progress
from frodosim.rtl.sources import Texts, bundled, dataflow_of

IO_BLOCKS = ("public_key", "secret_key", "ciphertext")
_GENERATORS = ("shake_core", "aes_cores", "generator")  # the last is the array's


class Block(NamedTuple):
    """An instance in the top module, and what it takes."""

    name: str
    module: str
    parameters: Mapping[str, int]
    figures: Figures  # lut, ff, dsp and bram, or area_um2 and ff; latches; if timed, delay_ns
    digest: str = ""  # of its RTL


class Synthesis(NamedTuple):
    design: Design
    target: str
    tools: str
    blocks: list[Block]

    @property
    def latches(self) -> int:
        return round(_sum(self.blocks, "latches"))

    @property
    def total(self) -> dict[str, float]:
        """Under the names of the cost columns. A cell library has no RAMs to count."""
        core = [block for block in self.blocks if block.name not in _GENERATORS]
        if "area_um2" in self.blocks[0].figures:
            areas = {"logic_mm2": self.blocks, "core_logic_mm2": core}
            return {name: round(_sum(own, "area_um2") / 1e6, 6) for name, own in areas.items()}
        io_bram = _sum((block for block in self.blocks if block.name in IO_BLOCKS), "bram")
        return {
            **{resource: round(_sum(self.blocks, resource)) for resource in ("lut", "ff", "dsp")},
            "bram": _sum(self.blocks, "bram") - io_bram,
            **{f"core_{resource}": round(_sum(core, resource)) for resource in ("lut", "ff")},
            "io_bram": io_bram,
        }


def reference(design: Design) -> tuple[Texts, Module]:
    """The design's RTL and its top. It refuses a design that cannot be built."""
    top = Module(dataflow_of(design).top, parameters(design))
    return bundled(design["matrix.dataflow"], testbench=False), top


def choose_target(
    family: str | None, liberty: LibertyPaths | None, dont_use: Iterable[str] = ()
) -> Target:
    if liberty is not None:
        return Liberty(liberty, dont_use)
    if dont_use:
        raise InputError("--dont-use names cells of a library. Add --liberty FILE.")
    return Fpga(family or "xcup")


def synthesise(
    design: Design | StrPath,
    family: str = "xcup",
    *,
    liberty: LibertyPaths | None = None,
    dont_use: Iterable[str] = (),
    timing: bool = False,
    jobs: int = 1,
    progress: bool = False,
) -> Synthesis:
    """Maps the design to an FPGA family, or else to the cells of one or more Liberty files.

    With `timing`, each block's longest path is measured too. Every block's result is cached.
    """
    design = load_design(design)
    reference(design)  # whether or not the tools are there
    target = choose_target(family, liberty, dont_use)
    if timing and target.key == "ecp5":
        raise InputError("an ECP5 is timed once it is routed. Use --route.")
    timed = None if timing else ()
    return synthesise_for(design, target, timed=timed, jobs=jobs, progress=progress)


def synthesise_for(
    design: Design, target: Target, *, timed: Collection[str] | None, jobs: int, progress: bool
) -> Synthesis:
    """`timed` names the blocks whose longest paths are wanted. None is all."""
    (sources, top), digests = reference(design), block_digests(design["matrix.dataflow"])
    mapper = Mapper(sources, target)
    glue = mapper.map(top, Keep.ALL)

    def measure(instance: str) -> Block:
        module = glue.children[instance]
        name = instance.rpartition(".")[2]  # without a generate block's label
        delays = delay(mapper, module) if timed is None or name in timed else {}
        return Block(name, *module, mapper.total(module) | delays, digests.get(name, ""))

    blocks = []
    pool = ThreadPoolExecutor(jobs)
    try:
        with Progress("blocks", len(glue.children), enabled=progress) as bar:
            for block in pool.map(measure, sorted(glue.children)):
                blocks.append(block)
                bar.advance()
    finally:
        pool.shutdown(cancel_futures=True)
    blocks.sort(key=lambda block: block.name)
    blocks.append(Block(GLUE, *top, glue.figures, digests[GLUE]))
    return Synthesis(design, target.name, target.tools, blocks)


def _sum(blocks: Iterable[Block], figure: str) -> float:
    return float(sum(block.figures.get(figure, 0) for block in blocks))
