"""A design: one checked value for every knob, with a name."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from frodosim import _core
from frodosim.design import names
from frodosim.design.design_files import FORMAT, read_design
from frodosim.design.knobs import (
    LIST_KNOBS,
    KnobValue,
    find_knob,
    normalise,
    settings_text,
    toml_value,
)
from frodosim.errors import DesignError, InputError, located
from frodosim.files import StrPath

DEFAULT_SET = "FrodoKEM-640-SHAKE"


class Note(NamedTuple):
    knob: str
    kind: str  # one of ASSUMPTIONS, or capped or unused
    text: str


class Design:
    """Immutable. Two designs are equal when their knobs are, whatever they are called."""

    __slots__ = (
        "_calibrated",
        "_core",
        "_description",
        "_hardware",
        "_knobs",
        "_name",
        "_overrides",
    )
    __iter__ = None  # or `for` and `in` would ask for the knob 0; `knobs` is the mapping

    def __init__(
        self,
        name: str,
        description: str,
        knobs: Mapping[str, object],
        overrides: Mapping[str, KnobValue] | None = None,
        calibrated: Mapping[str, str] | None = None,
    ) -> None:
        self._name, self._description, self._overrides = name, description, dict(overrides or {})
        self._core = _core.Design({**knobs, **self._overrides})
        self._knobs = self._core.values()
        self._hardware: _core.Hardware | None = None
        # A source vouches for one value, so it lapses when an override changes that.
        self._calibrated = {
            knob: source
            for knob, source in (calibrated or {}).items()
            if self._overrides.get(knob, knobs[knob]) == knobs[knob]
        }

    @property
    def name(self) -> str:
        """The preset's name, or the file's without its suffix."""
        return self._name

    @property
    def label(self) -> str:
        """The name, and any overrides: "dls26-t16 (matrix.lanes=24)"."""
        listed = settings_text(self._overrides)
        return f"{self._name} ({listed})" if listed else self._name

    @property
    def description(self) -> str:
        return self._description

    @property
    def knobs(self) -> Mapping[str, KnobValue]:
        """Every knob by its dotted name, as set: `auto` stays "auto"."""
        return MappingProxyType(self._knobs | {name: self[name] for name in LIST_KNOBS})

    @property
    def hardware(self) -> _core.Hardware:
        """What the design builds, once its caps and its supported sets are applied."""
        self._hardware = self._hardware or self._core.hardware()
        return self._hardware

    @property
    def in_effect(self) -> "Design":
        """With the knobs that do not apply to its dataflow at their defaults, and those that its
        dataflow overrules as they are built."""
        values = self._core.in_effect().values()
        return self if values == self._knobs else Design(self.label, self._description, values)

    @property
    def core(self) -> _core.Design:
        return self._core

    def notes(self, parameter_set: str | _core.ParameterSet | None = None) -> list[Note]:
        """Which knobs are idealised, calibrated, outside the standard, capped or unused."""
        name = None if parameter_set is None else names.parameter_set(parameter_set).name
        declared = [Note(knob, "calibrated", source) for knob, source in self._calibrated.items()]
        return declared + [
            Note(note.knob, note.kind, note.text)
            for note in self._core.notes(name)
            if note.kind != "calibrated" or note.knob not in self._calibrated
        ]

    def assumptions(self, parameter_set: str | _core.ParameterSet | None = None) -> list[Note]:
        """The notes that qualify its counts, which a report must show."""
        return [note for note in self.notes(parameter_set) if note.kind in _core.ASSUMPTIONS]

    def choose_set(self, asked: str | _core.ParameterSet | None = None) -> _core.ParameterSet:
        """The set asked for, or else the usual one. Raises InputError if it is not supported."""
        supported = self["supports.parameter_sets"]
        usual = DEFAULT_SET if DEFAULT_SET in supported else supported[0]
        chosen = names.parameter_set(usual if asked is None else asked)
        self._require("supports.parameter_sets", chosen.name)
        return chosen

    def choose_operations(self, asked: str | Iterable[str] | None = None) -> list[str]:
        """Those asked for, or else all that it has. Raises InputError if one is not supported."""
        listed = self["supports.operations"] if asked is None else names.one_or_many(asked)
        chosen = [names.operation(each) for each in listed]
        for operation in chosen:
            self._require("supports.operations", operation)
        return chosen

    def _require(self, knob: str, name: str) -> None:
        if name not in self[knob]:
            has = ", ".join(self[knob])
            raise InputError(f"{self.name} does not support {name}: its {knob} has {has}.")

    def replace(self, overrides: Mapping[str, object]) -> "Design":
        """This design with some knobs changed."""
        changes = self._overrides | normalise(overrides)
        return Design(self._name, self._description, self._knobs, changes, self._calibrated)

    def to_toml(self) -> str:
        """A design file that sets every knob, and so depends on no other."""
        lines = [f"format = {FORMAT}", f"description = {toml_value(self._description)}"]
        for section in dict.fromkeys(name.partition(".")[0] for name in self._knobs):
            own = [name for name in self._knobs if name.startswith(f"{section}.")]
            lines += ["", f"[{section}]"]
            lines += [f"{name.partition('.')[2]} = {_spread(self[name])}" for name in own]
        if self._calibrated:
            lines += ["", "[calibrated]"]
            lines += [f'"{knob}" = {toml_value(text)}' for knob, text in self._calibrated.items()]
        return "\n".join(lines) + "\n"

    def __getitem__(self, name: str) -> Any:
        value = self._knobs[name if name in self._knobs else find_knob(name).name]
        return list(value) if isinstance(value, list) else value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self._knobs == other._knobs

    def __hash__(self) -> int:
        return hash(tuple(tuple(v) if isinstance(v, list) else v for v in self._knobs.values()))

    def __reduce__(self) -> tuple[object, ...]:
        state = self._name, self._description, self._knobs, self._overrides, self._calibrated
        return Design, state

    def __repr__(self) -> str:
        return f"<Design {self.label}>"


def _spread(value: KnobValue) -> str:
    """A value in TOML, with a list one item to a line."""
    if isinstance(value, list):
        return "[\n" + "".join(f"  {toml_value(each)},\n" for each in value) + "]"
    return toml_value(value)


def load_design(source: StrPath | Design, overrides: Mapping[str, object] | None = None) -> Design:
    """The design of a preset's name or a TOML file, with `overrides` such as {"aes.cores": 2}."""
    changes = {} if overrides is None else normalise(overrides)
    if isinstance(source, Design):
        return source.replace(changes) if changes else source
    written = read_design(source)
    try:
        return Design(written.name, written.description, written.knobs, changes, written.calibrated)
    except DesignError as error:
        at_fault = [knob for knob in [*changes, *written.origins] if knob in error.knobs]
        if at_fault and at_fault[0] in changes:
            raise
        with located(written.origins[at_fault[0]] if at_fault else source):
            raise
