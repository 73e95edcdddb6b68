"""A worker, here or on a cluster: a task comes as a line of JSON, and its answer goes as one."""

import json
import os
import sys
import threading
import time

from frodosim.errors import InputError
from frodosim.explorer.measure import Finished, Task, fingerprint, measure

OTHER_BUILD = (
    "a worker has another build of frodosim than this process. "
    "Install the same one everywhere, and restart what was running."
)
_WATCH_SECONDS = 0.2


def request(task: Task) -> str:
    return json.dumps(task._asdict())


def answer(line: str) -> str:
    """The task's result, or a text if this worker must refuse it."""
    task = json.loads(line)
    return json.dumps(measure(Task(**task)) if task["model"] == fingerprint() else OTHER_BUILD)


def read_answer(line: str | bytes) -> Finished:
    if isinstance(found := json.loads(line), str):
        raise InputError(found)
    return Finished(*found)


def serve(parent: int) -> None:
    """Answers each line of stdin on stdout. This is the process that the pool starts."""
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints must not be read as an answer
    for line in sys.stdin:
        try:
            print(answer(line), file=answers, flush=True)
        except BrokenPipeError:
            os._exit(1)


def _follow(parent: int) -> None:
    """Ends this process, even in mid-simulation, once its parent is gone."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
