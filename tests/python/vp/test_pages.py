"""The commands and code in the firmware's pages, run as they stand."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from frodosim.simulation.checked import run_checked


def blocks(root, page, kinds):
    text = (root / "docs" / page).read_text()
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text)
    return [(kind, block) for kind, block in found if kind in kinds]


def run(*command, **options):
    """What it prints on both streams, with this Python's `frodosim` on the path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path} | options.pop("env", {})
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(command, env=variables, **streams, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_tutorial_goes_from_an_empty_folder_to_the_known_secret(root, tmp_path):
    script, expected = [], []
    for kind, block in blocks(root, "tutorial-firmware.md", ("c", "sh", "text")):
        if kind == "c":  # its first line names its file
            script.append(f"printf %s {shlex.quote(block)} > {block.split()[1]}")
        elif kind == "sh":
            script.append(block)
        else:
            expected.append(re.escape(block.strip()).replace("…", r"\w+"))
    shown = run("bash", "-ec", "\n".join(script), cwd=tmp_path)
    assert re.search(".*".join(expected), shown, re.DOTALL), shown
    assert run_checked("dls26-t16", "FrodoKEM-640-SHAKE")["encaps"].ss.hex() in expected[1]
    assert shown.count("warning") == 1  # of --check, and none of the compiler's


@pytest.mark.parametrize("page", ["tutorial-firmware.md", "software.md"])
def test_a_pages_compiler_flags_build_code_that_touches_a_csr(root, tmp_path, page):
    flags = re.search(r"riscv64-unknown-elf-gcc (-march.*) \\", (root / "docs" / page).read_text())
    (tmp_path / "csr.c").write_text(
        "long long _start(long long a) {"
        ' long b; __asm__("csrr %0, mcycle" : "=r"(b)); return a / b; }'  # needs libgcc too
    )
    run("riscv64-unknown-elf-gcc", *flags[1].split(), "csr.c", "-lgcc", cwd=tmp_path)


@pytest.mark.parametrize(("page", "tests"), [("peripheral.md", 2), ("virtual-prototype.md", 0)])
def test_the_python_in_a_page_runs(root, page, tests):
    ((_, code),) = blocks(root, page, ["python"])
    names = {}
    exec(code, names)
    assert len([test() for name, test in names.items() if name.startswith("test_")]) == tests


def check_example_platform(shown):
    known = run_checked("dls26-t32", "FrodoKEM-640-SHAKE")
    computed = re.findall(r"(\w+): compute (\d+)", shown)
    assert computed == [(name, str(result.cycles)) for name, result in known.items()]
    # Decapsulation with a held key: 2,442 beats in 11 bursts, to which its memory adds 2 cycles.
    assert f"transfer {2442 + 11 * (4 + 2)}\n" in shown
    assert shown.endswith("The secrets match.\n")


def test_the_example_platform_builds_against_the_installed_package(root, tmp_path):
    if not (root / "build/model/libfrodosim.a").exists():
        pytest.skip("needs the build that ./run makes")
    installed, moved, build = tmp_path / "installed", tmp_path / "moved here", tmp_path / "build"
    run("cmake", "--install", root / "build/model", "--prefix", installed)
    installed.rename(moved)
    headers = moved / "include/frodosim"
    text = "".join(path.read_text() for path in headers.rglob("*.hpp"))
    included = set(re.findall(r'#include "(.*)"', text))
    assert {name for name in included if (headers / name).exists()} == included != set()
    run("cp", "-r", root / "examples/platform", tmp_path)
    prefixes = f"-DCMAKE_PREFIX_PATH={moved};{root}/.local/usr"
    run("cmake", "-S", tmp_path / "platform", "-B", build, prefixes)
    run("cmake", "--build", build)
    check_example_platform(run(build / "my_platform"))


@pytest.mark.full
def test_the_page_installs_the_package_from_its_sources(root, tmp_path):
    for name in ("CMakeLists.txt", "cmake", "examples", "firmware", "model"):
        run("cp", "-r", root / name, tmp_path)
    ((_, script),) = blocks(root, "peripheral.md", ["sh"])
    variables = {"HOME": str(tmp_path), "CMAKE_PREFIX_PATH": f"{root}/.local/usr"}
    check_example_platform(run("bash", "-ec", script, cwd=tmp_path, env=variables))
