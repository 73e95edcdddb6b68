"""A cell library as it ships: its cells' figures, and a copy that every tool reads quickly.

The copy has only the cells that may be used, and only their logic and their delay tables.
"""

import gzip
import hashlib
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import fmean
from string import ascii_letters
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from frodosim.characterize.liberty_syntax import Group, parse
from frodosim.errors import InputError, quoted
from frodosim.files import StrPath, read_bytes, write_own
from frodosim.files.arguments import as_path
from frodosim.files.reading import MIB, decode
from frodosim.rtl.tools import cache_path

# sky130's cells for power gating and for probing, which the library does not mark.
NEVER_USED = ("*_lpflow_*", "*_probe*")

_UNREAD = {"internal_power", "leakage_power", "normalized_driver_waveform", "receiver_capacitance"}
_UNREAD |= {"ccsn_first_stage", "ccsn_last_stage", "ecsm_waveform", "ecsm_capacitance"}
_UNREAD |= {"output_current_rise", "output_current_fall"}
_UNREAD |= {f"receiver_capacitance{n}_{edge}" for n in (1, 2) for edge in ("rise", "fall")}
_PREFIXES = {"": 1.0, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_LOAD = "total_output_net_capacitance"
_REVISION = 2  # of what is kept in the cache


class Input(NamedTuple):
    pf: float
    pj: float  # inside the cell, for a toggle


class Output(NamedTuple):
    function: str
    loads_pf: list[float]
    pj: list[float]  # inside the cell, for a toggle into each of those loads


class FlipFlop(NamedTuple):
    state: str
    inverse: str
    next_state: str
    clocked_on: str


class Cell(NamedTuple):
    area_um2: float
    leakage_w: float
    inputs: dict[str, Input]
    outputs: dict[str, Output]
    flip_flop: FlipFlop | None
    is_latch: bool


class Library(NamedTuple):
    name: str
    volts: float
    buffer: str  # the smallest
    cells: dict[str, Cell]
    files: list[Path]  # the copy


_STORED = TypeAdapter(Library)


def read_library(paths: Sequence[StrPath], dont_use: Iterable[str] = ()) -> Library:
    """`dont_use` has patterns of cells' names, with * and ?. Files may be compressed with gzip."""
    contents = {path: read_bytes(path, 1024 * MIB) for path in paths}
    patterns = sorted(set(dont_use))
    digests = sorted(hashlib.sha256(data).hexdigest() for data in contents.values())
    folder = cache_path("liberty", _REVISION, digests, patterns, NEVER_USED)
    record = folder / "library.json"
    if not record.exists():
        files = [parse(_text(data, path), path) for path, data in contents.items()]
        files.sort(key=lambda file: file.name)
        try:
            library = _library(files, patterns, folder)
        except InputError:
            raise
        except (ValueError, LookupError) as error:
            raise InputError(f"{paths[0]} has a figure that cannot be read: {error}.") from None
        write_own(record, _STORED.dump_json(library))
    library = _STORED.validate_json(record.read_bytes())
    stems = [as_path(path).name.removesuffix(".gz").removesuffix(".lib") for path in paths]
    shared = os.path.commonprefix(stems)  # noqa: RUF071
    name = shared.removesuffix("_stdcells").rstrip("_-.") or stems[0]
    return library._replace(name=name, files=[folder / file for file in library.files])


def _text(data: bytes, path: StrPath) -> str:
    try:
        return decode(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data, path)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be decompressed: {error}.") from None


def _library(files: Sequence[Group], patterns: Sequence[str], folder: Path) -> Library:
    names = [cell.name for file in files for cell in file.all("cell")]
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in names):
            raise InputError(f"--dont-use {quoted(pattern)} matches no cell, such as {names[0]}.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the cell {twice[0]} is there twice. Give the files of one corner.")

    def is_usable(cell: Group) -> bool:
        barred = any(fnmatchcase(cell.name, each) for each in (*patterns, *NEVER_USED))
        return not barred and cell.get("dont_use") != "true"

    usable = [
        file._replace(body=[g for g in file.body or () if g.kind != "cell" or is_usable(g)])
        for file in files
    ]
    found = [(reader, cell) for reader in map(_Reader, usable) for cell in reader.file.all("cell")]
    buffers = [(reader, cell) for reader, cell in found if _is_buffer(cell)]
    if not buffers:
        raise InputError("the library has no buffer, which ABC needs. Give all of its files.")
    if not any(cell.all("ff") for _, cell in found):
        raise InputError("the library has no flip-flop. Give all of its files.")
    reader, buffer = min(buffers, key=lambda pair: (float(pair[1].get("area", "0")), pair[1].name))
    slew_ns = reader.slew_ns(buffer)
    cells = {cell.name: reader.cell(cell, slew_ns) for reader, cell in found}
    # ABC drops a first file that has only inverters and buffers, but merges a later one.
    usable.sort(key=_functions, reverse=True)
    copies = {Path(f"{n}.lib"): file for n, file in enumerate(usable) if file.all("cell")}
    for path, file in copies.items():
        write_own(folder / path, "\n".join(file.lines(_UNREAD)) + "\n")
    return Library("", reader.volts, buffer.name, cells, list(copies))


def _pins(cell: Group, direction: str) -> dict[str, Group]:
    return {
        n: pin for pin in cell.all("pin") if pin.get("direction") == direction for n in pin.words
    }


def _functions(file: Group) -> int:
    outputs = (pin for cell in file.all("cell") for pin in _pins(cell, "output").values())
    return len({pin.get("function") for pin in outputs})


def _is_buffer(cell: Group) -> bool:
    functions = [pin.get("function").strip("() ") for pin in _pins(cell, "output").values()]
    return len(functions) == 1 and functions == list(_pins(cell, "input"))


def _unit(text: str) -> float:
    """Of "10ps" or "1nW", in seconds or watts."""
    number = text.rstrip(ascii_letters)
    return float(number) * _PREFIXES[text[len(number) : -1].lower()]


class _Reader:
    """Reads the figures of one file, which has units and table templates of its own."""

    def __init__(self, file: Group) -> None:
        self.file = file
        load_unit = next(("".join(each.words) for each in file.all("capacitive_load_unit")), "1pf")
        self._pf = _unit(load_unit) * 1e12
        self._ns = _unit(file.get("time_unit", "1ns")) * 1e9
        self._watts = _unit(file.get("leakage_power_unit", "1nW"))
        volt = _unit(file.get("voltage_unit", "1V"))
        self._pj = self._pf * volt**2
        corners = [each.get("voltage") for each in file.all("operating_conditions")]
        self.volts = volt * float(file.get("nom_voltage", corners[0] if corners else "0"))
        self._templates = {
            (kind, each.name): each
            for kind in ("lu_table_template", "power_lut_template")
            for each in file.all(kind)
        }

    def slew_ns(self, buffer: Group) -> float:
        """Of the buffer with a fan-out of four. Every cell's energy is read at this slew."""
        (pin,), (out,) = _pins(buffer, "input").values(), _pins(buffer, "output").values()
        tables = [t for arc in out.all("timing") for t in arc.all("rise_transition")]
        loads, slews = self._curve(tables[0], "lu_table_template", 0)
        return self._ns * float(np.interp(4 * self._input_pf(pin), loads, slews))

    def cell(self, cell: Group, slew_ns: float) -> Cell:
        # A library may give each figure for both rails. The supply's is the whole of it.
        grounds = {pin.name for pin in cell.all("pg_pin") if "ground" in pin.get("pg_type")}

        def on_supply(groups: Iterable[Group]) -> list[Group]:
            return [each for each in groups if each.get("related_pg_pin") not in grounds]

        def energy(pin: Group) -> tuple[list[float], list[float]]:
            return self._toggle_pj(on_supply(pin.all("internal_power")), slew_ns)

        inputs = {
            n: Input(self._input_pf(p), energy(p)[1][0]) for n, p in _pins(cell, "input").items()
        }
        outputs = {
            n: Output(p.get("function"), *energy(p)) for n, p in _pins(cell, "output").items()
        }
        flip_flops = (
            FlipFlop(ff.name, ff.words[-1], ff.get("next_state"), ff.get("clocked_on"))
            for ff in cell.all("ff")
        )
        return Cell(
            float(cell.get("area", "0")),
            self._watts * self._leakage(cell, on_supply(cell.all("leakage_power"))),
            inputs,
            outputs,
            next(flip_flops, None),
            bool(cell.all("latch")),
        )

    def _leakage(self, cell: Group, groups: Sequence[Group]) -> float:
        """The cell's one figure, or else the mean over its states."""
        if stated := cell.get("cell_leakage_power"):
            return float(stated)
        if chosen := [each for each in groups if not each.get("when")] or groups:
            return fmean(float(each.get("value")) for each in chosen)
        return float(self.file.get("default_cell_leakage_power", "0"))

    def _input_pf(self, pin: Group) -> float:
        return self._pf * float(pin.get("capacitance", self.file.get("default_input_pin_cap", "0")))

    def _toggle_pj(
        self, groups: Iterable[Group], slew_ns: float
    ) -> tuple[list[float], list[float]]:
        """By load: the mean of rising and falling, over the inputs that may cause it."""
        curves = [
            self._curve(table, "power_lut_template", slew_ns)
            for group in groups
            for kind in ("rise_power", "fall_power", "power")
            for table in group.all(kind)
        ]
        loads = sorted({load for each, _ in curves for load in each}) or [0.0]
        mean = np.mean([np.interp(loads, *curve) for curve in curves] or [np.zeros(1)], axis=0)
        return loads, list(self._pj * mean)

    def _curve(self, table: Group, kind: str, slew_ns: float) -> tuple[list[float], list[float]]:
        """A table's loads in pF, and its values for them at that input slew."""
        template = self._templates.get((kind, table.name), table)
        axes: Mapping[str, list[float]] = {
            template.get(f"variable_{n}"): _numbers(
                table.all(f"index_{n}") or template.all(f"index_{n}")
            )
            for n in (1, 2, 3)
            if template.get(f"variable_{n}")
        }
        values = np.reshape(_numbers(table.all("values")), [len(axis) for axis in axes.values()])
        for position, (variable, axis) in reversed(list(enumerate(axes.items()))):
            if variable != _LOAD:
                at = slew_ns / self._ns if "transition" in variable else axis[0]
                weights = [np.interp(at, axis, one) for one in np.eye(len(axis))]
                values = np.tensordot(values, weights, (position, 0))
        return [self._pf * load for load in axes.get(_LOAD, [0.0])], list(values.reshape(-1))


def _numbers(groups: Sequence[Group]) -> list[float]:
    return [float(word) for word in " ".join(groups[0].words).replace(",", " ").split()]
