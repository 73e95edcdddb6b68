"""Names as people type them: parameter sets, operations and resolutions."""

from collections.abc import Iterable
from functools import lru_cache

from frodosim import _core
from frodosim._core import ParameterSet
from frodosim.errors import InputError, quoted, suggest

RESOLUTIONS = ("burst", "cycle", "clocked")

_OPERATION_SPELLINGS = {
    "keygen": ("keygen", "keygeneration", "keypair"),
    "encaps": ("encaps", "encap", "enc", "encapsulate", "encapsulation"),
    "decaps": ("decaps", "decap", "dec", "decapsulate", "decapsulation"),
}


@lru_cache
def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


_SETS = {_letters(each.name): each for each in _core.parameter_sets()}
_OPERATIONS = {word: name for name, words in _OPERATION_SPELLINGS.items() for word in words}


def parameter_set(text: str | ParameterSet) -> ParameterSet:
    """The set of that name, in any letter case and with any punctuation."""
    if isinstance(text, ParameterSet):
        return text
    if found := _SETS.get(_letters(str(text))):
        return found
    hint = suggest(str(text), (each.name for each in _SETS.values()))
    raise InputError(
        f"unknown parameter set {quoted(text)}.{hint} The sets are "
        "FrodoKEM or eFrodoKEM, then -640, -976 or -1344, then -AES or -SHAKE."
    )


def operation(text: str) -> str:
    """Returns "keygen", "encaps" or "decaps" for any usual spelling, such as KeyGen or Encap."""
    if found := _OPERATIONS.get(_letters(str(text))):
        return found
    raise InputError(f"unknown operation {quoted(text)}. Use keygen, encaps or decaps.")


def resolution(text: str) -> str:
    if (word := str(text).lower()) in RESOLUTIONS:
        return word
    raise InputError(f"unknown resolution {quoted(text)}. Use {', '.join(RESOLUTIONS)}.")


def one_or_many(given: str | Iterable[str]) -> list[str]:
    """A list of names, where one alone is not to be taken letter by letter."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
