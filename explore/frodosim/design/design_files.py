"""Finds presets and design files, and follows their `extends`."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from frodosim.design.knobs import KNOBS, KnobValue, find_knob, flatten, normalise
from frodosim.errors import DesignError, InputError, located, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.configs import CONFIGS

FORMAT = 1
MAX_EXTENDS_DEPTH = 64
_PRESETS = CONFIGS / "designs"
_HEADER_KEYS = ("format", "extends", "description")


class WrittenDesign(NamedTuple):
    name: str
    description: str
    knobs: dict[str, KnobValue]
    origins: dict[str, Path]  # the file that sets each knob, the nearest file's first
    calibrated: dict[str, str]  # the source of each value that a file declares as calibrated
    files: list[Path]  # this one, and those that it extends


def preset_names() -> list[str]:
    """The bundled designs, with numbers in their natural order."""
    found = (path.stem for path in _PRESETS.glob("*.toml"))
    return sorted(found, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))


def locate_design(source: StrPath, folder: StrPath = "") -> Path:
    """The file of a preset, or a path. `folder` is that of the file that names it."""
    if not isinstance(source, str | os.PathLike):
        raise DesignError(f"a design is a preset's name or a path, not {quoted(source)}.")
    text, presets = os.fspath(source), preset_names()
    if text.strip().lower() in presets:
        return _PRESETS / f"{text.strip().lower()}.toml"
    for spelling in (text, text.replace("\\", "/")):
        path = Path(folder, os.path.expanduser(spelling))  # noqa: PTH111 (this one never raises)
        if os.path.exists(path) and not path.is_dir():  # noqa: PTH110 (nor does this)
            return path
    if text.lower().endswith(".toml") or "/" in text:
        raise DesignError(f"there is no design file {path}.{suggest(text, presets)}")
    hint = suggest(text, [*presets, *(each.name for each in Path(folder).glob("*.toml"))])
    raise DesignError(f"unknown design {quoted(text)}.{hint} The presets: {', '.join(presets)}.")


def read_design(source: StrPath) -> WrittenDesign:
    """What a file and its ancestors set. Only the whole need be a valid design."""
    chain = [locate_design(source)]
    knobs: dict[str, KnobValue] = {}
    origins: dict[str, Path] = {}
    descriptions = []
    calibrated: dict[str, str] = {}
    while True:
        path = chain[-1]
        try:
            table = read_toml(path)
        except InputError as error:
            raise DesignError(str(error)) from None
        # Legal, but more often what a failed export has left, so every report says it.
        table = table or {"description": "The file sets nothing, so this is dls26-t16."}
        with located(path):
            sources = [table.pop(key) for key in list(table) if key.lower() == "calibrated"]
            parent, description = _take_header(table)
            own = normalise(table)
            declared = _calibrations(sources[0] if sources else {}, own)
            following = None if parent is None else locate_design(parent, path.parent)
        descriptions.append(description)
        origins |= {name: path for name in own if name not in knobs}
        knobs = own | knobs
        calibrated = {k: text for k, text in declared.items() if knobs[k] == own[k]} | calibrated
        if following is None:
            return WrittenDesign(chain[0].stem, descriptions[0], knobs, origins, calibrated, chain)
        if any(following.samefile(earlier) for earlier in chain):
            route = " → ".join(each.name for each in [*chain, following])
            raise DesignError(f"{chain[0]}: extends is circular: {route}.")
        if len(chain) > MAX_EXTENDS_DEPTH:
            raise DesignError(f"{chain[0]}: extends is over the limit of {MAX_EXTENDS_DEPTH} deep.")
        chain.append(following)


def _calibrations(table: object, own: dict[str, KnobValue]) -> dict[str, str]:
    """The sources under [calibrated], by knob. A knob's name may be in quotes or not."""
    if not isinstance(table, dict):
        raise DesignError("calibrated must be a table of knobs, each with its source.")
    sources: dict[str, str] = {}
    for key, source in flatten(table):
        knob = find_knob(key).name
        if not isinstance(source, str):
            raise DesignError(f"[calibrated] {knob} must be its source, as text in quotes.")
        if knob not in own:
            raise DesignError(f"[calibrated] names {knob}, which this file does not set.")
        sources[knob] = source
    return sources


def _take_header(table: dict[str, Any]) -> tuple[str | None, str]:
    """Removes the keys that are not knobs, and returns `extends` and `description`."""
    header = {key.lower(): table.pop(key) for key in list(table) if key.lower() in _HEADER_KEYS}
    if header.get("format", FORMAT) != FORMAT:
        raise DesignError(
            f"format = {quoted(header['format'])}, but this frodosim reads format {FORMAT}."
        )
    for key in ("extends", "description"):
        if not isinstance(header.get(key, ""), str):
            raise DesignError(f"{key} must be text in quotes, not {quoted(header[key])}.")
    for key, value in table.items():
        if isinstance(value, dict):
            if misplaced := [each for each in _HEADER_KEYS if each in value]:
                raise DesignError(f"{misplaced[0]} must come before the first [section].")
        elif "." not in key and (hint := suggest(key, [*_HEADER_KEYS, *KNOBS])):
            raise DesignError(f"unknown key {key}.{hint}")
    return header.get("extends"), header.get("description", "")
