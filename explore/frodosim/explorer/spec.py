"""Reads a sweep's spec, and names anything wrong with it before work starts."""

import math
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from frodosim import _core
from frodosim.costs import Technology, load_technology, technology_names
from frodosim.design import Design, load_design, names
from frodosim.design.design_files import locate_design, read_design
from frodosim.design.knobs import KNOBS, SECTIONS
from frodosim.errors import DesignError, InputError, quoted, suggest
from frodosim.explorer.axes import Axes, read_axes
from frodosim.explorer.columns import FIGURES, design_columns
from frodosim.explorer.constraints import read_constraints
from frodosim.files import StrPath, read_toml
from frodosim.files.arguments import as_path, as_whole
from frodosim.files.configs import CONFIGS
from frodosim.files.formula import Formula

FORMAT = 1
MAX_POINTS = 1_000_000
BUNDLED = CONFIGS / "sweeps"
_KEYS = (
    *("format", "description", "base", "parameter_sets", "operations", "technology"),
    *("constraints", "objectives", "axes", "weights"),
)


@dataclass(frozen=True)
class Spec:
    name: str
    description: str
    base: Design
    base_files: frozenset[Path]  # that it was read from
    technology: Technology
    technology_source: str  # as written
    parameter_sets: list[str]
    operations: list[str]
    weights: dict[str, float]  # by set and by operation; a point's weight is their product
    constraints: list[Formula]
    objectives: list[str]
    axes: Axes

    @property
    def design_count(self) -> int:
        return math.prod(map(len, self.axes.values()))

    @property
    def workload(self) -> list[tuple[str, str]]:
        return list(product(self.parameter_sets, self.operations))

    def shares(self) -> list[float]:
        """The weight of each point of the workload, summing to 1."""
        top = max(self.weights.values())  # so that no product overflows
        raw = [self.weights[name] / top * self.weights[op] / top for name, op in self.workload]
        return [each / (sum(raw) or 1) for each in raw]

    def settings(self) -> Iterator[dict[str, Any]]:
        """The axes' values for each design, with the last axis changing fastest."""
        return (dict(zip(self.axes, each, strict=True)) for each in product(*self.axes.values()))

    def setting(self, index: int) -> dict[str, Any]:
        chosen = {}
        for name, values in reversed(self.axes.items()):
            index, place = divmod(index, len(values))
            chosen[name] = values[place]
        return dict(reversed(chosen.items()))

    def record(self) -> dict[str, Any]:
        """The spec with its defaults filled in and its base spelled out, as JSON can hold it."""
        return {
            "description": self.description,
            "base": dict(self.base.knobs),
            "technology": self.technology.name,
            "parameter_sets": self.parameter_sets,
            "operations": self.operations,
            "weights": self.weights,
            "constraints": [each.text for each in self.constraints],
            "objectives": self.objectives,
            "axes": [{"knob": name, "values": list(values)} for name, values in self.axes.items()],
        }


def load_spec(source: StrPath | Mapping[str, Any], max_points: int = MAX_POINTS) -> Spec:
    """From a TOML file, the name of a bundled spec, or a mapping with the same keys."""
    max_points = as_whole(max_points, "max_points", 1)
    if isinstance(source, Mapping):
        return _read(source, "sweep", Path(), max_points)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a spec is a path or a mapping, not {quoted(source)}.")
    path = as_path(source)
    if not os.path.isfile(path) and path.name == str(source):  # noqa: PTH113 (never raises)
        path = next((each for each in BUNDLED.glob("*.toml") if each.stem == path.name), path)
    table = read_toml(path)
    try:
        return _read(table, path.stem, path.parent, max_points)
    except (DesignError, InputError) as error:
        raise type(error)(f"{source}: {error}") from None


def _read(written: Mapping[str, Any], name: str, folder: Path, max_points: int) -> Spec:
    table = _known_keys(written)
    if not table:
        raise InputError("the spec is empty. It needs [axes], as docs/sweeps.md shows.")
    if str(table.get("format", FORMAT)) != str(FORMAT):
        raise InputError(f"format = {quoted(table['format'])}, but this frodosim reads {FORMAT}.")
    base = table.get("base", "dls26-t16")
    base_files: frozenset[Path] = frozenset()
    if not isinstance(base, Design):
        located = locate_design(base, folder)
        base, base_files = load_design(located), frozenset(read_design(located).files)
    source = table.get("technology", "zynq-ultrascale")
    technology = load_technology(_locate_technology(source, folder))
    salted = [each.name for each in _core.parameter_sets() if each.salted]
    sets = _words(table, "parameter_sets", salted, lambda text: names.parameter_set(text).name)
    operations = _words(table, "operations", list(_core.OPERATIONS), names.operation)
    description = table.get("description", base.description)
    if not isinstance(description, str):
        raise InputError(f"description must be text in quotes, not {quoted(description)}.")
    columns = design_columns(technology)
    constraints = _words(table, "constraints", [], str.strip)
    spec = Spec(
        name=name,
        description=description,
        base=base,
        base_files=base_files,
        technology=technology,
        technology_source=technology.name if isinstance(source, Technology) else str(source),
        parameter_sets=sets,
        operations=operations,
        weights=_weights(_section(table, "weights"), sets + operations),
        constraints=read_constraints(constraints, columns, technology.name),
        objectives=_objectives(table, columns, technology),
        axes=read_axes(_section(table, "axes")),
    )
    if not any(spec.weights.values()) or not any(spec.shares()):
        raise InputError("the weights leave no work: every point has a weight of 0.")
    if (size := spec.design_count * len(spec.workload)) > max_points:
        raise InputError(
            f"the sweep has {size:,} points ({spec.design_count:,} designs × {len(sets)} sets × "
            f"{len(operations)} operations), over the limit of {max_points:,}. "
            "Trim an axis, or lift the limit with --max-points (in Python, max_points)."
        )
    return spec


def _known_keys(written: Mapping[str, Any]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in written.items():
        word = str(key).strip().lower().replace("-", "_")
        if word not in _KEYS:
            is_knob = word in KNOBS or word in SECTIONS
            hint = " Knobs belong under [axes]." if is_knob else suggest(word, _KEYS)
            raise InputError(
                f"unknown key {quoted(key)}.{hint or ' Use ' + ', '.join(_KEYS) + '.'}"
            )
        if word in table:
            raise InputError(f"{word} is given twice.")
        table[word] = value
    return table


def _section(table: dict[str, Any], key: str) -> Mapping[str, Any]:
    section = table.get(key, {})
    if not isinstance(section, Mapping):
        raise InputError(f"{key} must be a table, under [{key}], not {quoted(section)}.")
    if misplaced := [each for each in section if str(each).lower() in _KEYS]:
        raise InputError(f"{misplaced[0]} must come before the first [section].")
    return section


def _locate_technology(source: Any, folder: Path) -> Any:
    if not isinstance(source, str) or source.strip().lower() in technology_names():
        return source
    path = folder / os.path.expanduser(source.replace("\\", "/"))  # noqa: PTH111 (never raises)
    return path if source.lower().endswith(".toml") or os.path.isfile(path) else source  # noqa: PTH113


def _words(
    table: dict[str, Any], key: str, default: list[str], spell: Callable[[str], str]
) -> list[str]:
    """A list of texts, or one alone, without repeats."""
    given = table.get(key, default)
    given = [given] if isinstance(given, str) else given
    if not isinstance(given, list | tuple) or not all(isinstance(each, str) for each in given):
        raise InputError(f"{key} must be a list of texts in quotes, not {quoted(given)}.")
    if default and not given:
        raise InputError(f"{key} is empty. Leave it out for {', '.join(default)}.")
    return list(dict.fromkeys(map(spell, given)))


def _weights(table: Mapping[str, Any], workload: list[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for key, weight in table.items():
        try:
            is_set = any(map(str.isdigit, str(key)))
            name = names.parameter_set(key).name if is_set else names.operation(key)
        except InputError as error:
            raise InputError(f"weights: {error}") from None
        if name not in workload:
            raise InputError(f"weights has {name}, which the sweep does not run.")
        if name in weights:
            raise InputError(f"weights has {name} twice.")
        number = weight.tolist() if hasattr(weight, "tolist") else weight  # from numpy or pandas
        if type(number) not in (int, float) or not 0 <= number < 1e30:
            raise InputError(
                f"the weight of {name} must be 0 or more, a number under 1e30, "
                f"not {quoted(weight)}."
            )
        weights[name] = float(number)
    return dict.fromkeys(workload, 1.0) | weights


def _objectives(table: dict[str, Any], columns: list[str], technology: Technology) -> list[str]:
    known = [name for name in columns if name in FIGURES]
    default = ["time_ms", technology.area_column]
    objectives = _words(table, "objectives", default, lambda text: text.strip().lower())
    for name in objectives:
        if name not in known:
            raise InputError(
                f"unknown objective {quoted(name)}.{suggest(name, known)} "
                f"In {technology.name} they are {', '.join(known)}."
            )
    return objectives
