"""Draws a design's sensitivity as a tornado chart."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from frodosim.design.knobs import toml_value
from frodosim.explorer.sensitivity import KnobSteps, Sensitivity, Step
from frodosim.files.plotting import COLORS, INK, literal, styled_figure

_PANELS = {"time_ms": "Time", "area": "Area", "energy_uj": "Energy", "time_area": "Time × area"}
_MOST_KNOBS = 12
_WORTH_DRAWING = 0.96  # a ratio
_BAR = 0.38
_TICKS = ((0.6, 0.8, 1, 1.25, 1.5, 1.9), (0.25, 0.5, 1, 2, 4, 8), (0.01, 0.1, 1, 10, 100))


def tornado(found: Sensitivity) -> Figure:
    """The priced knobs that matter most. A step that changes an assumption is left out."""
    knobs = [each for each in found.knobs if each.swing and any(s.is_priced for s in each.steps)]
    moving = len(knobs)
    # A saving is what the reader looks for, so a knob that has one is drawn whatever its rank.
    knobs = [each for rank, each in enumerate(knobs) if rank < _MOST_KNOBS or _saves(each)]
    titles = {name: _PANELS[name] for name in found.base.figures}
    with styled_figure(12.5, 2.1 + 0.42 * len(knobs)) as figure:
        panels = figure.subplots(1, len(titles), sharey=True)
        for axes, (name, title) in zip(panels, titles.items(), strict=True):
            for row, each in enumerate(knobs):
                _bar(axes, row - _BAR / 2, each.down, name, COLORS[0])
                _bar(axes, row + _BAR / 2, each.up, name, COLORS[1])
            axes.axvline(1, color=INK, linewidth=0.8)
            axes.set(title=title)
            axes.grid(visible=False, axis="y")
            _scale(axes)
        panels[0].set_yticks(range(len(knobs)), [_label(each) for each in knobs])
        panels[0].set_ylim(len(knobs) - 0.4, -0.6)
        title = literal(f"{found.design} on {found.technology}: {found.workload}")
        shown = f"{len(knobs)} of the {moving} knobs that change a figure, on logarithmic axes"
        figure.suptitle(f"{title}\n{shown}", wrap=True)
        keys = [
            Patch(color=COLORS[0], label="to the value on the left"),
            Patch(color=COLORS[1], label="to the value on the right"),
            Patch(facecolor="white", edgecolor=INK, hatch="////", label="does not fit"),
            *panels[0].plot([], [], color=INK, linewidth=0.8, label="95% of plausible prices"),
        ]
        figure.legend(handles=keys, loc="outside lower center", ncols=4)
    return figure


def _saves(knob: KnobSteps) -> bool:
    priced = (step for step in knob.steps if step.is_priced)
    return any(min(step.ratios.values()) < _WORTH_DRAWING for step in priced)


def _scale(axes: Axes) -> None:
    """Logarithmic, so that half and double are as long, and one large step hides no others."""
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    ticks = next((each for each in _TICKS if each[0] < low and high < each[-1]), _TICKS[-1])
    shown = [ratio for ratio in ticks if low <= ratio <= high]
    axes.set_xticks(shown, [f"{ratio - 1:+.0%}" if ratio != 1 else "0" for ratio in shown])
    axes.minorticks_off()


def _bar(axes: Axes, place: float, step: Step | None, name: str, color: str) -> None:
    if step and step.is_priced:
        hatch = "" if step.fits else "////"
        axes.barh(place, step.ratios[name] - 1, _BAR, left=1, color=color, hatch=hatch)
        axes.plot(step.ranges[name], [place, place], color=INK, linewidth=0.8)


def _label(knob: KnobSteps) -> str:
    down, up = (
        toml_value(step.value) if step and step.is_priced and step.value is not None else ""
        for step in (knob.down, knob.up)
    )
    values = f"{down and down + ' ← '}{toml_value(knob.value)}{up and ' → ' + up}"
    return f"{knob.knob}\n{values}".replace('"', "")
