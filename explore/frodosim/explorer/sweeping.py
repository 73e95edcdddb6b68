"""Runs a sweep from its spec to its folder."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pandas as pd

from frodosim.errors import InputError
from frodosim.explorer import folder
from frodosim.explorer.columns import DIGITS
from frodosim.explorer.evaluation import conduct
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.frames import write_frame
from frodosim.explorer.journal import Journal
from frodosim.explorer.report import page
from frodosim.explorer.simulation import Workers, workers
from frodosim.explorer.spec import MAX_POINTS, Spec, load_spec
from frodosim.files import StrPath, is_same_file, write_atomic
from frodosim.files.arguments import as_path


def sweep(
    spec: StrPath | Mapping[str, Any],
    out: StrPath | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_points: int = MAX_POINTS,
    progress: bool = True,
) -> pd.DataFrame:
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
) -> Exploration:
    """Sweeps as `sweep` does, and returns the decision too.

    The result has the tables `points`, `designs` and `sensitivity`, and the design `best`.
    """
    spec = spec if isinstance(spec, Spec) else load_spec(spec, max_points)
    return warn_of_failures(run_sweep(spec, out, jobs, scheduler, progress))


def warn_of_failures(found: Exploration) -> Exploration:
    if found.failures:
        message = f"{len(found.failures)} points failed, and are invalid rows: {found.failures[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return found


def run_sweep(
    spec: Spec,
    out: StrPath | None,
    jobs: int | None,
    scheduler: str | None,
    progress: bool,
    method: Callable[[Spec, Workers], Exploration] = conduct,
) -> Exploration:
    """Leaves it to the caller to report the points that failed."""
    path = None if out is None else as_path(out)
    if path and any(is_same_file(path / folder.BEST, each) for each in spec.base_files):
        raise InputError(
            f"the base design comes from {path / folder.BEST}, which this sweep would replace. "
            "Copy that file out of the folder, or choose another folder."
        )
    with folder.claim(path, spec.as_json()) if path else nullcontext(Journal()) as journal:
        try:
            with workers(journal, jobs, scheduler, progress) as staff:
                found = method(spec, staff)
            if path:
                _write(found, path)
                journal.tidy()
        except InputError as error:
            kept = " Finished points are kept, and the same command goes on from them."
            raise InputError(f"{error}{kept if path and journal.count else ''}") from None
    return found


def _write(found: Exploration, path: Path) -> None:
    write_frame(path / folder.POINTS, found.points, DIGITS)
    write_frame(path / folder.DESIGNS, found.designs, DIGITS)
    if best := found.best:
        write_atomic(path / folder.BEST, best.to_toml())
    else:
        (path / folder.BEST).unlink(missing_ok=True)
    write_atomic(path / folder.REPORT, page.render_page(found))
