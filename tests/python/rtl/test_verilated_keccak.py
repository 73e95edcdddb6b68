"""examples/verilated_keccak: the reference RTL's Keccak as a user's own core in the model."""

import re
import shutil
import subprocess

import pytest

from frodosim import Accelerator
from frodosim.rtl import write_rtl


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.full
def test_it_gives_the_built_in_cores_secret_and_makes_rows_as_fast(root, tmp_path):
    installed, source, build = (tmp_path / name for name in ("installed", "example", "build"))
    run("cmake", "--install", root / "build/model", "--prefix", installed)
    shutil.copytree(root / "examples/verilated_keccak", source)
    rtl = write_rtl("ref-t16", tmp_path / "rtl").folder
    prefixes = f"-DCMAKE_PREFIX_PATH={installed};{root}/.local/usr"
    run("cmake", "-S", source, "-B", build, f"-DRTL={rtl}", prefixes)
    run("cmake", "--build", build)
    shown = run(build / "verilated_keccak")

    built_in = Accelerator("dls26-t16", "FrodoKEM-640-SHAKE")
    sizes = built_in.parameter_set
    keys = built_in.keygen(bytes(range(sizes.keygen_random_bytes)))
    sent = built_in.encaps(keys.pk, bytes(range(sizes.encaps_random_bytes)))
    assert f"secret {sent.ss.hex()}, at both ends" in shown
    assert re.findall(r"(\d+) to make a row", shown) == 3 * [str(sent.outcome.row_make_cycles)]
