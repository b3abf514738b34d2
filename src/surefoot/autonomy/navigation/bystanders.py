"""The people who stand about, as ground that is slow to cross: the nearer to one, the slower."""

import math

import shapely

from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.position import SitePosition
from surefoot.core.units import Vec2
from surefoot.guard.rules.collaboration.envelope import Envelope

MOVED_M = 0.7
"""Someone who has moved less than this is where the plan has them."""
RINGS = (0.9, 0.7, 0.5, 0.3, 0.02)
"""Shares of the speed. The last is a crawl and not a stop, so that a way is always found, and the guard decides."""
ABEAM = math.sqrt(0.5)
"""The part of its travel that the guard takes to be toward someone whom the robot passes."""


class Bystanders:
    def __init__(self, envelope: Envelope) -> None:
        self._envelope = envelope
        self.places_m: dict[int, Vec2] = {}
        """On the site, by track."""

    def notice(self, finding: SeparationFinding, position: SitePosition) -> bool:
        """Returns whether someone has come to stand, or has left."""
        before = self.places_m
        self.places_m = {}
        for track in finding.tracks:
            place_m = position.to_site(*track.position_m)
            if track.id in before and math.dist(before[track.id], place_m) < MOVED_M:
                self.places_m[track.id] = before[track.id]
            elif track.standing:
                self.places_m[track.id] = place_m
        return self.places_m != before

    def speed_limits(self, speed_mps: float) -> list[tuple[shapely.Geometry, float]]:
        return [
            (shapely.Point(place_m).buffer(self._envelope.owed_m(share, toward=ABEAM)), share * speed_mps)
            for place_m in self.places_m.values()
            for share in RINGS
        ]
