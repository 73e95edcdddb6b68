"""Fits a price to each item of the bill, from the blocks of designs that were synthesised."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from frodosim.costs.bill import BLOCKS, bill, system_bill
from frodosim.costs.components import Items
from frodosim.costs.flow import Flow
from frodosim.costs.technology import LOGIC
from frodosim.design import Design, load_design
from frodosim.design.knobs import KNOBS, parse_knob

Row = Mapping[str, Any]
Measured = Mapping[Design, Mapping[str, Row]]  # by design, then by instance
Prices = Mapping[str, Mapping[str, Mapping[str, float]]]  # by instance, term and resource

FEWEST_DESIGNS = 3
_CORES = ("shake_core", "aes_cores")
_UNFITTED = ("count_bit",)  # far smaller than the scatter of its block
_OF_FPGAS = ("stacked_bit", "at_2", "at_4", "at_6")  # these come of block RAMs and of LUT mapping
_CELLS_A_DSP = 100  # the LUTs that a product of 16 × 5 bits takes in its place
# Read off the RTL, for where the designs cannot tell them from other terms.
_COUNTED: dict[str, Items] = {
    "lut": {"dsp_lane": 16},
    "ff": {"pipeline_bit": 1, "dsp_lane": 42},
    "dsp": {"dsp_lane": 1},
}


def design_of(row: Row) -> Design:
    knobs = {name: parse_knob(name, str(row[name])) for name in KNOBS if row.get(name, "") != ""}
    is_array = knobs.get("matrix.dataflow") == "array"
    return load_design("array-t32" if is_array else "ref-t16", knobs)


def by_design(rows: Iterable[Row]) -> Measured:
    measured: dict[Design, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        measured[design_of(row)][row["block"]] = row
    return dict(measured)


def terms_of(design: Design) -> dict[str, Items]:
    """The bill's items of the reference RTL, by instance."""
    terms: dict[str, Items] = defaultdict(dict)
    for block in (*bill(design), *system_bill(design, 1, "shared")):
        for item, count in block.items.items():
            instance, _, term = item.partition(".")
            if term and term not in _UNFITTED:
                terms[instance][term] = count
    return terms


def priced(prices: Prices, instance: str, terms: Items, resource: str) -> float:
    own = prices.get(instance, {})
    return sum(count * own.get(term, {}).get(resource, 0) for term, count in terms.items())


def fit_flow(
    measured: Measured,
    kind: str,
    like: Flow | None,
    wholes: Sequence[Row] = (),
    *,
    only_scale: bool = False,
) -> Flow:
    """`like` is a flow that was measured on more designs. Each of `wholes` was flattened.

    A term that these designs never vary has its price there, scaled to meet its block here. With
    `only_scale`, every term has.
    """
    size = LOGIC[kind][0]
    prices = _prices(measured, LOGIC[kind], like, only_scale)
    misses = [like.error] if like else []
    if len(measured) > 1:
        misses += _left_out_misses(measured, size, like, only_scale)
    flattened = like.flattened if like and kind == "fpga" else {}
    if wholes:
        names = [name for name in LOGIC[kind] if name != "dsp"]
        left = {name: left_when_flattened(prices, wholes, name) for name in names}
        flattened, own = {name: shares.mean() for name, shares in left.items()}, left[size]
        misses += list((own.sum() - own) / (len(own) - 1) / own - 1) if len(own) > 1 else []
    lanes, unroll = ([each[knob] for each in measured] for knob in ("matrix.lanes", "shake.unroll"))
    if like and size in like.prices.get(_CORES[0], {}).get("base", {}):  # so it is of this kind
        lanes, unroll = [*lanes, *like.lanes], [*unroll, *like.unroll]
    rows = [row for blocks in measured.values() for row in blocks.values()]
    keccak = [r for r in rows if r["block"] == _CORES[0] and str(r["shake.unroll"]) == "1"]
    return Flow(
        error=math.ceil(1000 * max(map(abs, misses))) / 1000,
        lanes=(min(lanes), max(lanes)),
        unroll=(min(unroll), max(unroll)),
        prices=prices,
        flattened=flattened,
        tools="; ".join(sorted({str(row["tools"]) for row in rows})),
        digests=digests_of(rows),
        keccak_ns=float(keccak[0].get("delay_ns") or 0) if keccak and kind == "asic" else 0,
    )


def with_array(flow: Flow, array: Flow) -> Flow:
    """One flow, from those of the two dataflows."""
    prices, digests = {**flow.prices, **array.prices}, {**flow.digests, **array.digests}
    return flow._replace(prices=prices, digests=digests, array_lanes=array.lanes)


def digests_of(rows: Iterable[Row]) -> dict[str, str]:
    """By instance. Rows of several versions of a block give a digest that matches no RTL."""
    found = defaultdict(set)
    for row in rows:
        if row.get("digest"):
            found[row["block"]].add(row["digest"])
    return {block: "+".join(sorted(digests)) for block, digests in sorted(found.items())}


def left_when_flattened(prices: Prices, wholes: Sequence[Row], resource: str) -> np.ndarray:
    """For each design, its logic over its blocks' prices. Keccak and AES keep their boundaries."""
    shares = []
    for row in wholes:
        counted = terms_of(design_of(row)).items()
        areas = {instance: priced(prices, instance, terms, resource) for instance, terms in counted}
        cores = sum(areas.pop(name, 0) for name in _CORES)
        shares.append((float(row[resource]) - cores) / sum(areas.values()))
    return np.array(shares)


def _left_out_misses(
    measured: Measured, size: str, like: Flow | None, only_scale: bool
) -> list[float]:
    """For each design, how far the others' prices miss its logic, but for Keccak and AES."""
    misses = []
    for design, blocks in measured.items():
        others = {each: rows for each, rows in measured.items() if each != design}
        blind = _prices(others, [size], like, only_scale)
        terms, own = terms_of(design), [instance for instance in blocks if instance not in _CORES]
        predicted = sum(priced(blind, each, terms[each], size) for each in own)
        if synthesised := sum(amount(blocks[each], size) for each in own):
            misses.append(predicted / synthesised - 1)
    return misses


def amount(row: Row, resource: str) -> float:
    if resource == "logic_mm2":
        return float(row["area_um2"] or 0) / 1e6
    return float(row[resource] or 0)


def _prices(
    measured: Measured, resources: Sequence[str], like: Flow | None, only_scale: bool
) -> Prices:
    counted = {design: terms_of(design) for design in measured}
    prices = {}
    for instance in BLOCKS:
        built = [d for d in measured if instance in measured[d] and counted[d][instance]]
        if not built:
            continue
        found = {}
        for name in resources:
            points = [(counted[d][instance], amount(measured[d][instance], name)) for d in built]
            if name == "logic_mm2":
                points = [(terms | dict.fromkeys(_OF_FPGAS, 0), area) for terms, area in points]
            used = {term for terms, _ in points for term in terms}
            known = {term: n for term, n in _COUNTED.get(name, {}).items() if term in used}
            if like:
                known = _scaled_to(points, like.prices.get(instance, {}), name)
            is_few = only_scale or len(built) < FEWEST_DESIGNS
            found[name] = known if known and like and is_few else least_squares(points, known)
        terms = dict.fromkeys(term for fit in found.values() for term in fit)
        prices[instance] = {t: {n: fit[t] for n, fit in found.items() if t in fit} for t in terms}
    return prices


def _scaled_to(
    points: Sequence[tuple[Items, float]], prices: Mapping[str, Mapping[str, float]], resource: str
) -> dict[str, float]:
    """Another flow's prices of a block, scaled to its areas. A cell is a LUT or a flip-flop."""
    shape = {term: price.get(resource, 0) for term, price in prices.items()}
    if resource == "logic_mm2":
        shape = {
            term: sum(price.values()) + _CELLS_A_DSP * price.get("dsp", 0)
            for term, price in prices.items()
            if term not in _OF_FPGAS
        }
    predicted = sum(shape.get(term, 0) * n for terms, _ in points for term, n in terms.items())
    factor = sum(area for _, area in points) / predicted if predicted else 0
    return {term: float(f"{factor * price:.4g}") for term, price in shape.items() if factor * price}


def least_squares(points: Sequence[tuple[Items, float]], known: Items) -> dict[str, float]:
    """On relative errors.

    A term has its price in `known`, or none, if the points cannot tell it from those before it or
    would price it below zero.
    """
    amounts = np.array([amount for _, amount in points], float)
    if not amounts.any():
        return {}
    names = list(dict.fromkeys([*(name for terms, _ in points for name in terms), *known]))
    scale = np.maximum(amounts, amounts.max() / 100)
    counts = np.array([[terms.get(n, 0) for n in names] for terms, _ in points]) / scale[:, None]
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
