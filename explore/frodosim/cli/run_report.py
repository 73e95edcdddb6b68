"""The report that `frodosim run` prints: the answer first, then the reasons."""

from typing import Any

from frodosim import _core
from frodosim.cli.printing import print_heading, print_knob_notes, print_table, print_text
from frodosim.simulation.checked import is_standard
from frodosim.simulation.trial import Trial

Summary = dict[str, Any]

_BAR_WIDTH = 20
_AREAS = {
    "lut": "LUTs",
    "ff": "flip-flops",
    "dsp": "DSPs",
    "bram": "BRAMs",
    "io_bram": "I/O BRAMs",
    "area_mm2": "mm² in all",
    "logic_mm2": "of logic",
    "memory_mm2": "of memory",
    "io_mm2": "of I/O buffers",
}


def print_report(trial: Trial, summary: Summary) -> None:
    _answer(trial, summary)
    for section in (_phases, _stalls, _blocks, _memories, _costs, _energy, _what_if, _notes):
        section(summary)
    if summary["files"]:
        print()
        print_text(f"Wrote {', '.join(map(str, summary['files']))}")


def _answer(trial: Trial, summary: Summary) -> None:
    time = f"{summary['time_ms']:.3g} ms at {summary['cost']['frequency_mhz']:.0f} MHz"
    print_heading(f"{trial.title}    {summary['cycles']:,} cycles    {time}")
    if summary["description"]:
        changed = trial.design.label != trial.design.name
        print_text(("Changed from: " if changed else "") + summary["description"])
    print()
    print_text(summary["bottleneck"]["sentence"])
    print()
    print_text(_checked(trial))
    if trial.rejected:
        print_text("The ciphertext is not valid for this key, so the secret is the rejection one.")
    if trial.given and trial.result.ss and not any(p.stem == "ss" for p in summary["files"]):
        print_text(f"ss = {trial.result.ss.hex()}")


def _checked(trial: Trial) -> str:
    if trial.check == "known_answer":
        return f"The bytes match the known answer (record {trial.record})."
    outside = "The generator of A is outside the standard, so no known answer applies. "
    lead = "" if is_standard(trial.design) else outside
    if trial.check == "other_party":
        return f"{lead}The bytes are checked against the other party's secret, which matches."
    return (
        f"{lead}The bytes are not checked: these inputs have neither a known answer nor the other "
        "party's secret."
    )


def _table(header: list[str], rows: list[list[Any]]) -> None:
    print()
    print_table(header, rows)


def _share(cycles: int, summary: Summary) -> list[object]:
    return [cycles, f"{cycles / summary['cycles']:.1%}"]


def _bar(cycles: int, summary: Summary) -> str:
    whole, eighths = divmod(round(8 * _BAR_WIDTH * cycles / int(summary["cycles"])), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths]


def _phases(summary: Summary) -> None:
    phases = summary["phases"].items()
    rows = [[name, *_share(n, summary), _bar(n, summary)] for name, n in phases if n]
    _table(["Phase", "Cycles", "Share", ""], rows)
    print_text(
        f"Not counted: {summary['transfer_cycles']:,} transfer cycles, to move inputs and outputs "
        f"over a bus of {summary['knobs']['bus.width_bits']} bits."
    )


def _stalls(summary: Summary) -> None:
    stalls = sorted(summary["stalls"].items(), key=lambda stall: -stall[1])
    rows = [[reason, *_share(n, summary), _core.STALLS[reason]] for reason, n in stalls if n]
    working = ["working", *_share(summary["mac_cycles"], summary), ""]
    _table(["Multiplier", "Cycles", "Share", "Stalled by"], [working, *rows])


def _blocks(summary: Summary) -> None:
    busy = {name: block["busy_cycles"] for name, block in summary["blocks"].items()}
    rows = [[name, *_share(n, summary), _bar(n, summary)] for name, n in busy.items()]
    _table(["Block", "Busy", "Utilization", ""], rows)


def _memories(summary: Summary) -> None:
    rows = [[name, *memory.values()] for name, memory in summary["memories"].items()]
    _table(["Memory", "Bits wide", "Words", "Ports", "Reads", "Writes"], rows)


def _costs(summary: Summary) -> None:
    cost = summary["cost"]
    area = ", ".join(
        f"{round(cost[key], 3):,} {unit}" for key, unit in _AREAS.items() if key in cost
    )
    clock = f"{cost['frequency_mhz']:g} MHz"
    if summary["knobs"]["clock.mhz"] != "auto":
        clock += f" as given (it meets {cost['max_frequency_mhz']:.0f})"
    figures = {
        "frequency": f"{clock}: {summary['ops_per_s']:,.0f} operations/s",
        "area": area.replace(".0 ", " "),
    }
    if cost["power_w"] is not None:
        figures["power"] = f"{cost['power_w']:.3g} W with every block busy"
    rows = [
        [name, cost[f"{name}_basis"] + _error(cost[f"{name}_error"]), text]
        for name, text in figures.items()
    ]
    _table([summary["technology"], "Basis", f"Estimate, of {summary['circuit']}"], rows)
    if "equivalent_lut" in cost:
        print_text(
            f"With its DSPs and BRAMs, that is {cost['equivalent_lut']:,} equivalent LUTs, "
            f"and {cost['device_share']:.0%} of the device."
        )
    if not cost["fits"]:
        print_text(f"Does not fit: the design {'; it '.join(summary['overflows'])}.")


def _energy(summary: Summary) -> None:
    if (total := summary["energy_uj"]) is None:
        print_text(summary["energy_source"])
        return
    blocks = sorted(summary["energy"].items(), key=lambda block: -sum(block[1].values()))
    rows = [
        [name, *(f"{uj:,.1f}" for uj in parts.values()), f"{sum(parts.values()) / total:.1%}"]
        for name, parts in blocks
    ]
    heading = f"Energy: {total:,.0f} µJ{_error(summary['energy_error'])}"
    _table([heading, "Active", "Idle", "Leakage", "Share"], rows)
    print_text(summary["energy_source"])


def _error(relative: float) -> str:
    return f" ±{relative:.0%}" if round(100 * relative) else ""


def _what_if(summary: Summary) -> None:
    area = "equivalent_lut" if "lut" in summary["cost"] else "area_mm2"
    now = summary | summary["cost"]
    rows = [
        [
            " ".join(f"{knob}={str(to).lower()}" for knob, to in tried["changes"].items()),
            tried["cycles"],
            *(f"{tried[key] / now[key] - 1:+.1%}" for key in ("cycles", "time_ms", area)),
            tried["cost_basis"] + ("" if tried["fits"] else ", does not fit"),
        ]
        for tried in summary["what_if"]
    ]
    if rows:
        _table(["What if (simulated)", "Cycles", "Change", "Time", "Area", "Basis"], rows)
    for row, tried in zip(rows, summary["what_if"], strict=True):
        if harm := tried["harm"]:
            longer = f"{harm['time_ratio'] - 1:.0%} longer"
            print_text(f"With {row[0]}, {harm['parameter_set']} would take {longer}.")


def _notes(summary: Summary) -> None:
    print()
    if reason := summary["not_buildable"]:
        print_text(f"{reason[0].upper()}{reason[1:]}")
    else:
        print_text(
            f"The reference RTL builds this design, {summary['own_rtl']}: `frodosim rtl` writes it."
        )
    if summary["masking"]:
        print_text(summary["masking"])
    print_knob_notes(note.values() for note in summary["notes"])
