"""Checks a TOML table against a pydantic model, and reports the first fault with its place.

pydantic is slow to import, so import this module only where a user's file is to be checked.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, WrapValidator, model_validator
from pydantic_core import PydanticCustomError

from frodosim.errors import InputError, quoted, suggest

_WANTED = {"string_type": "text in quotes", "list_type": "a list", "dict_type": "a table"}
_WANTED["model_type"] = "a table"


class Section(BaseModel):
    """A table that holds only its own keys, in any letter case and with - for _."""

    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)

    @classmethod
    def hint(cls, key: str, known: list[str]) -> str:
        """What follows "unknown key"."""
        return suggest(key, known) or f" The keys here are {', '.join(known)}."

    @model_validator(mode="before")
    @classmethod
    def _own_keys(cls, written: Any) -> Any:
        if not isinstance(written, Mapping):
            return written
        known = [field.alias or name for name, field in cls.model_fields.items()]
        table: dict[str, Any] = {}
        for key, value in written.items():
            word = str(key).strip().lower().replace("-", "_")
            if word not in known:
                raise InputError(f"unknown key {quoted(key)}.{cls.hint(word, known)}")
            if word in table:
                raise InputError(f"{word} is given twice.")
            table[word] = value
        return table


def must_be(wanted: str) -> WrapValidator:
    """Words for what a value may be: `Annotated[int, Field(ge=1), must_be("1 or more")]`."""

    def check(value: Any, validate: Any) -> Any:
        with suppress(ValidationError):
            checked = validate(value)
            if isinstance(checked, bool) or not isinstance(value, bool):  # true is not 1
                return checked
        raise PydanticCustomError("must_be", "{wanted}", {"wanted": wanted})

    return WrapValidator(check)


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], table: object, **context: Any) -> Model:
    """Raises InputError, as in "accelerator 2: lut is missing." Validators are given `context`."""
    try:
        return model.model_validate(table, context=context)
    except ValidationError as error:
        fault = error.errors()[0]
    place = "".join(f" {p + 1}" if isinstance(p, int) else f": {p}" for p in fault["loc"])[2:]
    if fault["type"] == "value_error":  # a validator's own InputError or DesignError
        raise InputError(f"{place}: {fault['ctx']['error']}".removeprefix(": "))
    if fault["type"] == "missing":
        raise InputError(f"{place} is missing.")
    wanted = _WANTED.get(fault["type"], fault["msg"].removeprefix("Input should be "))
    raise InputError(f"{place or 'it'} must be {wanted}, not {quoted(fault['input'])}.")
