"""Away from the checkout: a wheel, a git URL, a notebook, a fresh clone, a user who is not root.

Every folder here has a space in its name.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("install")]

NOBODY = 65534
SWEEP = (
    'base = "dls26-t16"\nparameter_sets = ["FrodoKEM-640-AES"]\n[axes]\nmatrix.lanes = [8, 16]\n'
)
NOTEBOOK = """
import nbclient, nbformat.v4 as v4
cells = ["import frodosim", "frodosim.Accelerator('dls26-t16', 'FrodoKEM-640-AES').keygen()",
         "len(frodosim.sweep('lanes.toml', out='from notebook'))"]
book = v4.new_notebook(cells=[v4.new_code_cell(cell) for cell in cells])
for cell in nbclient.execute(book).cells[1:]:
    print(cell.outputs[-1].data["text/plain"])
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *requirements):
    """A fresh one with these installed, and its folder of programs."""
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin" / "python", "-m", "pip", "install", "--no-compile", *requirements)
    return folder / "bin"


@pytest.fixture(scope="module")
def area():
    with tempfile.TemporaryDirectory(prefix="frodosim install ") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def repository(area, root):
    """The working tree as it stands, without what git ignores, committed in a new repository."""
    copy = area / "a repository"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=root)
    for name in filter(lambda name: (root / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, copy / name)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Copy"]):
        run(*git, *step)
    return copy


@pytest.fixture(scope="module")
def wheel(area, repository):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", area, repository)
    return next(area.glob("frodosim-*.whl"))


@pytest.fixture(scope="module")
def from_wheel(area, wheel):
    return environment(area / "from wheel", f"{wheel}[vp]", "nbclient", "ipykernel")


@pytest.fixture(scope="module")
def from_git(area, repository):
    url = repository.as_uri().replace("file://", "file://localhost")  # older pips need a host
    return environment(area / "from git", f"frodosim[vp] @ git+{url}")


@pytest.fixture
def folder(area):
    folder = Path(tempfile.mkdtemp(prefix="work ", dir=area))
    folder.chmod(0o777)
    (folder / "lanes.toml").write_text(SWEEP)
    return folder


def does_the_main_jobs(programs, folder, **options):
    def frodosim(*words):
        return run(programs / "frodosim", *words, cwd=folder, **options)

    assert "FrodoKEM-1344-SHAKE" in frodosim("reproduce")
    frodosim("sweep", "lanes.toml", "--out", "swept")
    assert (folder / "swept" / "points.csv").read_text().count(",ok,") == 6
    assert (folder / "swept" / "report.html").stat().st_size > 0
    for program in ("kem", "soft"):
        report = json.loads(frodosim("vp", program, "--parameter-set=FrodoKEM-640-AES", "--json"))
        assert report["exit_code"] == 0
        assert report["instructions"] > 0
    frodosim("vp", "--copy-kit", "kit")
    assert {"frodo.c", "link.ld", "start.S"} <= {path.name for path in (folder / "kit").iterdir()}


@pytest.mark.parametrize("installed", ["from_wheel", "from_git"])
def test_an_installed_package_reproduces_sweeps_and_runs_firmware(request, installed, folder):
    does_the_main_jobs(request.getfixturevalue(installed), folder)


def test_the_wheel_holds_the_package_and_its_types_and_nothing_else(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {"frodosim/_core/model.pyi", "frodosim/py.typed"} <= set(names)
    assert [name for name in names if not name.startswith("frodosim")] == []


def test_it_works_in_a_notebook(from_wheel, folder):
    variables = os.environ | {"PATH": f"{from_wheel}{os.pathsep}{os.environ['PATH']}"}
    shown = run(from_wheel / "python", "-c", NOTEBOOK, cwd=folder, env=variables).splitlines()
    assert shown[0].startswith("<Result FrodoKEM-640-AES keygen")
    assert shown[1] == "6"


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs without root")
def test_it_works_for_a_user_who_is_not_root(from_wheel, folder):
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    try:
        run(from_wheel / "python", "--version", cwd=folder, **user)
    except PermissionError:
        pytest.skip("this Python is in a folder that only root may enter")
    does_the_main_jobs(from_wheel, folder, env={"PATH": os.defpath, "HOME": str(folder)}, **user)


def test_without_systemc_the_build_says_what_to_install(repository, folder):
    hidden = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "PACKAGE")]
    command = ["cmake", "-S", repository, "-B", folder, f"-DCMAKE_FIND_ROOT_PATH={folder}", *hidden]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    assert "libsystemc-dev" in done.stderr


def test_two_first_runs_of_a_fresh_clone_both_print_clean_json(area, repository, folder):
    clone = area / "a clone"
    run("git", "clone", repository, clone)
    command = [clone / "run", "show", "dls26-t32", "--json"]
    both = [subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(each.communicate()[0])["knobs"]["matrix.lanes"] for each in both] == [32, 32]
    assert subprocess.run(command, capture_output=True).stderr == b""
    assert run("git", "status", "--porcelain", cwd=clone) == ""
