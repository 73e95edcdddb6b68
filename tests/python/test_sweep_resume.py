"""Nothing is lost: a sweep that is stopped in any way goes on, and ends with the same tables."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import frodosim
from frodosim.errors import InputError
from frodosim.explorer import journal, pool
from frodosim.explorer.measure import Task, fingerprint
from frodosim.explorer.spec import load_spec
from frodosim.explorer.sweeping import explore
from frodosim.explorer.worker import answer

pytestmark = pytest.mark.xdist_group("sweep_resume")

SPEC = 'parameter_sets = ["FrodoKEM-976-AES"]\naxes.matrix.lanes = { from = 8, to = 55 }\n'
POINTS = 3 * (48 + 2)  # with dls26-t32 and dls26-t64, which the report marks
TINY = {"parameter_sets": ["FrodoKEM-640-AES"], "operations": ["keygen"]}


def tables(folder):
    return [(folder / name).read_bytes() for name in ("points.csv", "designs.csv", "report.html")]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    path = tmp_path_factory.mktemp("spec") / "lanes.toml"
    path.write_text(SPEC)
    return path


@pytest.fixture(scope="module")
def whole(spec):
    """The tables of a run that nothing disturbed."""
    frodosim.sweep(spec, out=spec.parent / "whole", jobs=2)
    return tables(spec.parent / "whole")


@pytest.fixture
def start(spec, tmp_path):
    started = []

    def run(**options):
        command = [sys.executable, "-m", "frodosim", "sweep", spec, "--out", tmp_path, "--jobs=1"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def part_way(start, tmp_path):
    """A sweep that has stored some points, and its one worker, which is paused."""
    process = start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for(lambda: (tmp_path / "journal.txt").exists() and (tmp_path / "journal.txt").read_text())
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    [worker] = (int(p) for p in children if "LokyProcess" in Path(f"/proc/{p}/cmdline").read_text())
    os.kill(worker, signal.SIGSTOP)
    yield process, worker
    if alive(worker):
        os.kill(worker, signal.SIGKILL)


def resume(spec, folder):
    found = explore(load_spec(spec), folder, jobs=2)
    assert 0 < found.reused < POINTS == found.reused + found.simulated
    return tables(folder)


def test_a_killed_sweep_leaves_no_worker_and_goes_on(part_way, spec, whole, tmp_path):
    process, worker = part_way
    with pytest.raises(InputError, match="another sweep is running"):
        frodosim.sweep(spec, out=tmp_path)
    process.send_signal(signal.SIGSTOP)
    os.kill(worker, signal.SIGCONT)
    process.kill()
    wait_for(lambda: not alive(worker))
    assert resume(spec, tmp_path) == whole


def test_ctrl_c_ends_the_workers_and_keeps_the_points(part_way, spec, whole, tmp_path):
    process, worker = part_way
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, alive(worker), "Traceback" in err) == (130, False, False)
    assert resume(spec, tmp_path) == whole


def test_a_dead_worker_is_replaced(part_way, whole, tmp_path):
    process, worker = part_way
    os.kill(worker, signal.SIGKILL)
    assert process.wait(timeout=120) == 0
    assert tables(tmp_path) == whole


def test_a_full_disk_is_named_and_loses_nothing(start, spec, whole, tmp_path):
    process = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    _, err = process.communicate(timeout=120)
    assert process.returncode == 2
    assert "journal.txt: file too large. Finished points are kept" in err
    assert resume(spec, tmp_path) == whole


def test_a_design_that_always_kills_its_worker_is_one_failed_row(monkeypatch):
    def poisoned(lines):
        return os._exit(9) if '"bad"' in "".join(lines) else [*map(answer, lines)]

    monkeypatch.setattr("frodosim.explorer.worker.answer_all", poisoned)
    point = "FrodoKEM-640-AES keygen"
    tasks = (Task(key, fingerprint(), {}, [point]) for key in ("first", "bad", "last"))
    with closing(pool.Pool(1)) as workers:
        answers = {each.key: each for each in workers.run(tasks, 3)}
    assert "3 workers died" in answers["bad"].failures[point]
    assert answers["first"].points == answers["last"].points != {}


def test_a_damaged_line_of_the_journal_is_dropped(tmp_path):
    stored = journal.Journal(tmp_path / "journal")
    for key in "abc":
        stored.add(key, {"point": [1234]})
    text = (tmp_path / "journal").read_text()
    (tmp_path / "journal").write_text(text.replace("1234", "1235", 1)[:-4])
    journal.Journal(tmp_path / "journal").add("d", {"point": [5]})
    again = journal.Journal(tmp_path / "journal")
    assert [again.points(key) for key in "abcd"] == [{}, {"point": [1234]}, {}, {"point": [5]}]


@pytest.fixture
def rerun(tmp_path, monkeypatch):
    """How many points a spec simulates in a folder that already holds 8 and 16 lanes."""
    monkeypatch.setattr("frodosim.explorer.report.page.render_page", lambda found: "")

    def simulated(**keys):
        spec = TINY | {"axes": {"matrix.lanes": [8, 16]}} | keys
        return explore(load_spec(spec), tmp_path, jobs=1).simulated

    assert simulated() == 4
    return simulated


def test_a_grown_spec_simulates_only_what_is_new(rerun):
    assert rerun(constraints=["lut < 25000"], weights={"keygen": 2}) == 0
    assert rerun(axes={"aes.cores": [1], "matrix.lanes": [24, 16, 8]}) == 1
    assert rerun(operations=["encaps", "keygen"]) == 4


def test_a_sweep_that_grew_has_the_tables_of_one_that_ran_at_once(rerun, tmp_path):
    keys = {"operations": ["keygen", "decaps"], "axes": {"matrix.lanes": [8, 16]}}
    grown = frodosim.explore(TINY | keys, tmp_path, jobs=1)
    assert grown.reused == 4
    assert grown.designs.equals(frodosim.explore(TINY | keys, jobs=1).designs)


def test_nothing_is_reused_from_another_base_or_model(rerun, tmp_path):
    assert rerun(base=frodosim.load_design("dls26-t16", {"matrix.row_gap_cycles": 2})) == 2
    manifest = json.loads((tmp_path / "sweep.json").read_text())
    (tmp_path / "sweep.json").write_text(json.dumps(manifest | {"model": "an earlier one"}))
    assert rerun() == 4


def test_a_worker_with_another_model_is_refused():
    with closing(pool.Pool(1)) as workers, pytest.raises(InputError, match="another build"):
        list(workers.run(iter([Task("key", "another", {}, [])]), 1))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("points.csv", "mine", "not a sweep"),
        ("sweep.json", '{"my": "own"}', "not a sweep"),
        ("sweep.json", '{"kind": "frodosim sweep", "format": 2}', "in format 2"),
    ],
)
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=rf"^\S+ holds .*{cause}.*\. Choose [a-z ]+\.$"):
        frodosim.sweep(TINY, out=tmp_path)
    with pytest.raises(InputError, match="not a directory"):
        frodosim.sweep(TINY, out=tmp_path / name)
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {name: content}


def test_it_runs_from_a_thread():
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(frodosim.sweep, [TINY, TINY])
    assert first["cycles"].tolist() == second["cycles"].tolist() != []


def test_it_runs_from_a_script_with_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"import frodosim\nprint('once')\nprint(len(frodosim.sweep({TINY!r})))")
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert ran.stdout == "once\n1\n"
