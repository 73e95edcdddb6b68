"""The headers, the SVD file and the manual's tables all follow from their sources."""

import re
import runpy
import xml.etree.ElementTree as ET

from frodosim import _core
from frodosim.vp.registers import REGISTERS


def test_the_generated_files_are_current(root):
    made = runpy.run_path(str(root / "tools" / "generate_registers.py"))["generate"]()
    stale = [path.name for path, text in made.items() if path.read_text() != text]
    assert len(made) == 6
    assert stale == [], "run: python tools/generate_registers.py"


def test_the_svd_file_has_every_field_of_the_model(root):
    listed = {
        (register.findtext("name"), int(register.findtext("addressOffset"), 16)): [
            (f.findtext("name"), int(f.findtext("bitOffset")), int(f.findtext("bitWidth")))
            for f in register.iter("field")
        ]
        for register in ET.parse(root / "firmware/driver/frodo.svd").iter("register")
    }
    assert listed == {
        (name, register.offset): [(f.name, f.low, f.width) for f in register.fields]
        for name, register in REGISTERS.items()
    }


def test_the_manual_gives_each_sets_buffer_sizes(root):
    rows = re.findall(r"(?m)^\| (e?FrodoKEM-\d+) (.*)", (root / "docs/peripheral.md").read_text())
    shown = {
        name: [int(n) for n in re.findall(r"\d+", re.sub(r",(?=\d)", "", row))]
        for name, row in rows
    }
    buffers = ("pk", "sk", "ct", "secret", "keygen_random", "encaps_random")
    assert shown == {
        each.name.rpartition("-")[0]: [getattr(each, f"{name}_bytes") for name in buffers]
        for each in _core.parameter_sets()
    }
