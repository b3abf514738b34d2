"""The bounds for what a LiDAR finds ahead. They never limit turning or backing away, but for the dock's creep."""

import math

from surefoot.core.bound import Bound
from surefoot.core.limits import Limits
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot
from surefoot.guard.physics.stopping import stopping_speed
from surefoot.guard.rules.robot import braking_in_force_mps2
from surefoot.guard.terrain.obstacle_watch import ObstacleView

_NO_SCAN = Bound(
    "obstacle_sensing",
    forward_mps=0.0,
    sideways_mps=0.0,
    reason="There is no fresh LiDAR scan, so every sector counts as occupied.",
)
_OCCUPIED_AHEAD = Bound(
    "obstacle",
    forward_mps=0.0,
    sideways_mps=0.0,
    reason="A LiDAR sector ahead is saturated or gave no echo, so it counts as occupied.",
)


def obstacle_bounds(
    view: ObstacleView, terrain: TerrainView, limits: Limits | None, robot: Robot
) -> tuple[Bound, ...]:
    if not view.fresh:
        return (_NO_SCAN,)
    bounds = [
        Bound("dock", dock.creep_mps, reason=f"The LiDAR is saturated by the mapped dock '{dock.name}'.")
        for dock in view.exempt_docks
    ]
    if view.occupied_ahead:
        return (_OCCUPIED_AHEAD, *bounds)
    if view.occupied_anywhere:
        # Walking forward with any sideways speed could point into that sector.
        bounds.append(Bound("obstacle", sideways_mps=0.0))
    braking_mps2 = braking_in_force_mps2(terrain, limits)
    if view.room_m < math.inf and braking_mps2 > 0.0:
        # v·t + v²/2a ≤ room, where t is the delay of the ground and of the scan.
        speed_mps = stopping_speed(view.room_m, braking_mps2, terrain.latency_s + view.delay_s)
        if speed_mps < robot.controller.forward_mps:
            reason = "The robot must be able to stop short of what the LiDAR ranges ahead."
            bounds.append(Bound("obstacle", forward_mps=speed_mps, reason=reason))
    return tuple(bounds)
