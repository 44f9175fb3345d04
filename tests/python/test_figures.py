"""Figures in matplotlib and in a notebook."""

import base64
import io
import re

import matplotlib.figure
import numpy as np
import pytest
from matplotlib import pyplot

import inlier
from inlier._artists import shape_of
from known import COLUMNS, GP, LINE, X, Y, gp_model, line_model


def points(ax, role):
    return np.vstack([line.get_xydata() for line in ax.lines if line.get_gid() == role])


def texts(figure):
    return [text.get_text() for text in figure.findobj(matplotlib.text.Text)]


def render(figure):
    figure.savefig(io.BytesIO(), format="png")


def test_every_figure_is_replayed_panel_for_panel():
    fit = inlier.fit(LINE, line_model("global"), evidence=True)
    assert fit.figure_names == ["fit", "corner", "outliers", "model", "trace", "nested"]
    for name in fit.figure_names:
        figure = fit.plot(name)
        assert isinstance(figure, matplotlib.figure.Figure)
        svg = fit._native.figure(name, {}).svg()
        assert sum(ax.axison for ax in figure.axes) == svg.count('class="panel"')
        render(figure)
    render(inlier.compare(LINE, [line_model("plain"), line_model("global")]).plot())
    render(inlier.check(LINE, line_model("global")).plot())
    with pytest.raises(ValueError, match="no figure 'cornr'"):
        fit.plot("cornr")


def test_the_fit_goes_into_given_axes_in_the_datas_units(line):
    figure, (left, right) = pyplot.subplots(1, 2)
    assert line.plot(ax=left, log_y=True, flip_x=True) is figure
    np.testing.assert_allclose(points(left, "flagged"), np.c_[X, Y][line.outliers])
    x, y = points(left, "curve").T
    np.testing.assert_allclose(y, line.predict(x=x).mean, rtol=0.01)
    assert left.get_yscale() == "log" and left.xaxis_inverted()
    assert {"fit", "90% band", "flagged"} <= set(texts(left.legend()))
    assert (left.get_xlabel(), left.get_ylabel()) == ("x", "y") and not right.has_data()

    right.plot([0, 500], [0, 1])
    line.plot(ax=right)
    assert right.get_xlim()[1] > 500 and right.get_ylim()[1] > Y.max()
    inlier.fit(x=X + 200, y=Y + 300).plot(ax=left, log_y=True)
    render(figure)
    assert left.get_xlim()[0] > 280 and left.get_ylim()[1] > 370 > 30 > left.get_ylim()[0]
    assert max(left.get_xticks()) > 200 and texts(left.legend()).count("fit") == 1


def test_ticks_that_leave_out_an_offset_are_kept():
    ax = pyplot.subplots()[1]
    inlier.fit(x=X / 100 + 2_458_000, y=Y).plot(ax=ax)
    assert "2458000" in ax.get_xlabel() and "0.4" in texts(ax.xaxis)


def test_a_column_that_the_fit_did_not_read_can_be_drawn(tmp_path):
    table = inlier.read(GP)
    fit = inlier.fit(GP, gp_model("rbf"), out=tmp_path)
    for figure in (
        fit.plot(truth="truth"),
        fit.plot(truth=table["truth"]),
        inlier.load(tmp_path).plot(truth="truth", data=GP),
        inlier.fit(gp_model("rbf"), x=table["x"], y=table["y"], truth=table["truth"]).plot(),
    ):
        np.testing.assert_allclose(points(figure.axes[0], "truth")[:, 1], table["truth"])


def test_users_text_stays_text():
    name = r"<b>$\frac$ & 5% {x}"
    fit = inlier.fit({name: X, "y": Y})
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = fit.plot(y_label=r"f_{$#%'~ \\a}^{2}")
    assert name.replace("$", r"\$") in texts(figure)
    render(figure)
    page = fit._repr_html_()
    assert "<b>" not in page and "&lt;b&gt;" in page
    assert b"<svg" in base64.b64decode(re.search('base64,([^"]*)', page)[1])


def test_an_untrustworthy_fit_says_so_on_any_axes():
    with pytest.warns(inlier.FitWarning):
        fit = inlier.fit(COLUMNS, draws=20)
    for figure in (fit.plot(), fit.plot(ax=pyplot.subplots()[1])):
        assert any(text.startswith("Do not trust") for text in texts(figure))


def test_a_ring_inside_another_is_a_hole():
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [np.nan] * 2])
    x, y = np.vstack([3 * square, 2 * square, square]).T
    black = (0, 0, 0, 1)
    area = dict(kind="area", x=x, y=y, width=1, dashes=[], stroke=(0, 0, 0, 0), fill=black)
    figure = pyplot.figure(figsize=(1, 1), dpi=80)
    figure.add_axes((0, 0, 1, 1), xlim=(-4, 4), ylim=(-4, 4)).add_patch(shape_of(area))
    figure.canvas.draw()
    assert list(np.asarray(figure.canvas.buffer_rgba())[40, [45, 55, 65, 75], 0]) == [
        0,
        255,
        0,
        255,
    ]
