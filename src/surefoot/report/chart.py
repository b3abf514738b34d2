"""Charts, as the plain data that plotly.js draws."""

import base64
import html
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL.Image import Image

from surefoot.report.blocks import Tone, printable

Trace = dict[str, Any]

INK, MUTED, GRID = "#1c2430", "#5f6b7a", "#e6e9ee"
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#7b61c4", "#8c6d31", "#9aa800", "#5f6b7a", "#00798c", "#a23b52"),
)
"""The first six are Okabe and Ito's, which colour-blind readers can tell apart."""
TONE_COLOURS = {Tone.GOOD: "#17794c", Tone.BAD: "#c22e2e", Tone.UNSURE: "#c27c00", Tone.PLAIN: MUTED}


@dataclass(frozen=True, slots=True)
class Chart:
    """Traces and layout are plotly.js's, and may hold NumPy arrays. A newline in a string breaks the line."""

    title: str
    x_label: str
    y_label: str
    traces: Sequence[Trace]
    caption: str = ""
    layout: Mapping[str, Any] = field(default_factory=dict)
    """Added to the house style. `xaxis`, `yaxis`, `legend` and `margin` are merged with its own."""
    height_px: int = 320
    half: bool = False
    """Stands beside another chart, where the page is wide enough."""

    def figure(self) -> Any:
        axis = {"gridcolor": GRID, "zeroline": False, "automargin": True, "linecolor": GRID}
        house: dict[str, Any] = {
            "xaxis": {**axis, "title": {"text": self.x_label, "standoff": 6}},
            "yaxis": {**axis, "title": {"text": self.y_label, "standoff": 8}},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "yref": "paper"},
            "margin": {"l": 64, "r": 16, "t": 8, "b": 44},
            "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": INK},
            "colorway": PALETTE,
            "height": self.height_px,
            "hovermode": "closest",
        }
        for key, value in self.layout.items():
            house[key] = house[key] | value if isinstance(house.get(key), dict) else value
        return _inert({"data": self.traces, "layout": house})


def line(name: str, x: Any, y: Any, colour: str | None = None, **style: Any) -> Trace:
    """`style` takes plotly's line attributes: `width`, `dash`, `shape`."""
    return {"mode": "lines", "name": name, "x": x, "y": y, "line": {"color": colour, "width": 2, **style}}


def points(
    name: str, x: Any, y: Any, colour: str | None = None, notes: Sequence[str] = (), **style: Any
) -> Trace:
    """`notes` show on hovering; `style` takes plotly's marker attributes: `size`, `symbol`."""
    marker = {"color": colour, "size": 7, **style}
    hover = {"hovertext": notes, "hoverinfo": "text"} if notes else {}
    return {"mode": "markers", "name": name, "x": x, "y": y, "marker": marker, **hover}


def _inert(value: Any) -> Any:
    """Plain JSON in which no string is markup: plotly.js would follow tags and links in any label."""
    if isinstance(value, str):
        return html.escape(printable(value), quote=False).replace("\n", "<br>")
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return _inert(value.tolist())
    if isinstance(value, Mapping):
        return {key: _inert(item) for key, item in value.items() if item is not None}
    if value is None or isinstance(value, int):
        return value
    return [_inert(item) for item in value]


def image(picture: Image) -> Trace:
    file = io.BytesIO()
    picture.save(file, "PNG")
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {"type": "image", "source": source, "hoverinfo": "skip"}
