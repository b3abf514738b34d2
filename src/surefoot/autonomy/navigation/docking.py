"""Finding the dock by its beacon, creeping onto its ledge, and leaving it."""

import cmath
import math
from enum import Enum, auto

import numpy as np

from surefoot.autonomy.navigation.steering import TURN_PER_S, turning_share
from surefoot.autonomy.perception.hazards import Places
from surefoot.core.frame import BeaconSample
from surefoot.core.site import MappedDock
from surefoot.core.units import Vec2, to_ns

LINE_UP_M = 2.6
"""From the dock. The LiDAR still ranges the panel from here, so no exemption is needed to arrive."""
LINED_UP_M = 0.45
AIM_AHEAD_M = 0.6
SLOWEST_MPS = 0.07
BACK_OFF_M = 0.9
MATE_WITHIN_NS = to_ns(4.0)
WAKING_NS = to_ns(4.0)
MAPPED_M = 0.9
"""What the camera or the LiDAR finds this near the panel is the dock, or its shadow."""


class DockingStage(Enum):
    SEEK = auto()
    CREEP = auto()
    MATE = auto()
    BACK_OFF = auto()
    WAKE = auto()
    """The drives take the robot's weight back from the ledge."""
    LEAVE = auto()
    GONE = auto()


class DockFix:
    """Where the dock is in the robot's drifting estimate. That also places the rest of the map."""

    def __init__(self, dock: MappedDock | None) -> None:
        self._name = dock.name if dock else None
        self._mapped_m = self.place_m = complex(*dock.position_m) if dock else 0j
        self._mapped_facing = self.facing = cmath.rect(1.0, math.radians(dock.heading_deg) if dock else 0.0)

    def sight(self, beacon: BeaconSample, here_m: complex, heading_rad: float) -> None:
        seen_m = complex(*beacon.position_m)
        if beacon.dock != self._name or not math.isfinite(abs(seen_m) + beacon.heading_rad + abs(here_m)):
            return
        # The beacon's error grows with the range, so a far sighting counts for less.
        gain = 0.25 / max(abs(seen_m), 1.0)
        self.place_m += gain * (here_m + seen_m * cmath.rect(1.0, heading_rad) - self.place_m)
        facing = self.facing + gain / 2 * (cmath.rect(1.0, heading_rad + beacon.heading_rad) - self.facing)
        self.facing = facing / abs(facing)

    def estimated(self, mapped_m: complex) -> complex:
        return self.place_m + (mapped_m - self._mapped_m) * self.facing / self._mapped_facing

    def mapped(self, estimated_m: complex) -> complex:
        return self._mapped_m + (estimated_m - self.place_m) * self._mapped_facing / self.facing


class Docking:
    def __init__(self, dock: MappedDock, fix: DockFix, stage: DockingStage = DockingStage.SEEK) -> None:
        self._dock = dock
        self._fix = fix
        self.stage = stage
        self.attempts = 1
        self._since_ns = 0

    @property
    def line_up_m(self) -> complex:
        return self._fix.place_m - LINE_UP_M * self._fix.facing

    @property
    def is_leaving(self) -> bool:
        return self.stage in (DockingStage.WAKE, DockingStage.LEAVE, DockingStage.GONE)

    def leave(self, t_ns: int) -> None:
        self.stage = DockingStage.WAKE
        self._since_ns = t_ns

    def step(
        self, t_ns: int, feet_m: complex, heading_rad: float, mated: bool, obstacles_m: Places
    ) -> Vec2 | None:
        """The speed and turn rate, or None while the way to `line_up_m` is still to be found."""
        fix, creep_mps = self._fix, self._dock.creep_mps
        off_m, dock_rad = (feet_m - fix.place_m) / fix.facing, cmath.phase(fix.facing)
        if self.is_leaving:
            return self._turn_and_go(t_ns, off_m, math.remainder(dock_rad + math.pi - heading_rad, math.tau))
        if self.stage is DockingStage.SEEK:
            if abs(feet_m - self.line_up_m) > LINED_UP_M:
                return None
            self.stage = DockingStage.CREEP
        if self.stage is DockingStage.CREEP and off_m.real > 0.0:
            self.stage, self._since_ns = DockingStage.MATE, t_ns
        if self.stage is DockingStage.MATE:
            self._since_ns = t_ns if mated else self._since_ns
            if t_ns - self._since_ns < MATE_WITHIN_NS:
                return (0.0, 0.0)
            self.stage, self.attempts = DockingStage.BACK_OFF, self.attempts + 1
        if self.stage is DockingStage.BACK_OFF:
            if off_m.real > -BACK_OFF_M:
                return (-creep_mps, TURN_PER_S * math.remainder(dock_rad - heading_rad, math.tau))
            self.stage = DockingStage.CREEP
        aim_rad = min(max(-math.atan2(off_m.imag, AIM_AHEAD_M), -0.3), 0.3)
        turn_rad = math.remainder(dock_rad + aim_rad - heading_rad, math.tau)
        speed_mps = min(max(-0.4 * off_m.real, SLOWEST_MPS), creep_mps) * turning_share(turn_rad)
        return (0.0 if self._obstructed(off_m, obstacles_m) else speed_mps, TURN_PER_S * turn_rad)

    def _turn_and_go(self, t_ns: int, off_m: complex, turn_rad: float) -> Vec2:
        """It turns on the spot, since its LiDAR does not look behind it."""
        if t_ns - self._since_ns < WAKING_NS:
            return (0.0, 0.0)
        self.stage = DockingStage.LEAVE if off_m.real > -BACK_OFF_M else DockingStage.GONE
        return (self._dock.creep_mps * turning_share(turn_rad), TURN_PER_S * turn_rad)

    def _obstructed(self, off_m: complex, obstacles_m: Places) -> bool:
        """By anything that the map does not explain."""
        seen = (obstacles_m - self._fix.place_m) / self._fix.facing
        before = (seen.real > off_m.real) & (
            seen.real < min(self._dock.panel_ahead_m - MAPPED_M, off_m.real + 1.2)
        )
        return bool((before & (np.abs(seen.imag - off_m.imag) < 0.35)).any())
