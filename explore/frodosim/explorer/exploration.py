"""A finished sweep: its tables and contests, and its recommendation as a design file."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from frodosim.design import Design
from frodosim.design.knobs import KNOBS, toml_value
from frodosim.explorer.axes import cell
from frodosim.explorer.ranking import Contest, Pick, design_at
from frodosim.explorer.spec import Spec

_REAL = {"matrix.packing": "padded", "shake.absorb": "blocking"}


@dataclass(frozen=True)
class Exploration:
    spec: Spec
    points: pd.DataFrame
    designs: pd.DataFrame
    contests: list[Contest]
    published: pd.DataFrame  # the technology's measured designs on this workload, with `name`
    simulated: int
    reused: int
    outdated: bool  # the folder held another model's results
    failures: list[str]

    @property
    def recommended(self) -> Pick | None:
        """The best by the first objective, in the contest that assumes the least."""
        return next((contest.picks[0] for contest in self.contests if contest.picks), None)

    def design(self, index: int) -> Design:
        """That row of `designs`, ready to be saved."""
        description = f"Design {index + 1} of the sweep {self.spec.name}"
        design = design_at(self.spec, index)
        sources = {
            note.knob: note.text
            for note in design.notes()
            if note.kind == "calibrated" and design[note.knob] != KNOBS[note.knob].default
        }
        return Design(f"design-{index + 1}", description, design.knobs, calibrated=sources)

    def row(self, index: int) -> dict[Any, Any]:
        """That row of `designs`, in plain Python values."""
        return self.designs.iloc[[index]].to_dict("records")[0]

    def varying_axes(self) -> list[str]:
        return [name for name, values in self.spec.axes.items() if len(values) > 1]

    def varying(self, index: int) -> dict[str, Any]:
        setting = self.spec.setting(index)
        return {name: cell(setting[name]) for name in self.varying_axes()}

    def setting_text(self, index: int) -> str:
        words = (f"{name}={toml_value(value)}" for name, value in self.varying(index).items())
        return ", ".join(words).replace('"', "")

    def headline_columns(self) -> list[str]:
        usual = ["time_ms", self.spec.technology.area_column, "frequency_mhz", "energy_uj"]
        return list(dict.fromkeys([*self.spec.objectives, *usual]))

    def counts(self) -> dict[str, int]:
        status = self.designs["status"]
        return {
            "designs": len(self.designs),
            "points": len(self.points),
            **{name: int((status == name).sum()) for name in ("ok", "rejected", "invalid")},
            "pareto": int(self.designs["pareto"].sum()),
            "too_large": int(((status == "ok") & ~self.designs["fits"]).sum()),
        }

    def census(self) -> str:
        """How many designs met each fate, in a sentence."""
        counts = self.counts()
        fates = {
            "pareto": "on a Pareto front",
            "rejected": "rejected by a constraint",
            "invalid": "invalid",
            "too_large": "too large for the device",
        }
        listed = ", ".join(
            f"{counts[key]:,} {words}" for key, words in fates.items() if counts[key]
        )
        return f"Of {counts['designs']:,} designs ({counts['points']:,} points): {listed}."

    def first_reason(self, status: str) -> str:
        first = self.designs[self.designs["status"] == status].iloc[0]
        return f"Design {first['design']}, for one, is {status}: {first['reason'].rstrip('.')}."

    def nonstandard(self) -> str:
        """A warning if any design makes A otherwise than the standard does."""
        spec, valid = self.spec, self.designs[self.designs["status"] != "invalid"]
        knob = "generator.kind"
        kinds = valid[knob].unique().tolist() if knob in spec.axes else [spec.base[knob]]
        outside = " or ".join(kind for kind in kinds if kind != "standard")
        return outside and (
            f"Designs with {knob} = {outside} are outside the standard. "
            "Their keys and ciphertexts do not work with any standard FrodoKEM."
        )

    def advice(self) -> str:
        """How to get a recommendation that can be built, if this one cannot."""
        if not self.recommended:
            return ""
        design = design_at(self.spec, self.recommended.winner)
        idealised = {note.knob for note in design.notes() if note.kind == "idealised"}
        fixes = " and ".join(f'{k} = "{value}"' for k, value in _REAL.items() if k in idealised)
        return fixes and f"The recommendation is idealised. For a real chip, set {fixes} in [axes]."

    def why_none(self) -> str:
        """Why nothing is recommended."""
        counts = self.counts()
        if counts["ok"]:
            return f"No design that meets the constraints fits {self.spec.technology.name}."
        if counts["rejected"]:
            return f"No design meets the constraints. {self.first_reason('rejected')}"
        return f"No design is valid. {self.first_reason('invalid')}"
