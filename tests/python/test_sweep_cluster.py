"""A sweep on a real Dask cluster, on loopback."""

import socket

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


def test_a_cluster_gives_the_same_points_as_the_pool():
    with distributed.LocalCluster(n_workers=1, **LOOPBACK) as local:
        points = frodosim.sweep(SPEC, scheduler=local.scheduler_address)
        assert local.scheduler.n_tasks == 5  # three designs, and two more that were published
    assert points.equals(frodosim.sweep(SPEC))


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
