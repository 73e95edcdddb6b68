"""Runs tasks in local processes, and replaces any that dies.

Workers are fresh interpreters on pipes. multiprocessing would either fork, which is unsafe beside
threads, or import the caller's script again, which needs a main guard; and its pools break as a
whole when one worker dies.
"""

import os
import selectors
import subprocess
import sys
from collections import Counter, deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import IO, cast

from frodosim.errors import SimulationError
from frodosim.explorer.measure import Finished, Task
from frodosim.explorer.worker import read_answer, request

MAX_JOBS = 1024
_FEWEST_IN_HAND, _MOST_IN_HAND = 3, 12  # tasks; the most must fit a pipe
_HANDFULS = 24  # at least this many for each worker, so that all end together
_ATTEMPTS = 3  # a design that ends this many workers is a failed row
_DEATHS_IN_A_ROW = 12  # for each job, with no answer in between: then no worker can run at all
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from frodosim.explorer.worker import serve; serve(int(sys.argv[1]))"
)


def default_jobs() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MAX_JOBS)


class _Worker:
    def __init__(self) -> None:
        # In a group of its own, so that Ctrl-C reaches only the parent, which then ends it.
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, str(os.getpid()), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            process_group=0,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._partial = b""
        self.tasks: deque[Task] = deque()

    def fileno(self) -> int:
        return self._answers.fileno()

    def send(self, task: Task) -> None:
        self.tasks.append(task)
        with suppress(BrokenPipeError):  # its death shows as the end of its answers
            self._requests.write(request(task).encode() + b"\n")

    def receive(self) -> list[Finished] | None:
        """The answers that have arrived, or None if the worker is dead."""
        data = os.read(self.fileno(), 1 << 16)
        if not data:
            return None
        *lines, self._partial = (self._partial + data).split(b"\n")
        for _ in lines:
            self.tasks.popleft()
        return [read_answer(line) for line in lines]

    def stop(self) -> int:
        self._process.kill()
        self._requests.close()
        self._answers.close()
        return self._process.wait()


def run_in_pool(
    tasks: Iterator[Task], jobs: int, count: int = 0
) -> Generator[Finished | None, None, None]:
    """Yields None once the workers are busy, then each task's answer, in any order.

    A worker holds some of the `count` tasks, so that it never waits for this process. Closing the
    generator ends the workers.
    """
    in_hand = min(max(count // (jobs * _HANDFULS), _FEWEST_IN_HAND), _MOST_IN_HAND)
    workers: list[_Worker] = []
    again: deque[Task] = deque()
    deaths: Counter[str] = Counter()
    in_a_row, started = 0, False
    with selectors.DefaultSelector() as selector:
        try:
            while True:
                while True:
                    idlest = min(workers, key=lambda each: len(each.tasks), default=None)
                    grow = len(workers) < jobs and (idlest is None or bool(idlest.tasks))
                    if not grow and idlest and len(idlest.tasks) >= in_hand:
                        break
                    if (task := again.popleft() if again else next(tasks, None)) is None:
                        break
                    if grow or idlest is None:
                        workers.append(idlest := _Worker())
                        selector.register(idlest, selectors.EVENT_READ, idlest)
                    idlest.send(task)
                if not started:
                    started = True
                    yield None
                if not any(each.tasks for each in workers):
                    return
                for ready, _ in selector.select():
                    worker: _Worker = ready.data
                    if (answers := worker.receive()) is not None:
                        in_a_row = 0
                        yield from answers
                        continue
                    selector.unregister(worker)
                    workers.remove(worker)
                    status = worker.stop()
                    if (in_a_row := in_a_row + 1) > _DEATHS_IN_A_ROW * jobs:
                        raise SimulationError(f"workers keep dying, the last with status {status}.")
                    yield from _blame(worker.tasks, deaths, status)
                    again.extend(worker.tasks)
        finally:
            for worker in workers:
                worker.stop()


def _blame(held: deque[Task], deaths: Counter[str], status: int) -> Iterator[Finished]:
    """Gives up on the task that a dead worker was running, if it has had all its attempts."""
    if held:
        deaths[held[0].key] += 1
        if deaths[held[0].key] == _ATTEMPTS:
            task = held.popleft()
            reason = f"{_ATTEMPTS} workers died on this design, the last with status {status}."
            yield Finished(task.key, {}, dict.fromkeys(task.points, reason))
