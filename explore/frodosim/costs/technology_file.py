"""Finds a technology file and reads it. docs/technologies.md describes the format."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

from frodosim.costs.fields import Fields
from frodosim.costs.memory import BlockRam, Sram
from frodosim.costs.pricing import Pricing
from frodosim.costs.structure import PARTS
from frodosim.costs.technology import LOGIC, MEMORY, Area, MeasuredDesign, Synthesis, Technology
from frodosim.design import load_design
from frodosim.design.design_files import locate_design
from frodosim.errors import DesignError, InputError, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.arguments import as_path
from frodosim.files.configs import CONFIGS

FORMAT = 1
_BUNDLED = CONFIGS / "technology"
_HEADER = ("format", "extends", "kind", "description")
_KEYS = (*_HEADER, "accelerator", "matrix", "shake", "aes", "memory", "device", "assumed")
_POWERS = {"fpga": ("power_w",), "asic": ("logic_power_w", "memory_power_w")}
_ASSUMED = {"fpga": ("static_power_w", "power_weights"), "asic": ("dual_port_factor",)}
_MERGED_BY_KEY = ("memory", "device", "assumed")


def technology_names() -> list[str]:
    """The bundled technologies."""
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def load_technology(source: StrPath | Technology) -> Technology:
    """The technology of a bundled name or a TOML file."""
    if isinstance(source, Technology):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a technology is a name or a path, not {quoted(source)}.")
    text, bundled = os.fspath(source), technology_names()
    if text.strip().lower() in bundled:
        return _load_bundled(text.strip().lower())
    if not (text.lower().endswith(".toml") or "/" in text or os.path.isfile(text)):  # noqa: PTH113
        raise InputError(
            f"unknown technology {quoted(text)}.{suggest(text, bundled)} "
            f"Use {', '.join(bundled)} or a TOML file."
        )
    return _read(as_path(text))


@cache
def _load_bundled(name: str) -> Technology:
    return _read(_BUNDLED / f"{name}.toml")


def _read(path: Path) -> Technology:
    file = Fields(_with_parent(read_toml(path), path), str(path), _KEYS)
    kind = file.text("kind").lower()
    if kind not in LOGIC:
        raise file.error(f'kind must be "fpga" or "asic", not {quoted(kind)}.')
    logic, resources = LOGIC[kind], (*LOGIC[kind], MEMORY[kind])
    assumed = file.table("assumed", ("error", *_ASSUMED[kind], *PARTS))
    static_w = assumed.number("static_power_w", 0, zero=True)
    aes = file.table("aes", ("stages", *logic, "mhz"))
    limits = resources if kind == "fpga" else (*resources, "area_mm2")
    technology = Technology(
        name=path.stem,
        description=file.text("description", ""),
        kind=kind,
        capacity=file.table("device", limits, optional=True).numbers(),
        accelerators=_accelerators(file, kind, path.parent, static_w),
        matrix_units=_matrix_units(file, logic),
        shake_cores=_by_size(file.rows("shake", ("unroll", *logic, "mhz"), 2), "unroll", logic),
        aes_core=_synthesis(aes, logic),
        aes_stages=aes.count("stages"),
        memory=_block_ram(file) if kind == "fpga" else _sram(file, assumed),
        part_prices={part: assumed.table(part, logic).numbers() for part in PARTS},
        supplies=_supplies(assumed, kind),
        static_power_w=static_w,
        assumed_error=assumed.number("error"),
    )
    _check_blocks_fit_totals(technology, file)
    return technology


def _with_parent(table: dict[str, Any], path: Path) -> dict[str, Any]:
    """The file's own keys, over those of the bundled technology that it extends."""
    versions = [value for key, value in table.items() if key.lower() == "format"]
    if versions and str(versions[0]) != str(FORMAT):
        raise InputError(
            f"{path}: format = {quoted(versions[0])}, but this frodosim reads format {FORMAT}."
        )
    file = Fields(table, str(path), _KEYS)
    parent, bundled = file.text("extends", "").strip().lower(), technology_names()
    if not parent:
        return table
    if parent not in bundled:
        raise file.error(f"extends must be {' or '.join(bundled)}, not {quoted(parent)}.")
    merged: dict[str, Any] = read_toml(_BUNDLED / f"{parent}.toml") | {"description": ""}
    if file.text("kind", merged["kind"]).lower() != merged["kind"]:
        raise file.error(f'kind must be "{merged["kind"]}", as in {parent}.')
    for key, value in table.items():
        if key.lower() in _MERGED_BY_KEY and isinstance(value, dict):
            own = {name.lower() for name in value}
            inherited = merged.get(key.lower(), {})
            value = {name: each for name, each in inherited.items() if name not in own} | value
        merged[key.lower()] = value
    return merged


def _area(row: Fields, resources: tuple[str, ...]) -> Area:
    """LUTs and square millimetres must be given. Other resources are counts, and may be none."""
    area = {}
    for name in resources:
        if name in ("lut", "ff", "dsp"):
            area[name] = float(row.count(name) if name == "lut" else row.count(name, 0, zero=True))
        else:
            area[name] = row.number(name, zero=name == "bram")
    return area


def _synthesis(row: Fields, logic: tuple[str, ...]) -> Synthesis:
    return Synthesis(_area(row, logic), 1000 / row.number("mhz"))


def _by_size(rows: list[Fields], size: str, logic: tuple[str, ...]) -> dict[int, Synthesis]:
    results: dict[int, Synthesis] = {}
    for row in rows:
        if row.count(size) in results:
            raise row.error(f"{size} = {row.count(size)} is there twice.")
        results[row.count(size)] = _synthesis(row, logic)
    if len(results) < 2:
        raise rows[0].error(f"this needs a second row like it, with another {size}.")
    return results


def _matrix_units(file: Fields, logic: tuple[str, ...]) -> dict[int, dict[int, Synthesis]]:
    by_bits: dict[int, list[Fields]] = {}
    for row in file.rows("matrix", ("lanes", "multiplier_bits", *logic, "mhz"), 2):
        bits = row.count("multiplier_bits", 16)
        if bits not in (5, 16):
            raise row.error(f"multiplier_bits must be 16 or 5, not {bits}.")
        by_bits.setdefault(bits, []).append(row)
    if 16 not in by_bits:
        raise file.error("matrix needs rows with 16-bit multipliers, or those would come free.")
    return {bits: _by_size(rows, "lanes", logic) for bits, rows in by_bits.items()}


def _accelerators(
    file: Fields, kind: str, folder: Path, static_w: float
) -> tuple[MeasuredDesign, ...]:
    resources = (*LOGIC[kind], MEMORY[kind])
    by_lanes: dict[int, MeasuredDesign] = {}
    for row in file.rows("accelerator", ("design", "set", *resources, "mhz", *_POWERS[kind]), 2):
        try:
            design = load_design(locate_design(row.text("design"), folder), row.value("set", {}))
        except DesignError as error:
            raise row.error(str(error)) from None
        power_w = {supply: row.number(supply) for supply in _POWERS[kind]}
        if min(power_w.values()) <= static_w:
            raise row.error(f"power_w must be above assumed.static_power_w, which is {static_w:g}.")
        measured = MeasuredDesign(design, _area(row, resources), 1000 / row.number("mhz"), power_w)
        if measured.lanes in by_lanes:
            raise row.error(f"a second design with {measured.lanes} lanes. Give one for each T.")
        by_lanes[measured.lanes] = measured
    return tuple(by_lanes[lanes] for lanes in sorted(by_lanes))


def _block_ram(file: Fields) -> BlockRam:
    memory = file.table("memory", ("shapes", "bram_each", "lutram_depth"))
    rows = memory.rows("shapes", ("depth", "width_bits"))
    shapes = tuple((row.count("depth"), row.count("width_bits")) for row in rows)
    return BlockRam(shapes, memory.number("bram_each"), memory.count("lutram_depth", 0, zero=True))


def _sram(file: Fields, assumed: Fields) -> Sram:
    rows = file.table("memory", ("macros",)).rows("macros", ("width_bits", "depth", "memory_mm2"))
    macros = (
        (row.count("width_bits"), row.count("depth"), row.number("memory_mm2")) for row in rows
    )
    return Sram(tuple(macros), assumed.number("dual_port_factor"))


def _supplies(assumed: Fields, kind: str) -> dict[str, Area]:
    if kind == "asic":
        return {"logic_power_w": {"logic_mm2": 1}, "memory_power_w": {"memory_mm2": 1}}
    weights = assumed.table("power_weights", (*LOGIC[kind], MEMORY[kind]))
    return {"power_w": weights.numbers() | {"lut": weights.number("lut")}}


def _check_blocks_fit_totals(technology: Technology, file: Fields) -> None:
    pricing = Pricing(technology)
    for measured in technology.accelerators:
        for resource, left in pricing.control_area(measured.lanes).items():
            if left < -1e-9:
                raise file.error(
                    f"the accelerator with {measured.lanes} lanes has {resource} = "
                    f"{measured.area[resource]:g}, but its blocks alone come to "
                    f"{measured.area[resource] - left:g}. Check it and the matrix rows, or lower "
                    "the prices under [assumed]."
                )
