"""Runs tasks on a Dask cluster, whose workers have this same build of frodosim.

A task travels as a line of JSON and the name of the function that answers it. So the scheduler,
which unpickles all that it is sent, needs no frodosim.
"""

import logging
import operator
import pkgutil
import queue
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from frodosim.errors import InputError
from frodosim.explorer.measure import Finished, Task
from frodosim.explorer.worker import OTHER_BUILD, read_answer, request

_ANSWER = "frodosim.explorer.worker:answer"
_LOGS = ("distributed", "distributed.client")
_CONNECT_SECONDS = 5
_POLL_SECONDS = 0.5
_NO_WORKER_SECONDS = 300.0  # long enough for a batch system to start some
_TASKS_IN_FLIGHT = 2048


def run_on_cluster(client: Any, address: str, tasks: Iterator[Task]) -> Iterator[Finished]:
    """Yields each task's answer, in any order."""
    running: dict[Any, Task] = {}
    done: queue.SimpleQueue[Any] = queue.SimpleQueue()
    with _failures(client, address):
        from distributed import KilledWorker

        _check_versions(client, address)
        while True:
            for task in islice(tasks, _TASKS_IN_FLIGHT - len(running)):
                key = f"frodosim-{uuid.uuid4().hex}"  # Dask must not answer from another sweep
                call = (operator.call, (pkgutil.resolve_name, _ANSWER), request(task))
                future = client.get({key: call}, key, sync=False)
                running[future] = task
                future.add_done_callback(done.put)
            if not running:
                return
            future = _next_done(done, client, address)
            task = running.pop(future)
            try:
                yield read_answer(future.result())
            except KilledWorker:
                _check_versions(client, address)  # of any worker that joined since the start
                reason = "Dask's workers kept dying on this design."
                yield Finished(task.key, {}, dict.fromkeys(task.points, reason))
            except (ImportError, AttributeError) as error:
                if getattr(error, "name", "") != "frodosim":
                    raise InputError(OTHER_BUILD) from None
                raise InputError(
                    f"a worker of the Dask scheduler at {address} has no frodosim. "
                    "Install this build of it on every worker."
                ) from None


@contextmanager
def connection(address: str) -> Iterator[Any]:
    """A client, with Dask's own log silenced. Leaving it cancels what still runs."""
    if not address:  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty.")
    try:
        import distributed
    except ImportError:
        raise InputError(
            "a scheduler needs Dask, which is the extra `dask`: "
            'in a clone of frodosim, run pip install ".[dask]".'
        ) from None
    client = None
    levels = {log: log.level for log in map(logging.getLogger, _LOGS)}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        # The warnings are of versions, which are checked before any task.
        with _failures(None, address), warnings.catch_warnings(action="ignore"):
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        yield client
    finally:
        if client is not None:
            with suppress(OSError):  # a lost scheduler cannot say goodbye
                client.close(timeout=_CONNECT_SECONDS)
        for log, level in levels.items():
            log.setLevel(level)


@contextmanager
def _failures(client: Any, address: str) -> Iterator[None]:
    """Any failure of Dask becomes one message."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).rstrip(".") or type(error).__name__
        if client is None:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {cause}.") from None
        if client.status != "running" or isinstance(error, OSError):
            raise InputError(f"lost the Dask scheduler at {address}.") from None
        raise InputError(f"the cluster at {address} failed: {cause}.") from None


def _check_versions(client: Any, address: str) -> None:
    """Dask's messages and pickles are only understood by the same Dask on the same Python."""

    def versions(found: dict[str, Any]) -> str:
        python = ".".join(found["packages"]["python"].split(".")[:2])
        return f"Dask {found['packages']['distributed']} on Python {python}"

    found = client.get_versions()
    ours = versions(found["client"])
    others = [("the scheduler", found["scheduler"])]
    others += [(f"the worker at {name}", each) for name, each in found["workers"].items()]
    for who, each in others:
        if versions(each) != ours:
            raise InputError(
                f"in the cluster at {address}, {who} runs {versions(each)}, but this process "
                f"runs {ours}. Install the same versions everywhere."
            )


def _next_done(done: "queue.SimpleQueue[Any]", client: Any, address: str) -> Any:
    staffed = time.monotonic()
    while True:
        with suppress(queue.Empty):
            return done.get(timeout=_POLL_SECONDS)
        if client.status != "running":
            raise ConnectionError
        if client.nthreads():
            staffed = time.monotonic()
        if time.monotonic() - staffed > _NO_WORKER_SECONDS:
            raise InputError(f"the Dask scheduler at {address} has no workers.")
