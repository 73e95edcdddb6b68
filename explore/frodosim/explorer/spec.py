"""Reads a sweep's spec, and names anything wrong with it before work starts."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from frodosim.costs import Technology, load_technology, technology_names
from frodosim.design import Design, load_design, names
from frodosim.design.design_files import locate_design, read_design
from frodosim.design.knobs import LIST_KNOBS
from frodosim.errors import InputError, located, quoted
from frodosim.explain.workload import own_sets
from frodosim.explorer.axes import Axes, cell, read_axes
from frodosim.explorer.columns import Figure, design_columns, figure, service_columns, system_column
from frodosim.explorer.constraints import read_constraints, read_objectives
from frodosim.explorer.spec_file import SpecFile
from frodosim.files import StrPath, read_toml
from frodosim.files.arguments import as_path, as_whole
from frodosim.files.configs import CONFIGS
from frodosim.files.formula import Formula
from frodosim.files.schema import validate

FORMAT = 1
MAX_POINTS = 1_000_000
BUNDLED = CONFIGS / "sweeps"


class Target(NamedTuple):
    """What `[service]` asks of each design's system."""

    rate_per_s: float
    p99_ms: float
    bus: str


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
    objectives: list[str]  # columns of the designs table
    formulas: dict[str, Formula]  # for those of them that are formulas
    axes: Axes
    seed: int  # of the prices that are drawn
    service: Target | None
    turned: frozenset[str] = frozenset()  # the objectives that go against their column's direction
    listed: Sequence[Mapping[str, Any]] = ()  # the settings to take, if not all of the axes'

    def of(self, settings: Sequence[Mapping[str, Any]]) -> "Spec":
        """With these designs alone. Each sets the same knobs, which become the axes."""

        def values(name: str) -> list[Any]:
            distinct = {cell(each[name]): each[name] for each in settings}
            return [
                distinct[key] for key in sorted(distinct, key=lambda v: (isinstance(v, str), v))
            ]

        return replace(self, axes={name: values(name) for name in settings[0]}, listed=settings)

    @property
    def design_count(self) -> int:
        return len(self.listed) or math.prod(map(len, self.axes.values()))

    @property
    def workload(self) -> list[tuple[str, str]]:
        return list(product(self.parameter_sets, self.operations))

    def figure(self, column: str) -> Figure:
        """With the direction that this spec gives it."""
        usual = figure(column)
        return usual._replace(maximise=usual.maximise != (column in self.turned))

    def shares(self) -> list[float]:
        """The weight of each point of the workload, summing to 1."""
        top = max(self.weights.values())  # so that no product overflows
        raw = [self.weights[name] / top * self.weights[op] / top for name, op in self.workload]
        return [each / (sum(raw) or 1) for each in raw]

    def settings(self) -> Iterator[dict[str, Any]]:
        """The axes' values for each design, with the last axis changing fastest."""
        if self.listed:
            return map(dict, self.listed)
        return (dict(zip(self.axes, each, strict=True)) for each in product(*self.axes.values()))

    def setting(self, index: int) -> dict[str, Any]:
        if self.listed:
            return dict(self.listed[index])
        chosen = {}
        for name, values in reversed(self.axes.items()):
            index, place = divmod(index, len(values))
            chosen[name] = values[place]
        return dict(reversed(chosen.items()))

    def design(self, index: int) -> Design:
        return self.design_at(self.setting(index))

    def design_at(self, setting: Mapping[str, Any]) -> Design:
        """Raises DesignError if the setting cannot work."""
        return self.base.replace(
            {k: value for k, value in setting.items() if value != self.base[k]}
        )

    def as_json(self) -> dict[str, Any]:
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
            "directions": {name: self.figure(name).direction for name in self.objectives},
            "seed": self.seed,
            "service": self.service and self.service._asdict(),
            "axes": [{"knob": name, "values": list(values)} for name, values in self.axes.items()],
        }


def load_spec(
    source: StrPath | Mapping[str, Any],
    max_points: int | None = MAX_POINTS,
    usual_base: str = "dls26-t16",
) -> Spec:
    """From a TOML file, the name of a bundled spec, or a mapping with the same keys."""
    limit = math.inf if max_points is None else as_whole(max_points, "max_points", 1)
    if isinstance(source, Mapping):
        return _read(source, "sweep", Path(), limit, usual_base)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a spec is a path or a mapping, not {quoted(source)}.")
    path = as_path(source)
    if not os.path.isfile(path) and path.name == str(source):  # noqa: PTH113 (never raises)
        path = next((each for each in BUNDLED.glob("*.toml") if each.stem == path.name), path)
    table = read_toml(path)
    with located(source):
        return _read(table, path.stem, path.parent, limit, usual_base)


def _read(
    written: Mapping[str, Any], name: str, folder: Path, max_points: float, usual_base: str
) -> Spec:
    file = validate(SpecFile, dict(written))
    if str(file.format) != str(FORMAT):
        raise InputError(f"format = {quoted(file.format)}, but this frodosim reads {FORMAT}.")
    base, base_files = usual_base if file.base is None else file.base, frozenset[Path]()
    if not isinstance(base, Design):
        path = locate_design(base, folder)
        base, base_files = load_design(path), frozenset(read_design(path).files)
    source = file.technology
    technology = load_technology(_locate_technology(source, folder))
    axes = read_axes(file.axes)
    # What the base supports says nothing of the workload, once an axis overrides it.
    owner = base.replace({name: "all" for name in LIST_KNOBS if name in axes})
    sets = _words(file, "parameter_sets", own_sets(owner), lambda t: names.parameter_set(t).name)
    operations = _words(file, "operations", owner.choose_operations(), names.operation)
    columns, usual = design_columns(technology), ["time_ms", technology.area_column]
    if file.service:
        columns += service_columns(technology)
        usual = [system_column(technology), "energy_uj" if technology.has_energy else "time_ms"]
    constraints = _words(file, "constraints", [], str.strip)
    goals = _words(file, "objectives", usual, str.strip)
    objectives = read_objectives(goals, columns, technology)
    spec = Spec(
        name=name,
        description=base.description if file.description is None else file.description,
        base=base,
        base_files=base_files,
        technology=technology,
        technology_source=technology.name if isinstance(source, Technology) else str(source),
        parameter_sets=sets,
        operations=operations,
        weights=_weights(file.weights, sets + operations),
        constraints=read_constraints(constraints, columns, technology),
        objectives=list(objectives),
        formulas={name: each.formula for name, each in objectives.items() if each.formula},
        turned=frozenset(
            k for k, each in objectives.items() if each.maximise != figure(k).maximise
        ),
        seed=file.seed,
        service=Target(**dict(file.service)) if file.service else None,
        axes=axes,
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


def _locate_technology(source: Any, folder: Path) -> Any:
    if not isinstance(source, str) or source.strip().lower() in technology_names():
        return source
    path = folder / os.path.expanduser(source.replace("\\", "/"))  # noqa: PTH111 (never raises)
    return path if source.lower().endswith(".toml") or os.path.isfile(path) else source  # noqa: PTH113


def _words(file: object, key: str, default: list[str], spell: Callable[[str], str]) -> list[str]:
    """The texts under that key, without repeats."""
    if (given := getattr(file, key)) is None:
        return default
    if default and not given:
        raise InputError(f"{key} is empty. Leave it out for {', '.join(default)}.")
    return list(dict.fromkeys(map(spell, given)))


def _weights(table: Mapping[str, Any], workload: list[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for key, weight in table.items():
        with located("weights"):
            is_set = any(map(str.isdigit, str(key)))
            name = names.parameter_set(key).name if is_set else names.operation(key)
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
