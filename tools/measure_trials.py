"""Remakes configs/synthesis/trials.csv: small blocks that price what the reference RTL lacks.

python tools/measure_trials.py /usr/share/qflow/tech/osu018/osu018_stdcells.lib
"""

import sys

from frodosim.characterize.characterisation import DATA, Measurement, spelled, write_measurements
from frodosim.characterize.mapper import Mapper
from frodosim.characterize.modules import Module
from frodosim.characterize.targets import Fpga, Liberty, Target
from frodosim.characterize.timing import delay
from frodosim.rtl.sources import bundled

TRIALS = [
    Module("trial_register", {"BITS": 64}),
    *(Module("trial_mux", {"BITS": 64, "INPUTS": inputs}) for inputs in (2, 8)),
    Module("trial_adder", {"BITS": 16}),
    Module("trial_trivium", {"BITS": 32}),
    *(Module("adder_tree", {"LANES": lanes, "STAGES": 0}) for lanes in (2, 4, 16, 64)),
    *(Module("multipliers", {"LANES": 8, "MULTIPLIER_BITS": bits}) for bits in (16, 5)),
    Module("frodo_aes_sbox", {}),
    Module("frodo_aes_key_schedule", {}),
    Module("frodo_aes_pipeline", {}),
    *(Module("frodo_keccak_rounds", {"UNROLL": unroll}) for unroll in (1, 2, 3, 4, 6, 8)),
]


def main(liberty: str) -> None:
    sources = bundled(testbench=False)
    sources |= {path.name: path.read_text() for path in sorted(DATA.glob("trials/*.sv"))}
    targets: list[Target] = [Fpga("xcup"), Liberty(liberty)]
    rows: list[Measurement] = []
    for target in targets:
        mapper = Mapper(sources, target)
        for trial in TRIALS:
            named: Measurement = {"target": target.name, "trial": trial.name}
            figures = mapper.total(trial) | delay(mapper, trial)
            named["parameters"] = spelled(trial.parameters)
            rows.append({**named, **figures, "tools": target.tools})
    write_measurements(DATA / "trials.csv", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
