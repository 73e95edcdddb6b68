"""The tutorial and the page on sweeps, run and read as their reader would."""

import re
import shlex
import shutil
import tomllib

import pandas as pd

from frodosim import load_design
from frodosim.costs import estimate, load_technology
from frodosim.explorer.spec import load_spec
from frodosim.explorer.sweeping import explore


def blocks(page):
    return re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_tutorial_leads_from_its_question_to_a_design_file(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec, said = tmp_path / "fastest.toml", ""
    for kind, block in blocks(root / "docs/tutorial-explore.md"):
        if kind == "text":
            assert " ".join(block.split()) in " ".join(said.split())
        elif kind == "toml" and spec.exists():
            spec.write_text(re.sub("constraints = .*\n", block, spec.read_text()))
        elif kind == "toml":
            spec.write_text(block)
        else:
            for program, *words in map(shlex.split, block.splitlines()):
                if program == "cp":
                    shutil.copy(*words)
                else:
                    status, said, _ = cli(*words)
                    assert (program, status) == ("./run", 0)
    mine = load_design("mine.toml")
    assert (mine["matrix.packing"], mine["shake.absorb"]) == ("padded", "blocking")
    lut = estimate(mine, load_technology("zynq-ultrascale")).columns()["lut"]
    allowed = pd.read_csv("fastest/designs.csv").query("lut * (1 + area_error) <= 60000")
    assert allowed.nsmallest(1, "time_ms")["lut"].item() == lut


def test_the_reference_has_a_spec_that_loads_and_names_every_column(root):
    page = root / "docs/exploring.md"
    example = tomllib.loads(next(block for kind, block in blocks(page) if kind == "toml"))
    assert load_spec(example).design_count == 8 * 3
    text = page.read_text() + (root / "docs/costs.md").read_text()
    for technology in ("zynq-ultrascale", "nangate45"):
        tiny = {"parameter_sets": "FrodoKEM-640-AES", "operations": "keygen"}
        tiny["service"] = {"rate_per_s": 1, "p99_ms": 0.001}
        found = explore(load_spec(tiny | {"technology": technology}), jobs=1)
        columns = {*found.points.columns, *found.designs.columns}
        assert [c for c in columns if f"`{c}`" not in text and not c.startswith("stall_")] == []
