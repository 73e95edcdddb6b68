"""The package works with the lowest version of each dependency that pyproject.toml allows."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sys.version_info >= (3, 12), reason="the lowest have wheels only for 3.11"),
]

# Between them, they reach every dependency.
TESTS = ["test_released.py", "test_stored.py", "test_files.py", "test_wrapped_keys.py"]
TESTS += ["test_schema.py", "test_technology_files.py", "test_plotting.py", "test_traces.py"]
TESTS += ["test_search.py", "test_sweep_spec.py", "test_sweep_tables.py", "test_sweep_page.py"]
TESTS += ["test_sweep_cluster.py", "test_serve.py", "vp/test_profile.py"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_lowest_versions_pass_the_tests_that_use_them(root, tmp_path):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    allowed = project["dependencies"] + extras["vp"] + extras["dask"]
    lowest = [re.sub(r">=([\d.]+).*", r"==\1", each) for each in allowed]
    assert all("==" in each for each in lowest)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    for_tests = "hypothesis", "playwright", "pytest-xdist", "pywellen"
    run(python, "-m", "pip", "install", *lowest, *for_tests)
    tests = [root / "tests/python" / name for name in TESTS]
    variables = os.environ | {"PYTHONPATH": str(root / "explore")}
    run(python, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'inner'}", *tests, env=variables)
