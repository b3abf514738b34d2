"""What a LiDAR's fan finds in the robot's way. A saturated or unseen sector is occupied."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import BeaconSample, Frame, LidarSample
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import LidarScan
from surefoot.core.site import MappedDock
from surefoot.core.units import SIGMAS, Array, to_ns
from surefoot.guard.physics.lidar_scan import beam_directions
from surefoot.guard.setup import Setup

FACING_RAD = math.radians(35.0)
"""A dock is exempt only for a robot that faces its panel this squarely."""
BEACON_LIFETIME_NS = to_ns(1.0)
KEEP_IN_SIGHT_M = 0.1
"""An obstacle is kept this far outside `own_radius_m`, within which it would be taken for the robot."""


class ObstacleView(NamedTuple):
    fresh: bool
    occupied_ahead: bool = False
    """A sector that the robot's width reaches into is saturated or gave no echo."""
    occupied_anywhere: bool = False
    room_m: float = math.inf
    """From the robot's edge to the nearest thing that is ranged ahead, less 3σ."""
    delay_s: float = 0.0
    """How old a scan may be before the next one is acted on."""
    exempt_docks: tuple[MappedDock, ...] = ()
    """Mapped docks whose panels explain saturated sectors."""
    room_beside_m: float = math.inf
    room_behind_m: float = math.inf
    """Like `room_m`, for an ordinary LiDAR. Zero where a sector that way is occupied."""


class ObstacleWatch:
    """The fan is taken to look ahead from the trunk."""

    def __init__(self, setup: Setup) -> None:
        lidar = setup.robot.sensors.lidar
        assert lidar is not None
        directions = beam_directions(lidar)
        receiver = lidar.receiver
        self._bearings_rad = np.arctan2(directions[:, 1], directions[:, 0])
        self._level = np.hypot(directions[:, 0], directions[:, 1])
        self._radius_m = setup.policy.people.separation.robot_radius_m
        self._scan = scan = lidar.scan
        half_sector_rad = math.radians(receiver.fan_deg) / max(receiver.beams - 1, 1) / 2.0
        if scan:
            half_sector_rad = math.radians(scan.field_of_view_deg) / scan.sectors / 2.0
        # From forward, left, back and right to the nearer edge of each sector.
        turned_rad = self._bearings_rad - np.arange(4)[:, None] * math.pi / 2
        self._off_ways_rad = np.maximum(np.abs(np.angle(np.exp(1j * turned_rad))) - half_sector_rad, 0.0)
        self._off_axis_rad = np.maximum(np.abs(self._bearings_rad) - half_sector_rad, 0.0)
        self._nearest_m = receiver.min_range_m
        self._farthest_m = receiver.max_range_m
        self._delay_s = 2.0 / lidar.timing.rate_hz + lidar.timing.latency_s
        self._lifetime_ns = to_ns(self._delay_s + setup.policy.guard.stale_after_s)
        self._docks = {dock.name: dock for dock in setup.site.docks}
        self._has_beacon = setup.robot.sensors.beacon is not None
        self._fix: tuple[int, MappedDock, complex, float] | None = None
        self._scan_ns: int | None = None

    def update(self, frame: Frame, state: BodyState, position: SitePosition) -> ObstacleView | None:
        if frame.beacon is not None:
            self._locate_dock(frame.beacon, state)
        scan = frame.lidar
        if scan is not None and self._usable(scan, frame.t_ns):
            self._scan_ns = scan.t_ns
            if self._scan:
                return self._read_sectors(scan, self._scan)
            return self._read(scan, frame.t_ns, state, position)
        if self._scan_ns is not None and 0 <= frame.t_ns - self._scan_ns <= self._lifetime_ns:
            return None
        self._scan_ns = None
        sees_behind = self._scan is not None and self._scan.field_of_view_deg > 180.0
        return ObstacleView(fresh=False, room_behind_m=0.0 if sees_behind else math.inf)

    def _usable(self, scan: LidarSample, t_ns: int) -> bool:
        shape = self._bearings_rad.shape
        return 0 <= t_ns - scan.t_ns <= self._lifetime_ns and np.shape(scan.range_m) == shape == np.shape(
            scan.sigma_m
        )

    def _locate_dock(self, beacon: BeaconSample, state: BodyState) -> None:
        if self._has_beacon and (dock := self._docks.get(beacon.dock)):
            place = _place(state) + complex(*beacon.position_m) * _facing(state.heading_rad)
            self._fix = (beacon.t_ns, dock, place, state.heading_rad + beacon.heading_rad)

    def _read(self, scan: LidarSample, t_ns: int, state: BodyState, position: SitePosition) -> ObstacleView:
        with np.errstate(invalid="ignore"):
            clear_m: Array = (scan.range_m - SIGMAS * np.abs(scan.sigma_m)) * self._level
        occupied = ~((clear_m > 0.0) & (scan.range_m <= 2.0 * self._farthest_m))
        docks = []
        if occupied.any() and len(scan.saturated) == len(occupied):
            for dock, place, heading_rad in self._docks_in_view(t_ns, position):
                exempt = np.array(scan.saturated) & self._on_panel(dock, place, heading_rad, state)
                if (exempt & occupied).any():
                    docks.append(dock)
                    occupied &= ~exempt
        # A sector is ahead if the robot's width reaches into it: at its range, or else where ranging starts.
        ranged = clear_m > 0.0
        ahead = (
            np.where(ranged & ~occupied, clear_m, self._nearest_m) * np.sin(self._off_axis_rad)
            < self._radius_m
        )
        ahead &= self._off_axis_rad < math.pi / 2
        return ObstacleView(
            fresh=True,
            occupied_ahead=bool((occupied & ahead).any()),
            occupied_anywhere=bool(occupied.any()),
            room_m=float(np.min(clear_m[ahead & ranged], initial=math.inf)) - self._radius_m,
            delay_s=self._delay_s,
            exempt_docks=tuple(docks),
        )

    def _read_sectors(self, sample: LidarSample, scan: LidarScan) -> ObstacleView:
        """A sector lies in a way if the robot's width, moved that way, reaches into it at its range."""
        with np.errstate(invalid="ignore"):
            clear_m: Array = sample.range_m - SIGMAS * np.abs(sample.sigma_m)
        occupied = ~((clear_m > 0.0) & (sample.range_m <= 2.0 * scan.range_m))
        # What occupies a sector may be as near as anything can be seen.
        clear_m = np.where(occupied, scan.own_radius_m, clear_m)
        off_rad = self._off_ways_rad
        in_way = (off_rad < math.pi / 2) & (clear_m * np.sin(off_rad) < self._radius_m)
        nearest_m = np.where(in_way, clear_m, math.inf).min(axis=1)
        kept_m = max(self._radius_m, scan.own_radius_m + KEEP_IN_SIGHT_M)
        ahead_m, left_m, behind_m, right_m = np.maximum(nearest_m - kept_m, 0.0).tolist()
        return ObstacleView(
            fresh=True,
            occupied_ahead=bool((occupied & in_way[0]).any()),
            room_m=ahead_m,
            delay_s=self._delay_s,
            room_beside_m=min(left_m, right_m),
            room_behind_m=behind_m,
        )

    def _docks_in_view(self, t_ns: int, position: SitePosition) -> list[tuple[MappedDock, complex, float]]:
        """By the beacon where the robot has one, since its own estimate drifts. A quiet one exempts nothing."""
        if not self._has_beacon:
            return [
                (
                    dock,
                    complex(*position.to_world(*dock.position_m)),
                    math.radians(dock.heading_deg) - position.turn_rad,
                )
                for dock in self._docks.values()
            ]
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


def _place(state: BodyState) -> complex:
    return complex(state.position_m.item(0), state.position_m.item(1))


def _facing(heading_rad: float) -> complex:
    return cmath.rect(1.0, heading_rad) if math.isfinite(heading_rad) else complex(math.nan, math.nan)
