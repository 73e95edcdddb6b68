"""Runs tasks on a Dask cluster, whose workers have this same build of frodosim."""

import queue
import time
from collections.abc import Generator, Iterator
from itertools import islice
from typing import Any

from frodosim.errors import InputError
from frodosim.explorer.measure import Finished, Task, measure

_CONNECT_SECONDS = 5
_POLL_SECONDS = 0.5
_NO_WORKER_SECONDS = 300.0  # long enough for a batch system to start some
_TASKS_IN_FLIGHT = 2048


def run_on_cluster(tasks: Iterator[Task], address: str) -> Generator[Finished, None, None]:
    """Yields each task's answer, in any order. Closing the generator cancels the rest."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "a scheduler needs Dask, which is the extra `dask`: "
            'in a clone of frodosim, run pip install ".[dask]".'
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}.") from None

    running: dict[Any, Task] = {}
    done: queue.SimpleQueue[Any] = queue.SimpleQueue()
    try:
        while True:
            for task in islice(tasks, _TASKS_IN_FLIGHT - len(running)):
                # Not pure: Dask must not answer from another sweep's run.
                future = client.submit(_measure, _Sealed(task), pure=False)
                running[future] = task
                future.add_done_callback(done.put)
            if not running:
                return
            future = _next_done(done, client, address)
            task = running.pop(future)
            try:
                yield future.result()
            except distributed.KilledWorker:
                reason = "Dask's workers kept dying on this design."
                yield Finished(task.key, {}, dict.fromkeys(task.points, reason))
            except InputError:
                raise
            except Exception as error:
                raise InputError(f"the cluster at {address} failed: {error!r}.") from None
    finally:
        client.close(timeout=_CONNECT_SECONDS)


class _Sealed:
    """Keeps Dask from searching a task's lists and mappings for keys of its own."""

    def __init__(self, task: Task) -> None:
        self.task = task


def _measure(sealed: _Sealed) -> Finished:
    return measure(sealed.task)


def _next_done(done: "queue.SimpleQueue[Any]", client: Any, address: str) -> Any:
    staffed = time.monotonic()
    while True:
        try:
            return done.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            pass
        if client.status != "running":
            raise InputError(f"lost the Dask scheduler at {address}.")
        try:
            if client.nthreads():
                staffed = time.monotonic()
        except OSError:
            raise InputError(f"lost the Dask scheduler at {address}.") from None
        if time.monotonic() - staffed > _NO_WORKER_SECONDS:
            raise InputError(f"the Dask scheduler at {address} has no workers.")
