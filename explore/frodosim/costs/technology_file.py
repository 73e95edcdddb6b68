"""Finds a technology file and reads it. docs/technologies.md describes the format."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from frodosim.costs.areas import Anchored
from frodosim.costs.flow import Flow
from frodosim.costs.memory import BlockRam, Sram
from frodosim.costs.structure import PARTS
from frodosim.costs.technology import (
    IDLE_SHARE,
    LOGIC,
    MEMORY,
    Area,
    Borrowed,
    MeasuredDesign,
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
_BUNDLED = CONFIGS / "technology"
_RESOURCES = {*LOGIC["fpga"], *LOGIC["asic"], *MEMORY.values()}
_MERGED_BY_KEY = ("memory", "device", "assumed", "borrowed")
_SPEED_GRADES_ERROR = 0.2  # between the parts of one family

Table = dict[str, Any]


def technology_names() -> list[str]:
    """The bundled technologies."""
    return list(_names())


@cache
def _names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUNDLED.glob("*.toml")))


def load_technology(source: StrPath | Technology) -> Technology:
    """The technology of a bundled name or a TOML file."""
    if isinstance(source, Technology):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a technology is a name or a path, not {quoted(source)}.")
    text, bundled = os.fspath(source), technology_names()
    if text.strip().lower() in bundled:
        return _load_bundled(text.strip().lower())
    if text.lower().endswith(".toml") or "/" in text or os.path.isfile(text):  # noqa: PTH113
        return _read(as_path(text))
    if text.strip().lower() in _families():
        return _load_device(text.strip().lower())
    raise InputError(
        f"unknown technology {quoted(text)}.{suggest(text, [*bundled, *_families()])} "
        f"Use {', '.join(bundled)}, the name of an FPGA part, or a TOML file."
    )


def devices(technology: StrPath | Technology) -> dict[str, Area]:
    """The parts of a technology's family with their resources, the smallest first."""
    return dict(load_technology(technology).devices)


@cache
def bundled_flow(name: str) -> Flow:
    return Flow.of(read_toml(_BUNDLED / f"{name}.toml")["synthesis"])


@cache
def _families() -> dict[str, str]:
    """For each part, the bundled technology that lists it."""
    files = {name: read_toml(_BUNDLED / f"{name}.toml") for name in technology_names()}
    return {part: name for name, file in files.items() for part in file.get("devices", {})}


@cache
def _load_device(part: str) -> Technology:
    family = _load_bundled(_families()[part])
    description = f"{part}, priced as {family.name}"
    named = replace(family, name=part, description=description, capacity=family.devices[part])
    return _on_device(named, family)


@cache
def _load_bundled(name: str) -> Technology:
    """Unchecked, for a quick start. A test checks each as a user's file."""
    path = _BUNDLED / f"{name}.toml"
    return _build(_with_parent(read_toml(path)), path)


def _read(path: Path) -> Technology:
    from frodosim.costs.technology_schema import checked

    written = read_toml(path)
    with located(path):
        table = _with_parent(written)
        kind = _word(table, "kind")
        if kind not in LOGIC:
            raise InputError(f'kind must be "fpga" or "asic", not {quoted(kind)}.')
        technology = _build(checked(table, kind) | {"kind": kind}, path)
        _check_blocks_fit_totals(technology)
    parent = _word(written, "extends")
    if kind == "fpga" and parent and not _word(written, "accelerator"):
        return _on_device(technology, _load_bundled(parent))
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


def _with_parent(table: Table) -> Table:
    """The file's own keys, over those of the bundled technology that it extends."""
    if (version := _word(table, "format", str(FORMAT))) != str(FORMAT):
        raise InputError(f"format = {version[:20]}, but this frodosim reads format {FORMAT}.")
    parent, bundled = _word(table, "extends"), technology_names()
    if not parent:
        return table
    if parent not in bundled:
        raise InputError(f"extends must be one of {', '.join(bundled)}, not {quoted(parent)}.")
    inherited = _with_parent(read_toml(_BUNDLED / f"{parent}.toml")) | {"description": ""}
    if _word(table, "accelerator"):  # measured here, so nothing is borrowed
        inherited = {key: inherited[key] for key in inherited.keys() - {"borrowed", "area"}}
    if _word(table, "kind", inherited["kind"]) != inherited["kind"]:
        raise InputError(f'kind must be "{inherited["kind"]}", as in {parent}.')
    inherited["device"] = _capacity(inherited)
    return _over(inherited, table, _MERGED_BY_KEY)


def _over(inherited: Table, own: Table, merged_by_key: tuple[str, ...] = ()) -> Table:
    table = {key: each for key, each in inherited.items() if key not in map(str.lower, own)}
    for key, value in own.items():
        is_merged = key.lower() in merged_by_key and isinstance(value, dict)
        table[key] = _over(inherited.get(key.lower(), {}), value) if is_merged else value
    return table


def _build(file: Table, path: Path) -> Technology:
    kind, assumed, memory = file["kind"], file["assumed"], file["memory"]
    by_bits: dict[int, list[Table]] = {}
    for row in file["matrix"]:
        by_bits.setdefault(row.get("multiplier_bits", 16), []).append(row)
    if 16 not in by_bits:
        raise InputError("matrix needs rows with 16-bit multipliers, or those would come free.")
    ram: BlockRam | Sram
    if kind == "fpga":
        shapes = tuple((row["depth"], row["width_bits"]) for row in memory["shapes"])
        ram = BlockRam(shapes, memory["bram_each"], memory["lutram_depth"])
        supplies = {"power_w": assumed["power_weights"]}
    else:
        macros = ((row["width_bits"], row["depth"], row["memory_mm2"]) for row in memory["macros"])
        ram = Sram(tuple(macros), assumed["dual_port_factor"])
        supplies = {"logic_power_w": {"logic_mm2": 1}, "memory_power_w": {"memory_mm2": 1}}
    return Technology(
        name=path.stem,
        description=file["description"],
        kind=kind,
        capacity=_capacity(file),
        accelerators=_accelerators(file, path.parent, supplies),
        matrix_units={bits: _by_size(rows, "matrix", "lanes") for bits, rows in by_bits.items()},
        shake_cores=_by_size(file["shake"], "shake", "unroll"),
        aes_core=_synthesis(file["aes"]),
        aes_stages=file["aes"]["stages"],
        memory=ram,
        part_prices={part: assumed[part] for part in (*PARTS, "sampler_lane") if part in assumed},
        supplies=supplies,
        static_power_w=assumed.get("static_power_w", 0),
        assumed_error=assumed["error"],
        leakage={f"{of}_power_w": w for of, w in assumed.get("leakage_w_per_mm2", {}).items()},
        idle_share=assumed.get("idle_share", IDLE_SHARE),
        borrowed=Borrowed(**file.get("borrowed", {})),
        devices=file.get("devices", {}),
        family=file.get("family"),
        area=file.get("area", "measured"),
        synthesis=Flow.of(file["synthesis"]) if "synthesis" in file else None,
    )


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


def _accelerators(file: Table, folder: Path, supplies: Iterable[str]) -> tuple[MeasuredDesign, ...]:
    static_w = file["assumed"].get("static_power_w", 0)
    by_lanes: dict[int, MeasuredDesign] = {}
    for place, row in enumerate(file["accelerator"], 1):
        try:
            design = load_design(locate_design(row["design"], folder), row.get("set", {}))
            lanes, whole = design["matrix.lanes"], _synthesis(row)
            power_w = {supply: row[supply] for supply in supplies}
            if min(power_w.values()) <= static_w:
                raise InputError(
                    f"power_w must be above assumed.static_power_w, which is {static_w:g}."
                )
            if lanes in by_lanes:
                raise InputError(f"a second design with {lanes} lanes. Give one for each T.")
        except (DesignError, InputError) as error:  # a bad design is bad input here
            raise InputError(f"accelerator {place}: {error}") from None
        by_lanes[lanes] = MeasuredDesign(design, whole.area, whole.period_ns, power_w)
    return tuple(by_lanes[lanes] for lanes in sorted(by_lanes))


def _check_blocks_fit_totals(technology: Technology) -> None:
    areas = Anchored(technology)
    for measured in technology.accelerators:
        for resource, left in areas.room(measured.design, measured.area).items():
            if left < -1e-9:
                raise InputError(
                    f"the accelerator with {measured.lanes} lanes has {resource} = "
                    f"{measured.area[resource]:g}, but its blocks alone come to "
                    f"{measured.area[resource] - left:g}. Check it and the matrix rows."
                )
