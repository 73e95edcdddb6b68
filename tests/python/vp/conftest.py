"""Builds small programs with the kit that users copy.

A test that takes `board` runs on `basic`, unless it or its module parametrizes that name.
"""

import shutil
import subprocess
from functools import cache

import pytest

from frodosim.vp.programs import copy_kit

RISCV = ["riscv64-unknown-elf-gcc", "-mabi=ilp32", "-misa-spec=2.2"]
COMPILERS = {
    "basic": [*RISCV, "-march=rv32im"],
    "virt": [*RISCV, "-march=rv32imac"],
    "mps2-an386": ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb"],
}
BARE = ["-ffreestanding", "-nostdlib", "-O2", "-g"]


@pytest.fixture
def board():
    return "basic"


@pytest.fixture(params=COMPILERS)
def each_board(request):
    """For tests of the bundled programs, which exist only where their compiler does."""
    _compiler(request.param)
    return request.param


@pytest.fixture
def compiler(board):
    return _compiler(board)


def _compiler(board):
    if board == "mps2-an386" and not shutil.which(COMPILERS[board][0]):
        pytest.skip("needs gcc-arm-none-eabi, which `./run test --full` installs")
    return COMPILERS[board]


@pytest.fixture(scope="session")
def kits(tmp_path_factory):
    @cache
    def compiled(board, *options):
        folder = tmp_path_factory.mktemp("kit")
        sources = [path for path in copy_kit(folder, board) if path.suffix in (".c", ".S")]
        subprocess.run([*_compiler(board), *BARE, *options, "-c", *sources], cwd=folder, check=True)
        return folder

    return compiled


@pytest.fixture
def kit(kits, board):
    """The kit, with an object file for each of its sources."""
    return kits(board)


@pytest.fixture
def build(kits, board, compiler, tmp_path):
    """An ELF file from C or a C file, linked with the whole kit or with the objects named."""

    def compile_c(code, *options, objects="*.o", script="link.ld"):
        source, elf = code, tmp_path / "program.elf"
        if isinstance(code, str):
            source = tmp_path / "program.c"
            headers = () if "#include" in code else ("board", "frodo", "kem", "string")
            source.write_text("".join(f'#include "{name}.h"\n' for name in headers) + code)
        kit = kits(board, *(each for each in options if str(each).startswith(("-mfloat", "-mfpu"))))
        linked = sorted(kit.glob(objects))
        command = [*compiler, *BARE, f"-I{kit}", "-T", kit / script, source, *linked, *options]
        subprocess.run([*command, "-lgcc", "-o", elf], check=True)
        return elf

    return compile_c


@pytest.fixture
def assemble(kit, compiler, tmp_path):
    """An ELF file of only these instructions, from the bottom of RAM. `exit` ends with a0."""

    def assemble_text(code, *options):
        source, elf = tmp_path / "bare.S", tmp_path / "bare.elf"
        source.write_text(
            ".macro exit\n lui t6, 0x10003\n sw a0, 0(t6)\n .endm\n"
            ".macro function name\n .type \\name, @function\n \\name:\n .endm\n"
            f".global _start\n _start:\n{code}\n"
        )
        command = [*compiler, *BARE, f"-T{kit}/link.ld", source, *options, "-o", elf]
        subprocess.run(command, check=True)
        return elf

    return assemble_text


@pytest.fixture
def thumb(tmp_path):
    """The same for the Cortex-M4, with binutils alone. `exit` ends with r0, and changes r1 and sp.

    The labels `fault`, `svc`, `pendsv`, `systick` and `irq0` are handlers, if there are such.
    """

    def assemble_text(code):
        names = ["0", "fault", *"0" * 7, "svc", "0", "0", "pendsv", "systick", "irq0"]
        vectors = ", ".join(
            f"{name} + 1" if name != "0" and f"{name}:" in code else "0" for name in names
        )
        (tmp_path / "bare.s").write_text(
            ".syntax unified; .thumb; .cpu cortex-m4; .fpu fpv4-sp-d16\n"
            ".macro exit; ldr r1, =0x40032000; str r0, [r1]; .ltorg; .endm\n"
            f".word 0x20001000, _start + 1, {vectors}\n.global _start\n_start:\n{code}\n"
        )
        for command in (
            "as -g bare.s -o bare.o",
            "ld -Ttext=0 -Tdata=0x20002000 bare.o -o bare.elf",
        ):
            subprocess.run(f"arm-none-eabi-{command}".split(), cwd=tmp_path, check=True)
        return tmp_path / "bare.elf"

    return assemble_text


@pytest.fixture(scope="session")
def programs(root):
    return root / "tests" / "firmware"
