"""Figures save to the same bytes each time, and leave the caller's matplotlib alone."""

import matplotlib
import pytest

from frodosim import InputError
from frodosim.files.plotting import literal, save, styled_figure


def draw(path):
    with styled_figure(2, 1) as figure:
        figure.add_subplot(title=literal(r"$\oops$")).plot([1, 2])
        save(figure, path)
    return path.read_bytes()


@pytest.mark.parametrize("suffix", ["png", "SVG"])
def test_a_figure_does_not_depend_on_the_time_or_the_users_settings(tmp_path, suffix):
    first = draw(tmp_path / f"first.{suffix}")
    with matplotlib.rc_context({"lines.linewidth": 9}):
        assert draw(tmp_path / f"second.{suffix}") == first
        assert matplotlib.rcParams["lines.linewidth"] == 9


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        draw(tmp_path / "figure.doc")
