"""The benchmarks' arithmetic and output. No time is asserted."""

import json

import pytest

from frodosim import CheckError
from frodosim.bench.processes import run_python
from frodosim.bench.yardstick import Figure, ratio


def test_a_ratio_is_of_medians_and_leaves_out_the_warm_up():
    ours, theirs = iter([900, 6, 500, 4]), iter([1, 2, 2, 90])
    figure = ratio("example", 2.5, ours.__next__, 3, theirs.__next__)
    assert (figure.value, figure.seconds, figure.met) == (3, 6, False)


def test_a_target_may_be_a_floor():
    assert [Figure("", v, "", None, at_least=300).met for v in (299, 300)] == [False, True]


@pytest.mark.full
def test_a_process_is_charged_with_its_childs_memory():
    child = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'b\"x\" * 600_000_000'])"
    assert run_python("-c", child).peak_bytes > 600e6


def test_a_command_that_fails_is_not_timed():
    with pytest.raises(CheckError):
        run_python("-c", "raise SystemExit(3)")


@pytest.mark.full
def test_ten_thousand_runs_do_not_grow_the_process():
    report = json.loads(run_python("-m", "frodosim", "bench", "memory", "--json").output)
    assert report["figures"][0]["value"] < 1


@pytest.mark.full
def test_bench_reports_each_figure_with_its_target(cli):
    figures = cli("bench", "speed", "start-up", "vp", "--json").json["figures"]
    assert figures and all(figure["value"] > 0 and "at_most" in figure for figure in figures)
