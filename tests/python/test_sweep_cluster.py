"""A sweep on a real Dask cluster, on loopback."""

import asyncio
import socket
import subprocess
import sys

import pytest

import frodosim
from frodosim.errors import InputError
from frodosim.explorer import cluster

distributed = pytest.importorskip("distributed")

SPEC = {
    "parameter_sets": ["FrodoKEM-640-AES"],
    "axes": {"matrix.lanes": [8, 16, 24], "shake.unroll": [1, 5]},
}
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
LOOPBACK |= {"worker_dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
LOOPBACK_WORKER = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "nthreads": 1}
# A scheduler in a process that cannot import frodosim, with or without a worker that cannot either.
BARE = """
import sys, time
class Hide:
    def find_spec(self, name, *rest):
        if name == "frodosim":
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Hide())
import distributed
local = distributed.LocalCluster(n_workers=int(sys.argv[1]), processes=False, **{})
print(local.scheduler_address, flush=True)
while not local.scheduler.tasks:
    time.sleep(0.01)
print("busy", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def bare_cluster():
    started = []

    def start(workers):
        command = [sys.executable, "-c", BARE.format(LOOPBACK), str(workers)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes, stderr=subprocess.DEVNULL))
        return started[-1], started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_a_cluster_gives_the_same_points_and_its_scheduler_needs_no_frodosim(bare_cluster):
    _, address = bare_cluster(workers=0)

    async def work():
        async with distributed.Worker(address, **LOOPBACK_WORKER) as worker:
            points = await asyncio.to_thread(frodosim.sweep, SPEC, scheduler=address)
            assert worker.state.executed_count == 5  # three designs, and two more published
            return points

    assert asyncio.run(work()).equals(frodosim.sweep(SPEC))


@pytest.mark.full
def test_a_worker_without_frodosim_is_named(bare_cluster):
    with pytest.raises(InputError, match=r"^a worker of .* has no frodosim\. Install"):
        frodosim.sweep(SPEC, scheduler=bare_cluster(workers=1)[1])


def test_a_worker_with_an_earlier_frodosim_is_named(monkeypatch):
    monkeypatch.delattr("frodosim.explorer.worker.answer")
    with (
        distributed.LocalCluster(n_workers=1, processes=False, **LOOPBACK) as local,
        pytest.raises(InputError, match=r"^a worker has another build of frodosim"),
    ):
        frodosim.sweep(SPEC, scheduler=local.scheduler_address)


def test_another_version_of_dask_is_named(monkeypatch):
    theirs = distributed.versions.get_versions()
    theirs["packages"]["distributed"] = "2020.12.0"
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as local:
        monkeypatch.setitem(local.scheduler.handlers, "versions", lambda packages: theirs)
        with pytest.raises(InputError, match=r"the scheduler runs Dask 2020\.12\.0 on Python 3"):
            frodosim.sweep(SPEC, scheduler=local.scheduler_address)


@pytest.mark.full
def test_a_lost_scheduler_is_one_line(bare_cluster, tmp_path):
    scheduler, address = bare_cluster(workers=0)
    (tmp_path / "spec.toml").write_text('operations = "keygen"')
    words = ["sweep", tmp_path / "spec.toml", "--out", tmp_path / "out", "--scheduler", address]
    with subprocess.Popen(
        [sys.executable, "-m", "frodosim", *words], stderr=subprocess.PIPE
    ) as ran:
        assert scheduler.stdout.readline() == "busy\n"
        scheduler.kill()
        assert ran.stderr.read().decode() == f"frodosim: lost the Dask scheduler at {address}.\n"
    assert ran.returncode == 2


def test_a_cluster_with_no_workers_is_not_waited_for_forever(monkeypatch):
    monkeypatch.setattr(cluster, "_NO_WORKER_SECONDS", 0)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as local,
        pytest.raises(InputError, match="has no workers"),
    ):
        frodosim.sweep(SPEC, scheduler=local.scheduler_address)


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as held:  # bound, so that nothing else can be listening on it
        held.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler at tcp://127"):
            frodosim.sweep(SPEC, scheduler=f"tcp://127.0.0.1:{held.getsockname()[1]}")
