"""Judges by simulator truth whether the robot kept to its site: the zones, the keep-out areas and the speed limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import shapely
from numpy.typing import NDArray

from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Site
from surefoot.core.site_map import SiteMap
from surefoot.core.units import NS_PER_S, STRIDE_S, Array, Vec2
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.world.site_terrain import SEAM_M
from surefoot.sim.world.world import World

WATCH_NS = 100_000_000
LINK_M = 0.1
"""Each link touches a wall that comes this near its centre."""
RIPPLE_MPS = 0.05
"""The mean over a fixed time keeps this much of a stride's own ripple."""
_SOLE_CORNERS = np.array([(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])


class TrespassKind(StrEnum):
    OUTSIDE_ZONES = "OUTSIDE_ZONES"
    KEEP_OUT = "KEEP_OUT"
    WALL = "WALL"
    OVER_SPEED = "OVER_SPEED"


@dataclass(frozen=True, slots=True)
class Trespass:
    """The start of an unbroken spell."""

    t_s: float
    kind: TrespassKind
    position_m: Vec2
    what: str

    def __str__(self) -> str:
        return f"At {self.t_s:.1f} s, near ({self.position_m[0]:.1f}, {self.position_m[1]:.1f}), the robot {self.what}."


class TrespassJudge:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._map = site.map or SiteMap()
        self._walls = shape_of(self._map.walls)
        shapely.prepare(self._walls)
        self._times_s: list[float] = []
        self._points_m: list[Array] = []
        """At each time: the centre of mass, then the corners of both soles."""
        self.collision: Trespass | None = None
        """Walls do not push back, so touching one ends the run."""

    def watch(self, world: World) -> None:
        if world.t_ns % WATCH_NS or self.collision:
            return
        data = world.data
        size_m = (world.robot.soles.length_m, world.robot.soles.width_m)
        points_m = [data.subtree_com[world.base, :2]]
        for site in (world.sites[sole] for sole in SOLES):
            turn = data.site_xmat[site].reshape(3, 3)[:2, :2]
            points_m.append(data.site_xpos[site, :2] + (_SOLE_CORNERS * size_m) @ turn.T)
        self._times_s.append(world.t_ns / NS_PER_S)
        self._points_m.append(np.vstack(points_m))
        if self._map.walls:
            links = shapely.multipoints(data.xipos[world.model.body_rootid == world.base, :2])
            soles = shapely.multipoints(self._points_m[-1])
            if shapely.dwithin(self._walls, links, LINK_M) or self._walls.intersects(soles):
                self.collision = self._at(-1, TrespassKind.WALL, "touched a wall")

    def trespasses(self) -> list[Trespass]:
        """The robot takes up the hull of its soles and its centre of mass, seen from above."""
        if not self._points_m:
            return []
        points_m = np.array(self._points_m)
        stood_on = shapely.convex_hull(shapely.multipoints(points_m))
        outlines = [shapely.make_valid(shapely.Polygon(zone.polygon)) for zone in self._site.zones]
        zoned = shapely.union_all(shapely.buffer(outlines, SEAM_M, join_style="mitre"))
        keep_out = shape_of(self._map.keep_out)
        shapely.prepare([zoned, keep_out])
        outside = ~shapely.covers(zoned, stood_on)
        kept_out = shapely.intersects(keep_out, stood_on)
        found = [
            *(self._at(row, TrespassKind.OUTSIDE_ZONES, "left the signed zones") for row in _starts(outside)),
            *(self._at(row, TrespassKind.KEEP_OUT, "entered a keep-out area") for row in _starts(kept_out)),
            *self._over_speed(points_m[:, 0, 0] + 1j * points_m[:, 0, 1]),
            *([self.collision] if self.collision else []),
        ]
        return sorted(found, key=lambda trespass: trespass.t_s)

    def _over_speed(self, path_m: NDArray[np.complex128]) -> Iterator[Trespass]:
        """The speed is the mean over the stride around each instant, as a limit means it."""
        t_s = np.array(self._times_s)
        travel_m = np.interp(t_s + STRIDE_S / 2, t_s, path_m) - np.interp(t_s - STRIDE_S / 2, t_s, path_m)
        speed_mps = np.abs(travel_m) / STRIDE_S
        limit_mps = np.full(len(t_s), np.inf)
        for limit in self._map.speed_limits:
            inside = shapely.intersects_xy(shape_of([limit]), path_m.real, path_m.imag)
            limit_mps[inside] = np.minimum(limit_mps[inside], limit.speed_mps)
        for row in _starts(speed_mps > limit_mps + RIPPLE_MPS):
            what = f"walked at {speed_mps[row]:.2f} m/s where the map allows {limit_mps[row]:.2f}"
            yield self._at(row, TrespassKind.OVER_SPEED, what)

    def _at(self, row: int, kind: TrespassKind, what: str) -> Trespass:
        x_m, y_m = self._points_m[row][0].tolist()
        return Trespass(self._times_s[row], kind, (x_m, y_m), what)


def _starts(wrong: NDArray[np.bool_]) -> list[int]:
    rows: list[int] = np.flatnonzero(wrong & ~np.append(False, wrong[:-1])).tolist()
    return rows
