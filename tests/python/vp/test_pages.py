"""The commands and code in the firmware's pages, run as they stand."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from frodosim import vp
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


def test_the_tutorial_goes_from_an_empty_folder_to_the_known_secret_on_the_rtl(root, tmp_path):
    script, expected = [], []
    for kind, block in blocks(root, "tutorial-firmware.md", ("c", "toml", "sh", "text")):
        if kind in ("c", "toml"):  # its first line names its file
            script.append(f"printf %s {shlex.quote(block)} > {block.split()[1]}")
        elif kind == "sh":
            script.append(block)
        else:
            expected.append(re.escape(block.strip()).replace("…", r"\w+"))
    shown = run("bash", "-ec", "\n".join(script), cwd=tmp_path)
    assert re.search(".*".join(expected), shown, re.DOTALL), shown
    assert run_checked("dls26-t16", "FrodoKEM-640-SHAKE")["encaps"].ss.hex() in expected[0]
    assert shown.count("warning") == 1  # of --check, and none of the compiler's


@pytest.mark.parametrize("page", ["tutorial-firmware.md", "../firmware/soft/README.md"])
def test_a_pages_compiler_flags_build_code_that_touches_a_csr(root, tmp_path, page):
    flags = re.search(r"riscv64-unknown-elf-gcc (-march.*) \\", (root / "docs" / page).read_text())
    (tmp_path / "csr.c").write_text(
        "long long _start(long long a) {"
        ' long b; __asm__("csrr %0, mcycle" : "=r"(b)); return a / b; }'  # needs libgcc too
    )
    run("riscv64-unknown-elf-gcc", *flags[1].split(), "csr.c", "-lgcc", cwd=tmp_path)


@pytest.mark.parametrize("page", ["peripheral.md", "firmware.md"])
def test_the_python_in_a_page_runs(root, page):
    ((_, code),) = blocks(root, page, ["python"])
    exec(code, {})


def test_the_manuals_board_file_makes_a_kit(root, tmp_path):
    ((_, text),) = blocks(root, "firmware.md", ["toml"])
    (tmp_path / "mine.toml").write_text(text)
    run("frodosim", "vp", "--board", "mine.toml", "--copy-kit", "kit", cwd=tmp_path)
    assert "LENGTH = 0x20000" in (tmp_path / "kit/link.ld").read_text()


@pytest.mark.parametrize("board", ["virt", "mps2-an386"])
@pytest.mark.parametrize("faults", [[], ["lost-interrupt"]])
def test_the_manuals_port_to_an_rtos_wakes_on_its_semaphore(root, build, tmp_path, board, faults):
    """A semaphore that sleeps stands in for the RTOS."""
    (tmp_path / "FreeRTOS.h").write_text("enum { pdFALSE, configTICK_RATE_HZ = 1000 };")
    (tmp_path / "semphr.h").write_text("""
        typedef int BaseType_t; typedef volatile uint32_t* SemaphoreHandle_t;
        static volatile uint32_t given;
        #define xSemaphoreCreateBinary() &given
        #define xSemaphoreTake(s, ticks) board_sleep(s, (ticks) * (BOARD_CLOCK_HZ / 1000)), *s = 0
        #define xSemaphoreGiveFromISR(s, yield) *s = *yield = 1
        #define portYIELD_FROM_ISR(yield) (void)yield""")
    ((_, port),) = blocks(root, "firmware.md", ["c"])
    main = """#include "kem.h"
    uint8_t pk[9616], sk[19888];
    int main(void) {
      frodo_port_init();
      return crypto_kem_keypair(pk, sk) ? -1 : frodo_accelerator.lost_interrupts;
    }"""
    result = vp.run(build(port + main, objects="[!p]*.o"), board=board, inject=faults)
    assert result.exit_code == len(faults)
    assert faults or result.cycles - result.transactions[0].end < 1000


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
    for name in ("CMakeLists.txt", "cmake", "examples", "explore", "firmware", "model"):
        run("cp", "-r", root / name, tmp_path)
    (_, script), _ = blocks(root, "peripheral.md", ["sh"])
    variables = {"HOME": str(tmp_path), "CMAKE_PREFIX_PATH": f"{root}/.local/usr"}
    check_example_platform(run("bash", "-ec", script, cwd=tmp_path, env=variables))


@pytest.mark.full
def test_the_readme_goes_from_a_brief_to_firmware_on_its_rtl(root, tmp_path):
    (tmp_path / "configs").symlink_to(root / "configs")
    ((_, script),) = blocks(root, "../README.md", ["sh"])
    shown = run("bash", "-ec", script.replace("./run", "frodosim"), cwd=tmp_path)
    assert list((tmp_path / "ip").glob("*.core"))
    assert run_checked("array-t32", "eFrodoKEM-976-AES")["encaps"].ss.hex() in shown
