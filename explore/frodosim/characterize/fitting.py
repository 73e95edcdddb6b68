"""Fits a price to each item of the bill, from the blocks of designs that were synthesised."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from frodosim.costs.bill import BLOCKS, Items, bill
from frodosim.costs.flow import Flow
from frodosim.costs.technology import LOGIC
from frodosim.design import Design, load_design
from frodosim.design.knobs import KNOBS, parse_knob
from frodosim.errors import InputError

Row = Mapping[str, Any]
Measured = Mapping[Design, Mapping[str, Row]]  # by design, then by instance
Prices = Mapping[str, Mapping[str, Mapping[str, float]]]  # by instance, term and resource

FEWEST_DESIGNS = 3
_CORES = ("shake_core", "aes_cores")
_UNFITTED = ("count_bit",)  # far smaller than the scatter of its block


def design_of(row: Row) -> Design:
    knobs = {name: parse_knob(name, str(row[name])) for name in row if name in KNOBS}
    return load_design("ref-t16", knobs)


def by_design(rows: Iterable[Row]) -> Measured:
    measured: dict[Design, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        measured[design_of(row)][row["block"]] = row
    return dict(measured)


def terms_of(design: Design) -> dict[str, Items]:
    """The bill's items of the reference RTL, by instance."""
    terms: dict[str, Items] = defaultdict(dict)
    for block in bill(design):
        for item, count in block.items.items():
            instance, _, term = item.partition(".")
            if term and term not in _UNFITTED:
                terms[instance][term] = count
    return terms


def priced(prices: Prices, instance: str, terms: Items, resource: str) -> float:
    own = prices.get(instance, {})
    return sum(count * own.get(term, {}).get(resource, 0) for term, count in terms.items())


def fit_flow(measured: Measured, kind: str, like: Flow | None, wholes: Sequence[Row] = ()) -> Flow:
    """`like` is an FPGA's flow, which prices the terms that these designs never vary.

    Each of `wholes` is a design that was flattened.
    """
    if len(measured) < FEWEST_DESIGNS:
        raise InputError(f"a technology needs at least {FEWEST_DESIGNS} synthesised designs.")
    known = _by_analogy(measured, kind, like)
    prices = _prices(measured, LOGIC[kind], known)
    misses = _left_out_misses(measured, LOGIC[kind][0], known)
    flattened = like.flattened if like and kind == "fpga" else {}
    if wholes:
        left = {name: _left_when_flattened(prices, wholes, name) for name in ("lut", "ff")}
        flattened, luts = {name: shares.mean() for name, shares in left.items()}, left["lut"]
        misses += list((luts.sum() - luts) / (len(luts) - 1) / luts - 1)
    lanes, unroll = ([each[knob] for each in measured] for knob in ("matrix.lanes", "shake.unroll"))
    rows = [row for blocks in measured.values() for row in blocks.values()]
    keccak = [blocks[_CORES[0]] for d, blocks in measured.items() if d["shake.unroll"] == 1]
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


def digests_of(rows: Iterable[Row]) -> dict[str, str]:
    """By instance. Rows of several versions of a block give a digest that matches no RTL."""
    found = defaultdict(set)
    for row in rows:
        if row.get("digest"):
            found[row["block"]].add(row["digest"])
    return {block: "+".join(sorted(digests)) for block, digests in sorted(found.items())}


def _left_when_flattened(prices: Prices, wholes: Sequence[Row], resource: str) -> np.ndarray:
    """For each design, its logic over its blocks' prices. Keccak and AES keep their boundaries."""
    shares = []
    for row in wholes:
        counted = terms_of(design_of(row)).items()
        areas = {instance: priced(prices, instance, terms, resource) for instance, terms in counted}
        cores = sum(areas.pop(name) for name in _CORES)
        shares.append((float(row[resource]) - cores) / sum(areas.values()))
    return np.array(shares)


def _left_out_misses(measured: Measured, size: str, known: Prices) -> list[float]:
    """For each design, how far the others' prices miss its logic, but for Keccak and AES."""
    misses = []
    for design, blocks in measured.items():
        blind = _prices({d: rows for d, rows in measured.items() if d != design}, [size], known)
        terms, own = terms_of(design), [instance for instance in blocks if instance not in _CORES]
        predicted = sum(priced(blind, each, terms[each], size) for each in own)
        if synthesised := sum(amount(blocks[each], size) for each in own):
            misses.append(predicted / synthesised - 1)
    return misses


def amount(row: Row, resource: str) -> float:
    if resource == "logic_mm2":
        return float(row["area_um2"] or 0) / 1e6
    return float(row[resource] or 0)


def _prices(measured: Measured, resources: Sequence[str], known: Prices) -> Prices:
    counted = {design: terms_of(design) for design in measured}
    prices = {}
    for instance in BLOCKS:
        built = [d for d in measured if instance in measured[d] and counted[d][instance]]
        found = {}
        for name in resources:
            points = [(counted[d][instance], amount(measured[d][instance], name)) for d in built]
            given = {term: each.get(name, 0) for term, each in known.get(instance, {}).items()}
            if name == "logic_mm2":  # only block RAMs are stacked
                points = [(terms | {"stacked_bit": 0}, area) for terms, area in points]
                given["stacked_bit"] = 0
            found[name] = least_squares(points, given)
        terms = counted[built[0]][instance] if built else {}
        by_term = {t: {name: fit[t] for name, fit in found.items() if t in fit} for t in terms}
        prices[instance] = {term: price for term, price in by_term.items() if price}
    return prices


def _by_analogy(measured: Measured, kind: str, like: Flow | None) -> Prices:
    """In a cell library, a LUT and a flip-flop are taken to be as large everywhere as in Keccak."""
    if not like:
        return {"matrix_unit": {"pipeline_bit": {"ff": 1}}}
    if kind == "fpga":
        return like.prices
    core, cells, mm2 = _CORES[0], 0.0, 0.0
    for design, blocks in measured.items():
        if core in blocks:
            cells += sum(
                priced(like.prices, core, terms_of(design)[core], n) for n in ("lut", "ff")
            )
            mm2 += amount(blocks[core], "logic_mm2")
    return {
        instance: {
            term: {"logic_mm2": mm2 / max(cells, 1) * (each.get("lut", 0) + each.get("ff", 0))}
            for term, each in terms.items()
        }
        for instance, terms in like.prices.items()
    }


def least_squares(points: Sequence[tuple[Items, float]], known: Items) -> dict[str, float]:
    """On relative errors.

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
