"""Fixtures for every test, and the choice of the slow tests."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from frodosim.cli import main

ROOT = Path(__file__).resolve().parents[2]
PARTS = tomllib.loads((ROOT / "tests/parts.toml").read_text())
LEFT_OUT = {}

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests marked full")
    parser.addoption("--part", choices=PARTS, help="run only this part of the tests marked full")


def part_of(item):
    """None for a test of the default run."""
    if not item.get_closest_marker("full"):
        return None
    path = item.path.relative_to(ROOT / "tests/python").as_posix()
    own = item.originalname, item.name
    return next(name for name, rule in PARTS.items() if rule in own or re.search(rule, path))


def pytest_collection_modifyitems(config, items):
    wanted = config.getoption("--part")
    if config.getoption("--full") and not wanted:
        return
    others = [item for item in items if part_of(item) != wanted]
    items[:] = [item for item in items if part_of(item) == wanted]
    config.hook.pytest_deselected(items=others)
    if not wanted:
        getattr(config, "workeroutput", LEFT_OUT).update(parts=dict(Counter(map(part_of, others))))


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """Under xdist, only the workers collect."""
    LEFT_OUT.update(getattr(node, "workeroutput", {}))


def pytest_terminal_summary(terminalreporter):
    if parts := LEFT_OUT.get("parts"):
        listed = ", ".join(f"{name} ({count:,})" for name, count in sorted(parts.items()))
        terminalreporter.write_line(f"Not run, but by `./run test --full PART`: {listed}.")


@pytest.fixture(scope="session")
def root():
    """The top of the checkout."""
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """Reference material that may not be redistributed, where it lies beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "kat").is_dir():
        pytest.skip("needs the reference material in ../shared")
    return folder


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capfd):
    """Runs a command line in this process: cli("show", "dls26-t16").out."""

    def run(*words):
        capfd.readouterr()
        status = main([str(word) for word in words])
        return Ran(status, *capfd.readouterr())

    return run
