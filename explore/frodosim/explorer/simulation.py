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
    designs: Callable[[], Iterable[Design]], points: list[str], journal: Journal, runner: Runner
) -> Work:
    """`designs` is called twice, since a large sweep's designs do not all fit in memory."""

    def missing(key: str) -> list[str]:
        done = journal.points(key)
        return [point for point in points if point not in done]

    pending = {key: len(missing(key)) for key in map(design_key, designs())}
    total, to_do = len(pending) * len(points), sum(pending.values())

    def tasks() -> Iterator[Task]:
        for design in designs():
            if pending.pop(key := design_key(design), 0):
                yield Task(key, fingerprint(), dict(design.knobs), missing(key))

    failures = {}
    if to_do:
        if runner.scheduler is None:
            answers = run_in_pool(tasks(), runner.jobs)
        else:
            answers = run_on_cluster(tasks(), runner.scheduler)
        bar = Progress("sweep", total, done=total - to_do, enabled=runner.progress)
        with closing(answers), bar:
            for answer in answers:
                if answer.points:
                    journal.add(answer.key, answer.points)
                if answer.failures:
                    failures[answer.key] = answer.failures
                bar.advance(len({*answer.points, *answer.failures}.intersection(points)))
    return Work(to_do, total - to_do, failures)
