"""Looks for the best designs over every knob that a spec does not fix.

In each space, pymoo's NSGA-II finds the region and the front. A descent then changes one knob at a
time, since a genetic search is slow to take the last few percent. Descents from the runners-up
reach what is several changes away, as the best design is when a budget binds.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.pm import PM

from frodosim.design import load_design
from frodosim.design.design_files import preset_names
from frodosim.errors import InputError
from frodosim.explorer.evaluation import conduct, evaluate
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.judging import shortfalls
from frodosim.explorer.ranking import TIE_BREAKS, as_costs
from frodosim.explorer.simulation import Workers
from frodosim.explorer.space import DATAFLOW, Setting, Space, open_values, without_idealisations
from frodosim.explorer.spec import Spec, load_spec
from frodosim.explorer.sweeping import run_sweep, warn_of_failures
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.files.formula import Formula
from frodosim.files.progress import Progress

USUAL_DESIGNS, USUAL_SYSTEMS, MOST_DESIGNS = 2400, 1200, 50_000
_EVOLVED = 0.4  # of the designs; the descents have the rest
_GENERATIONS, _POPULATIONS = 14, (12, 96)
_NEARBY = 3  # steps on a ladder, either way
# With [service], the ranks by the formula's sizing that are then sized by simulation. They thin
# out and reach far, since the very best may all be a little too near the target.
_FINALISTS = {*range(6), 8, 12, 18, 27, 40, 60}
_WORST = 1e100


class _Score(NamedTuple):
    """In the order of what counts most. Less is better."""

    miss: float  # 0 if it meets the constraints and fits
    assumed: int
    costs: tuple[float, ...]  # the objectives, and then what breaks a tie
    capped: int  # knobs that ask for more than is built
    changes: int  # knobs that are not the base's
    buildable: bool
    ops_per_s: float


def search(
    spec: StrPath | Mapping[str, Any],
    out: StrPath | None = None,
    jobs: int | None = None,
    designs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Exploration:
    """As `explore`, with every knob open that the spec does not fix. It tries `designs` at most."""
    return warn_of_failures(run_search(spec, out, jobs, designs, scheduler, progress))


def run_search(
    source: StrPath | Mapping[str, Any],
    out: StrPath | None,
    jobs: int | None,
    designs: int | None,
    scheduler: str | None,
    progress: bool,
) -> Exploration:
    spec = load_spec(source, max_points=None, usual_base="ref-t16")
    usual = USUAL_SYSTEMS if spec.service else USUAL_DESIGNS
    budget = usual if designs is None else as_whole(designs, "designs", 1, MOST_DESIGNS)
    spec = replace(spec, base=without_idealisations(spec))
    return run_sweep(spec, out, jobs, scheduler, progress, partial(_search, budget))


class _Trials:
    """Every design that was tried, with its score."""

    def __init__(self, spec: Spec, workers: Workers, bar: Progress) -> None:
        self.spec, self._workers, self._bar = spec, workers, bar
        self.limit = 0  # of the designs that may have been tried by now
        self._tried: dict[str, tuple[_Score, Setting]] = {}

    def __len__(self) -> int:
        return len(self._tried)

    def scores(self, settings: Sequence[Setting | None]) -> list[_Score | None]:
        """None for no design, and for one that is past the limit."""
        new = {repr(each): each for each in settings if each and repr(each) not in self._tried}
        if batch := list(new.values())[: max(self.limit - len(self), 0)]:
            self._try(batch)
        return [self._tried.get(repr(each), (None,))[0] for each in settings]

    def ranked(self, only_buildable: bool = False) -> list[tuple[_Score, Setting]]:
        tried = (each for each in self._tried.values() if each[0].buildable or not only_buildable)
        return sorted(tried, key=lambda each: each[0])

    def _try(self, batch: list[Setting]) -> None:
        spec = self.spec.of(batch)
        designs = evaluate(spec, self._workers, by_formula=True).designs
        is_in = (designs["status"] == "ok") & designs["fits"]
        misses = (1e-9 + shortfalls(spec, designs)).where(~is_in, 0).fillna(_WORST)
        misses = misses.where(designs["status"] != "invalid", _WORST)
        costs = np.nan_to_num(as_costs(spec, designs, [*spec.objectives, *TIE_BREAKS]), nan=_WORST)
        columns = misses, designs["assumptions"], costs.tolist(), designs["buildable"]
        rates = designs["sustained_ops_per_s"].fillna(0)
        for setting, miss, label, own, buildable, rate in zip(batch, *columns, rates, strict=True):
            changes = sum(value != spec.base[name] for name, value in setting.items())
            capped = sum(note.kind == "capped" for note in spec.design_at(setting).notes())
            score = _Score(miss, label.count("="), tuple(own), capped, changes, buildable, rate)
            self._tried[repr(setting)] = score, setting
        self._bar.advance(len(batch))


def _search(budget: int, spec: Spec, workers: Workers) -> Exploration:
    shows_progress, workers.progress = workers.progress, False
    with Progress("search", budget, enabled=shows_progress) as bar:
        trials = _Trials(spec, workers, bar)
        _explore(trials, _spaces(spec), budget)
    workers.progress = shows_progress
    if not (ranked := trials.ranked()):
        raise InputError("the spec leaves no design that can work. Sweep its axes to see why.")
    built = trials.ranked(only_buildable=True)
    if spec.service:
        finalists = {repr(each): each for each in (*_finalists(ranked), *_finalists(built))}
        ranked = sorted(finalists.values(), key=lambda each: each[0])
    spec = spec.of([setting for _, setting in ranked])
    if built and built[0][0].miss == 0 and not _asks_of_rtl(spec):
        spec = replace(spec, constraints=[*spec.constraints, Formula("buildable", ["buildable"])])
    return conduct(spec, workers)


def _finalists(ranked: list[tuple[_Score, Setting]]) -> list[tuple[_Score, Setting]]:
    """Of designs that are equally fast, only the best is worth a simulation."""
    by_speed: dict[float, tuple[_Score, Setting]] = {}
    for score, setting in ranked:
        by_speed.setdefault(score.ops_per_s, (score, setting))
    return [each for place, each in enumerate(by_speed.values()) if place in _FINALISTS]


def _asks_of_rtl(spec: Spec) -> bool:
    return any("buildable" in each.names for each in spec.constraints)


def _spaces(spec: Spec) -> list[tuple[Space, list[Setting]]]:
    """Each with the settings to start from, which are the base's and the presets'."""
    values = open_values(spec) or {DATAFLOW: [spec.base[DATAFLOW]]}
    known = [spec.base, *map(load_design, preset_names())]
    only_built = any(each.text == "buildable" for each in spec.constraints)
    spaces = []
    for buildable in (True,) if only_built else (True, False):
        for dataflow in values.get(DATAFLOW, [spec.base[DATAFLOW]]):
            space = Space(spec, values, dataflow, buildable)
            starts = [space.near(each.knobs) for each in known]
            if any(map(space.mended, starts)):
                spaces.append((space, starts))
    return spaces


def _explore(trials: _Trials, spaces: list[tuple[Space, list[Setting]]], budget: int) -> None:
    def best_in(space: Space) -> Setting | None:
        inside = (each for _, each in trials.ranked(space.buildable) if space.holds(each))
        return next(inside, None)

    def descend(start: Setting, buildable: bool, reach: int | None) -> None:
        homes = [own for own, _ in spaces if own.buildable == buildable and own.holds(start)]
        for home in homes[:1]:
            _descend(trials, home, start, reach)

    def polish(*, buildable: bool) -> None:
        """The best design so far: by near steps, and then by every value of every knob."""
        for reach in (_NEARBY, None):
            for _, best in trials.ranked(buildable)[:1]:
                descend(best, buildable, reach)

    def runners_up(*, buildable: bool) -> None:
        """Always from the best design whose costs have not been started from."""
        started = set[tuple[float, ...]]()
        while len(trials) < trials.limit:
            fresh = (each for each in trials.ranked(buildable) if each[0].costs not in started)
            if not (found := next(fresh, None)):
                return
            started.add(found[0].costs)
            descend(found[1], buildable, _NEARBY)

    for place, (space, starts) in enumerate(spaces, 1):
        trials.limit = max(round(_EVOLVED * budget * place / len(spaces)), 1)
        _evolve(trials, space, [*filter(None, [best_in(space)]), *starts])
    trials.limit = budget
    # The designs may run out, so the one that would be recommended is always polished first.
    polish(buildable=True)
    for space, _ in spaces:
        _descend(trials, space, best_in(space), _NEARBY)
        polish(buildable=True)
    polish(buildable=False)
    for buildable in (True, False):
        trials.limit = (len(trials) + budget) // 2  # the rest is for polishing what they find
        runners_up(buildable=buildable)
        trials.limit = budget
        polish(buildable=buildable)


def _evolve(trials: _Trials, space: Space, starts: list[Setting]) -> None:
    """A gene is a place on a knob's ladder, from 0 to 1."""
    ladders, spec = space.ladders, trials.spec
    genes = [name for name, own in ladders.items() if len(own) > 1]
    lengths = np.array([len(ladders[name]) for name in genes])
    first = space.near(space.start)
    if not genes:
        trials.scores([space.mended(first)])
        return

    def setting(genome: np.ndarray) -> Setting | None:
        places = np.minimum(genome * lengths, lengths - 1).astype(int)
        return space.mended(first | {k: ladders[k][i] for k, i in zip(genes, places, strict=True)})

    size = int(np.clip((trials.limit - len(trials)) // _GENERATIONS, *_POPULATIONS))
    known = dict.fromkeys(
        tuple(ladders[name].index(each[name]) for name in genes) for each in map(space.near, starts)
    )
    genomes = np.random.default_rng(spec.seed).random((size, len(genes)))
    seeded = min(len(known), size // 2)
    genomes[:seeded] = (np.array([*known][:seeded]) + 0.5) / lengths
    mutation = PM(prob=1, prob_var=min(2 / len(genes), 0.5), eta=2)
    algorithm = NSGA2(size, genomes, crossover=UniformCrossover(), mutation=mutation)
    goals = len(spec.objectives)
    problem = Problem(n_var=len(genes), n_obj=goals, n_ieq_constr=1, xl=0, xu=1)
    algorithm.setup(problem, termination=("n_gen", 3 * _GENERATIONS), seed=spec.seed)
    while algorithm.has_next() and len(trials) < trials.limit:
        population = algorithm.ask()
        scores = trials.scores([*map(setting, population.get("X"))])
        costs = [each.costs[:goals] if each else [_WORST] * goals for each in scores]
        misses = [[each.miss if each else _WORST] for each in scores]
        population.set("F", np.array(costs), "G", np.array(misses))
        algorithm.tell(infills=population)


def _descend(trials: _Trials, space: Space, best: Setting | None, reach: int | None) -> None:
    """Until no one knob helps: within `reach` steps on its ladder, or else at any value."""

    def better(than: Setting, changes: Iterable[Setting]) -> list[tuple[_Score, Setting, Setting]]:
        tried = [
            (space.mended(than | change, kept=change if reach else than), change)
            for change in changes
        ]
        now, *scores = trials.scores([than, *(setting for setting, _ in tried)])
        pairs = zip(scores, tried, strict=True)
        found = [(s, each, change) for s, (each, change) in pairs if s and each and now and s < now]
        return sorted(found, key=lambda each: each[0])

    while best and len(trials) < trials.limit and (gains := better(best, space.steps(best, reach))):
        # The best change of each knob, taken together: the first two, the first three...
        together = accumulate((change for _, _, change in gains), lambda old, new: new | old)
        best = better(best, {frozenset(each): each for each in together}.values())[0][1]
