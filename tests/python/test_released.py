"""A program that follows a released manual keeps working, and every release's pickles load."""

import importlib
import json
import pickle
from functools import reduce
from pathlib import Path

import pytest

import frodosim
import public_surface

STORED = Path(__file__).resolve().parents[1] / "stored"
RELEASES = ["0.1.0", "0.1.0-second"]
RELEASED = json.loads((STORED / RELEASES[-1] / "surface.json").read_text())
SLOW = ("study", "sweep", "sensitivity", "serve")
WITHDRAWN = {"*record="}  # each has its upgrade step in CHANGELOG.md
# On the paper's technologies, these blocks are now the one "rest of DLS26".
MERGED = {f"/energy/{name}" for name in ("control", "hash input", "memory ports", "sampler")}
# A sweep's shares go by its objectives, and `equivalent_lut` has taken this one's place.
RENAMED = {"/sensitivity/lut", "/sensitivity/lut/matrix.lanes"}


def unpickled(release, name):
    return pickle.loads((STORED / release / f"{name}.pickle").read_bytes())


def takes_every_call(then, now):
    """Each argument keeps its name, its place and its default, and a new one has a default."""
    placed = [[a.rstrip("=") for a in each if not a.startswith("*")] for each in (then, now)]
    optional = [{a.strip("*=") for a in each if a.endswith("=")} for each in (then, now)]
    named = [{a.strip("*=") for a in each} for each in (then, now)]
    return (
        placed[1][: len(placed[0])] == placed[0]
        and named[0] <= named[1]
        and optional[0] | (named[1] - named[0]) <= optional[1]
    )


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        (["a", "b=", "d=", "c="], True),
        (["b=", "a", "*c="], False),
        (["a", "b", "*c="], False),
        (["a", "b="], False),
        (["a", "b=", "*c=", "*d"], False),
    ],
)
def test_a_break_in_the_arguments_is_seen(now, kept):
    assert takes_every_call(["a", "b=", "*c="], now) == kept


def test_every_python_name_takes_its_released_arguments():
    broken = {}
    for address, then in RELEASED["python"].items():
        module, _, path = address.partition(":")
        try:
            value = reduce(getattr, path.split("."), importlib.import_module(module))
        except AttributeError:
            broken[address] = "is gone"
            continue
        now = public_surface.arguments(value)
        if then and not takes_every_call([each for each in then if each not in WITHDRAWN], now):
            broken[address] = f"took {then}, and takes {now}"
    assert broken == {}


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(RELEASED["flags"][command]) - set(public_surface.flags(command)) == set()


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(line, marks=[pytest.mark.full] if line.startswith(SLOW) else [])
        for line in RELEASED["outputs"]
    ],
)
def test_a_command_keeps_its_json_keys_and_its_columns(line, tmp_path, monkeypatch):
    if line.startswith("vp"):
        pytest.importorskip("unicorn")
    monkeypatch.chdir(tmp_path)
    lost = set(RELEASED["outputs"][line]) - set(public_surface.output_keys(line))
    assert lost <= MERGED | RENAMED


@pytest.mark.parametrize("release", RELEASES)
def test_a_pickled_design_loads(release):
    design = unpickled(release, "design")
    assert design == frodosim.load_design("dls26-t64", {"aes.feed": "streaming"})
    assert design.label == "dls26-t64 (aes.feed=streaming)"


@pytest.mark.parametrize("release", RELEASES)
def test_a_pickled_result_loads_and_a_pickled_accelerator_makes_it_again(release):
    then, accelerator = unpickled(release, "result"), unpickled(release, "accelerator")
    now = frodosim.checked.run_checked(accelerator.design, accelerator.parameter_set)["decaps"]
    assert isinstance(then, frodosim.Result)
    assert (then.ss.hex(), then.cycles) == ("ee5ba8cebb0b41e9030ca1fbc3beadb9", 72_599)
    for field in ("ss", "cycles", "phases", "mac_cycles", "utilization"):
        assert getattr(then, field) == getattr(now, field)
    assert sum(then.stalls.values()) == then.cycles - then.mac_cycles
    assert accelerator.keygen(bytes(64), recording=frodosim.Recording(tracks=True)).outcome.tracks
