"""The zones, the people and the speed limit as markers, for RViz and Foxglove."""

import math
from typing import Any

from surefoot.core.map_geometry import area_outlines
from surefoot.core.site import Site
from surefoot.core.units import to_ns
from surefoot.live.dds.participant import LATCHED, Participant
from surefoot.live.decoding.encoding import Values, encoded, header, stamp, xyz
from surefoot.live.outputs.overview import Overview
from surefoot.live.wiring import Wiring

MARKERS = "visualization_msgs/msg/MarkerArray"
CYLINDER = 3
LINE_STRIP = 4
TEXT = 9
LIFETIME_NS = to_ns(1.0)
"""Of what moves, so that a node that has died leaves no limit on the screen."""
LABEL_HEIGHT_M = 2.0
GREEN = {"r": 0.1, "g": 0.7, "b": 0.3, "a": 1.0}
RED = {"r": 0.9, "g": 0.15, "b": 0.1, "a": 1.0}
ORANGE = {"r": 1.0, "g": 0.6, "b": 0.0, "a": 0.4}


class MarkerOutlets:
    def __init__(self, participant: Participant, wiring: Wiring, site: Site, store: Any) -> None:
        self._store = store
        self._frame = wiring.site_frame
        self._outlines = area_outlines(site)
        self._moving = participant.publisher(f"{wiring.namespace}/markers", MARKERS)
        self._zones = participant.publisher(f"{wiring.namespace}/zones", MARKERS, LATCHED)
        self._refused: frozenset[str] | None = None

    def tell(self, now: Overview) -> None:
        """Nothing is encoded while nobody looks."""
        refused = frozenset(area.name for area in now.areas if area.refusal)
        if refused != self._refused and self._zones.subscribers:
            self._refused = refused
            self._zones.send(encoded(self._store, MARKERS, {"markers": self._zone_markers(refused)}))
        if self._moving.subscribers:
            self._moving.send(encoded(self._store, MARKERS, {"markers": self._moving_markers(now)}))

    def _zone_markers(self, refused: frozenset[str]) -> list[Values]:
        return [
            {
                **self._marker("zones", index, LINE_STRIP, RED if name in refused else GREEN),
                "scale": xyz(0.08, 0.0),
                "points": [xyz(*corner) for corner in (*polygon, polygon[0])],
            }
            for index, (name, polygon) in enumerate(self._outlines.items())
        ]

    def _moving_markers(self, now: Overview) -> list[Values]:
        markers: list[Values] = [
            {**self._marker("people", index, CYLINDER, ORANGE, x, y, 0.05), "scale": xyz(2 * r, 2 * r, 0.1)}
            for index, (x, y, r) in enumerate(now.people_on_site())
        ]
        x, y, _ = now.position.locate(now.state)
        if math.isfinite(x + y):
            colour = GREEN if now.speed_limit_mps > 0.0 else RED
            label = self._marker("limit", 0, TEXT, colour, x, y, LABEL_HEIGHT_M)
            words = f"{now.speed_limit_mps:.2f} m/s\n{now.limits.binding['forward_mps']}"
            markers.append({**label, "scale": xyz(0.0, 0.0, 0.25), "text": words})
        return [{**marker, "lifetime": stamp(LIFETIME_NS)} for marker in markers]

    def _marker(
        self,
        group: str,
        index: int,
        kind: int,
        colour: Values,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
    ) -> Values:
        pose = {"position": xyz(x, y, z), "orientation": {"w": 1.0}}
        placed = {"header": header(0, self._frame), "pose": pose}
        return {**placed, "ns": group, "id": index, "type": kind, "color": colour}
