"""Runs a sweep from its spec to its folder."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from frodosim.design import Design
from frodosim.design.knobs import KNOBS
from frodosim.errors import DesignError, InputError
from frodosim.explorer import folder
from frodosim.explorer.axes import cell
from frodosim.explorer.columns import DIGITS
from frodosim.explorer.journal import Journal
from frodosim.explorer.measure import point_name
from frodosim.explorer.pool import MAX_JOBS, default_jobs
from frodosim.explorer.simulation import Runner, simulating
from frodosim.explorer.spec import MAX_POINTS, Spec, load_spec
from frodosim.files import StrPath, is_same_file, write_atomic
from frodosim.files.arguments import as_path, as_whole

if TYPE_CHECKING:
    import pandas as pd

    from frodosim.explorer.exploration import Exploration

T = TypeVar("T")

_BATCH = 24


def sweep(
    spec: StrPath | Mapping[str, Any],
    out: StrPath | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_points: int = MAX_POINTS,
    progress: bool = True,
) -> "pd.DataFrame":
    """Simulates and prices every design of a spec, and returns the table of points.

    `spec` is a TOML file, or a mapping with the same keys. With `out`, that folder gets the tables
    and the report, and a second call goes on from the points that it holds. The work is done by
    `jobs` processes (by default, one a core), or by the Dask cluster at `scheduler`.
    """
    return explore(spec, out, jobs, scheduler, progress, max_points).points


def explore(
    spec: StrPath | Mapping[str, Any] | Spec,
    out: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    max_points: int = MAX_POINTS,
) -> "Exploration":
    """Sweeps as `sweep` does, and returns the decision too.

    The result has the tables `points`, `designs` and `sensitivity`, and the design `best`.
    """
    spec = spec if isinstance(spec, Spec) else load_spec(spec, max_points)
    found = run_sweep(spec, out, jobs, scheduler, progress)
    if found.failures:
        message = f"{len(found.failures)} points failed, and are invalid rows: {found.failures[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return found


def run_sweep(
    spec: Spec, out: StrPath | None, jobs: int | None, scheduler: str | None, progress: bool
) -> "Exploration":
    """Leaves it to the caller to report the points that failed."""
    jobs = default_jobs() if jobs is None else as_whole(jobs, "jobs", 1, MAX_JOBS)
    if scheduler == "":  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty.")
    runner = Runner(jobs, scheduler, progress)
    path = None if out is None else as_path(out)
    if path and any(is_same_file(path / folder.BEST, each) for each in spec.base_files):
        raise InputError(
            f"the base design comes from {path / folder.BEST}, which this sweep would replace. "
            "Copy that file out of the folder, or choose another folder."
        )
    with folder.claim(path, spec.as_json()) if path else nullcontext(Journal()) as journal:
        try:
            found = _conduct(spec, journal, runner)
            if path:
                _write(found, path)
                journal.tidy()
        except InputError as error:
            kept = " Finished points are kept, and the same command goes on from them."
            raise InputError(f"{error}{kept if path and journal.count else ''}") from None
    return found


def _designs(spec: Spec) -> Iterator[tuple[dict[str, Any], Design | str]]:
    """Each setting of the axes, with its design or the reason that it has none."""
    for setting in spec.settings():
        try:
            yield setting, spec.base.replace(setting)
        except DesignError as error:
            yield setting, str(error)


def _in_batches(items: Iterator[T]) -> Iterator[T]:
    """Designs are priced quicker in a row than each between two waits, which empty the caches."""
    while batch := list(islice(items, _BATCH)):
        yield from batch


def _conduct(spec: Spec, journal: Journal, runner: Runner) -> "Exploration":
    published = [each.design for each in spec.technology.accelerators]
    workload = [point_name(*each) for each in spec.workload]

    def wanted() -> Iterator[tuple[Design, list[str]]]:
        ours = (design for _, design in _designs(spec) if isinstance(design, Design))
        return ((design, workload) for design in chain(ours, published))

    with simulating(wanted, journal, runner) as work:
        # Imported here, so that neither a bad spec's refusal nor the workers wait for pandas.
        from frodosim.explorer import judging, service
        from frodosim.explorer.bills import Bills
        from frodosim.explorer.exploration import Exploration
        from frodosim.explorer.ranking import rank
        from frodosim.explorer.tabulation import Entry, tabulate

        entries = (
            Entry(setting, design, {} if isinstance(design, str) else work.points(design))
            for setting, design in _designs(spec)
        )
        ours = tabulate(spec, _in_batches(entries), Bills(spec, spec.design))
        entries = (Entry({}, design, work.points(design)) for design in published)
        theirs = tabulate(spec, entries, Bills(spec, published.__getitem__))
    failures = list(work.failures.values())
    # They are no settings of the axes, so each has its own value of every knob.
    knobs = {name: [cell(design[name]) for design in published] for name in KNOBS}
    marks = theirs.designs.assign(**knobs, name=[design.name for design in published])
    tables = [(ours.designs, ours.bills), (marks, theirs.bills)]

    if spec.service:
        failures += service.size(spec, tables, journal, runner)
    for designs, _ in tables:
        judging.apply_constraints(spec, designs, spec.constraints)
        judging.add_formulas(spec, designs)
    return Exploration(
        spec,
        *ours,
        contests=rank(spec, ours.designs, ours.bills),
        published=marks,
        published_bills=theirs.bills,
        simulated=work.simulated,
        reused=work.reused,
        outdated=journal.outdated,
        failures=sorted(reason for each in failures for reason in each.values()),
    )


def _write(found: "Exploration", path: Path) -> None:
    from frodosim.explorer.frames import write_frame
    from frodosim.explorer.report.page import render_page

    write_frame(path / folder.POINTS, found.points, DIGITS)
    write_frame(path / folder.DESIGNS, found.designs, DIGITS)
    if best := found.best:
        write_atomic(path / folder.BEST, best.to_toml())
    else:
        (path / folder.BEST).unlink(missing_ok=True)
    write_atomic(path / folder.REPORT, render_page(found))
