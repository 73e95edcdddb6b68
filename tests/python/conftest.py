"""Fixtures for every test, and the --full switch."""

import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from frodosim.cli import main

ROOT = Path(__file__).resolve().parents[2]

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests marked full")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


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
