"""A worker, here or on a cluster: a task comes as a line of JSON, and its answer goes as one."""

import json
import os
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


def answer_all(lines: list[str]) -> list[str]:
    return [*map(answer, lines)]


def read_answer(line: str) -> Finished:
    if isinstance(found := json.loads(line), str):
        raise InputError(found)
    return Finished(*found)


def follow(parent: int) -> None:
    """Ends this process once its parent is gone, even in mid-simulation."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
