"""Shapes that several charts draw. Long series are thinned, and keep their extremes."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.units import Array, Vec2
from surefoot.report.chart import Trace, line

MOST_POINTS = 3000
FROM_ZERO = {"yaxis": {"rangemode": "tozero"}, "showlegend": True}
"""The layout of a chart whose y axis starts at zero."""


def thinned(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """The lowest and highest point of each short stretch, so that no peak is lost."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if len(x) <= MOST_POINTS:
        return x, y
    kept = {0, len(x) - 1}
    for rows in np.array_split(np.arange(len(x)), MOST_POINTS // 2):
        kept |= {rows[np.argmin(y[rows])], rows[np.argmax(y[rows])]}
    return x[sorted(kept)], y[sorted(kept)]


def series(name: str, x: ArrayLike, y: ArrayLike, colour: str | None = None, **style: Any) -> Trace:
    return line(name, *thinned(x, y), colour, **style)


def held(name: str, x: Sequence[float], y: Sequence[float], end: float, colour: str, **style: Any) -> Trace:
    """A value that holds from each `x` to the next, and then until `end`."""
    changes = [row for row in range(len(x)) if row == 0 or y[row] != y[row - 1]]
    xs, ys = [x[row] for row in changes], [y[row] for row in changes]
    return series(name, [*xs, end], [*ys, y[-1]], colour, shape="hv", **style)


def with_gaps(x: Sequence[float], y: Sequence[float], longest: float) -> tuple[Array, Array]:
    """Breaks the line wherever nothing was recorded for longer than `longest`."""
    after = np.flatnonzero(np.diff(x) > longest)
    xs = np.asarray(x, float)
    return np.insert(xs, after + 1, xs[after]), np.insert(np.asarray(y, float), after + 1, math.nan)


def band(name: str, x: Sequence[float], low: ArrayLike, high: ArrayLike, colour: str) -> Trace:
    corners = [*zip(x, np.asarray(low), strict=True), *reversed([*zip(x, np.asarray(high), strict=True)])]
    return polygons(name, [[corner for corner in corners if math.isfinite(corner[1])]], colour, 0.15, width=0)


def polygons(name: str, shapes: Iterable[Sequence[Vec2]], colour: str, opacity: float, **style: Any) -> Trace:
    corners = [corner for shape in shapes if shape for corner in (*shape, shape[0], (math.nan, math.nan))]
    outline = line(name, [x for x, _ in corners], [y for _, y in corners], colour, **{"width": 1, **style})
    return outline | {"fill": "toself", "fillcolor": faded(colour, opacity), "hoverinfo": "skip"}


def shaded_column(x0: float, x1: float, colour: str) -> Trace:
    """A shape for a chart's layout, from its bottom to its top."""
    look = {"fillcolor": faded(colour, 0.15), "layer": "below", "line": {"width": 0}}
    return {"type": "rect", "x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1, **look}


def upright_line(x: float, **style: Any) -> Trace:
    """A shape for a chart's layout, from its bottom to its top. `style` takes plotly's line attributes."""
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}


def error_bars(sizes: ArrayLike, colour: str) -> Trace:
    return {"error_y": {"array": sizes, "color": faded(colour, 0.45), "thickness": 1.2, "width": 0}}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def unlisted(trace: Trace) -> Trace:
    return trace | {"showlegend": False}
