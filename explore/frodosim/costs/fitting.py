"""Turns the measurements of `frodosim characterize` into a technology file."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from frodosim.costs.clock import Clock
from frodosim.costs.flow import Flow
from frodosim.costs.memory import Sram
from frodosim.costs.technology import DEFAULT_FLOWS, LOGIC, Area, scaled
from frodosim.costs.technology_file import FORMAT, bundled_flow, load_technology
from frodosim.costs.terms import BLOCKS, Terms, count_terms
from frodosim.design import Design, load_design
from frodosim.design.knobs import KNOBS, parse_knob
from frodosim.errors import InputError

Row = Mapping[str, Any]
Measured = Mapping[Design, Mapping[str, Row]]  # by design, then by instance
Prices = dict[str, dict[str, dict[str, float]]]  # by instance, term and resource

_PARENTS = {"xcup": "zynq-ultrascale", "xc7": "artix7"}
_ASIC_PARENT = "nangate45"
_CORES = ("shake_core", "aes_cores")
_FEWEST_DESIGNS = 3
_BY_COUNT: dict[str, Terms] = {"ff": {"pipeline_bit": 1}}


def technology_text(rows: Iterable[Row], target: str, wholes: Sequence[Row] = ()) -> str:
    """`target` is xcup, xc7, or the name of a cell library.

    Each of `rows` is one block of one design, and each of `wholes` a design that was flattened.
    """
    measured = by_design(rows)
    if len(measured) < _FEWEST_DESIGNS:
        raise InputError(f"a technology needs at least {_FEWEST_DESIGNS} synthesised designs.")
    kind = "fpga" if target in _PARENTS else "asic"
    lanes, unroll = ([each[knob] for each in measured] for knob in ("matrix.lanes", "shake.unroll"))
    spans = (min(lanes), max(lanes)), (min(unroll), max(unroll))
    flow = Flow(0, *spans, _prices(measured, LOGIC[kind]))
    misses = left_out_misses(measured, kind)
    if wholes:
        left = {name: _left_when_flattened(flow, wholes, name) for name in ("lut", "ff")}
        flow = flow._replace(flattened={name: shares.mean() for name, shares in left.items()})
        luts = left["lut"]
        misses += list((luts.sum() - luts) / (len(luts) - 1) / luts - 1)
    tools = sorted({str(row["tools"]) for blocks in measured.values() for row in blocks.values()})
    lines = [
        f"# Made by `frodosim characterize`, from {len(measured)} designs of the reference RTL.",
        f"format = {FORMAT}",
        f'extends = "{_PARENTS.get(target, _ASIC_PARENT)}"',
        f"description = {json.dumps(f'The reference RTL under Yosys, for {target}')}",
        'area = "synthesis"',
        *(_FPGA_LOANS if kind == "fpga" else _asic_loans(measured, flow)),
        "",
        "[synthesis]",
        f"tools = {json.dumps('; '.join(tools))}",
        f"error = {math.ceil(1000 * max(map(abs, misses))) / 1000}",
        f"lanes = {list(flow.lanes)}",
        f"unroll = {list(flow.unroll)}",
        *[f"flattened = {_inline(flow.flattened)}  # from {len(wholes)} whole designs"]
        * bool(wholes),
    ]
    for instance, prices in flow.prices.items():
        lines += ["", f"[synthesis.prices.{instance}]"] * bool(prices)
        lines += [f"{term} = {_inline(price)}" for term, price in prices.items()]
    return "\n".join(lines) + "\n"


def by_design(rows: Iterable[Row]) -> Measured:
    measured: dict[Design, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        measured[design_of(row)][row["block"]] = row
    return dict(measured)


def design_of(row: Row) -> Design:
    knobs = {name: parse_knob(name, str(row[name])) for name in row if name in KNOBS}
    return load_design("ref-t16", knobs)


def _left_when_flattened(flow: Flow, wholes: Sequence[Row], resource: str) -> np.ndarray:
    """For each design, its logic over its blocks' prices. Keccak and AES keep their boundaries."""
    shares = []
    for row in wholes:
        prices = {
            instance: flow.price(instance, terms).get(resource, 0)
            for instance, terms in count_terms(design_of(row)).items()
        }
        cores = sum(prices.pop(name) for name in _CORES)
        shares.append((float(row[resource]) - cores) / sum(prices.values()))
    return np.array(shares)


def left_out_misses(measured: Measured, kind: str) -> list[float]:
    """For each design, how far the others' prices miss its logic, but for Keccak and AES."""
    size, misses = LOGIC[kind][0], []
    for design, blocks in measured.items():
        others = {each: rows for each, rows in measured.items() if each != design}
        blind = Flow(0, (0, 0), (0, 0), _prices(others, [size]))
        terms = count_terms(design)
        own = [instance for instance in blocks if instance not in _CORES]
        predicted = sum(blind.price(each, terms.get(each, {})).get(size, 0) for each in own)
        if synthesised := sum(_amount(blocks[each], size) for each in own):
            misses.append(predicted / synthesised - 1)
    return misses


def _amount(row: Row, resource: str) -> float:
    if resource == "logic_mm2":
        return float(row["area_um2"] or 0) / 1e6
    return float(row[resource] or 0)


def _prices(measured: Measured, resources: Sequence[str]) -> Prices:
    counted = {design: count_terms(design) for design in measured}
    prices: Prices = {}
    for instance in BLOCKS:
        built = [d for d in measured if instance in measured[d] and instance in counted[d]]
        found = {}
        for resource in resources:
            points = [
                (counted[d][instance], _amount(measured[d][instance], resource)) for d in built
            ]
            is_library = resource == "logic_mm2"
            known = _by_analogy(measured, instance) if is_library else _BY_COUNT.get(resource, {})
            found[resource] = _fit(points, known)
        terms = counted[built[0]][instance] if built else {}
        by_term = {t: {name: fit[t] for name, fit in found.items() if t in fit} for t in terms}
        prices[instance] = {term: price for term, price in by_term.items() if price}
    return prices


def _by_analogy(measured: Measured, instance: str) -> dict[str, float]:
    """A cell library's prices, were a LUT and a flip-flop as large everywhere as in Keccak."""
    fpga = bundled_flow(DEFAULT_FLOWS["fpga"])
    cores = {
        design: blocks[_CORES[0]] for design, blocks in measured.items() if _CORES[0] in blocks
    }
    cells = sum(sum(fpga.keccak(design["shake.unroll"]).values()) for design in cores)
    mm2 = sum(_amount(row, "logic_mm2") for row in cores.values()) / max(cells, 1)
    prices = fpga.prices.get(instance, {})
    return {term: mm2 * (each.get("lut", 0) + each.get("ff", 0)) for term, each in prices.items()}


def _fit(points: Sequence[tuple[Terms, float]], known: Terms) -> dict[str, float]:
    """Least squares on relative errors.

    A term has its price in `known`, or none, if the points cannot tell it from those before it or
    would price it below zero.
    """
    amounts = np.array([amount for _, amount in points], float)
    if not amounts.any():
        return {}
    names = list(points[0][0])
    scale = np.maximum(amounts, amounts.max() / 100)
    counts = np.array([[terms[name] for name in names] for terms, _ in points]) / scale[:, None]
    free: list[int] = []
    for term in range(len(names)):
        if np.linalg.matrix_rank(counts[:, [*free, term]]) > len(free):
            free.append(term)
    while True:
        prices = np.array([known.get(name, 0) for name in names], float)
        prices[free] = 0
        prices[free] = np.linalg.lstsq(
            counts[:, free], amounts / scale - counts @ prices, rcond=None
        )[0]
        shares = (prices * counts.max(axis=0))[free]
        if not free or shares.min() > 1e-4:
            return {
                n: float(f"{price:.4g}") for n, price in zip(names, prices, strict=True) if price
            }
        del free[shares.argmin()]


_FPGA_LOANS = [
    "",
    "# Nothing was placed or routed, so the clock and the power are those of DLS26's RTL.",
    "borrowed = { error = 0.5, area_error = 0 }",
]


def _asic_loans(measured: Measured, flow: Flow) -> list[str]:
    """What a cell library cannot give is the bundled ASIC's, scaled."""
    parent = load_technology(_ASIC_PARENT)
    assert isinstance(parent.memory, Sram)
    area = 1 / flow.scale_to(parent)
    cores = {d["shake.unroll"]: blocks[_CORES[0]] for d, blocks in measured.items()}
    clock = Clock(parent).shake_ns(min(cores)) / float(cores[min(cores)]["delay_ns"])
    borrowed = {"clock": clock, "power": 1 / area, "error": 1}
    macros = [
        {"width_bits": width, "depth": depth, "memory_mm2": mm2 * area}
        for width, depth, mm2 in parent.memory.macros
    ]
    return [
        "",
        f"# A library has no RAMs, wires or activity. So these are {_ASIC_PARENT}'s, scaled by the",
        "# cores' area and by Keccak's delay. Put in your own where you have them.",
        f"borrowed = {_inline(borrowed)}",
        "memory.macros = [",
        *(f"  {_inline(macro)}," for macro in macros),
        "]",
        *(f"assumed.{part} = {_inline(scaled(p, area))}" for part, p in parent.part_prices.items()),
    ]


def _inline(table: Area) -> str:
    return (
        "{ "
        + ", ".join(f"{key} = {float(f'{value:.4g}'):g}" for key, value in table.items())
        + " }"
    )
