"""A finished sweep: its tables and contests, and its recommendation as a design file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from frodosim.design import Design
from frodosim.design.knobs import KNOBS, settings_text
from frodosim.explorer import variation
from frodosim.explorer.axes import cell
from frodosim.explorer.bills import Bills
from frodosim.explorer.chances import Lead, Scenarios, lead
from frodosim.explorer.columns import system_column
from frodosim.explorer.ranking import Contest, Pick
from frodosim.explorer.spec import Spec


@dataclass(frozen=True, repr=False, eq=False)
class Exploration:
    """What `frodosim.explore` returns. A design's index in `designs` is its number less 1."""

    spec: Spec
    points: pd.DataFrame
    designs: pd.DataFrame
    bills: Bills
    contests: list[Contest]
    published: pd.DataFrame  # the technology's measured designs on this workload, with `name`
    published_points: pd.DataFrame
    published_bills: Bills
    simulated: int
    reused: int
    outdated: bool  # the folder held another model's results
    failures: list[str]

    @property
    def contest(self) -> Contest | None:
        """Of the groups that have a winner, the one that assumes the least."""
        return next((contest for contest in self.contests if contest.picks), None)

    @property
    def recommended(self) -> Pick | None:
        """That group's best by the first objective."""
        return self.contest.picks[0] if self.contest else None

    @property
    def best(self) -> Design | None:
        """The recommended design, if any design meets the constraints and fits."""
        return self.design(self.recommended.winner) if self.recommended else None

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        """Each axis's share of the variation in each objective, the largest in the first on top."""
        objectives = self.spec.objectives
        if self.spec.listed:
            winner = self.recommended.winner if self.recommended else 0
            table = variation.around(self.designs, winner, self.varying_axes(), objectives)
        else:
            table = variation.shares(self.designs, self.varying_axes(), objectives)
        return table.sort_values(objectives, ascending=False, kind="stable")

    def lead(self, index: int, over: int, column: str) -> Lead:
        """Of one design over another, with the errors that they share cancelled."""
        return lead(Scenarios(self.spec, self.designs, self.bills, [index, over]), column)

    def design(self, index: int) -> Design:
        """That row of `designs`, ready to be saved."""
        method = "search" if self.spec.listed else "sweep"
        description = f"Design {index + 1} of the {method} {self.spec.name}"
        design = self.spec.design(index)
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
        """A search varies most knobs, so it gives only those that are not the base's."""
        setting, base = self.spec.setting(index), self.spec.base
        changed = (name for name in setting if setting[name] != base[name])
        return {k: cell(setting[k]) for k in (changed if self.spec.listed else self.varying_axes())}

    def setting_text(self, index: int) -> str:
        return settings_text(self.varying(index))

    def headline_columns(self) -> list[str]:
        usual = ["time_ms", self.spec.technology.area_column, "frequency_mhz"]
        usual += ["energy_uj"] * self.spec.technology.has_energy
        if self.spec.service:
            usual = [system_column(self.spec.technology), "engines", "p99_ms", *usual[:2]]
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

    def __repr__(self) -> str:
        best = f"design {self.recommended.winner + 1}" if self.recommended else "none"
        return f"<Exploration {self.spec.name}: {len(self.designs):,} designs, {best} recommended>"
