"""Finds a technology file and reads it. docs/costs.md describes the format."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from frodosim.costs.components import PARTS
from frodosim.costs.flow import Flow
from frodosim.costs.memory import BlockRam, Sram
from frodosim.costs.technology import (
    LOGIC,
    MEMORY,
    Area,
    Borrowed,
    MeasuredDesign,
    Switching,
    Synthesis,
    Technology,
)
from frodosim.design import load_design
from frodosim.design.design_files import locate_design
from frodosim.errors import DesignError, InputError, located, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.arguments import as_path
from frodosim.files.configs import CONFIGS

FORMAT = 1
# Where the reference RTL was measured, by kind or family; and where its paths were timed.
_REFERENCES = {"asic": "sky130", "fpga": "ultrascale-yosys", "xc7": "artix7", "ecp5": "ecp5"}
_TIMED = "sky130"
_BUNDLED = CONFIGS / "technology"
_RESOURCES = {*LOGIC["fpga"], *LOGIC["asic"], *MEMORY.values()}
_MERGED_BY_KEY = ("memory", "device", "assumed", "borrowed", "sources")
_SOURCED = ("accelerator", "matrix", "shake", "aes", "memory", "assumed", "synthesis", "energy")
_SPEED_GRADES_ERROR = 0.2  # between the parts of one family
# Files that were copied or characterised before `compiled` was a key have DLS26's three samples.
_COMPILED_SHAPES = {(256, 672), (512, 336), (1024, 168)}

Table = dict[str, Any]


@cache
def _names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUNDLED.glob("*.toml")))


def technology_names() -> list[str]:
    """The bundled technologies."""
    return list(_names())


def find_technology(source: StrPath) -> Technology:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a technology is a name or a path, not {quoted(source)}.")
    text = os.fspath(source)
    if text.strip().lower() in _names():
        return _bundled(text.strip().lower())
    if text.lower().endswith(".toml") or "/" in text or os.path.isfile(text):  # noqa: PTH113
        return _read(as_path(text))
    if text.strip().lower() in _families():
        return _part(text.strip().lower())
    raise InputError(
        f"unknown technology {quoted(text)}.{suggest(text, [*_names(), *_families()])} "
        f"Use {', '.join(_names())}, the name of an FPGA part, or a TOML file."
    )


def reference_technology(technology: Technology) -> Technology:
    """The one that prices the reference RTL for it: itself, or the nearest bundled one."""
    if technology.synthesis:
        return technology
    return _bundled(_REFERENCES.get(technology.family or "", _REFERENCES[technology.kind]))


def most_measured(kind: str) -> Technology:
    """The bundled technology of that kind in which every block was synthesised."""
    return _bundled(_REFERENCES[kind])


def timed_paths(technology: Technology) -> Mapping[str, Mapping[str, float]]:
    timed = _bundled(_TIMED).synthesis
    assert timed
    return (technology.synthesis and technology.synthesis.paths) or timed.paths


@cache
def _bundled_table(name: str) -> Table:
    return read_toml(_BUNDLED / f"{name}.toml")


@cache
def _families() -> dict[str, str]:
    """For each part, the bundled technology that lists it."""
    return {part: name for name in _names() for part in _bundled_table(name).get("devices", {})}


@cache
def _part(part: str) -> Technology:
    family = _bundled(_families()[part])
    description = f"{part}, priced as {family.name}"
    named = replace(family, name=part, description=description, capacity=family.devices[part])
    return _on_device(named, family)


@cache
def _bundled(name: str) -> Technology:
    """Unchecked, for a quick start. A test checks each as a user's file."""
    written, path = _bundled_table(name), _BUNDLED / f"{name}.toml"
    return _build(_with_parent(written, path.name), _lowered(written), path)


def _read(path: Path) -> Technology:
    from frodosim.costs.technology_schema import checked  # building it would slow every start

    written = read_toml(path)
    with located(path):
        table = _with_parent(written, path.name)
        kind = _word(table, "kind")
        if kind not in LOGIC:
            raise InputError(f'kind must be "fpga" or "asic", not {quoted(kind)}.')
        technology = _build(checked(table, kind) | {"kind": kind}, _lowered(written), path)
    parent = _word(written, "extends")
    is_own_family = _word(written, "synthesis") and _word(written, "devices")
    if kind == "fpga" and parent and not (is_own_family or _word(written, "accelerator")):
        return _on_device(technology, _bundled(parent))
    return technology


def _on_device(technology: Technology, parent: Technology) -> Technology:
    """Nobody measured the clock or the power on another device than the parent's."""
    if technology.capacity == parent.capacity:
        return technology
    is_of_family = technology.capacity in parent.devices.values()
    error = _SPEED_GRADES_ERROR if is_of_family else technology.assumed_error
    borrowed = technology.borrowed._replace(error=max(technology.borrowed.error, error))
    return replace(technology, borrowed=borrowed)


def _word(table: Table, key: str, default: str = "") -> str:
    """A key of the header, which is needed before the rest can be checked."""
    return next((str(v) for k, v in table.items() if k.lower() == key), default).strip().lower()


def _lowered(table: object) -> Table:
    return {key.lower(): each for key, each in table.items()} if isinstance(table, dict) else {}


def _with_parent(table: Table, name: str) -> Table:
    """The file's own keys, over those of the bundled technology that it extends."""
    if (version := _word(table, "format", str(FORMAT))) != str(FORMAT):
        raise InputError(f"format = {version[:20]}, but this frodosim reads format {FORMAT}.")
    parent, own = _word(table, "extends"), _lowered(table)
    inherited: Table = {"assumed": {"error": 0.5}}
    if parent:
        if parent not in _names():
            raise InputError(f"extends must be one of {', '.join(_names())}, not {quoted(parent)}.")
        inherited = _with_parent(_bundled_table(parent), f"{parent}.toml") | {"description": ""}
        if _word(table, "kind", inherited["kind"]) != inherited["kind"]:
            raise InputError(f'kind must be "{inherited["kind"]}", as in {parent}.')
        inherited = _heritable(inherited | {"device": _capacity(inherited)}, parent, own)
    sources = dict(inherited.get("sources", {}))
    for key in own.keys() & _SOURCED:
        is_mixed = key == "assumed" and "register_bit" in inherited.get(key, {})
        is_mixed &= not _lowered(own[key]).keys() >= {*PARTS}
        sources[key] = f"{name}, or else {sources[key]}" if is_mixed else name
    if "energy" in own:
        sources["ram"] = name
    return _over(inherited | {"sources": sources}, table, _MERGED_BY_KEY)


def _heritable(inherited: Table, parent: str, own: Table) -> Table:
    """What was measured on one circuit, or in one process, does not pass to another."""
    dropped: set[str] = set()
    is_asic, assumed = inherited["kind"] == "asic", inherited["assumed"]
    if "accelerator" in own:
        dropped |= {"borrowed", "area", "circuit", "matrix", "energy"}
        if _word(own, "area") != "synthesis":
            dropped.add("synthesis")
        if is_asic and "synthesis" in dropped and "synthesis" not in own:
            dropped |= {"shake", "aes"}
            of_process = {*PARTS, "leakage_w_per_mm2", "routing"}
            assumed = {key: each for key, each in assumed.items() if key not in of_process}
    elif "synthesis" in own and _word(own, "area", inherited.get("area", "")) == "synthesis":
        dropped.add("energy")
    elif parent == "artix7" and own.keys() & {"matrix", "shake", "aes"}:  # it had DLS26's rows
        dropped |= {"area", "synthesis"}
    table = {key: each for key, each in inherited.items() if key not in dropped}
    table["assumed"] = assumed
    if "macros" in _lowered(own.get("memory")):
        table["memory"] = {}
    if parent == "osu018" and "clock" in _lowered(own.get("borrowed")) and "synthesis" in table:
        table["synthesis"] = table["synthesis"] | {"keccak_ns": 0}  # the factor is on nangate45's
    return table


def _over(inherited: Table, own: Table, merged_by_key: tuple[str, ...] = ()) -> Table:
    table = {key: each for key, each in inherited.items() if key not in map(str.lower, own)}
    for key, value in own.items():
        is_merged = key.lower() in merged_by_key and isinstance(value, dict)
        table[key] = _over(inherited.get(key.lower(), {}), value) if is_merged else value
    return table


def _build(file: Table, own: Table, path: Path) -> Technology:
    kind, assumed, area = file["kind"], file["assumed"], file.get("area", "measured")
    if kind == "fpga":
        supplies = {"power_w": assumed.get("power_weights", {"lut": 1})}
    else:
        supplies = {"logic_power_w": {"logic_mm2": 1}, "memory_power_w": {"memory_mm2": 1}}
    # Another circuit's results give the reference RTL neither a clock nor a power.
    whole = file.get("accelerator", []) if area == "measured" or "accelerator" in own else []
    if area == "measured" and not whole:
        raise InputError("accelerator is missing.")
    if missing := [part for part in PARTS if "synthesis" in file and part not in assumed]:
        raise InputError(f"assumed: {missing[0]} is missing.")
    by_bits: dict[int, list[Table]] = {}
    for row in file.get("matrix", []):
        by_bits.setdefault(row.get("multiplier_bits", 16), []).append(row)
    if by_bits and 16 not in by_bits:
        raise InputError("matrix needs rows with 16-bit multipliers, or those would come free.")
    energy, aes = file.get("energy"), file.get("aes")
    technology = Technology(
        name=path.stem,
        description=file["description"],
        kind=kind,
        capacity=_capacity(file),
        accelerators=_accelerators(whole, path.parent, supplies, assumed.get("static_power_w", 0)),
        matrix_units={bits: _by_size(rows, "matrix", "lanes") for bits, rows in by_bits.items()},
        shake_cores=_by_size(file["shake"], "shake", "unroll") if "shake" in file else {},
        aes_core=_synthesis(aes) if aes else None,
        aes_stages=aes["stages"] if aes else 10,
        memory=_memory(file, own),
        part_prices={part: assumed[part] for part in (*PARTS, "sampler_lane") if part in assumed},
        supplies=supplies,
        static_power_w=assumed.get("static_power_w", 0),
        assumed_error=assumed["error"],
        leakage={f"{of}_power_w": w for of, w in assumed.get("leakage_w_per_mm2", {}).items()},
        borrowed=Borrowed(**file.get("borrowed", {})),
        devices=file.get("devices", {}),
        family=file.get("family"),
        area=area,
        synthesis=Flow(**file["synthesis"]) if "synthesis" in file else None,
        switching=Switching(**energy) if energy else None,
        circuit=file.get("circuit", path.stem),
        sources=tuple(file["sources"].items()),
        **{
            k: assumed[k]
            for k in ("idle_share", "routing", "dsp_luts", "bram_luts")
            if k in assumed
        },
    )
    is_sized = all("memory_mm2" in each.area for each in technology.accelerators)
    if isinstance(technology.memory, Sram) and technology.memory.inherited and not is_sized:
        raise InputError("give memory.macros, or each accelerator's memory_mm2.")
    return technology


def _memory(file: Table, own: Table) -> BlockRam | Sram:
    memory = file["memory"]
    if file["kind"] == "fpga":
        shapes = tuple((row["depth"], row["width_bits"]) for row in memory["shapes"])
        return BlockRam(shapes, memory["bram_each"], memory["lutram_depth"])
    single, dual = (
        tuple(
            (row["width_bits"], row["depth"], row["memory_mm2"])
            for row in memory["macros"]
            if row.get("ports", 1) == ports
        )
        for ports in (1, 2)
    )
    compiled = memory.get("compiled", {each[:2] for each in single} == _COMPILED_SHAPES)
    if compiled and not single:
        raise InputError("memory: a compiler's samples must have one port.")
    inherited = "accelerator" in own and "macros" not in _lowered(own.get("memory"))
    return Sram(single, file["assumed"].get("dual_port_factor", 2.25), dual, compiled, inherited)


def _capacity(file: Table) -> Area:
    device, family = file.get("device", {}), file.get("devices", {})
    if not isinstance(device, str):
        return dict(device)
    if device.lower() not in family:
        hint = suggest(device, family) or " Give its resources in a table."
        raise InputError(f"unknown device {quoted(device)}.{hint}")
    return dict(family[device.lower()])


def _synthesis(row: Table) -> Synthesis:
    return Synthesis({key: row[key] for key in row if key in _RESOURCES}, 1000 / row["mhz"])


def _by_size(rows: list[Table], block: str, size: str) -> dict[int, Synthesis]:
    results: dict[int, Synthesis] = {}
    for row in rows:
        if row[size] in results:
            raise InputError(f"{block}: {size} = {row[size]} is there twice.")
        results[row[size]] = _synthesis(row)
    if len(results) < 2:
        raise InputError(f"{block}: {size} = {row[size]} needs a second row, with another {size}.")
    return results


def _accelerators(
    rows: list[Table], folder: Path, supplies: Iterable[str], static_w: float
) -> tuple[MeasuredDesign, ...]:
    by_lanes: dict[int, MeasuredDesign] = {}
    for place, row in enumerate(rows, 1):
        try:
            design = load_design(locate_design(row["design"], folder), row.get("set", {}))
            lanes, whole = design["matrix.lanes"], _synthesis(row)
            if design["matrix.dataflow"] != "rows":
                raise InputError("only results of matrix.dataflow = rows can be given.")
            has_power = any(supply in each for supply in supplies for each in rows)
            if missing := [supply for supply in supplies if has_power and supply not in row]:
                raise InputError(f"{missing[0]} is missing. Give all the powers, or none.")
            power_w = {supply: row[supply] for supply in supplies if has_power}
            if power_w and min(power_w.values()) <= static_w:
                raise InputError(
                    f"power_w must be above assumed.static_power_w, which is {static_w:g}."
                )
            if lanes in by_lanes:
                raise InputError(f"a second design with {lanes} lanes. Give one for each T.")
        except (DesignError, InputError) as error:  # a bad design is bad input here
            raise InputError(f"accelerator {place}: {error}") from None
        with_cores = row.get("with_cores", False)
        by_lanes[lanes] = MeasuredDesign(design, whole.area, whole.period_ns, power_w, with_cores)
    return tuple(by_lanes[lanes] for lanes in sorted(by_lanes))
