"""Each CPU's registers, as gdb is told of them and as the platform numbers them."""

from itertools import groupby
from typing import NamedTuple

from frodosim.vp.board_file import CORTEX_M4


class Register(NamedTuple):
    feature: str
    name: str
    number: int  # gdb's
    parts: tuple[int, ...]  # the platform's number for each of its words, from the lowest
    type: str = "int"


_FIRST_CSR = 65
_CSRS = {"mstatus": 0x300, "misa": 0x301, "mie": 0x304, "mtvec": 0x305, "mcountinhibit": 0x320}
_CSRS |= {"mscratch": 0x340, "mepc": 0x341, "mcause": 0x342, "mtval": 0x343, "mip": 0x344}
_CSRS |= {"mcycle": 0xB00, "minstret": 0xB02, "mcycleh": 0xB80, "minstreth": 0xB82}
_CSRS |= {"mhartid": 0xF14}
_FIRST_FLOAT, _FIRST_SPECIAL, _FPSCR = 32, 64, 17
_SPECIAL = {"msp": 8, "psp": 9, "primask": 16, "basepri": 17, "faultmask": 19, "control": 20}
_TYPES = dict.fromkeys(["pc", "x1"], "code_ptr") | dict.fromkeys(["sp", "x2", "x8"], "data_ptr")


def registers(cpu: str) -> list[Register]:
    """The general ones come first, and are those of the packets g and G."""
    if cpu == CORTEX_M4:
        general = [*(f"r{n}" for n in range(13)), "sp", "lr", "pc", "xpsr"]
        doubles = [(f"d{n}", _FIRST_FLOAT + 2 * n) for n in range(16)]
        return [
            *_words("arm.m-profile", {name: n for n, name in enumerate(general)}),
            *(Register("arm.vfp", name, n, (n, n + 1), "ieee_double") for name, n in doubles),
            *_words("arm.vfp", {"fpscr": _FPSCR}),
            *_words("arm.m-system", {name: _FIRST_SPECIAL + n for name, n in _SPECIAL.items()}),
        ]
    general = [*(f"x{n}" for n in range(32)), "pc"]
    return [
        *_words("riscv.cpu", {name: n for n, name in enumerate(general)}),
        *_words("riscv.csr", {name: _FIRST_CSR + n for name, n in _CSRS.items()}),
    ]


def description(cpu: str) -> str:
    features = "".join(
        f'<feature name="org.gnu.gdb.{feature}">'
        + "".join(
            f'<reg name="{r.name}" bitsize="{32 * len(r.parts)}" regnum="{r.number}" '
            f'type="{r.type}"/>'
            for r in members
        )
        + "</feature>"
        for feature, members in groupby(registers(cpu), lambda register: register.feature)
    )
    architecture = "arm" if cpu == CORTEX_M4 else "riscv:rv32"
    return (
        f'<?xml version="1.0"?><target version="1.0"><architecture>{architecture}</architecture>'
        f"<osabi>none</osabi>{features}</target>"
    )


def _words(feature: str, numbers: dict[str, int]) -> list[Register]:
    return [
        Register(feature, name, n, (n,), _TYPES.get(name, "int")) for name, n in numbers.items()
    ]
