"""`frodosim costs`: a design's bill, with each item's count, price, source and range."""

import argparse
from typing import Any

from frodosim import costs
from frodosim.cli.options import add_design, design_from
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.costs.cost import area_columns
from frodosim.costs.technology import LOGIC, MEMORY, Area
from frodosim.design.buildable import is_buildable
from frodosim.rtl.bus import BUSES, bus_parameters

_UNITS = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "BRAM"}
_HEADINGS = _UNITS | {"logic_mm2": "Logic, mm²", "memory_mm2": "Memory, mm²"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument(
        "--technology",
        metavar="T",
        default="zynq-ultrascale",
        help=f"{', '.join(costs.technology_names())}, an FPGA part or a TOML file "
        "(default: %(default)s)",
    )
    parser.add_argument("--bus", choices=BUSES, help="with what `rtl --bus` adds to an array")


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    cost = costs.estimate(design, args.technology)
    own = costs.own_rtl(design, cost.technology) if is_buildable(design) else None
    if args.bus:
        bus_parameters(design)  # which refuses what it cannot build
        cost = costs.system_cost(design, cost.technology, 1)
        own = own and costs.system_cost(design, own.technology, 1)
    if args.json:
        rtl = own and {"technology": own.technology.name, **own.columns()}
        about = {"design": design.label, "technology": cost.technology.name}
        print_json(about | _document(cost) | {"reference_rtl": rtl})
        return 0
    print_heading(f"{design.label} · {cost.technology.name}")
    print_text(f"{_totals(cost)}. These figures are of {cost.circuit}.")
    if own and own.technology is not cost.technology:
        print_text(f"The reference RTL's own, on {own.technology.name}: {_totals(own)}.")
    if cost.overflows:
        print_text(f"It does not fit: it {'; it '.join(cost.overflows)}.")
    print()
    _print_bill(cost)
    print()
    timed = sorted(
        (block.frequency_mhz, block.name) for block in cost.blocks if block.frequency_mhz
    )
    print_table(["Path", "ns", "MHz"], [[name, 1000 / mhz, round(mhz)] for mhz, name in timed])
    return 0


def _document(cost: costs.Cost) -> dict[str, Any]:
    components = [
        {
            "name": block.name,
            "group": block.group,
            "count": block.lines[0].count if len(block.lines) == 1 else 1,
            "source": "; ".join(dict.fromkeys(each.price.source for each in block.lines))
            or "assumed",  # the device's static power
            **area_columns(cost.technology, (block,), exact=True),
            "area_error": _error(block),
            "frequency_mhz": block.frequency_mhz,
            "power_w": block.power_w if cost.technology.has_energy else None,
            "items": [
                {"item": item, "count": count, "price": price.area, "source": price.source}
                | {"error": price.error}
                for item, count, price in block.lines
            ],
        }
        for block in cost.blocks
    ]
    return {"circuit": cost.circuit, "components": components, "total": cost.columns()}


def _totals(cost: costs.Cost) -> str:
    area, clock = cost.area_trust, cost.frequency_trust
    if cost.technology.kind == "fpga":
        size = f"{cost.area['lut']:,.0f} LUTs ({area.basis}{_range(area.error, ', ')}), "
        size += f"{cost.size:,.0f} with the DSPs and BRAMs"
    else:
        size = f"{cost.size:.4g} mm² ({area.basis}{_range(area.error, ', ')})"
    return f"{size}, at {cost.frequency_mhz:.0f} MHz ({clock.basis}{_range(clock.error, ', ')})"


def _print_bill(cost: costs.Cost) -> None:
    resources = [*LOGIC[cost.technology.kind], MEMORY[cost.technology.kind]]

    def amounts(area: Area, count: float = 1) -> list[float | None]:
        found = {name: count * area.get(name, 0) for name in resources}
        return [(round(n) if name in ("lut", "ff") else n) or None for name, n in found.items()]

    rows: list[list[object]] = []
    for block in (each for each in cost.blocks if each.lines):
        whole = [*amounts(block.area), _range(_error(block))]
        if len(block.lines) > 1:
            rows.append([block.name, None, None, *whole, None])
        for item, count, price in block.lines:
            each = " + ".join(_amount(name, n) for name, n in price.area.items() if n)
            if len(block.lines) > 1:
                shown = [*amounts(price.area, count), _range(price.error * bool(block.spreads))]
                rows.append([f"· {item}", count, each, *shown, price.source])
            else:
                rows.append([f"{block.name}: {item}", count, each, *whole, price.source])
    rows.append(["total", None, None, *amounts(cost.area), _range(cost.area_trust.error), None])
    headings = ["Block and item", "Count", "Price", *map(_HEADINGS.__getitem__, resources)]
    print_table([*headings, "Range", "Source"], rows)


def _amount(resource: str, amount: float) -> str:
    number = f"{amount:,.0f}" if amount >= 1000 else f"{amount:.4g}"
    return f"{number} {_UNITS.get(resource, 'mm²')}"


def _error(block: costs.Block) -> float:
    return round(min(1.0, sum(map(abs, block.spreads.values()))), 4)


def _range(error: float, before: str = "") -> str:
    return f"{before}±{max(error, 0.01):.0%}" if error else ""
