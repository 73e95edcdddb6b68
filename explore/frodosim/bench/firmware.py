"""The bundled programs on the virtual prototype, without Python's start-up."""

from collections.abc import Callable
from functools import partial

from frodosim import vp
from frodosim.bench.operations import DESIGN
from frodosim.bench.yardstick import Figure, ratio, timed
from frodosim.errors import CheckError

_SET = "FrodoKEM-640-SHAKE"


def kem() -> list[Figure]:
    """With the driver that sleeps and the one that polls; then what each kind of watching costs."""
    figures = [
        ratio(f"vp {program}, {_SET}", 200, _timer(program), repeats=9)
        for program in ("kem", "kem-polled")
    ]
    figures.append(ratio(f"vp soft, {_SET}", None, _timer("soft"), repeats=1))
    watched = _timer("soft", profile=True, check=True)
    figures.append(ratio("vp soft --profile --check", 3, watched, 1, _timer("soft"), "× vp soft"))
    return figures


def _timer(program: str, profile: bool = False, check: bool = False) -> Callable[[], float]:
    def run() -> None:
        result = vp.run(program, DESIGN, _SET, profile=profile, check=check)
        if result.exit_code != 0:
            raise CheckError(f"{program} failed: {result.error or result.output}")

    return partial(timed, run)
