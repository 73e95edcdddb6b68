"""The bundled program `kem` on the virtual prototype, without Python's start-up."""

from functools import partial

from frodosim.bench.operations import DESIGN
from frodosim.bench.yardstick import Figure, ratio, timed
from frodosim.errors import CheckError

_SET = "FrodoKEM-640-SHAKE"


def kem() -> list[Figure]:
    """With the driver that sleeps until an interrupt, and with the one that polls."""
    return [
        ratio(f"vp {program}, {_SET}", 200, partial(timed, partial(_run, program)), repeats=9)
        for program in ("kem", "kem-polled")
    ]


def _run(program: str) -> None:
    from frodosim import vp

    result = vp.run(program, DESIGN, _SET)
    if result.exit_code != 0:
        raise CheckError(f"{program} failed: {result.error or result.output}")
