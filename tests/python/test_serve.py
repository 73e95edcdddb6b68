"""Engines under load, against queueing theory and against cases worked by hand."""

import csv
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import frodosim
from frodosim.costs import estimate
from frodosim.serve import fewest_engines, queueing, serve, sizing, statistics
from frodosim.serve.engines import Engines
from frodosim.serve.requests import read_arrivals
from frodosim.simulation.checked import run_checked
from frodosim.simulation.transfer import transfer_cycles

SET = "FrodoKEM-640-AES"
# A wide bus has few bursts, which keeps long runs quick.
WIDE = frodosim.load_design("dls26-t16", {"bus.width_bits": 128})
SLOW_BUS = frodosim.load_design("fast-t64", {"bus.width_bits": 128, "bus.latency_cycles": 1000})
IO = ("buffered", "double", "external")


def ms(design, cycles):
    return cycles / estimate(design, "zynq-ultrascale").frequency_mhz / 1000


def alone_ms(design, operation="encaps"):
    computed = run_checked(design, SET, [operation])[operation].cycles
    return ms(design, computed + transfer_cycles(design, SET, operation))


def served(design=WIDE, rate=None, **options):
    return serve(design, rate, parameter_set=SET, **options)


@pytest.mark.parametrize("load", [0.3, 0.6, 0.9])
def test_one_engines_mean_wait_meets_pollaczek_khinchine(load):
    service = alone_ms(WIDE)
    found = served(rate=1000 * load / service, bus="private", requests=40_000)
    formula = load * service / (2 * (1 - load))
    assert abs(found.queue_ms - formula) <= found.queue_error_ms < 0.2 * formula
    assert found.mean_ms == pytest.approx(found.queue_ms + service)
    assert found.engine_utilization == pytest.approx(load, abs=0.01)


def test_the_stated_errors_hold_the_true_figure_about_19_times_in_20():
    """On M/M/1 at a load of a half, where the time in the system is exponential with mean 2."""
    held = np.zeros(2)
    for seed in range(100):
        work, gaps = np.random.default_rng(seed).exponential([[1], [2]], (2, 10_000))
        walk = np.concatenate([[0], np.cumsum(work - gaps)[:-1]])
        latency = walk - np.minimum.accumulate(walk) + work  # Lindley's recursion
        p99_miss = abs(statistics.percentile(latency, 99) - 2 * math.log(100))
        held[0] += abs(latency.mean() - 2) <= statistics.mean_error(latency)
        held[1] += p99_miss <= statistics.percentile_error(latency, 99)
    assert all(held >= 88) and all(held < 100)


def test_a_shared_bus_is_never_faster_than_private_ones():
    shared, private = (
        served(SLOW_BUS, 15_000, engines=8, bus=bus, requests=2000) for bus in ("shared", "private")
    )
    assert (shared.latencies_ms >= private.latencies_ms).all()
    assert shared.bus_wait_ms > private.bus_wait_ms == 0


def test_throughput_stops_at_the_limit_of_the_bus_and_an_overload_gets_no_percentile():
    limit = 1000 / ms(SLOW_BUS, transfer_cycles(SLOW_BUS, SET, "encaps"))
    for engines in (16, 32):
        found = served(SLOW_BUS, 2 * limit, engines=engines, requests=2000)
        assert 0.98 * limit < found.throughput_per_s <= found.capacity_per_s <= limit * (1 + 1e-9)
        assert (found.overloaded, found.saturates_first) == (True, "bus")
        assert {found.mean_ms, found.p50_ms, found.p99_ms, found.max_ms} == {None}


def test_an_overload_begins_where_the_engines_are_always_busy():
    capacity = 3000 / alone_ms(WIDE)
    below, above = (
        served(rate=share * capacity, engines=3, bus="private", requests=200)
        for share in (0.999, 1.001)
    )
    assert (below.overloaded, above.overloaded, above.saturates_first) == (False, True, "engines")
    assert "too short" in below.summary()["warnings"][0]


@pytest.mark.parametrize(
    ("io", "hold_keys", "rate"),
    [
        ("buffered", False, 3000),
        ("double", False, 4000),
        ("double", True, 4000),
        ("external", False, 1000),
        ("streamed", False, 1000),
    ],
)
def test_real_data_and_a_replay_give_the_same_latencies(io, hold_keys, rate):
    array = {"matrix.dataflow": "array", "shake.cores": 2} if io == "streamed" else {}
    design = SLOW_BUS.replace({"memory.io": io} | array)
    mix = {(SET, "encaps"): 3, (SET, "decaps"): 2, ("eFrodoKEM-976-AES", "keygen+decaps"): 1}
    replayed, real = (
        serve(design, rate, mix=mix, engines=3, requests=60, hold_keys=hold_keys, real_data=real)
        for real in (False, True)
    )
    assert replayed.latencies_ms.tolist() == real.latencies_ms.tolist()
    assert real.bus_wait_ms > 0 and real.queue_ms > 0


def test_two_sets_of_buffers_hide_the_transfers():
    design = WIDE.replace({"memory.io": "double", "supports.operations": ["encaps"]})
    computing = ms(design, run_checked(WIDE, SET, ["encaps"])["encaps"].cycles)
    found = served(design, arrivals=[0] * 5)
    assert found.latencies_ms == pytest.approx(alone_ms(WIDE) + computing * np.arange(5))
    assert found.capacity_per_s == pytest.approx(1000 / computing)


def test_a_design_outside_the_standard_is_served_with_its_own_keys():
    design = WIDE.replace({"generator.kind": "trivium"})
    assert served(design, arrivals=[0]).max_ms == pytest.approx(alone_ms(design))


def test_held_keys_spare_every_request_but_an_engines_first():
    for operation, spared_bytes in [("encaps", 9616), ("decaps", 19888)]:
        found = served(arrivals=[0, 10, 20], operation=operation, hold_keys=True)
        first, second, third = found.latencies_ms
        assert first == pytest.approx(alone_ms(WIDE, operation))
        assert second == third <= first - ms(WIDE, spared_bytes / 16)


def test_a_file_of_arrivals_is_served_first_come_first_served(cli, tmp_path):
    (tmp_path / "log.csv").write_text(
        "Time ms;Operation\n1700000000000,5;keygen+decaps\n1700000000000,5;\n1700000000100,5;dec\n"
    )
    options = ["--set=bus.width_bits=128", "--parameter-set", SET, "--trace", tmp_path / "out.csv"]
    ran = cli("serve", "dls26-t16", "--arrivals", tmp_path / "log.csv", *options, "--json")
    keygen, encaps, decaps = (alone_ms(WIDE, each) for each in ("keygen", "encaps", "decaps"))
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [float(row["time_ms"]) for row in rows] == [0, 0, 100]
    expected = [keygen + decaps, keygen + decaps + encaps, decaps]
    assert [float(row["latency_ms"]) for row in rows] == pytest.approx(expected)
    assert [ran.json["p50_ms"], ran.json["p99_ms"]] == pytest.approx(expected[:2])
    assert ran.json["p99_error_ms"] is None


@pytest.mark.parametrize(
    "times", ["0.5 1250 2000.25", "0,5 1.250 2.000,25", "0.5 1,250 2,000.25", "5e-1 1'250 2'000.25"]
)
def test_times_are_read_as_each_country_writes_them(tmp_path, times):
    (tmp_path / "log.csv").write_text("note;time_ms\n;" + times.replace(" ", "\n;"))
    found = read_arrivals(tmp_path / "log.csv", WIDE, None, None)
    assert found.times_ms.tolist() == [0, 1249.5, 1999.75]


def test_a_list_is_an_overload_only_if_it_goes_on():
    step = alone_ms(WIDE) / 2
    assert not served(arrivals=np.arange(100) * step).overloaded
    long = served(arrivals=np.arange(300) * step)
    assert long.overloaded and long.max_ms == pytest.approx(301 * step, rel=1e-3)


def test_a_list_is_sized_by_its_own_run_though_its_rate_is_over_the_capacity():
    own = alone_ms(WIDE)
    found = served(arrivals=np.arange(120) * 0.998 * own, p99_ms=2 * own)
    assert (found.engines, found.overloaded) == (1, False)
    assert found.max_ms == pytest.approx(own * (1 + 119 * 0.002), rel=1e-3)


def test_a_list_that_keeps_to_one_key_at_a_time_has_the_capacity_of_that_order(tmp_path):
    design = frodosim.load_design("dls26-t64")
    rows = (f"{0.4 * i:.1f},{'e' * (i >= 150)}FrodoKEM-640-SHAKE,decaps" for i in range(300))
    (tmp_path / "log.csv").write_text("\n".join(["time_ms,parameter_set,operation", *rows]))
    found = serve(design, arrivals=tmp_path / "log.csv", hold_keys=True)
    assert not found.overloaded and found.max_ms < 0.43
    assert found.capacity_per_s > 2500


def test_a_burst_that_the_bus_cannot_carry_in_time_is_refused_without_a_run(monkeypatch):
    monkeypatch.delattr("frodosim.serve.engines.Engines.run")
    with pytest.raises(frodosim.InputError, match="wait too long for the shared bus"):
        serve("dls26-t64", arrivals=[0] * 300, p99_ms=2)


def test_a_burst_on_private_buses_takes_an_engine_for_each_that_fit_the_target():
    found = served(arrivals=[0] * 30, p99_ms=3.5 * alone_ms(WIDE), bus="private")
    assert found.engines == 10


@pytest.mark.parametrize(
    ("table", "span_ms"),
    [
        ("time_s 1767045074.000288 1767045074.597758", 597.47),
        ("time_ms 1767045074.000288 1767045074.597758", 0.59747),
        ("time_us 1.767045074000288e15 1767045074597758", 597.47),
    ],
)
def test_the_report_leads_with_a_lists_span_and_rate(cli, tmp_path, table, span_ms):
    (tmp_path / "log.csv").write_text(table.replace(" ", "\n"))
    said = cli("serve", "dls26-t16", "--arrivals", tmp_path / "log.csv").out.splitlines()[1]
    assert said.startswith(f"The list has 2 requests in {span_ms:.3g} ms: ")
    assert said.endswith("1.67 a second." if span_ms > 1 else "1,674 a second.")


def test_near_the_capacity_a_lucky_run_does_not_save_an_engine():
    """By Kingman's bound, one engine at a load of 0.99 has a p99 of 230 times a request's own."""
    own = alone_ms(WIDE)
    assert served(rate=990 / own).p99_ms < 130 * own
    found = served(rate=990 / own, p99_ms=130 * own)
    assert (found.engines, found.unsettled_engines) == (2, 1)


@pytest.mark.parametrize("load", [0.7, 0.9])
def test_a_target_under_the_true_percentile_is_never_called_met_and_one_well_over_it_is(load):
    def latencies(count, seed):  # of M/D/1, by Lindley's recursion
        walk = np.cumsum(1 - np.random.default_rng(seed).exponential(1 / load, count))
        return walk - np.minimum.accumulate(walk) + 1

    def is_met(target, run):
        return any(
            statistics.is_settled_under(
                statistics.percentile(run[:count], 99),
                statistics.percentile_error(run[:count], 99),
                target,
                count / statistics.requests_to_settle(load, 1),
            )
            for count in (10_000, 40_000, 160_000)
        )

    true = statistics.percentile(latencies(2_000_000, 99), 99)
    runs = [latencies(160_000, seed) for seed in range(20)]
    assert not any(is_met(0.9 * true, run) for run in runs)
    assert sum(is_met(2 * true, run) for run in runs) >= 18


@pytest.mark.parametrize(
    ("io", "rate"),
    [("buffered", 500), *(pytest.param(io, 6000, marks=pytest.mark.full) for io in IO)],
)
def test_the_formula_for_other_clocks_is_within_7_percent_of_the_simulation(io, rate):
    design, mix, target = WIDE.replace({"memory.io": io}), {(SET, "encaps"): 1}, 5
    system, requests = sizing.loaded(design, mix, 200, rate, "shared")
    sized = sizing.search(system, requests, target)
    slowest = queueing.slowest_clocks(system, requests, target, sized)
    edge = 200 * slowest[sized.engines - 1]
    assert fewest_engines(design, mix, 1.07 * edge, rate, target).engines == sized.engines
    assert fewest_engines(design, mix, 0.95 * edge, rate, target).engines == sized.engines + 1
    speeds = np.array([1, 0.99 * edge / 200, 0.01])
    assert queueing.engines_at(slowest, speeds) == pytest.approx(
        [sized.engines, sized.engines + 1, np.nan], nan_ok=True
    )


def test_a_target_gets_the_fewest_engines_that_meet_it():
    target = 1.5 * alone_ms(WIDE)
    found = served(rate=4000, p99_ms=target)
    assert (
        found.p99_ms + found.p99_error_ms
        <= target
        < served(rate=4000, engines=found.engines - 1).p99_ms
    )
    sized = fewest_engines(WIDE, {(SET, "encaps"): 1}, found.cost.frequency_mhz, 4000, target)
    assert (sized.engines, sized.p99_ms) == (found.engines, found.p99_ms)
    one = estimate(WIDE, "zynq-ultrascale").columns()
    assert found.cost.columns()["lut"] > found.engines * one["lut"]


@pytest.mark.full
def test_sizing_gives_up_once_more_engines_only_wait_for_the_bus(monkeypatch):
    """Ten engines have the least percentile here, and its error reaches over the target."""
    tried, run = set(), Engines.run

    def noted(self, requests, engines, **options):
        tried.add(engines)
        return run(self, requests, engines, **options)

    monkeypatch.setattr(Engines, "run", noted)
    with pytest.raises(frodosim.InputError, match="wait too long for the shared bus"):
        served(SLOW_BUS, 15_000, p99_ms=1.25)
    assert 10 < max(tried) < 16


def test_a_target_that_waiting_for_the_bus_puts_out_of_reach_is_refused():
    with pytest.raises(frodosim.InputError, match="wait too long for the shared bus"):
        served(SLOW_BUS, 15_000, p99_ms=1.01 * alone_ms(SLOW_BUS))


@pytest.mark.parametrize(
    ("options", "table", "message"),
    [
        ("--rate 0", "", "the rate must be a number above zero, not 0"),
        ("--rate nan", "", "the rate must be a number above zero"),
        ("--rate 1e-9", "", "Use a higher rate"),
        ("--rate 1,5", "", "is not a number"),
        ("", "", "either --rate PER_S or --arrivals FILE"),
        ("--rate 1 --engines 2 --p99-ms 5", "", "leave out --engines"),
        ("--rate 1 --p99-ms 0.5", "", "within 0.5 ms: a request takes 1.1"),
        ("--rate 1e5 --p99-ms 50", "", "the shared bus carries at most"),
        ("--rate 1e6 --p99-ms 50 --bus private", "", "limit of 256 engines"),
        ("--rate 1 --operation keygen+", "", "unknown operation"),
        ("--rate 1 --plot a.pdf", "", "must end in .png or .svg"),
        (
            f"--rate 1 --parameter-set {SET} --set supports.parameter_sets=FrodoKEM-976-AES",
            "",
            f"does not support {SET}",
        ),
        ("--rate 1 --operation keygen+dec --set supports.operations=keygen", "", "support decaps"),
        ("--rate 1 --hold-keys --set memory.io=external", "", "no buffer to hold a key"),
        ("", "time_ms\n1\n3\n2\n", "line 4: the times are out of order"),
        ("", "time_ms\n1\n-2\n", "line 3: time_ms is '-2', not a time"),
        ("", "time_ms;operation\n1,250;enc\n", "line 2: '1,250' is ambiguous"),
        ("", "time_ms,parameter_set\n1,Frodo\n", "line 2: unknown parameter set"),
        ("", "time_ms\n1.76705E+12\n1.76705E+12\n", "line 2: '1.76705E+12' has been rounded"),
        ("", "time_ms\n1767050000000\n1767050000000\n", "have lost their digits"),
        ("", "time_s\n1767045074\n1767045074\n1767045075\n", "have lost their digits"),
        ("", '"No.","Time"\n"1","0.1"\n', "'no., time', and needs one named time_ms, time_s or"),
        ("", "time_ms\n", "has no requests"),
        ("--seed 1", "time_ms\n1\n", "go with a rate"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, tmp_path, options, table, message):
    (tmp_path / "arrivals.csv").write_text(table)
    arrivals = ["--arrivals", tmp_path / "arrivals.csv"] * bool(table)
    ran = cli("serve", "dls26-t16", *options.split(), *arrivals)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_the_report_names_an_overload_and_says_that_it_replayed(cli):
    ran = cli("serve", "dls26-t16", "--rate", "20,000", "--requests=100")
    assert (ran.status, ran.out.count("Overload: 20,000 requests arrive")) == (0, 1)
    assert "replayed" in ran.out and "percentile" not in ran.out


def test_the_trace_has_every_stage_of_every_request_and_the_queue(tmp_path):
    found = served(arrivals=[0, 0, 0], engines=2)
    found.write_trace(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    slices = [each for each in events if each["ph"] == "X"]
    last = [each for each in slices if each["args"]["request"] == 2]
    assert (len(slices), len({each["tid"] for each in slices})) == (9, 6)
    assert [each["name"] for each in last] == ["fetch encaps", "compute encaps", "store encaps"]
    assert last[-1]["ts"] + last[-1]["dur"] == pytest.approx(1000 * found.max_ms, abs=0.01)
    assert [each["args"]["requests"] for each in events if each["ph"] == "C"] == [1, 0]


def test_the_commands_and_the_python_of_the_manual_run(root, tmp_path):
    page = (root / "docs/sizing.md").read_text()
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", page)).replace("./run", "frodosim")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shown = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, text=True
    )
    assert shown.count("99% of them done within") == script.count("frodosim serve") > 0
    assert shown.startswith(re.search(r"(?s)```text\n(.*?)```", page)[1])
    assert (tmp_path / "load.png").read_bytes().startswith(b"\x89PNG")
    names = {}
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", page)), names)
    documented = re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\| (`[a-z].*?) \|", page)))
    assert set(documented) <= names["service"].summary().keys()
