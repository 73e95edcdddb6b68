"""Finds the outside tools, and the folder in which their results are kept for next time."""

import hashlib
import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

from frodosim.errors import InputError
from frodosim.files.ownership import cache_folder


def cache_path(kind: str, *inputs: object) -> Path:
    """Where a result is kept, named by a digest of all that it depends on."""
    folder = cache_folder() / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder / hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:24]


def find_program(name: str, package: str) -> str:
    """The program's path. `package` is the Debian package that has it."""
    if path := shutil.which(name):
        return path
    raise InputError(f"this needs the program {name}. On Debian: apt install {package}.")


@cache
def version_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def first_errors(output: str) -> str:
    """The lines of a tool's output that say why it failed."""
    lines = output.strip().splitlines()
    errors = [line for line in lines if "error" in line.lower()]
    return "\n".join(errors[:5] or lines[-5:])
