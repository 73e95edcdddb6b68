"""Writes what was fitted as a technology file."""

import json
from collections.abc import Iterable, Mapping, Sequence

from frodosim.characterize.fitting import FEWEST_DESIGNS, Row, by_design, fit_flow, priced
from frodosim.costs.flow import Flow
from frodosim.costs.memory import Sram
from frodosim.costs.technology import Switching, Technology, scaled
from frodosim.costs.technology_file import FORMAT, find_technology, most_measured
from frodosim.errors import InputError

_PARENTS = {"xcup": "zynq-ultrascale", "xc7": "artix7", "ecp5": "ecp5"}
_ASIC_PARENT = "nangate45"


def technology_text(rows: Iterable[Row], target: str) -> str:
    """`target` is an FPGA family, or names a cell library. Each row is a block of a design."""
    kind = "fpga" if target in _PARENTS else "asic"
    if len(measured := by_design(rows)) < FEWEST_DESIGNS:
        raise InputError(f"a technology needs at least {FEWEST_DESIGNS} synthesised designs.")
    flow = fit_flow(measured, kind, most_measured("fpga").synthesis)
    if kind == "fpga" and (family := find_technology(_PARENTS[target]).synthesis):
        flow = flow._replace(keccak_ns=family.keccak_ns)  # no design was routed anew
    return text_of(flow, target)


def text_of(
    flow: Flow,
    target: str,
    switching: Switching | None = None,
    *,
    own: Sequence[str] = (),
    sources: Mapping[str, str] | None = None,
    parent: str = "",
) -> str:
    """`own` has more lines for its head, such as macros in place of the scaled ones."""
    named = {"synthesis": f"{flow.tools} on {target}"}
    lines = [
        "# Made by `frodosim characterize`. docs/costs.md explains the keys.",
        f"format = {FORMAT}",
        f'extends = "{parent or _PARENTS.get(target, _ASIC_PARENT)}"',
        f"description = {json.dumps(f'The reference RTL under Yosys, for {target}')}",
        'area = "synthesis"',
        "",
    ]
    if not flow.paths:
        lines.append("# The clock is the RTL's on sky130 in Keccak periods, times Keccak's here.")
    lines += own
    if target not in _PARENTS:
        like = find_technology(_ASIC_PARENT)
        factor = _over_parent(flow, like)
        said = f"{_ASIC_PARENT} × {factor:.3g}"
        named |= {"assumed": said, "memory": said}
        lines += ["", f"# These are {_ASIC_PARENT}'s, scaled by the cores' areas."]
        prices = like.part_prices.items()
        lines += [f"assumed.{part} = {_inline(scaled(each, factor))}" for part, each in prices]
        if not any(line.startswith("memory") for line in own):
            lines += _scaled_macros(like, factor)
    lines += _section("sources", named | dict(sources or {}))
    head = {name: getattr(flow, name) for name in ("tools", "error", "lanes", "unroll")}
    lines += _section(
        "synthesis", head | {"flattened": flow.flattened, "keccak_ns": flow.keccak_ns}
    )
    lines += [f"array_lanes = {list(flow.array_lanes)}"] * (flow.array_lanes != (1, 1))
    lines += _section("synthesis.paths", flow.paths)
    for instance, terms in flow.prices.items():
        lines += _section(f"synthesis.prices.{instance}", terms)
    lines += _section("synthesis.digests", flow.digests)
    if switching:
        lines += _section("energy", switching._asdict() | {"blocks": {}})
        lines += _section("energy.blocks", switching.blocks)
    return "\n".join(lines) + "\n"


def _over_parent(flow: Flow, parent: Technology) -> float:
    """The area of the Keccak and AES cores, which are the same circuits in both."""
    assert parent.aes_core
    cores = [("shake_core", {"base": 1.0, "round": unroll}) for unroll in parent.shake_cores]
    cores.append(("aes_cores", {"base": 1, "core": 1}))
    theirs = [each.area["logic_mm2"] for each in (*parent.shake_cores.values(), parent.aes_core)]
    return sum(priced(flow.prices, *each, "logic_mm2") for each in cores) / sum(theirs) or 1


def _scaled_macros(parent: Technology, factor: float) -> list[str]:
    assert isinstance(parent.memory, Sram)
    macros = tuple(
        {"width_bits": width, "depth": depth, "memory_mm2": mm2 * factor}
        for width, depth, mm2 in parent.memory.macros
    )
    return [
        "# A library has no RAMs. Put in your own macros, and take out `compiled`.",
        "memory.compiled = true",
        f"memory.macros = {_value(macros)}",
    ]


def _section(name: str, table: Mapping[str, object]) -> list[str]:
    keys = ((json.dumps(key) if " " in key else key, each) for key, each in table.items() if each)
    lines = [f"{key} = {_value(each)}" for key, each in keys]
    return ["", f"[{name}]", *lines] if lines else []


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return _inline(value)
    if isinstance(value, tuple) and isinstance(value[0], Mapping):
        return "[\n" + "".join(f"  {_inline(row)},\n" for row in value) + "]"
    if isinstance(value, float):
        return f"{float(f'{value:.4g}'):g}"
    return json.dumps(value, ensure_ascii=False)


def _inline(table: Mapping[str, object]) -> str:
    return "{ " + ", ".join(f"{key} = {_value(each)}" for key, each in table.items()) + " }"
