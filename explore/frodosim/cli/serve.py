"""`frodosim serve`: engines under load."""

import argparse
import re
from pathlib import Path
from typing import Any

from frodosim import _core
from frodosim.cli.options import USUAL_SET, add_design, design_from, whole_number
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.design import ASSUMPTIONS
from frodosim.errors import InputError, counted, quoted
from frodosim.files import check_output
from frodosim.serve import Service, serve
from frodosim.serve.engines import BUSES, TRACED_REQUESTS
from frodosim.serve.requests import MOST_REQUESTS, USUAL_REQUESTS

_WRITERS = {
    ".png": Service.plot,
    ".svg": Service.plot,
    ".json": Service.write_trace,
    ".csv": Service.write_log,
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    add = parser.add_argument_group("the load", "Give --rate or --arrivals.").add_argument
    add("--rate", metavar="PER_S", type=_number, help="requests a second, arriving at random")
    add(
        "--arrivals",
        metavar="FILE",
        help="a CSV table: time_ms, time_s or time_us[, parameter_set, operation]",
    )
    add("--parameter-set", metavar="SET", help=USUAL_SET)
    add("--operation", metavar="OP[+OP]", help="such as keygen+decaps (default: encaps)")
    add(
        "--requests",
        metavar="N",
        type=whole_number(1, MOST_REQUESTS),
        help=f"how many arrive at the rate (default: {USUAL_REQUESTS:,}; --p99-ms may need more)",
    )
    add("--seed", metavar="N", type=whole_number(0), help="of the random arrivals (default: 0)")
    add("--hold-keys", action="store_true", help="requests share a key pair, which engines hold")

    add = parser.add_argument_group("the system", "Give --engines or --p99-ms.").add_argument
    add("--engines", metavar="N", type=whole_number(1, _core.MOST_ENGINES), help="default: 1")
    add("--p99-ms", metavar="X", type=_number, help="the fewest engines that end 99%% within X ms")
    add("--bus", type=str.lower, choices=BUSES, default="shared", help="default: shared")
    add("--technology", metavar="T", default="zynq-ultrascale", help="a name or a TOML file")
    add("--real-data", action="store_true", help="compute and check every request; slower")

    add = parser.add_argument_group("files").add_argument
    add("--plot", metavar="FILE", help="latency against load, as .png or .svg")
    add(
        "--trace",
        metavar="FILE",
        action="append",
        default=[],
        help=f".json for Perfetto (the first {TRACED_REQUESTS:,} requests), or .csv for a table",
    )


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    if (args.rate is None) == (args.arrivals is None):
        raise InputError("give either --rate PER_S or --arrivals FILE.")
    if args.engines is not None and args.p99_ms is not None:
        raise InputError("--p99-ms chooses the number of engines, so leave out --engines.")
    files = _outputs(args)
    service = serve(
        design,
        args.rate,
        arrivals=args.arrivals,
        engines=args.engines,
        p99_ms=args.p99_ms,
        parameter_set=args.parameter_set,
        operation=args.operation,
        bus=args.bus,
        requests=args.requests,
        seed=args.seed,
        technology=args.technology,
        hold_keys=args.hold_keys,
        real_data=args.real_data,
        progress=True,
    )
    for path in files:
        _WRITERS[Path(path).suffix.lower()](service, path)
    summary = service.summary() | {"files": files}
    if args.json:
        print_json(summary)
    else:
        _print_answer(service, summary)
        _print_time(service)
        _print_load(service)
        _print_cost(service)
        _print_caveats(service, summary)
    return 0


def _number(text: str) -> float:
    """20000, 20,000 or 2e4. A comma that may be a decimal one is refused."""
    grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text)
    try:
        return float(text.replace(",", "") if grouped else text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a number such as 2.5") from None


def _outputs(args: argparse.Namespace) -> list[str]:
    """Refuses a bad name before the run, and not after it."""
    if args.plot and Path(args.plot).suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{args.plot}: a picture's name must end in .png or .svg.")
    for path in args.trace:
        if Path(path).suffix.lower() not in _WRITERS:
            raise InputError(f"{path}: a trace's name must end in .json, .csv, .png or .svg.")
    files: list[str] = [*filter(None, [args.plot]), *args.trace]
    for path in files:
        check_output(path, args.arrivals)
    return files


def _print_answer(service: Service, summary: dict[str, Any]) -> None:
    kinds = summary["kinds"]
    work = ", ".join(
        f"{kind['parameter_set']} {kind['operation']}"
        + f" ({kind['share']:.0%})" * (len(kinds) > 1)
        for kind in kinds
    )
    bus = "a shared bus" if service.bus == "shared" else "private buses"
    print_heading(f"{service.engines} × {service.design.label} · {bus} · {work}")
    if summary["seed"] is None:
        rate = f": {_rate(service.rate_per_s)} a second" if service.span_ms else ""
        requests = counted(service.requests, "request")
        print_text(f"The list has {requests} in {_ms(service.span_ms)} ms{rate}.")
    if service.p99_ms is None:
        print_text(
            f"Overload: {_rate(service.rate_per_s)} requests arrive a second, and the system can "
            f"serve {_rate(service.capacity_per_s)}. The queue grows without limit, so there is no "
            "latency to give."
        )
        return
    print_text(
        f"{_rate(service.throughput_per_s)} requests a second, and 99% of them done within "
        f"{_ms(service.p99_ms, service.p99_error_ms)} ms."
    )
    if service.overloaded:
        print_text("Overload: the queue grows until the list ends, so a longer one would do worse.")
    if fewer := service.unsettled_engines:
        print_text(
            f"That meets the target of {service.target_p99_ms:g} ms. With {fewer}, the "
            "sampling error did not settle: more --requests may show that they are enough."
        )
    elif service.target_p99_ms:
        print_text(f"No fewer engines meet the target of {service.target_p99_ms:g} ms.")
    print()
    cells = [
        _ms(service.mean_ms, service.mean_error_ms),
        _ms(service.p50_ms, service.p50_error_ms),
        _ms(service.p99_ms, service.p99_error_ms),
        _ms(service.max_ms),
    ]
    print_table(["latency", "mean", "median", "99th percentile", "longest"], [["ms", *cells]])


def _print_time(service: Service) -> None:
    parts = {
        "in the queue": service.queue_ms,
        "waiting for the bus": service.bus_wait_ms,
        "transfer": service.transfer_ms,
        "compute": service.compute_ms,
    }
    known = {name: ms for name, ms in parts.items() if ms is not None}
    rows = [[name, _ms(ms), f"{ms / sum(known.values()):.0%}"] for name, ms in known.items()]
    print()
    print_table(["the mean request", "ms", "share"], rows)


def _print_load(service: Service) -> None:
    busy = {"engines": service.engine_utilization, "bus": service.bus_utilization}
    rows = [[name, f"{busy[name]:.0%}", _rate(most)] for name, most in service.limits_per_s.items()]
    print()
    print_table(["resource", "busy", "limit a second"], rows)
    first = "The bus saturates" if service.saturates_first == "bus" else "The engines saturate"
    print_text(f"{first} first. The system's capacity is {_rate(service.capacity_per_s)} a second.")


def _print_cost(service: Service) -> None:
    cost, columns = service.cost, service.cost.columns()
    if cost.technology.kind == "fpga":
        brams = float(columns["bram"]) + float(columns["io_bram"])
        area = f"{columns['lut']:,} LUTs, {columns['dsp']:,} DSPs and {brams:,g} BRAMs"
    else:
        area = f"{columns['area_mm2']:.3g} mm²"
    print()
    print_heading(f"The whole system in {cost.technology.name}, estimated for {cost.circuit}")
    print_text(
        f"{area} with the buffers (±{columns['area_error']:.0%}), at {cost.frequency_mhz:.4g} MHz "
        f"(±{columns['frequency_error']:.0%}, which every time above shares)."
    )
    if cost.overflows:
        print_text(f"It does not fit: it {'; it '.join(cost.overflows)}.")
    elif cost.technology.capacity:
        print_text(f"It fits, in {cost.device_share:.0%} of the device.")
    if cost.devices:
        print_text(f"The smallest part of the family that holds it is {cost.devices[0]}.")


def _print_caveats(service: Service, summary: dict[str, Any]) -> None:
    print()
    if summary["seed"] is None:
        print_text("The figures are exact for that list.")
    else:
        requests = counted(service.requests, "request")
        print_text(f"{requests}, Poisson, seed {summary['seed']}. ± is the 95% sampling error.")
    print_text(
        "Every request ran on real data, with its bytes checked."
        if service.real_data
        else "Each kind of operation ran once, with its bytes checked, and its compute time was "
        "then replayed, since data do not change it. --real-data runs them all."
    )
    print_text("Idealised: the dispatcher and the host's memory add no delay.")
    for kind, heading in ASSUMPTIONS.items():
        if knobs := dict.fromkeys(n["knob"] for n in summary["notes"] if n["kind"] == kind):
            print_text(f"{heading} in the design: {', '.join(knobs)}. See `frodosim run`.")
    for warning in summary["warnings"]:
        print_text(warning)
    for path in summary["files"]:
        print_text(f"Wrote {path}")


def _rate(per_s: float) -> str:
    return f"{per_s:,.0f}" if 100 <= per_s < 1e12 else f"{per_s:.3g}"


def _ms(value: float | None, error: float | None = None) -> str:
    """To three figures at least, and the error to the same place."""
    assert value is not None
    places = max(0, 2 - int(f"{value:.2e}".partition("e")[2])) if value > 1e-9 else 0
    return f"{value:,.{places}f}" + ("" if error is None else f" ± {error:,.{places}f}")
