"""What a sweep found, in the sentences that the terminal and the page share."""

from typing import Any

import pandas as pd

from frodosim.costs.technology_file import reference_technology
from frodosim.design.knobs import settings_text
from frodosim.errors import counted
from frodosim.explain.caveats import in_own_rtl
from frodosim.explorer.axes import cell
from frodosim.explorer.chances import CONFIDENCE, NEAR, Odds
from frodosim.explorer.columns import amount, figure, has_unit, percent, system_column
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.judging import shortfalls
from frodosim.explorer.ranking import Contest, Pick, as_costs, in_order, with_range
from frodosim.explorer.space import DATAFLOW

_REAL = {"matrix.packing": "padded", "shake.absorb": "blocking"}
_NARROWLY = 0.05  # a design that misses by no more than this is worth a word beside the winner


def case_for(found: Exploration, contest: Contest) -> list[str]:
    """How far a group's winner is ahead, and what could unseat it."""
    first, odds = contest.picks[0], contest.odds
    said = [verdict(found, first)]
    if found.spec.service:
        said.append(clock_margin(found, first.winner))
    if odds and odds.chance_allowed < CONFIDENCE:
        share = percent(odds.chance_allowed)
        said.append(f"It fits and meets the constraints at only {share} of plausible prices.")
    if odds and (first.runner_up is not None or odds.risks):
        said.append(upset(found, first, odds))
    if (miss := nearest_miss(found, contest)) is not None:
        row = found.row(miss)
        has = _has(row, first.column)
        said.append(f"A near miss: design {miss + 1} {has}, but {_fault(row)}.")
    if found.spec.listed:
        said.append(beyond_rtl(found, contest))
    elif not found.spec.axes:
        said.append("The spec has no axes, so this is only its base. For the best, use `search`.")
    return said


def clock_margin(found: Exploration, index: int) -> str:
    """The clocks at which a system takes an engine more, or one fewer."""
    row, engines = found.row(index), found.bills.engines[index]
    slowest, mhz = found.bills.slowest_clocks[index], row["frequency_mhz"]
    below = "no number of engines meets the target"
    if engines < len(slowest):
        below = f"it takes {engines + 1}"
        below += ", which do not fit" * bool(found.bills.system(index, more=1).overflows)
    text = (
        f"It takes {counted(engines, 'engine')} at {with_range(row, 'frequency_mhz')}. "
        f"Below about {mhz * slowest[engines - 1]:,.0f} MHz, which is "
        f"{percent(1 - slowest[engines - 1])} slower, {below}."
    )
    if engines > 1 and slowest[engines - 2] <= 1 + row["frequency_error"]:
        text += f" From about {mhz * slowest[engines - 2]:,.0f} MHz it takes {engines - 1}."
    return text


def beyond_rtl(found: Exploration, contest: Contest) -> str:
    """Whether the RTL builds a search's winner, and the best design that it does not build."""
    column, winner = contest.picks[0].column, contest.picks[0].winner
    if not found.row(winner)["buildable"]:
        return "The reference RTL builds no design that was found to meet the spec."
    own = in_own_rtl(found.design(winner), found.spec.technology)
    builds = f"The reference RTL builds it, {own}."
    unbuilt = found.designs[found.designs["reason"] == "fails buildable: buildable is False"]
    rivals = [winner, *unbuilt.index[unbuilt["fits"]]]
    best = int(in_order(found.spec, found.designs.loc[rivals], [column]).index[0])
    if (share := found.lead(best, winner, column).share) <= 0:
        return builds
    return (
        f"{builds} Design {best + 1}, which it does not build, is better by "
        f"{percent(share)}: it {_has(found.row(best), column)}, with "
        f"{differences(found, best, winner)}."
    )


def goals(found: Exploration) -> str:
    """Each objective with its direction."""
    spec = found.spec
    listed = ", then ".join(f"{spec.figure(name).direction} {name}" for name in spec.objectives)
    return f"Objective{'s' * (len(spec.objectives) > 1)}: {listed}."


def verdict(found: Exploration, chosen: Pick) -> str:
    """Whether the winner ties, or what its lead is."""
    row = found.row(chosen.winner)
    if chosen.ties:
        named = "" if has_unit(chosen.column) else f"{figure(chosen.column).label} = "
        value = named + amount(chosen.column, row[chosen.column])
        return (
            f"{chosen.ties + 1:,} designs tie at {value}. "
            f"Design {chosen.winner + 1} is the first of them by the other figures."
        )
    if chosen.runner_up is None or chosen.lead is None:
        return f"It {_has(row, chosen.column)}. There is no runner-up."
    share, low, high, _ = chosen.lead
    text = (
        f"It {_has(row, chosen.column)}, and leads the runner-up, "
        f"design {chosen.runner_up + 1}, by {percent(share)}."
    )
    if percent(low) == percent(high):
        return f"{text} The prices do not move that lead."
    return (
        f"{text} At {CONFIDENCE:.0%} of plausible prices the lead is between {percent(low)} and "
        f"{percent(high)}{', so their order could change' if low <= 0 else ''}."
    )


def margin(chosen: Pick) -> str:
    """The verdict, for a cell of a table."""
    if chosen.ties or chosen.lead is None:
        return f"{chosen.ties + 1:,} tie" if chosen.ties else "alone"
    share, low, high = map(percent, chosen.lead[:3])
    return share if low == high else f"{share} ({low} to {high})"


def upset(found: Exploration, first: Pick, odds: Odds) -> str:
    """Which price could change the winner, and so what to synthesise next."""
    chances = odds.chance_best
    chance, likeliest = chances[first.winner], max(chances, key=chances.__getitem__)
    best = f"It is the best at {percent(chance)} of plausible prices"
    if chances[likeliest] > chance:
        best += f", and design {likeliest + 1} at {percent(chances[likeliest])}"
    best = "" if first.ties else f"{best}. "
    if odds.risks:
        price, end, heir = odds.risks[0]
        then = "no design is left" if heir is None else f"design {heir + 1} wins"
        return (
            f"{best}With the {price} at the {end} end of its range, it no longer qualifies, "
            f"and {then}. Synthesise design {first.winner + 1} next, to settle it."
        )
    if not odds.upsets:
        return f"{best}No one price, anywhere in its range, changes the winner."
    price, end, design, lead = odds.upsets[0]
    text = (
        f"{best}The price that matters most is the {price}: at the {end} end of its range, "
        f"design {design + 1} wins by {percent(lead)}."
    )
    if lead <= NEAR:
        return f"{text} That is too little to be worth a synthesis run."
    return f"{text} Synthesise designs {first.winner + 1} and {design + 1} next, to settle it."


def coverage(odds: Odds, winner: int) -> str:
    who = "this design is" if len(odds.shortlist) == 1 else f"one of these {len(odds.shortlist)} is"
    some = " that leave a design" * (sum(odds.chance_best.values()) < 1 - 1e-9)
    text = f"At {percent(odds.covered)} of plausible prices{some}, {who} within "
    text += f"{NEAR:.0%} of the best."
    if winner not in odds.shortlist:
        text += f" Design {winner + 1} is left off, since a list with it would be longer."
    return text


def differences(found: Exploration, index: int, winner: int) -> str:
    """A design's knobs, where they are not the winner's."""
    ours, theirs = found.spec.setting(index), found.spec.setting(winner)
    return settings_text({k: cell(v) for k, v in ours.items() if v != theirs[k]})


def nearest_miss(found: Exploration, contest: Contest | None = None) -> int | None:
    """With no winner, the design nearest to the constraints. Else a better one that just fails."""
    misses, contest = _misses(found), contest or found.contest
    if contest:
        column, winner = found.spec.objectives[:1], found.designs.iloc[[contest.picks[0].winner]]
        better = as_costs(found.spec, misses, column) < as_costs(found.spec, winner, column)
        close = misses["gap"] <= _NARROWLY
        close &= misses["buildable"] | (not found.spec.listed)
        misses = misses[better[:, 0] & close & (misses["assumptions"] == contest.assumptions)]
        misses = in_order(found.spec, misses, found.spec.objectives)
    return int(misses.index[0]) if len(misses) else None


def _misses(found: Exploration) -> pd.DataFrame:
    """The valid designs that cannot win, the nearest first. Of equals, the smallest is nearest."""
    designs, technology = found.designs, found.spec.technology
    could_win = (designs["status"] == "ok") & designs["fits"]
    out = designs[(designs["status"] != "invalid") & ~could_win]
    area = system_column(technology) if found.spec.service else technology.area_column
    out = out.assign(gap=shortfalls(found.spec, out))
    return out.sort_values(["gap", "fits", area], ascending=[True, False, True], kind="stable")


def why_none(found: Exploration) -> str:
    """Why nothing is recommended."""

    def named(index: int) -> str:
        setting = found.setting_text(index)
        return f"design {index + 1}{setting and f' ({setting})'}. It {_fault(found.row(index))}."

    if (misses := _misses(found)).empty:
        return f"No design is valid. {first_invalid(found)}"
    text = "No design meets the constraints."
    if not misses["fits"].all():
        text = f"No design both meets the constraints and fits {found.spec.technology.name}."
    text += f" The nearest miss is {named(misses.index[0])}"
    fitting = misses.index[misses["fits"]]
    if len(fitting) and fitting[0] != misses.index[0]:
        text += f" Of the designs that fit, the nearest is {named(fitting[0])}"
    return text


def census(found: Exploration) -> str:
    """How many designs met each fate."""
    counts = found.counts()
    fates = {
        "pareto": "on a Pareto front",
        "rejected": "rejected by a constraint",
        "invalid": "invalid",
        "too_large": "too large for the device",
    }
    listed = ", ".join(f"{counts[key]:,} {words}" for key, words in fates.items() if counts[key])
    return f"Of {counts['designs']:,} designs ({counts['points']:,} points): {listed}."


def first_invalid(found: Exploration) -> str:
    first = found.designs[found.designs["status"] == "invalid"].iloc[0]
    return f"Design {first['design']}, for one, is invalid: {first['reason'].rstrip('.')}."


def warnings(found: Exploration) -> list[str]:
    return [each for each in (nonstandard(found), _two_circuits(found), advice(found)) if each]


def _two_circuits(found: Exploration) -> str:
    technology, valid = found.spec.technology, found.designs[found.designs["status"] != "invalid"]
    if technology.area != "measured" or valid.get(DATAFLOW, pd.Series()).nunique() < 2:
        return ""
    ours = reference_technology(technology).name
    return (
        f"On {technology.name}, the `rows` designs are priced as {technology.circuit}'s RTL, and "
        f"the arrays as the reference RTL. {ours} prices both as the reference RTL."
    )


def nonstandard(found: Exploration) -> str:
    """A warning if any design makes A otherwise than the standard does."""
    spec, valid = found.spec, found.designs[found.designs["status"] != "invalid"]
    knob = "generator.kind"
    kinds = valid[knob].unique().tolist() if knob in spec.axes else [spec.base[knob]]
    outside = " or ".join(kind for kind in kinds if kind != "standard")
    return outside and (
        f"Designs with {knob} = {outside} are outside the standard. "
        "Their keys and ciphertexts do not work with any standard FrodoKEM."
    )


def advice(found: Exploration) -> str:
    """How to get a recommendation that can be built, if this one cannot."""
    notes = found.best.notes() if found.best else []
    idealised = {note.knob for note in notes if note.kind == "idealised"}
    fixes = " and ".join(f'{k} = "{value}"' for k, value in _REAL.items() if k in idealised)
    return fixes and f"The recommendation is idealised. For a real chip, set {fixes} in [axes]."


def _has(row: dict[Any, Any], column: str) -> str:
    """To follow "it"."""
    verb = "takes" if figure(column).follows in ("time_ms", "energy_uj") else "has"
    named = "" if has_unit(column) else f"{figure(column).label} = "
    return f"{verb} {named}{with_range(row, column)}"


def _fault(row: dict[Any, Any]) -> str:
    """To follow "it"."""
    reason = row["reason"].rstrip(".")
    reason = reason if reason.startswith("fails") or not reason else f"is rejected: {reason}"
    reason = reason.replace("fails fits: fits is False", "does not fit")
    return "; it ".join(filter(None, [reason, row["overflows"]]))
