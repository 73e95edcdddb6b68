"""Builds small programs with the kit that users copy."""

import subprocess

import pytest

from frodosim.vp.programs import copy_kit

COMPILER = ["riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32", "-misa-spec=2.2"]
COMPILER += ["-ffreestanding", "-nostdlib", "-O2", "-g"]


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """The kit, with an object file for each of its sources."""
    folder = tmp_path_factory.mktemp("kit")
    sources = [path for path in copy_kit(folder) if path.suffix in (".c", ".S")]
    subprocess.run([*COMPILER, "-c", *sources], cwd=folder, check=True)
    return folder


@pytest.fixture
def build(kit, tmp_path):
    """An ELF file from C, linked with the board and the driver, or with the objects named."""

    def compile_c(code, *options, objects="*.o"):
        source, elf = tmp_path / "program.c", tmp_path / "program.elf"
        includes = "".join(f'#include "{name}.h"\n' for name in ("board", "frodo", "kem", "string"))
        source.write_text(includes + code)
        linked = sorted(kit.glob(objects))
        command = [*COMPILER, f"-I{kit}", f"-T{kit}/link.ld", source, *linked, *options, "-lgcc"]
        subprocess.run([*command, "-o", elf], check=True)
        return elf

    return compile_c


@pytest.fixture
def assemble(kit, tmp_path):
    """An ELF file of only these instructions, from the bottom of RAM. `exit` ends with a0."""

    def assemble_text(code, *options):
        source, elf = tmp_path / "bare.S", tmp_path / "bare.elf"
        source.write_text(
            ".macro exit\n lui t6, 0x10003\n sw a0, 0(t6)\n .endm\n"
            ".macro function name\n .type \\name, @function\n \\name:\n .endm\n"
            f".global _start\n _start:\n{code}\n"
        )
        subprocess.run([*COMPILER, f"-T{kit}/link.ld", source, *options, "-o", elf], check=True)
        return elf

    return assemble_text
