"""Reads a user's own keys for one run, and settles the parameter set and the operation."""

from collections.abc import Mapping
from typing import NamedTuple

from frodosim._core import ParameterSet
from frodosim.design import DEFAULT_SET as DEFAULT_SET
from frodosim.design import Design, names
from frodosim.errors import InputError
from frodosim.files import StrPath
from frodosim.files.keys import KeyFile, open_key

# Encapsulation takes a secret key to check its result, and decapsulation a public key to match.
_ACCEPTED = {"keygen": {"randomness"}, "encaps": {"pk", "sk", "randomness"}}
_ACCEPTED["decaps"] = {"pk", "sk", "ct"}


class Request(NamedTuple):
    parameter_set: ParameterSet
    operation: str
    given: dict[str, bytes]


def read_request(
    design: Design,
    paths: Mapping[str, StrPath],
    parameter_set: str | None = None,
    operation: str | None = None,
) -> Request:
    """`paths` are the files of any of "pk", "sk", "ct" and "randomness"."""
    if operation is None:
        own = design.choose_operations()
        operation = "decaps" if "ct" in paths else "encaps" if "encaps" in own else own[-1]
    [operation] = design.choose_operations(operation)
    for name in paths.keys() - _ACCEPTED[operation]:
        raise InputError(f"{operation} takes no --{name}. Change --operation, or leave it out.")
    files = {name: open_key(path, name) for name, path in paths.items()}
    sizes = _choose_set(design, files, parameter_set)
    given = {}
    for name, file in files.items():
        field = f"{operation}_random" if name == "randomness" else name
        what = f"the {name} of {sizes.name} {operation}"
        given[name] = file.value(getattr(sizes, f"{field}_bytes"), what)
    return Request(sizes, operation, given)


def _choose_set(design: Design, files: Mapping[str, KeyFile], asked: str | None) -> ParameterSet:
    claims = {file.parameter_set: str(file.path) for file in files.values() if file.parameter_set}
    if asked is not None:
        claims.setdefault(names.parameter_set(asked).name, "--parameter-set")
    if len(claims) > 1:
        listed = ", but ".join(f"{source} says {name}" for name, source in claims.items())
        raise InputError(f"the parameter sets clash: {listed}.")
    if not claims and files.keys() - {"randomness"}:
        raise InputError("a key does not tell its AES set from its SHAKE set: add --parameter-set.")
    return design.choose_set(next(iter(claims), None))
