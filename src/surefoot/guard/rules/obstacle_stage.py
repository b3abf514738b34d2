"""The guard's obstacle stage, for a robot with a LiDAR. A saturated or unseen sector is occupied."""

import cmath
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.bound import Bound
from surefoot.core.frame import BeaconSample, Frame, LidarSample
from surefoot.core.records.state import BodyState
from surefoot.core.site import MappedDock
from surefoot.core.units import Array, to_ns
from surefoot.guard.physics.lidar_scan import beam_directions
from surefoot.guard.physics.stopping import stopping_speed
from surefoot.guard.situation import Setup, Situation

SIGMAS = 3.0
FACING_RAD = math.radians(35.0)
"""A dock is exempt only for a robot that faces its panel this squarely."""
BEACON_LIFETIME_NS = to_ns(1.0)

_BLIND = Bound(
    "obstacle_sensing",
    forward_mps=0.0,
    sideways_mps=0.0,
    reason="There is no fresh LiDAR scan, so every sector counts as occupied.",
)
_OCCUPIED = "A LiDAR sector ahead is saturated or gave no echo, so it counts as occupied."


class ObstacleStage:
    """The fan is taken to look ahead from the trunk. It never limits turning or backing away."""

    def __init__(self, setup: Setup) -> None:
        lidar = setup.robot.sensors.lidar
        assert lidar is not None
        directions = beam_directions(lidar)
        receiver = lidar.receiver
        self._bearings_rad = np.arctan2(directions[:, 1], directions[:, 0])
        self._level = np.hypot(directions[:, 0], directions[:, 1])
        self._radius_m = setup.policy.people.separation.robot_radius_m
        half_sector_rad = math.radians(receiver.fan_deg) / max(receiver.beams - 1, 1) / 2.0
        self._off_axis_rad = np.maximum(np.abs(self._bearings_rad) - half_sector_rad, 0.0)
        self._nearest_m = receiver.min_range_m
        self._farthest_m = receiver.max_range_m
        self._period_s = 1.0 / receiver.frame_rate_hz
        self._lifetime_ns = to_ns(2.0 * self._period_s + setup.policy.guard.stale_after_s)
        self._top_mps = setup.robot.controller.forward_mps
        self._docks = {dock.name: dock for dock in setup.site.docks}
        self._has_beacon = setup.robot.sensors.beacon is not None
        self._fix: tuple[int, MappedDock, complex, float] | None = None
        self._scan_ns: int | None = None
        self._bounds: tuple[Bound, ...] = (_BLIND,)

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        if frame.beacon is not None:
            self._sight(frame.beacon, now.state)
        scan = frame.lidar
        if scan is not None and self._usable(scan, frame.t_ns):
            self._scan_ns = scan.t_ns
            if (bounds := self._judge(scan, frame.t_ns, now)) != self._bounds:
                self._bounds = bounds
        elif self._scan_ns is not None and not 0 <= frame.t_ns - self._scan_ns <= self._lifetime_ns:
            self._scan_ns = None
            self._bounds = (_BLIND,)
        return self._bounds

    def _usable(self, scan: LidarSample, t_ns: int) -> bool:
        shape = self._bearings_rad.shape
        return 0 <= t_ns - scan.t_ns <= self._lifetime_ns and np.shape(scan.range_m) == shape == np.shape(
            scan.sigma_m
        )

    def _sight(self, beacon: BeaconSample, state: BodyState) -> None:
        if self._has_beacon and (dock := self._docks.get(beacon.dock)):
            place = _place(state) + complex(*beacon.position_m) * _facing(state.heading_rad)
            self._fix = (beacon.t_ns, dock, place, state.heading_rad + beacon.heading_rad)

    def _judge(self, scan: LidarSample, t_ns: int, now: Situation) -> tuple[Bound, ...]:
        with np.errstate(invalid="ignore"):
            clear_m: Array = (scan.range_m - SIGMAS * np.abs(scan.sigma_m)) * self._level
        occupied = ~((clear_m > 0.0) & (scan.range_m <= 2.0 * self._farthest_m))
        bounds = []
        if occupied.any() and len(scan.saturated) == len(occupied):
            for dock, place, heading_rad in self._docks_in_view(t_ns):
                exempt = np.array(scan.saturated) & self._on_panel(dock, place, heading_rad, now.state)
                if (exempt & occupied).any():
                    reason = f"The LiDAR is saturated by the mapped dock '{dock.name}'."
                    bounds.append(Bound("dock", speed_mps=dock.creep_mps, reason=reason))
                    occupied &= ~exempt
        # A sector is ahead if the robot's width reaches into it: at its range, or else where ranging starts.
        ranged = clear_m > 0.0
        ahead = (
            np.where(ranged & ~occupied, clear_m, self._nearest_m) * np.sin(self._off_axis_rad)
            < self._radius_m
        )
        ahead &= self._off_axis_rad < math.pi / 2
        if (occupied & ahead).any():
            return (Bound("obstacle", forward_mps=0.0, sideways_mps=0.0, reason=_OCCUPIED), *bounds)
        if occupied.any():
            # Forward with any sideways speed could point into it.
            bounds.append(Bound("obstacle", sideways_mps=0.0))
        room_m = float(np.min(clear_m[ahead & ranged], initial=math.inf)) - self._radius_m
        latency_s = now.terrain.latency_s + 2.0 * self._period_s
        braking_mps2 = min(now.terrain.braking_mps2, now.limits.acceleration_mps2 if now.limits else math.inf)
        if room_m < math.inf and braking_mps2 > 0.0:
            speed_mps = stopping_speed(room_m, braking_mps2, latency_s)
            if speed_mps < self._top_mps:
                reason = "The robot must be able to stop short of what the LiDAR ranges ahead."
                bounds.append(Bound("obstacle", forward_mps=speed_mps, reason=reason))
        return tuple(bounds)

    def _docks_in_view(self, t_ns: int) -> list[tuple[MappedDock, complex, float]]:
        """By the beacon where the robot has one, since its own estimate drifts. A quiet one exempts nothing."""
        if not self._has_beacon:
            return [(d, complex(*d.position_m), math.radians(d.heading_deg)) for d in self._docks.values()]
        return [self._fix[1:]] if self._fix and 0 <= t_ns - self._fix[0] <= BEACON_LIFETIME_NS else []

    def _on_panel(
        self, dock: MappedDock, place: complex, heading_rad: float, state: BodyState
    ) -> NDArray[np.bool_]:
        """The beams that meet the dock's panel near enough to be saturated by it."""
        robot = (_place(state) - place) * _facing(-heading_rad)
        turn_rad = state.heading_rad - heading_rad
        gap_m = dock.panel_ahead_m - robot.real
        if not (
            _facing(turn_rad).real > math.cos(FACING_RAD) and self._radius_m < gap_m < 1.2 * self._nearest_m
        ):
            return np.zeros(len(self._bearings_rad), dtype=bool)
        angles_rad = turn_rad + self._bearings_rad
        across_m = robot.imag + gap_m * np.tan(angles_rad)
        return np.asarray(
            (np.abs(across_m) <= dock.panel_width_m / 2 + self._radius_m) & (np.cos(angles_rad) > 0)
        )

    def snapshot(self) -> dict[str, Any]:
        return {}

    def restore(self, saved: dict[str, Any]) -> None:
        """It learns nothing, and waits for the next scan."""


def _place(state: BodyState) -> complex:
    return complex(state.position_m.item(0), state.position_m.item(1))


def _facing(heading_rad: float) -> complex:
    return cmath.rect(1.0, heading_rad) if math.isfinite(heading_rad) else complex(math.nan, math.nan)
