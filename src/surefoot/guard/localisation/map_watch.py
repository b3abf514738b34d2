"""Where the signed map's walls, keep-out areas and speed limits lie about the robot."""

import math
from typing import NamedTuple

import numpy as np

from surefoot.core.map_geometry import shape_of
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.site_map import SiteMap
from surefoot.core.units import SIGMAS
from surefoot.guard.localisation.outlines import GAP, TOWARD, Outlines
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

REACH_BUDGETS = 3.0
"""An area more stopping budgets away than this limits nothing, even at a third of the braking."""
WALLS = 0
KEEP_OUT = 1


class Clearance(NamedTuple):
    """Of one kind of area. Each distance allows for the position's 3σ."""

    room_m: list[float]
    """How far the robot can go forward, left, back and right before it may be in the area."""
    may_be_in: bool
    exit_rad: float | None = None
    """The bearing of the nearest way out, from the robot's heading, if the base is estimated to be inside."""


class MapView(NamedTuple):
    walls: Clearance
    keep_out: Clearance
    """These two are for the robot's whole width."""
    speed_limits: list[tuple[float, Clearance]]
    """Those that are near, for the base."""


class MapWatch:
    def __init__(self, setup: Setup, signed: SiteMap, schedule: Schedule) -> None:
        self._schedule = schedule
        self._speeds_mps = sorted({limit.speed_mps for limit in signed.speed_limits})
        limited = [
            [each for each in signed.speed_limits if each.speed_mps == speed] for speed in self._speeds_mps
        ]
        self._outlines = Outlines(
            [shape_of(regions) for regions in (signed.walls, signed.keep_out, *limited)]
        )
        radius_m = setup.policy.people.separation.robot_radius_m
        self._radii_m = np.array([radius_m, radius_m] + [0.0] * len(limited))
        self._budget_m = setup.site.stopping_budget_m
        self._status = PositionStatus.RECKONED

    def update(self, t_ns: int, state: BodyState, position: SitePosition) -> MapView | None:
        """None when nothing is due, and without a valid state, when the robot is stopped anyway."""
        job = self._schedule.site_map
        if not (state.valid and (position.status is not self._status or job.is_due(t_ns))):
            return None
        if position.status is self._status and not self._schedule.reserve(job.late_ns(t_ns)):
            return None
        job.ran_ns = t_ns
        self._status = position.status
        pose = position.locate(state)
        radii_m = self._radii_m + SIGMAS * position.sigma_at(self._budget_m)
        inside = self._outlines.holding(*pose[:2])
        reach_m = math.inf if inside[WALLS] or inside[KEEP_OUT] else REACH_BUDGETS * self._budget_m
        rows = self._outlines.sweep(*pose, radii_m, reach_m)
        found = [
            Clearance(row[:GAP], within or row[GAP] <= radius_m, row[TOWARD] if within else None)
            for row, within, radius_m in zip(rows, inside, radii_m.tolist(), strict=True)
        ]
        limits = zip(self._speeds_mps, found[KEEP_OUT + 1 :], strict=True)
        near = [(speed, each) for speed, each in limits if each.may_be_in or min(each.room_m) < math.inf]
        return MapView(found[WALLS], found[KEEP_OUT], near)
