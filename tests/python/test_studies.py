"""`frodosim study`, and the folders under results/ that it makes."""

import re

import pandas as pd
import pytest

from frodosim import load_design
from frodosim.errors import CheckError
from frodosim.papers.studies import STUDIES
from frodosim.papers.studies.study import claim
from frodosim.simulation.checked import run_checked

QUICK = "adders"


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n == QUICK else pytest.mark.full) for n in STUDIES]
)
def test_the_saved_study_is_current(cli, root, tmp_path, name):
    made = cli("study", name, "--out", tmp_path, "--json").json["studies"]
    assert [each["name"] for each in made] == [name]

    def contents(results):  # a picture's bytes follow matplotlib's version
        return {f.name: f.suffix == ".png" or f.read_text() for f in (results / name).iterdir()}

    assert contents(root / "results") == contents(tmp_path), f"remake it: ./run study {name}"


def test_the_index_lists_every_result_and_no_link_is_dead(root):
    results = root / "results"
    for page in results.rglob("README.md"):
        links = re.findall(r"\]\(([^)#]+)", page.read_text())
        assert [link for link in links if not (page.parent / link).exists()] == []
    index = (results / "README.md").read_text()
    folders = [each.name for each in results.iterdir() if each.is_dir()]
    assert [name for name in {*folders, *STUDIES} if f"]({name})" not in index] == []


def test_the_extended_table_4_holds_the_published_one(root):
    table = pd.read_csv(root / "results/scaling/table4.csv", index_col="matrix.lanes")
    assert (table.index.min(), table.index.max()) == (1, 512)
    measured = table[table["cost_basis"] == "measured"]
    assert measured["core_lut"].to_dict() == {16: 14469, 32: 20012, 64: 27835}


def test_our_recommendations_idealise_nothing_and_work(root):
    files = sorted((root / "results/best").glob("*.toml"))
    assert len(files) == 2
    for design in map(load_design, files):
        assert not [note for note in design.notes() if note.kind == "idealised"]
        run_checked(design, "FrodoKEM-976-SHAKE")


def test_a_finding_that_the_data_contradict_is_not_written():
    with pytest.raises(CheckError, match="More is less"):
        claim(False, "More is less.")


def test_a_mistyped_study_is_named_before_any_work(cli, tmp_path):
    ran = cli("study", "memory", "adder", "--out", tmp_path)
    assert ran.status == 2 and "adders" in ran.err
    assert not any(tmp_path.iterdir())
