"""Where a search may look: the knobs that are open, their values, and what would be a trick.

It is read from the table of knobs, so a new knob or dataflow is searched as soon as it is declared.
"""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from frodosim import _core
from frodosim.costs import assumptions
from frodosim.design import Design, names
from frodosim.design.buildable import is_buildable, obstacles
from frodosim.design.knobs import KNOBS, LIST_KNOBS
from frodosim.errors import DesignError
from frodosim.explorer.spec import Spec

Setting = dict[str, Any]

DATAFLOW, _LANES, _MASKED = "matrix.dataflow", "matrix.lanes", "matrix.masked_decrypt"
_OWN_LANES = [f"matrix.{operation}_lanes" for operation in _core.OPERATIONS]
_IO, _BUS = "memory.io", "bus.width_bits"
# A requirement, and a latency that describes a core and has no price.
_GIVEN = (_MASKED, "aes.latency_cycles")
_FEW = 24  # values, which are all taken
_WIDE = 1024  # values, of which only a ladder is ever taken
_REPAIRS = 8  # values of a knob that are tried, to mend a design that cannot work


def without_idealisations(spec: Spec) -> Design:
    """The base, with the RTL's values for what it idealises or calibrates only by default."""
    base = spec.base
    real = {
        each.knob: each.nearest
        for each in obstacles(base)
        if each.value == KNOBS[each.knob].default and each.knob not in LIST_KNOBS
    }
    return base.replace(real)


def open_values(spec: Spec) -> dict[str, list[Any]]:
    """For each knob that the spec sets or leaves open, all that it may be, in order."""
    base, found = spec.base, {}
    calibrated = {note.knob for note in base.notes() if note.kind == "calibrated"}
    formulas = [*spec.constraints, *spec.formulas.values()]
    named = {*spec.objectives}.union(*(each.names for each in formulas))
    # A slower clock saves nothing but power.
    is_clock_open = base["clock.mhz"] == "auto" and any("power" in name for name in named)
    workload = {"sets": spec.parameter_sets, "operations": spec.operations}
    for name, knob in KNOBS.items():
        is_given = name in _GIVEN or name in calibrated or knob.source
        if name in spec.axes:
            found[name] = _in_order(islice(spec.axes[name], max(knob.maximum + 1, _WIDE)))
        elif name in LIST_KNOBS:
            needed = base.replace({name: workload[knob.kind]})[name]
            found[name] = [needed] if needed == base[name] else [needed, base[name]]
        elif not is_given and (name != "clock.mhz" or is_clock_open):
            values = _all_values(knob)
            if len(values) <= _FEW or _is_free(base, name, values[1]):
                values = [each for each in values if not _is_free(base, name, each)]
            found[name] = _in_order([base[name], *values])
    return {k: v for k, v in found.items() if len(v) > 1 or k in spec.axes or v != [base[k]]}


class Space:
    """The designs of one dataflow: all of them, or only those that the RTL builds."""

    def __init__(
        self, spec: Spec, values: Mapping[str, list[Any]], dataflow: str, buildable: bool
    ) -> None:
        self._spec, self.buildable = spec, buildable
        self._asked: dict[str, tuple[str, set[str]]] = {}  # by the values of the spec's axes
        self.start = {k: spec.base[k] if spec.base[k] in v else v[0] for k, v in values.items()}
        self.values = dict(values)
        for name, own in values.items():
            if name == DATAFLOW:
                self.values[name] = [dataflow]
            elif dataflow not in KNOBS[name].dataflows:
                self.values[name] = [self.start[name]]
            elif buildable and (built := KNOBS[name].dataflows[dataflow].values):
                self.values[name] = [each for each in own if each in built] or [self.start[name]]
        # Enough of each knob's values to find the right region.
        self.ladders = {name: _ladder(own, spec) for name, own in self.values.items()}

    def near(self, knobs: Mapping[str, Any]) -> Setting:
        """The setting on the ladders that is most like any design's knobs."""
        return {name: _nearest(own, knobs[name])[0] for name, own in self.ladders.items()}

    def holds(self, setting: Setting) -> bool:
        return all(value in self.values[name] for name, value in setting.items())

    def steps(self, setting: Setting, reach: int | None) -> Iterator[Setting]:
        """Changes of one knob: to the rungs of its ladder within reach, or else to every value."""
        lanes = setting.get(_LANES, self._spec.base[_LANES])
        for name, now in setting.items():
            own = self.ladders[name] if reach else self.values[name]
            if reach:
                place = own.index(_nearest(own, now)[0])
                own = own[max(place - reach, 0) : place + reach + 1]
            if name.endswith("lanes") and name != _LANES:  # each is capped at that
                over = [each for each in own if each != "auto" and each >= lanes][1:]
                own = [each for each in own if each not in over]
            yield from ({name: value} for value in own if value != now)

    def mended(self, wanted: Setting, kept: Container[str] = ()) -> Setting | None:
        """The nearest setting that works, with unused knobs as they start. None for a trick."""
        design = self._working(wanted, kept)
        found = obstacles(design) if design and self.buildable else []
        if design and (changes := {each.knob: each.nearest for each in found}):
            if any(to not in self.values.get(name, ()) for name, to in changes.items()):
                return None
            design = self._design({name: design[name] for name in wanted} | changes)
        if not design:
            return None
        setting = {name: design[name] for name in wanted}
        unused = {note.knob for note in design.notes() if note.kind == "unused"} & wanted.keys()
        tidy = setting | {name: self.start[name] for name in unused}
        for name in (each for each in _OWN_LANES if "auto" in self.values.get(each, ())):
            if tidy[name] != "auto" and tidy[name] >= design[_LANES]:
                tidy[name] = "auto"
        if _IO in unused and design.in_effect[_IO] in self.values[_IO]:  # an array's is streamed
            tidy[_IO] = design.in_effect[_IO]
        if tidy != setting and (tidied := self._design(tidy)):
            setting, design = tidy, tidied
        is_allowed = not self._is_trick(design) and (not self.buildable or is_buildable(design))
        return setting if is_allowed else None

    def _design(self, setting: Setting) -> Design | None:
        try:
            return self._spec.design_at(setting)
        except DesignError:
            return None

    def _working(self, setting: Setting, kept: Container[str]) -> Design | None:
        """If it cannot work, one of the knobs at fault is moved, but none that is to be kept."""
        try:
            return self._spec.design_at(setting)
        except DesignError as error:
            others = (
                setting | {name: value}
                for name in error.knobs
                if name in setting and name not in kept
                for value in _nearest(self.ladders[name], setting[name])[:_REPAIRS]
            )
            return next(filter(None, map(self._design, others)), None)

    def _is_trick(self, design: Design) -> bool:
        """Whether the open knobs assume more than the base and the spec's own axes do."""
        spec = self._spec
        own = {name: design[name] for name in spec.axes}
        if (key := repr(own)) not in self._asked:
            asked = self._design(own) or spec.base
            self._asked[key] = asked[_IO], _assumed(asked)
        io, assumed = self._asked[key]
        # With no buffers, decapsulation reads the ciphertext again after it has decrypted it.
        rereads = design[_IO] == "external" and "decaps" in design["supports.operations"]
        unmasked = design[_MASKED] and not design.in_effect[_MASKED]  # as an array is
        return unmasked or (rereads and io != "external") or not _assumed(design) <= assumed


def _assumed(design: Design) -> set[str]:
    noted = {note.knob for note in design.assumptions() if note.kind != "calibrated"}
    terms = filter(None, assumptions(design).split("; "))
    # A calibrated knob is never open, though another dataflow may not have it.
    return noted | {term for term in terms if not KNOBS[term.partition("=")[0]].source}


def _is_free(base: Design, name: str, value: Any) -> bool:
    """Whether that value is itself an assumption, which changes the speed at no price."""
    try:
        changed = base.replace({name: value})
    except DesignError:
        return False
    is_named = (f"{name}={each[name]}" in assumptions(each).split("; ") for each in (changed, base))
    return any(is_named)


def _all_values(knob: _core.Knob) -> list[Any]:
    if knob.kind == "boolean":
        return [False, True]
    span: Sequence[int] = range(knob.minimum, knob.maximum + 1)
    if knob.name == _BUS:  # AXI's width is a power of two
        span = [bits for bits in span if bits.bit_count() == 1]
    elif len(span) > _WIDE:
        span = sorted({round(1.1**power) for power in range(100)} & {*span})
    return [*(knob.choices or span), *["auto"] * knob.allows_auto]


def _in_order(values: Iterable[Any]) -> list[Any]:
    """Numbers first, and words as they were given."""
    distinct = {str(each): each for each in values}.values()
    return sorted(distinct, key=lambda each: each if isinstance(each, int) else math.inf)


def _ladder(values: list[Any], spec: Spec) -> list[Any]:
    """Round numbers, and those that split a row of A into few words with little left over."""
    if len(values) <= _FEW:
        return values
    rows = {names.parameter_set(each).n for each in spec.parameter_sets}
    steps = {0, *(m << power for m in (1, 3, 5, 7) for power in range(14))}
    steps |= {math.ceil(n / words) for n in rows for words in (4, 8, 16)}
    kept = [each for each in values if isinstance(each, str) or each in steps]
    return kept if len(kept) >= _FEW // 2 else values[:: len(values) // _FEW + 1]


def _nearest(values: Sequence[Any], value: Any) -> list[Any]:
    def distance(each: Any) -> float:
        are_numbers = isinstance(each, int) and isinstance(value, int)
        return 0 if each == value else abs(each - value) if are_numbers else math.inf

    return sorted(values, key=distance)
