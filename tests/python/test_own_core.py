"""examples/own_core, built as a user would: outside the tree, against the installed package."""

import re
import shutil
import subprocess

import pytest


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_a_stalling_keccak_gives_the_right_bytes_and_its_stalls_show(root, tmp_path):
    if not (root / "build/model/libfrodosim.a").exists():
        pytest.skip("needs the build that ./run makes")
    installed, source, build = tmp_path / "installed", tmp_path / "own_core", tmp_path / "build"
    run("cmake", "--install", root / "build/model", "--prefix", installed)
    shutil.copytree(root / "examples/own_core", source)
    run("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={installed};{root}/.local/usr")
    run("cmake", "--build", build)
    shown = run(build / "own_core", tmp_path / "waves")
    assert shown.endswith("The bytes match.\n")

    rows = re.findall(r"(?m)^(\w+) +(built-in|ours) +([\d ]+)$", shown)
    counts = {(operation, core): list(map(int, rest.split())) for operation, core, rest in rows}
    for operation in ("keygen", "encaps", "decaps"):
        built_in, ours = counts[operation, "built-in"], counts[operation, "ours"]
        extra = [got - expected for got, expected in zip(ours, built_in, strict=True)]
        # Each of the 640 x 8 blocks of A has 24 or 25 steps, which stall a quarter of the time.
        assert extra[1] == pytest.approx(640 * 8 * 25 / 3, rel=0.03)
        assert extra[0] == sum(extra[1:])

    with (tmp_path / "waves.vcd").open() as waves:
        header = waves.read(4000)
    assert {"shake0_valid", "distributor0_ready", "matrix_busy"} <= set(header.split())
