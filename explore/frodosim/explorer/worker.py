"""The process that the pool starts: a task on each line of stdin, an answer on each of stdout."""

import json
import os
import sys
import threading
import time

from frodosim.errors import InputError
from frodosim.explorer.measure import Task, measure

_WATCH_SECONDS = 0.2


def serve(parent: int) -> None:
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints must not be read as an answer
    for line in sys.stdin:
        answer: object
        try:
            answer = measure(Task(*json.loads(line)))
        except InputError as error:
            answer = str(error)
        try:
            print(json.dumps(answer), file=answers, flush=True)
        except BrokenPipeError:
            os._exit(1)


def _follow(parent: int) -> None:
    """Ends this process, even in mid-simulation, once its parent is gone."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
