"""Names as people type them: parameter sets, operations, and suggestions for a near miss."""

from collections.abc import Iterable

from frodosim import _core
from frodosim._core import ParameterSet
from frodosim.errors import InputError

RESOLUTIONS = ("burst", "cycle")
_QUOTED_CHARACTERS = 60

_OPERATION_SPELLINGS = {
    "keygen": ("keygen", "keygeneration", "keypair"),
    "encaps": ("encaps", "encap", "enc", "encapsulate", "encapsulation"),
    "decaps": ("decaps", "decap", "dec", "decapsulate", "decapsulation"),
}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


_SETS = {_letters(each.name): each for each in _core.parameter_sets()}
_OPERATIONS = {word: name for name, words in _OPERATION_SPELLINGS.items() for word in words}


def quoted(value: object) -> str:
    """A user's value as it should stand in a message: in quotes, escaped, and cut if long."""
    text = repr(value)
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"


def suggest(word: str, options: Iterable[str]) -> str:
    """Returns " Did you mean X?" for the nearest option, or "" if none is near."""
    from difflib import get_close_matches

    word = word[:_QUOTED_CHARACTERS].lower()
    spelled = {option.lower(): option for option in options}
    near = [option for option in spelled if option.endswith(f".{word}")]
    near = near or get_close_matches(word, spelled, n=1)
    return f" Did you mean {spelled[near[0]]}?" if near else ""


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
    raise InputError(f"unknown resolution {quoted(text)}. Use burst or cycle.")


def one_or_many(given: str | Iterable[str]) -> list[str]:
    """A list of names, where one alone is not to be taken letter by letter."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
