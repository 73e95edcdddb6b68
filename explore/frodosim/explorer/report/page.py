"""Fills in page.html. Jinja escapes every value, and the script only ever sets text."""

import shlex
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from frodosim import __version__, _core
from frodosim.design.knobs import KNOBS, toml_value
from frodosim.explorer.charts import draw_contest
from frodosim.explorer.columns import FIGURES, number
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.measure import fingerprint
from frodosim.explorer.ranking import Contest, verdict, with_range
from frodosim.explorer.report import heat
from frodosim.files.plotting import render, styled_figure

MAX_CONTESTS = 6
MAX_ROWS = 50_000
_MOST_PANELS = 3


def render_page(found: Exploration) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = number
    contests = sorted(found.contests, key=lambda contest: not contest.picks)[:MAX_CONTESTS]
    spec = found.spec
    return environment.get_template("page.html").render(
        found=found,
        spec=spec,
        contests=contests,
        plots=[_plots(found, contest) for contest in contests],
        reasons=[heat.by_reason(found, contest) for contest in contests],
        grid=heat.by_axes(found),
        figures=FIGURES,
        stalls=_core.STALLS,
        verdict=verdict,
        with_range=with_range,
        fixed_toml=_fixed_toml(found),
        axes_toml=lambda index: "".join(_line(*each) for each in spec.setting(index).items()),
        command=shlex.join(["frodosim", "run", "design.toml", *_run_options(found)]),
        table=_table(found),
        version=__version__,
        model=fingerprint()[:12],
    )


def _plots(found: Exploration, contest: Contest) -> Markup:
    first, *others = found.spec.objectives
    extra = [found.spec.technology.area_column, "energy_uj", "time_ms"]
    against = [name for name in dict.fromkeys([*others, *extra]) if name != first]
    against = against[: min(max(len(others), 2), _MOST_PANELS)]
    with styled_figure(11.5, 4.4) as figure:
        panels = figure.subplots(1, len(against), squeeze=False)[0]
        for axes, column in zip(panels, against, strict=True):
            draw_contest(axes, found, contest, column, first)
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
        svg = render(figure, "svg").decode()
    return Markup(svg[svg.index("<svg") :])  # its text is drawn as paths, and escaped in comments


def _line(name: str, value: Any) -> str:
    return f"{name} = {toml_value(value)}\n"


def _fixed_toml(found: Exploration) -> str:
    """The base's knobs that no axis sets, where they differ from a file's starting values."""
    knobs = found.spec.base.knobs.items()
    fixed = (each for each in knobs if each[0] not in found.spec.axes)
    lines = (_line(name, value) for name, value in fixed if value != KNOBS[name].default)
    return 'extends = "dls26-t16"\n' + "".join(lines)


def _run_options(found: Exploration) -> list[str]:
    spec = found.spec
    return ["--parameter-set", spec.parameter_sets[0], "--technology", spec.technology_source]


def _table(found: Exploration) -> dict[str, Any]:
    """The script's data. Past the limit, the designs on a front and then the `ok` ones stay."""
    designs, spec = found.designs, found.spec
    standing = (~designs["pareto"]).astype(int) + (designs["status"] != "ok")
    kept = designs.loc[standing.sort_values(kind="stable").index[:MAX_ROWS]].sort_index()
    memory = "bram" if spec.technology.kind == "fpga" else "memory_mm2"
    figures = [*found.headline_columns(), memory, "worst_time_ms", "utilization"]
    columns = ["design", "status", "pareto", "fits", *found.varying_axes()]
    columns += [*dict.fromkeys(figures), "bottleneck", "cost_basis"]
    details = ["reason", "assumptions", "overflows"]

    def plain(value: Any) -> Any:
        if isinstance(value, float):
            return float(f"{value:.7g}") if abs(value) < float("inf") else None
        return value

    rows = zip(*(map(plain, kept[name].tolist()) for name in columns + details), strict=True)
    return {
        "columns": columns,
        "rows": list(rows),
        "sort": spec.objectives[0],
        "descending": FIGURES[spec.objectives[0]].maximise,
        "fixed": _fixed_toml(found),
        "axes": [[_line(name, value) for value in values] for name, values in spec.axes.items()],
    }
