"""The reference RTL's files, and the inputs of its testbench."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from frodosim.design import Design
from frodosim.design.buildable import parameters
from frodosim.files import write_own
from frodosim.files.configs import CONFIGS
from frodosim.simulation.accelerator import INPUTS
from frodosim.simulation.trial import Trial


class Dataflow(NamedTuple):
    """The RTL of one value of `matrix.dataflow`: rtl/NAME, with its testbench in rtl/NAME/tb.

    The top and the testbench each declare the design's parameters. Every testbench takes the
    `plusargs` and `vectors` below and +write_log, and prints `PASS cycles=N` or `FAIL`.
    """

    top: str
    testbench: str
    result_registers: bool  # or else every result is among the writes in its log


DATAFLOWS = {
    "rows": Dataflow("frodo_accelerator", "frodo_tb", result_registers=True),
    "array": Dataflow("frodo_array", "frodo_array_tb", result_registers=False),
}
TOP = DATAFLOWS["rows"].top

_ROOT = CONFIGS.with_name(CONFIGS.name.replace("configs", "rtl"))  # beside it, installed or not

Texts = dict[str, str]  # by path from the top of a folder that `write_rtl` makes


def dataflow_of(design: Design) -> Dataflow:
    return DATAFLOWS[design["matrix.dataflow"]]


def bundled(dataflow: str = "rows", *, testbench: bool) -> Texts:
    """The sources, packages first, with their parameters at the defaults."""
    places = {dataflow: "", "common": "common/"}
    if testbench:
        places |= {f"{dataflow}/tb": "tb/", "common/monitor": "monitor/"}
    return read_folders(places)


def read_folders(places: Mapping[str, str]) -> Texts:
    """The sources in folders of rtl/, packages first. `places` gives each folder's prefix."""
    texts = {
        place + path.name: path.read_text()
        for folder, place in places.items()
        for path in sorted((_ROOT / folder).glob("*.*v"))
    }
    return dict(sorted(texts.items(), key=lambda item: not item[0].endswith("_pkg.sv")))


def harness() -> Texts:
    """What makes frodo_axi a library for the virtual prototype."""
    return {path.name: path.read_text() for path in sorted((_ROOT / "vp").glob("frodo_*"))}


def design_sources(design: Design, *, testbench: bool = True) -> Texts:
    """The sources, with the design's values as the parameters' defaults."""
    values, texts = parameters(design), bundled(design["matrix.dataflow"], testbench=testbench)
    dataflow = dataflow_of(design)
    for path in texts.keys() & {f"{dataflow.top}.sv", f"tb/{dataflow.testbench}.sv"}:
        texts[path] = with_defaults(texts[path], values)
    return texts


def with_defaults(text: str, values: Mapping[str, int]) -> str:
    for name, value in values.items():
        default = rf"(parameter\s+(?:\w+\s+){{0,2}}{name}\s*=\s*)\w+"
        text, count = re.subn(default, rf"\g<1>{value}", text)
        assert count == 1, f"the module must declare {name} once"
    return text


def vectors(trial: Trial) -> Texts:
    """The testbench's inputs and expected outputs, a byte a line."""
    inputs = {name: trial.inputs[name] for name in INPUTS[trial.result.operation]}
    return {
        f"{kind}/{name}.hex": value.hex("\n") + "\n"
        for kind, values in (("inputs", inputs), ("outputs", trial.outputs))
        for name, value in values.items()
    }


def plusargs(trial: Trial, vectors_folder: str) -> list[str]:
    return [
        f"+parameter_set={trial.parameter_set.name}",
        f"+operation={trial.result.operation}",
        f"+vectors={vectors_folder}",
    ]


def write_texts(folder: Path, texts: Mapping[str, str]) -> None:
    for path, text in texts.items():
        write_own(folder / path, text)
