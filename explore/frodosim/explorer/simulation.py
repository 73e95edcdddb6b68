"""Simulates whatever the journal still lacks, here or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from frodosim.design import Design
from frodosim.explorer.cluster import run_on_cluster
from frodosim.explorer.journal import Journal, design_key
from frodosim.explorer.measure import Task, fingerprint
from frodosim.explorer.pool import run_in_pool
from frodosim.files.progress import Progress


class Runner(NamedTuple):
    jobs: int
    scheduler: str | None
    progress: bool


class Work(NamedTuple):
    simulated: int
    reused: int
    # By design key and point. They are kept out of the journal, so that they are tried again.
    failures: dict[str, dict[str, str]]


def simulate(
    wanted: Callable[[], Iterable[tuple[Design, list[str]]]],
    journal: Journal,
    runner: Runner,
    title: str = "sweep",
) -> Work:
    """Each design's points. `wanted` is called twice: a large sweep's designs outgrow memory."""

    def missing(key: str, points: list[str]) -> list[str]:
        done = journal.points(key)
        return [point for point in points if point not in done]

    keyed = ((design_key(design), points) for design, points in wanted())
    sizes = {key: (len(points), len(missing(key, points))) for key, points in keyed}
    total = sum(size for size, _ in sizes.values())
    pending = {key: lacking for key, (_, lacking) in sizes.items() if lacking}
    to_do, unsent = sum(pending.values()), set(pending)

    def tasks() -> Iterator[Task]:
        for design, points in wanted():
            if (key := design_key(design)) in unsent:
                unsent.remove(key)
                yield Task(key, fingerprint(), dict(design.knobs), missing(key, points))

    failures = {}
    if to_do:
        if runner.scheduler is None:
            answers = run_in_pool(tasks(), runner.jobs)
        else:
            answers = run_on_cluster(tasks(), runner.scheduler)
        bar = Progress(title, total, done=total - to_do, enabled=runner.progress)
        with closing(answers), bar:
            for answer in answers:
                if answer.points:
                    journal.add(answer.key, answer.points)
                if answer.failures:
                    failures[answer.key] = answer.failures
                bar.advance(pending[answer.key])
    return Work(to_do, total - to_do, failures)
