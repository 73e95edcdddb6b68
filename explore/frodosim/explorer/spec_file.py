"""The keys of a sweep's spec, and the type of each. spec.py gives them their meaning."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from frodosim.design.knobs import KNOBS, SECTIONS
from frodosim.errors import InputError
from frodosim.files.schema import Section, must_be

_listed = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_Texts = Annotated[list[str], _listed, must_be("a list of texts in quotes")]
_lower = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)
_Positive = Annotated[float, Field(ge=1e-6, le=1e12), must_be("a number from 1e-6 to 1e12")]


class _Service(Section):
    rate_per_s: _Positive
    p99_ms: _Positive
    bus: Annotated[Literal["shared", "private"], _lower] = "shared"


class SpecFile(Section):
    format: Any = 1
    description: str | None = None
    base: Any = None
    parameter_sets: _Texts | None = None
    operations: _Texts | None = None
    technology: Any = "zynq-ultrascale"
    constraints: _Texts | None = None
    objectives: _Texts | None = None
    seed: Annotated[int, Field(ge=0, lt=1 << 63), must_be("a whole number of 0 or more")] = 0
    axes: Annotated[Mapping[Any, Any], must_be("a table, under [axes]")] = {}
    weights: Annotated[Mapping[Any, Any], must_be("a table, under [weights]")] = {}
    service: _Service | None = None

    @classmethod
    def hint(cls, key: str, known: list[str]) -> str:
        is_knob = key in KNOBS or key in SECTIONS
        return " Knobs belong under [axes]." if is_knob else super().hint(key, known)

    @model_validator(mode="after")
    def _in_place(self) -> "SpecFile":
        if not self.model_fields_set:
            raise InputError("the spec is empty. It needs [axes], as docs/exploring.md shows.")
        for key in (*self.axes, *self.weights):
            if str(key).lower() in SpecFile.model_fields:
                raise InputError(f"{key} must come before the first [section].")
        return self
