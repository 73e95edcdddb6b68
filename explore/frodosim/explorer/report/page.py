"""Fills in page.html. Jinja escapes every value, and the script only ever sets text."""

from importlib.util import find_spec
from pathlib import Path

import jinja2
from markupsafe import Markup

from frodosim import __version__, _core
from frodosim.explorer import chances, verdicts
from frodosim.explorer.columns import amount, number, percent
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.measure import fingerprint
from frodosim.explorer.report import heat
from frodosim.explorer.report.data import MAIN_AXES, page_data

MAX_CONTESTS = 6


def render_page(found: Exploration) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "percent": percent}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals |= {"figure": found.spec.figure, "amount": amount, "verdicts": verdicts}
    spec = found.spec
    environment.globals |= {"found": found, "spec": spec}
    return environment.get_template("page.html").render(
        contests=[contest for contest in found.contests if contest.picks][:MAX_CONTESTS],
        profiles=heat.by_value(found),
        reasons=heat.by_reason(found),
        grid=heat.by_axes(found),
        stalls=_core.STALLS,
        chances=chances,
        energy_scale=found.spec.technology.energy_source,
        main_axes=MAIN_AXES,
        data=page_data(found),
        bokeh=_bokeh(),
        version=__version__,
        model=fingerprint()[:12],
    )


def _bokeh() -> list[Markup]:
    """BokehJS, from the files of its Python package, which is slow to import and is not needed."""
    package = find_spec("bokeh")
    if not package or not package.origin:
        raise ModuleNotFoundError("No module named 'bokeh'", name="bokeh")
    scripts = Path(package.origin).parent / "server/static/js"
    return [
        Markup((scripts / f"{name}.min.js").read_text("utf-8")) for name in ("bokeh", "bokeh-api")
    ]
