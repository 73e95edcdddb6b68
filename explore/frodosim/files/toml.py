"""Reads TOML, with a hint for each usual slip."""

import re
import tomllib
from typing import Any

from frodosim.errors import InputError
from frodosim.files.arguments import StrPath
from frodosim.files.reading import MIB, read_text

MAX_TOML_BYTES = 1 * MIB
MAX_TOML_KEY_PARTS = 16


def read_toml(path: StrPath) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    # tomllib needs memory in the square of a dotted key's length.
    part = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
    if re.search(rf"(?m)(?:^|[\[{{,])(?:{part}){{{MAX_TOML_KEY_PARTS}}}", text):
        raise InputError(f"{path} has a key of more than {MAX_TOML_KEY_PARTS} parts.")
    # Text pasted from a page or a mail is often indented with no-break spaces.
    spaces = r"(?m)^[ \t\xa0]+|\xa0(?==)|(?<==)\xa0"
    try:
        return tomllib.loads(re.sub(spaces, lambda found: found[0].replace("\xa0", " "), text))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_hint(text, error)}") from None


def _hint(text: str, error: ValueError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
    if re.search("[“”‘’]", line):
        return ' Use straight quotes (").'
    if re.search(r"=\s*(true|false)\b", line, re.IGNORECASE) and "Invalid value" in str(error):
        return " Write true and false in lower case."
    if re.search(r"=\s*[A-Za-z]", line) and "Invalid value" in str(error):
        return " Put text in quotes."
    return ""
