"""The bounds for what is in the way: by the LiDAR, and by the signed map. None of them limits turning."""

import math
from dataclasses import replace

from surefoot.core.bound import Bound
from surefoot.core.limits import Limits
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, STRIDE_S
from surefoot.guard.localisation.map_watch import Clearance, MapView
from surefoot.guard.physics.stopping import stopping_speed
from surefoot.guard.rules.approach import KEEP_OFF_M, Braking, slowing_bound
from surefoot.guard.rules.robot import braking_in_force_mps2
from surefoot.guard.schedule import GROUND_PERIOD_NS
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.obstacle_watch import ObstacleView
from surefoot.guard.terrain.zones import DIRECTIONS

LEAVING_MPS = 0.15
LEAVING_RAD = math.radians(60.0)
"""A robot that finds itself in a forbidden area walks out this slowly, and within this angle of the nearest way."""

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
        return (replace(_NO_SCAN, backward_mps=view.room_behind_m),)
    bounds = [
        Bound("dock", dock.creep_mps, reason=f"The LiDAR is saturated by the mapped dock '{dock.name}'.")
        for dock in view.exempt_docks
    ]
    if view.occupied_ahead:
        bounds.insert(0, _OCCUPIED_AHEAD)
    elif view.occupied_anywhere:
        # Walking forward with any sideways speed could point into that sector.
        bounds.append(Bound("obstacle", sideways_mps=0.0))
    braking_mps2 = braking_in_force_mps2(terrain, limits)

    def speed_mps(room_m: float, top_mps: float) -> float:
        """v·t + v²/2a ≤ room, where t is the delay of the ground and of the scan."""
        if room_m == math.inf or not braking_mps2 > 0.0:
            return math.inf
        allowed_mps = stopping_speed(room_m, braking_mps2, terrain.latency_s + view.delay_s)
        return allowed_mps if allowed_mps < top_mps else math.inf

    top = robot.controller
    ahead_mps = math.inf if view.occupied_ahead else speed_mps(view.room_m, top.forward_mps)
    if ahead_mps < math.inf:
        reason = "The robot must be able to stop short of what the LiDAR ranges ahead."
        bounds.append(Bound("obstacle", forward_mps=ahead_mps, reason=reason))
    beside_mps = speed_mps(view.room_beside_m, top.sideways_mps)
    behind_mps = speed_mps(view.room_behind_m, top.backward_mps)
    if min(beside_mps, behind_mps) < math.inf:
        bounds.append(Bound("obstacle", sideways_mps=beside_mps, backward_mps=behind_mps))
    return tuple(bounds)


def map_bounds(
    view: MapView, terrain: TerrainView, payload: PayloadView, limits: Limits | None, setup: Setup
) -> tuple[Bound, ...]:
    """Stop short of each wall and keep-out area, and reach each speed limit at its speed."""
    robot = setup.robot
    braking = Braking(
        setup.policy.terrain.speed.approach_share * braking_in_force_mps2(terrain, limits),
        terrain.latency_s + GROUND_PERIOD_NS / NS_PER_S,
        math.inf,
    )
    # A load may pass over a keep-out area, but not through a wall.
    load_reach_m = max((corner[0] for corner in payload.corners_m), default=0.0) if payload.held else 0.0
    overhang_m = max(load_reach_m - setup.policy.people.separation.robot_radius_m, 0.0)
    bounds = _keep_off_bound("wall", "a wall of the map", view.walls, overhang_m, braking, robot)
    bounds += _keep_off_bound("keep_out", "a keep-out area", view.keep_out, 0.0, braking, robot)
    for speed_mps, area in view.speed_limits:
        if area.may_be_in:
            bounds.append(Bound("speed_mask", speed_mps, reason=f"The map allows {speed_mps:g} m/s here."))
        else:
            reason = f"Nearing ground where the map allows {speed_mps:g} m/s."
            # A speed is a mean over a stride, so the robot must be down to it a stride before the border.
            room_m = [max(each - speed_mps * STRIDE_S, 0.0) for each in area.room_m]
            bounds += _each_way_bound("speed_mask", room_m, speed_mps, reason, braking, robot)
    # The first bound of a name gives the reason for the forward speed, so the slowest comes first.
    return tuple(sorted(bounds, key=lambda bound: min(bound.speed_mps, bound.forward_mps)))


def _keep_off_bound(
    name: str, what: str, area: Clearance, overhang_m: float, braking: Braking, robot: Robot
) -> list[Bound]:
    if area.exit_rad is not None:
        off_rad = abs(area.exit_rad)
        leaving = Bound(
            name,
            forward_mps=LEAVING_MPS if off_rad <= LEAVING_RAD else 0.0,
            backward_mps=LEAVING_MPS if off_rad >= math.pi - LEAVING_RAD else 0.0,
            sideways_mps=0.0,
            reason=f"The robot is in {what}, and may only leave by the nearest way.",
        )
        return [leaving]
    # A foot lands ahead of the base, so there is room to spare along the way that the robot walks.
    forward_m, left_m, back_m, right_m = area.room_m
    room_m = [forward_m - KEEP_OFF_M - overhang_m, left_m, back_m - KEEP_OFF_M, right_m]
    return _each_way_bound(
        name, room_m, 0.0, f"The robot must be able to stop short of {what}.", braking, robot
    )


def _each_way_bound(
    name: str, room_m: list[float], final_mps: float, reason: str, braking: Braking, robot: Robot
) -> list[Bound]:
    return [
        bound
        for limit, distance_m in zip(DIRECTIONS, room_m, strict=True)
        if distance_m < math.inf
        for bound in slowing_bound(name, limit, distance_m, final_mps, reason, braking, robot)
    ]
