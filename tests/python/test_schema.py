"""pydantic's faults are reported as a place, a cause and a suggestion."""

from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, Field

from frodosim import InputError
from frodosim.design import names
from frodosim.files.schema import Section, must_be, validate


class Core(Section):
    lut: Annotated[int, Field(ge=1), must_be("a whole number of 1 or more")]


class File(Section):
    kind: Literal["fpga", "asic"] = "fpga"
    description: str = ""
    operation: Annotated[str, AfterValidator(names.operation)] = "encaps"
    shake_cores: list[Core] = Field(default=[])


def test_keys_and_numbers_are_read_as_people_type_them():
    file = validate(File, {"Shake-Cores": [{"LUT": "7"}, {"lut": 8.0}], "operation": "Dec"})
    assert ([core.lut for core in file.shake_cores], file.operation) == ([7, 8], "decaps")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"shake_cores": [{"luts": 1}]}, "shake_cores 1: unknown key 'luts'. Did you mean lut?"),
        ({"shake_cores": [{"lut": 1}, {}]}, "shake_cores 2: lut is missing."),
        ({"shake_cores": [{"lut": 0}]}, "shake_cores 1: lut must be a whole number of 1 or more"),
        ({"shake_cores": [{"lut": True}]}, "shake_cores 1: lut must be a whole number"),
        ({"shake_cores": [3]}, "shake_cores 1 must be a table, not 3."),
        ({"description": 5}, "description must be text in quotes, not 5."),
        ({"kind": "cpld"}, "kind must be 'fpga' or 'asic', not 'cpld'."),
        ({"kind": "fpga", "Kind": "asic"}, "kind is given twice."),
        ({"operation": "sign"}, "operation: unknown operation 'sign'."),
        ({"xyz": 1}, "unknown key 'xyz'. The keys here are kind, description"),
    ],
)
def test_a_fault_names_its_place_and_its_cause(table, message):
    with pytest.raises(InputError) as refusal:
        validate(File, table)
    assert str(refusal.value).startswith(message)
