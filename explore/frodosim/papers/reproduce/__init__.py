"""Simulates what the papers published, and holds the two against each other."""

from importlib import import_module

from frodosim.errors import InputError, quoted, suggest
from frodosim.papers.reproduce.report import Report

# Each paper, and the module here whose `report(paper) -> Report` reproduces it.
PAPERS = {
    "dls26": "dls26",
    "hokg18": "other_papers",
    "hmor21": "other_papers",
    "umvm25": "other_papers",
    "dga25": "other_papers",
}
# The same, for those that are slow and so run only when they are named.
SLOW_PAPERS = {"bbc23": "bbc23"}


def reproduce(paper: str | None = None) -> list[Report]:
    """The report on one paper, or on each hardware paper. A wrong byte raises CheckError."""
    modules = PAPERS | SLOW_PAPERS
    names = list(PAPERS) if paper is None else [paper.strip().lower()]
    if names[0] not in modules:
        hint = suggest(names[0], modules)
        raise InputError(f"unknown paper {quoted(paper)}.{hint} The papers: {', '.join(modules)}.")
    return [import_module(f"{__name__}.{modules[name]}").report(name) for name in names]
