"""The marks and the lettering of a figure's description, as matplotlib's artists."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN, CARETLEFT, CARETRIGHT, CARETUP
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from inlier._types import Floats

Description = dict[str, Any]
Runs = list[tuple[str, str]]

PIXELS_PER_INCH = 96
POINTS = 72 / PIXELS_PER_INCH  # In one pixel.
# Each shape, and its size against a circle's. A caret has its tip at the point.
_MARKERS: dict[str, tuple[Any, float]] = {
    "circle": ("o", 1),
    "square": ("s", 0.9),
    "triangle": ("^", 1.1),
    "diamond": ("D", 0.85),
    "cross": ("x", 1),
    "up": (CARETUP, 1.2),
    "down": (CARETDOWN, 1.2),
    "left": (CARETLEFT, 1.2),
    "right": (CARETRIGHT, 1.2),
}
_IN_MATH = str.maketrans(
    {c: f"\\{c}" for c in "{}$%#_ "}
    | {"\\": r"\backslash{}", "^": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}", "~": r"\sim{}"}
    | {"'": "\N{PRIME}"}
    | {c: f"{{{c}}}" for c in "+-\N{MINUS SIGN}=,<>:;*/"}  # Without an operator's spaces.
)


def lettering(*lines: Runs) -> str:
    """Only subscripts and superscripts become mathtext, and users' characters stay text."""
    return "\n".join("".join(_pieces(line)) for line in lines)


def _pieces(runs: Runs) -> list[str]:
    pieces: list[str] = []
    for characters, level in runs:
        if level == "base":
            pieces.append(characters.replace("$", r"\$"))
        elif characters:
            sign = "^" if level == "superscript" else "_"
            script = f"{sign}{{\\mathdefault{{{characters.translate(_IN_MATH)}}}}}$"
            pieces.append(pieces.pop()[:-1] + script if level == "under" else "${}" + script)
    return pieces


def font(size: float | None = None) -> dict[str, Any]:
    """With no size, it is the one in the user's settings."""
    sized = {} if size is None else {"fontsize": size * POINTS}
    return {"usetex": False, "parse_math": True, **sized}


def _even_odd_path(x: Floats, y: Floats) -> Path:
    """Matplotlib fills by winding, so each ring must turn against the one around it."""
    points = np.column_stack([x, y])
    parts = np.split(points, np.flatnonzero(np.isnan(x + y)))
    rings = [ring for part in parts if len(ring := part[~np.isnan(part.sum(axis=1))])]
    rings = [np.vstack([ring, ring[:1]]) for ring in rings]
    lows, highs = (np.array([end(ring, axis=0) for ring in rings]) for end in (np.min, np.max))
    paths = []
    for index, ring in enumerate(rings):
        boxes = np.flatnonzero(((lows < lows[index]) & (highs > highs[index])).all(axis=1))
        depth = sum(Path(rings[other]).contains_point(tuple(ring[0])) for other in boxes)
        u, v = (ring - ring[0]).T
        is_clockwise = u[:-1] @ v[1:] < v[:-1] @ u[1:]
        paths.append(Path(ring[::-1] if is_clockwise != depth % 2 else ring, closed=True))
    return Path.make_compound_path(*paths)


def shape_of(mark: Description) -> Line2D | PathPatch:
    """For a line, an area or points."""
    width = mark["width"] * POINTS
    # Matplotlib measures dashes in widths of the line.
    lengths = tuple(dash / mark["width"] for dash in mark["dashes"])
    dashes: Any = (0, lengths) if lengths else "-"
    stroke, fill = (mark[key] if mark[key][3] > 0 else "none" for key in ("stroke", "fill"))
    if mark["kind"] == "area":
        path = _even_odd_path(mark["x"], mark["y"])
        return PathPatch(path, facecolor=fill, edgecolor=stroke, linewidth=width, linestyle=dashes)
    if mark["kind"] == "line":
        return Line2D(
            mark["x"],
            mark["y"],
            color=stroke,
            linewidth=width,
            linestyle=dashes,
            marker="none",
            solid_capstyle="butt",
        )
    marker, scale = _MARKERS[mark["marker"]]
    return Line2D(
        mark["x"],
        mark["y"],
        linestyle="none",
        marker=marker,
        markersize=scale * mark["size"] * POINTS,
        markerfacecolor=fill,
        markeredgecolor=stroke,
        markeredgewidth=width,
    )


def add_mark(ax: Axes, mark: Description, *, clipped: bool) -> None:
    if np.isnan(mark["x"] + mark["y"]).all():
        return
    artist: Artist
    if mark["kind"] == "text":
        artist = ax.text(
            mark["x"][0],
            mark["y"][0],
            lettering(mark["text"]),
            color=mark["fill"],
            ha=mark["anchor"],
            va="center_baseline",
            **font(mark["size"]),
        )
    else:
        shape = shape_of(mark)
        artist = ax.add_line(shape) if isinstance(shape, Line2D) else ax.add_patch(shape)
    artist.set_clip_on(clipped)
    # At one height, later marks lie on top.
    artist.set_zorder(2)
    artist.set_gid(mark["role"] or None)
