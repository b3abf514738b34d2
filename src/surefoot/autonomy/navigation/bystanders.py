"""The people who stand about, and the corners that may hide one, as ground that is slower the nearer it lies."""

import math

import shapely

from surefoot.core.map_geometry import ROUGHNESS_M, outer_corners, shape_of
from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.position import SitePosition
from surefoot.core.site import Site
from surefoot.core.units import Vec2
from surefoot.guard.rules.collaboration.envelope import Envelope

MOVED_M = 0.7
"""Someone who has moved less than this is where the plan has them."""
SURE_SHARE = 0.8
"""Within this share of the sensor's range, someone who is not tracked has left."""
RINGS = (0.9, 0.7, 0.5, 0.3, 0.02)
"""Shares of the speed. The last is a crawl and not a stop, so that a way is always found, and the guard decides."""
ABEAM = math.sqrt(0.5)
"""The part of its travel that the guard takes to be toward someone whom the robot passes."""


class Bystanders:
    def __init__(self, envelope: Envelope, site: Site, range_m: float) -> None:
        """`range_m` is how far the robot can see people."""
        self._sure_m = SURE_SHARE * range_m
        self._envelope = envelope
        self._site = site
        self._radii_m = [0.0] * len(RINGS)
        self._corner_rings: list[shapely.Geometry] = []
        self.places_m: dict[int, Vec2] = {}
        """On the site, by track."""
        self.widen_for(0.0)

    def widen_for(self, double_support_s: float) -> bool:
        """A shuffle stops slowly, and so owes more room. Returns whether the rings have grown. They never shrink."""
        envelope = self._envelope.shuffling(double_support_s)
        radii_m = [envelope.owed_m(share, toward=ABEAM) for share in RINGS]
        if radii_m[-1] < self._radii_m[-1] + ROUGHNESS_M:
            return False
        self._radii_m = radii_m
        self._corner_rings = _corner_rings(self._site, radii_m)
        return True

    def notice(self, finding: SeparationFinding, position: SitePosition, here_m: Vec2) -> bool:
        """Returns whether someone has come to stand, or has left.

        Someone whom the robot has walked out of sight of still stands there. Otherwise it would turn back for the
        way past them, see them again, and go to and fro.
        """
        before = self.places_m
        self.places_m = {
            name: place_m for name, place_m in before.items() if math.dist(place_m, here_m) > self._sure_m
        }
        remembered_m = list(self.places_m.values())
        for track in finding.tracks:
            place_m = position.to_site(*track.position_m)
            if track.id in before and math.dist(before[track.id], place_m) < MOVED_M:
                self.places_m[track.id] = before[track.id]
            elif track.standing and all(math.dist(place_m, each) >= MOVED_M for each in remembered_m):
                self.places_m[track.id] = place_m
            else:
                self.places_m.pop(track.id, None)
        return self.places_m != before

    def stand_on(self, point_m: Vec2) -> bool:
        """Whether someone stands so near this point that the guard would halt the robot short of it."""
        return any(math.dist(point_m, place_m) < self._radii_m[-2] for place_m in self.places_m.values())

    def speed_limits(self, speed_mps: float) -> list[tuple[shapely.Geometry, float]]:
        people = shapely.MultiPoint(list(self.places_m.values()))
        return [
            (shape, share * speed_mps)
            for share, radius_m, corners in zip(RINGS, self._radii_m, self._corner_rings, strict=True)
            for shape in (people.buffer(radius_m), corners)
        ]


def _corner_rings(site: Site, radii_m: list[float]) -> list[shapely.Geometry]:
    """Around each corner of a wall that juts out, except in zones where the robot may creep past one."""
    creeping = shapely.union_all(
        [
            shapely.Polygon(zone.polygon)
            for zone in site.zones
            if zone.trained_staff_only or zone.closed_to_people
        ]
    )
    corners = shapely.multipoints(outer_corners(shape_of(site.map.walls if site.map else ()))[:, 2:4])
    corners = shapely.difference(corners, creeping.buffer(ROUGHNESS_M))
    return [shapely.difference(corners.buffer(radius_m, quad_segs=4), creeping) for radius_m in radii_m]
