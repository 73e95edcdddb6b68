"""What a technology file may hold. Only users' files are checked against it."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, WrapValidator, create_model
from pydantic_core import PydanticCustomError

from frodosim.costs.bill import BLOCKS
from frodosim.costs.components import PARTS
from frodosim.files.schema import Section, must_be, validate

MAX_ROWS = 64
_PATHS = ("control", "adder", "keccak", "aes", "array", "array_aes")


def _whole(value: float) -> int:
    if not value.is_integer():
        raise PydanticCustomError("must_be", "a whole number")
    return int(value)


_RANGE = "a number from 1e-09 to 1e+09"
_InRange = Annotated[float, Field(ge=1e-9, le=1e9)]
Number = Annotated[_InRange, must_be(_RANGE)]
Amount = Annotated[_InRange | Annotated[float, Field(ge=0, le=0)], must_be(f"0 or {_RANGE}")]
Share = Annotated[float, Field(ge=0, le=1), must_be("a number from 0 to 1")]
Count = Annotated[Number, AfterValidator(_whole)]
Tally = Annotated[Amount, AfterValidator(_whole)]
Span = Annotated[tuple[Count, Count], must_be("the least and the most, such as [1, 6]")]
Bits = Annotated[Literal[16, 5, "16", "5"], AfterValidator(int), must_be("16 or 5")]
Ports = Annotated[Literal[1, 2, "1", "2"], AfterValidator(int), must_be("1 or 2")]


def _table(**keys: Any) -> Any:
    """Each key has a type, or a type and a default. With the default None it may be left out."""
    return create_model("Table", __base__=Section, **keys)


def _rows(fewest: int, **keys: Any) -> Any:
    def counted(rows: object) -> object:
        if not isinstance(rows, list) or not fewest <= len(rows) <= MAX_ROWS:
            raise PydanticCustomError("must_be", f"a list of {fewest} to {MAX_ROWS} tables")
        return rows

    return Annotated[list[_table(**keys)], BeforeValidator(counted)]  # type: ignore[misc]


def _amounts(*resources: str) -> dict[str, Any]:
    return dict.fromkeys(resources, (Amount, None))


def _file(
    logic: dict[str, Any], totals: dict[str, Any], assumed: dict[str, Any], **own: Any
) -> Any:
    price = _table(**_amounts(*logic))
    parts = dict.fromkeys((*PARTS, "sampler_lane"), (price, None))
    path = _table(base=Amount, step=Amount, least=Number, most=Number, error=Share)
    whole = {"design": str, "set": (Any, None), "with_cores": (StrictBool, False)}
    errors = {"error": Share, "area_error": (Share, 0)}
    synthesis = _table(
        tools=(str, ""),
        error=Share,
        lanes=Span,
        unroll=Span,
        flattened=(price, None),
        digests=(dict[str, str], None),
        keccak_ns=(Amount, None),
        paths=(_table(**dict.fromkeys(_PATHS, path)), None),
        array_lanes=(Span, None),
        prices=_table(**dict.fromkeys(BLOCKS, (dict[str, price], None))),  # type: ignore[valid-type]
    )
    return _table(
        format=(Any, None),
        extends=(str, ""),
        kind=str,
        area=(Literal["measured", "synthesis"], None),
        synthesis=(synthesis, None),
        description=(str, ""),
        circuit=(str, None),
        sources=dict[str, str],
        accelerator=(_rows(2, **whole, **logic, **totals, mhz=Number), None),
        matrix=(_rows(2, lanes=Count, multiplier_bits=(Bits, 16), **logic, mhz=Number), None),
        shake=(_rows(2, unroll=Count, **logic, mhz=Number), None),
        aes=(_table(stages=Count, **logic, mhz=Number), None),
        assumed=_table(
            error=Number, idle_share=(Share, None), routing=(Number, None), **assumed, **parts
        ),
        borrowed=(_table(clock=(Number, 1), power=(Number, 1), **errors), None),
        **own,
    )


def _or_name(device: object, as_table: Any) -> Any:
    return device if isinstance(device, str) else as_table(device)


_DEVICE = _table(**_amounts("lut", "ff", "dsp", "bram"))
_SHAPE = {"width_bits": Count, "depth": Count}
_A_CYCLE = _table(busy=Number, idle=Amount)
_ENERGY = _table(
    error=Share,
    leakage_w_per_mm2=Amount,
    blocks=_table(
        **dict.fromkeys(BLOCKS.values(), (_A_CYCLE, None)) | {"shake": _A_CYCLE, "rest": _A_CYCLE}
    ),
    ram=_rows(1, **_SHAPE, read_pj=Number, write_pj=Number),
)
_FILES = {
    "fpga": _file(
        {"lut": Count, "ff": (Tally, 0), "dsp": (Tally, 0)},
        {"bram": Amount, "power_w": (Number, None)},
        {
            "static_power_w": (Amount, 0),
            **_amounts("dsp_luts", "bram_luts"),
            "power_weights": _table(lut=Number, **_amounts("ff", "dsp", "bram")),
        },
        memory=_table(
            shapes=_rows(1, **_SHAPE),
            bram_each=Number,
            lutram_depth=(Tally, 0),
        ),
        device=(Annotated[_DEVICE, WrapValidator(_or_name)], None),
        family=(Literal["xcup", "xc7", "ecp5"], None),
        devices=(dict[str, _DEVICE], None),  # type: ignore[valid-type]
    ),
    "asic": _file(
        {"logic_mm2": Number},
        dict.fromkeys(("memory_mm2", "logic_power_w", "memory_power_w"), (Number, None)),
        {
            "dual_port_factor": (Number, None),
            "leakage_w_per_mm2": (_table(**_amounts("logic", "memory")), None),
        },
        memory=_table(
            macros=_rows(1, **_SHAPE, memory_mm2=Number, ports=(Ports, 1)),
            compiled=(StrictBool, None),
        ),
        energy=(_ENERGY, None),
        device=(_table(**_amounts("logic_mm2", "memory_mm2", "area_mm2")), None),
    ),
}


def checked(table: dict[str, Any], kind: str) -> dict[str, Any]:
    """The table as a bundled file would have it: keys in lower case, and numbers as numbers."""
    return dict(validate(_FILES[kind], table).model_dump(exclude_none=True, warnings=False))
