"""Runs tasks in local processes, and finds the design that kills one.

The processes are loky's. The standard library would either fork, which is unsafe beside threads,
or import the caller's script again, which then needs a main guard.
"""

import signal
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import islice
from os import getpid

import loky

from frodosim.errors import SimulationError
from frodosim.explorer import worker
from frodosim.explorer.measure import Finished, Task, fingerprint

MAX_JOBS = 1024
_LARGEST_BATCH = 8  # of tasks in one message
_BATCHES_A_JOB = 4  # in flight, so that no worker waits for this process
_ATTEMPTS = 3  # a design that ends this many workers, each on its own, is a failed row


def default_jobs() -> int:
    return min(int(loky.cpu_count()), MAX_JOBS)


class Pool:
    """Its workers start with the first task, and last until `close`."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._executor: loky.ProcessPoolExecutor | None = None

    def run(self, tasks: Iterator[Task], count: int) -> Iterator[Finished]:
        """Yields the answer to each of the `count` tasks."""
        window = self._jobs * _BATCHES_A_JOB
        size = min(1 + count // (4 * window), _LARGEST_BATCH)
        running: deque[tuple[list[Task], Future[list[str]]]] = deque()
        while True:
            while len(running) < window and (batch := list(islice(tasks, size))):
                running.append((batch, self._submit(batch, min(self._jobs, count))))
            if not running:
                return
            try:
                yield from map(worker.read_answer, running[0][1].result())
                running.popleft()
            except BrokenExecutor:  # one death fails all that were in flight
                self.close()
                yield from (self._alone(task) for batch, _ in running for task in batch)
                running.clear()
                self.close()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
            self._executor = None

    def _submit(self, batch: list[Task], jobs: int) -> Future[list[str]]:
        self._executor = self._executor or loky.ProcessPoolExecutor(
            jobs, initializer=worker.follow, initargs=(getpid(),)
        )
        future: Future[list[str]] = Future()
        # Workers start here and inherit the mask, so that Ctrl-C reaches this process alone.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            future = self._executor.submit(worker.answer_all, [*map(worker.request, batch)])
        except BrokenExecutor as error:
            future.set_exception(error)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return future

    def _alone(self, task: Task) -> Finished:
        for _ in range(_ATTEMPTS):
            if answer := self._attempt(task):
                return answer
        if not self._attempt(Task("", fingerprint(), {}, [])):
            raise SimulationError("workers keep dying, even with nothing to simulate.")
        reason = f"{_ATTEMPTS} workers died on this design."
        return Finished(task.key, {}, dict.fromkeys(task.points, reason))

    def _attempt(self, task: Task) -> Finished | None:
        try:
            return worker.read_answer(self._submit([task], 1).result()[0])
        except BrokenExecutor:
            self.close()
            return None
