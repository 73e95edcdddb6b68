"""Simulates whatever the journal still lacks, here or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from frodosim.design import Design
from frodosim.explorer.cluster import run_on_cluster
from frodosim.explorer.journal import Journal, design_key
from frodosim.explorer.measure import Finished, Points, Task, fingerprint
from frodosim.explorer.pool import run_in_pool
from frodosim.files.progress import Progress


class Runner(NamedTuple):
    jobs: int
    scheduler: str | None
    progress: bool


class Work(NamedTuple):
    # Waits for that design alone, so that the caller prices it while the workers go on.
    points: Callable[[Design], Points]
    simulated: int
    reused: int
    # By design key and point. They are kept out of the journal, so that they are tried again.
    failures: dict[str, dict[str, str]]


@contextmanager
def simulating(
    wanted: Callable[[], Iterable[tuple[Design, list[str]]]],
    journal: Journal,
    runner: Runner,
    title: str = "sweep",
) -> Iterator[Work]:
    """Each design's points. `wanted` is called twice: a large sweep's designs outgrow memory."""

    def missing(key: str, points: list[str]) -> list[str]:
        done = journal.points(key)
        return [point for point in points if point not in done]

    keys, sizes = [], {}
    for design, points in wanted():
        keys.append(key := design_key(design))
        sizes[key] = len(points), len(missing(key, points))
    pending = {key: lacking for key, (_, lacking) in sizes.items() if lacking}
    total, to_do = sum(size for size, _ in sizes.values()), sum(pending.values())

    def tasks(unsent: set[str]) -> Iterator[Task]:
        for key, (design, points) in zip(keys, wanted(), strict=True):
            if key in unsent:
                unsent.remove(key)
                yield Task(key, fingerprint(), dict(design.knobs), missing(key, points))

    answers: Generator[Finished | None, None, None]
    if runner.scheduler is None:
        answers = run_in_pool(tasks(set(pending)), runner.jobs, len(pending))
        next(answers)  # the workers begin while the caller loads what it needs
    else:
        answers = run_on_cluster(tasks(set(pending)), runner.scheduler)
    failures: dict[str, dict[str, str]] = {}

    def points_of(design: Design) -> Points:
        key = design_key(design)
        while key in pending:
            answer = next(filter(None, answers))
            if answer.points:
                journal.add(answer.key, answer.points)
            if answer.failures:
                failures[answer.key] = answer.failures
            bar.advance(pending.pop(answer.key))
        return journal.points(key) | failures.get(key, {})

    bar = Progress(title, total, done=total - to_do, enabled=runner.progress and to_do > 0)
    with closing(answers), bar:
        yield Work(points_of, to_do, total - to_do, failures)
