"""Draws a figure that the library has laid out, with matplotlib."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.ticker import NullFormatter

from inlier import _core
from inlier._artists import (
    PIXELS_PER_INCH,
    POINTS,
    Description,
    add_mark,
    font,
    lettering,
    shape_of,
)


def replay(described: _core.Figure, ax: Axes | Sequence[Axes] | None = None) -> Figure:
    if ax is not None:
        return _into_axes(described.panels(), list(np.ravel(np.asarray(ax, object))))
    width, height = described.width, described.height
    size = (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
    figure = pyplot.figure(figsize=size, facecolor=_core.paper, layout="none")
    for panel in described.panels():
        left, top, across, down = panel["box"]
        box = (left / width, 1 - (top + down) / height, across / width, down / height)
        _draw_whole(figure.add_axes(box, facecolor="none"), panel)
    return figure


def _set_ticks(axis: Axis, own: Description, **style: Any) -> None:
    axis.set_minor_formatter(NullFormatter())
    for minor in (False, True):
        chosen = [tick for tick in own["ticks"] if tick[2] == minor]
        labels = [lettering(label) for _, label, _ in chosen]
        axis.set_ticks([tick[0] for tick in chosen], labels, minor=minor, **style)


def _draw_whole(ax: Axes, panel: Description) -> None:
    for mark in panel["marks"]:
        add_mark(ax, mark, clipped=panel["framed"] and mark["kind"] != "text")
    ink: dict[str, Any] = {"color": _core.ink}
    titles = font(_core.title_size) | ink
    for name, axis in [("x", ax.xaxis), ("y", ax.yaxis)]:
        ax.set(**{f"{name}scale": "log" if panel[name]["log"] else "linear"})
        _set_ticks(axis, panel[name], **font(_core.tick_size), **ink)
        ax.set(**{f"{name}lim": panel[name]["limits"]})
        axis.set_label_text(lettering(*panel[name]["title"]), **titles)
    ax.set_title(lettering(*panel["title"]), loc="left", **titles)
    if not panel["framed"]:
        ax.set_axis_off()
        return
    ax.grid(False)
    ax.spines[:].set(visible=True, linewidth=0.6, **ink)
    length, gap = _core.tick_length * POINTS, (_core.to_labels - _core.tick_length) * POINTS
    ax.tick_params(which="both", direction="out", top=False, right=False, width=0.6, pad=gap, **ink)
    ax.tick_params(which="major", length=length)
    ax.tick_params(which="minor", length=length / 2)
    _, _, width, height = panel["box"]
    ax.xaxis.set_label_coords(0.5, -panel["x"]["to_title"] / height)
    ax.yaxis.set_label_coords(-panel["y"]["to_title"] / width, 0.5)


def _into_axes(panels: list[Description], axes: list[Axes]) -> Figure:
    framed = [panel for panel in panels if panel["framed"]]
    if not framed:
        raise ValueError("this figure is a diagram, and is not drawn into axes")
    if not 0 < len(axes) <= len(framed) or not all(isinstance(ax, Axes) for ax in axes):
        raise ValueError(f"ax takes matplotlib's axes, one for each of up to {len(framed)} panels")
    for ax, panel in zip(axes, framed, strict=False):
        is_shared = ax.has_data()
        for name in "xy":
            # A panel may leave its lettering to another that has the same limits.
            alike = [one[name] for one in framed if one[name]["limits"] == panel[name]["limits"]]
            _adopt(
                ax, name, next(filter(_is_lettered, [panel[name], *alike]), panel[name]), is_shared
            )
        for mark in panel["marks"]:
            add_mark(ax, mark, clipped=True)
        if panel["title"] and not is_shared:
            ax.set_title(lettering(*panel["title"]), loc="left", **font())
    for marks in (panel["marks"] for panel in panels if not panel["framed"]):
        if len(marks) == 1:  # A warning.
            words = lettering(marks[0]["text"])
            axes[0].set_title(words, loc="right", color=marks[0]["fill"], **font())
        _add_keys(axes[0], marks)
    figure = axes[0].get_figure(root=True)
    assert figure is not None
    return figure


def _is_lettered(axis: Description) -> bool:
    return any(label for _, label, _ in axis["ticks"])


def _shows_plain_values(axis: Description) -> bool:
    """Not so if its ticks are names, or its title holds an offset or a factor."""
    ticks = [(value, lettering(label)) for value, label, _ in axis["ticks"] if label]
    try:
        shown = [float(label.replace("\N{MINUS SIGN}", "-")) for _, label in ticks]
    except ValueError:
        return bool(axis["log"])
    return bool(np.allclose(shown, [value for value, _ in ticks], atol=0))


def _adopt(ax: Axes, name: str, own: Description, is_shared: bool) -> None:
    """Matplotlib chooses the ticks where it can. Axes that hold data grow, and keep their title."""
    axis: Axis = getattr(ax, f"{name}axis")
    start, end = own["limits"]
    ends = [start, end, *(axis.get_view_interval() if is_shared else ())]
    is_flipped = start > end or axis.get_inverted()
    if own["log"]:
        ax.set(**{f"{name}scale": "log"})
        ends = [one for one in ends if one > 0]
    is_plain = _shows_plain_values(own)
    if not (is_plain or is_shared):
        _set_ticks(axis, own, **font())
    if not is_shared or (is_plain and not axis.get_label_text()):
        axis.set_label_text(lettering(*own["title"]), **font())
    limits = (max(ends), min(ends)) if is_flipped else (min(ends), max(ends))
    getattr(ax, f"set_{name}lim")(limits, auto=None)


def _add_keys(ax: Axes, marks: list[Description]) -> None:
    """For `ax.legend()`, which the user places. Each label is described before its samples."""
    for label, sample in pairwise(marks):
        words = lettering(label["text"])
        if not words or sample["kind"] == "text" or words in ax.get_legend_handles_labels()[1]:
            continue
        key = shape_of(sample)
        if isinstance(key, Line2D):
            key.set_data([], [])
        else:
            key.set_path(Path(np.empty((0, 2))))
        key.set_label(words)
        ax.add_artist(key)
