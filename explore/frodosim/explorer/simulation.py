"""Simulates whatever the journal still lacks, here or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from frodosim.design import Design
from frodosim.explorer.cluster import connection, run_on_cluster
from frodosim.explorer.journal import Journal, design_key
from frodosim.explorer.measure import Finished, Points, Task, fingerprint
from frodosim.explorer.pool import MAX_JOBS, Pool, default_jobs
from frodosim.files.arguments import as_whole
from frodosim.files.progress import Progress

# Each design with the points that it needs, made anew at each call, since a list may be too large.
Wanted = Callable[[], Iterable[tuple[Design, list[str]]]]


@dataclass
class Workers:
    """They take any number of batches of designs, all into one journal."""

    run: Callable[[Iterator[Task], int], Iterator[Finished]]
    journal: Journal
    progress: bool
    simulated: int = 0  # points of the workload, in all the batches
    asked: set[str] = field(default_factory=set)  # the keys of their designs
    # By design key and point. They are kept out of the journal, so that the next run tries again.
    failures: dict[str, dict[str, str]] = field(default_factory=dict)

    @contextmanager
    def simulating(self, wanted: Wanted, title: str) -> Iterator[Callable[[Design], Points]]:
        """Yields a function that waits for one design's points, while the workers go on."""
        keys, pending, total = [], {}, 0
        for design, points in wanted():
            keys.append(key := design_key(design))
            known = self._known(key)
            total += len(points)
            if lacking := [point for point in points if point not in known]:
                pending[key] = points if len(lacking) == len(points) else lacking
        self.asked.update(keys)
        to_do = sum(map(len, pending.values()))

        def tasks(unsent: dict[str, list[str]]) -> Iterator[Task]:
            for key, (design, _) in zip(keys, wanted(), strict=True):
                if key in unsent:
                    yield Task(key, fingerprint(), dict(design.knobs), unsent.pop(key))

        def points_of(design: Design) -> Points:
            key = design_key(design)
            while key in pending:
                answer = next(answers)
                if answer.points:
                    self.journal.add(answer.key, answer.points)
                if answer.failures:
                    self.failures.setdefault(answer.key, {}).update(answer.failures)
                done = pending.pop(answer.key)
                self.simulated += sum(not point.startswith("[") for point in done)
                bar.advance(len(done))
            return self._known(key)

        answers = self.run(tasks(dict(pending)), len(pending))
        with Progress(title, total, done=total - to_do, enabled=self.progress and to_do > 0) as bar:
            yield points_of

    def _known(self, key: str) -> Points:
        return self.journal.points(key) | self.failures.get(key, {})


@contextmanager
def workers(
    journal: Journal, jobs: int | None, scheduler: str | None, progress: bool
) -> Iterator[Workers]:
    if scheduler is None:
        with closing(
            Pool(default_jobs() if jobs is None else as_whole(jobs, "jobs", 1, MAX_JOBS))
        ) as pool:
            yield Workers(pool.run, journal, progress)
    else:
        with connection(scheduler) as client:
            yield Workers(
                lambda tasks, _: run_on_cluster(client, scheduler, tasks), journal, progress
            )
