"""Tracks people, verifies the robot's stance, and watches for falls."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from surefoot.core.frame import Frame, Hints
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView, Grip
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import (
    Collaboration,
    PeopleView,
    PersonTrack,
    Sensing,
    Sight,
)
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.units import SIGMAS
from surefoot.guard.people.fall_watch import FallWatch
from surefoot.guard.people.scans import ScanReader
from surefoot.guard.people.stance import StanceVerifier
from surefoot.guard.people.topple import Topple
from surefoot.guard.people.tracker import PersonTracker
from surefoot.guard.people.wall_shadows import WallShadows
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

SLIDING_MPS = 0.05
"""The least speed at which a foot that has slipped counts as still moving."""


class Encounter(NamedTuple):
    """Who is near the robot, as far as it can tell."""

    t_ns: int
    sensing: Sensing
    tracks: tuple[PersonTrack, ...]
    sight: Sight | None
    stable_stance: bool
    was_standing: bool
    """The robot has been standing because someone was too close."""
    among_staff: bool = False
    """A stop would end where the site signs that nobody goes but trained, standing staff."""
    unwalled: Sight | None = None
    """The sight, less the shadows of the map's walls that nobody could come out of."""


class PeopleEstimator:
    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        robot = setup.robot
        site = setup.site
        policy = setup.policy
        sensor = robot.sensors.people or PeopleSensor()
        self._setup = setup
        self._has_sensor = robot.sensors.people is not None
        self._closed_zones = {zone.name for zone in site.zones if zone.closed_to_people}
        self._staff_zones = self._closed_zones | {zone.name for zone in site.zones if zone.trained_staff_only}
        self._scans = ScanReader(sensor, policy.guard.stale_after_s)
        self._walls = WallShadows(site.map, sensor.range_m) if site.map and site.map.walls else None
        self._tracker = PersonTracker(sensor, policy.people.tracking)
        self._stance = StanceVerifier(robot, site.gravity_mps2, policy.people)
        topple = Topple.of(setup.body)
        self._falls = FallWatch(setup, topple, schedule)
        self.view = PeopleView(topple_reach_m=topple.reach_m)
        self._job = schedule.people
        self._standing = False
        self._view_is_current = False

    def is_due(self, frame: Frame) -> bool:
        return frame.people is not None or self._job.is_due(frame.t_ns) or not self._view_is_current

    def update(
        self, frame: Frame, state: BodyState, feet: FeetView, terrain: TerrainView
    ) -> Encounter | None:
        t_ns = frame.t_ns
        view = self.view
        self._job.ran_ns = t_ns
        scanned = False
        if self._has_sensor:
            self._scans.remember(state)
            if frame.people is not None and (scan := self._scans.read(frame.people, t_ns)):
                self._tracker.update(*scan)
                scanned = True
        sensing = self._sensing(t_ns, state, terrain)
        stable = self._stance.update(state, is_sliding(feet, state))
        blind_to_someone = sensing is Sensing.UNKNOWN and view.tracks and not view.tracks[0].lost
        changed = (sensing, stable) != (view.sensing, view.stable_stance)
        if not (scanned or blind_to_someone or changed or not self._view_is_current):
            return None
        tracks = self._tracker.tracks(t_ns)
        among_staff = self._has_sensor and self._stops_within(self._staff_zones, state, terrain)
        sight = self._scans.sight
        unwalled = self._walls.opened(sight, terrain.position) if sight and self._walls else sight
        return Encounter(t_ns, sensing, tracks, sight, stable, self._standing, among_staff, unwalled)

    def publish(self, encounter: Encounter, mode: Collaboration, hand_over: bool, must_stand: bool) -> None:
        """Replace the view, with what the rules made of the encounter."""
        view = self.view
        self._standing = must_stand
        self._view_is_current = True
        self.view = PeopleView(
            encounter.sensing,
            encounter.tracks,
            encounter.sight,
            mode,
            encounter.stable_stance,
            hand_over,
            view.topple_reach_m,
            view.fall,
            view.fall_holding,
            view.fall_released,
        )

    def watch_for_falls(
        self,
        state: BodyState,
        hints: Hints,
        feet: FeetView,
        terrain: TerrainView,
        payload: PayloadView,
        carry: CarryView,
        findings: list[object],
    ) -> None:
        view = self.view
        falls = self._falls.update(state, hints, feet, terrain, view, payload, carry, findings)
        if falls != (view.fall, view.fall_holding, view.fall_released):
            self.view = replace(
                view, fall=falls.under_way, fall_holding=falls.holding, fall_released=falls.released
            )
        # A fall is confirmed tick by tick, and the tick after its alarm may overturn the release of a load.
        if falls.under_way is not view.fall or self._falls.suspected:
            self._job.hurry()

    def _sensing(self, t_ns: int, state: BodyState, terrain: TerrainView) -> Sensing:
        if self._has_sensor:
            return Sensing.FRESH if self._scans.fresh(t_ns) else Sensing.UNKNOWN
        return Sensing.CLOSED if self._stops_within(self._closed_zones, state, terrain) else Sensing.UNKNOWN

    def _stops_within(self, zones: set[str], state: BodyState, terrain: TerrainView) -> bool:
        """Whether a stop starts and ends in these zones, run the way the robot faces or the way it moves."""
        if terrain.here.zone_id not in zones:
            return False
        # Beyond every zone, the ground's rules stop the robot.
        x, y, _ = state.position_m.tolist()
        vx, vy, _ = state.velocity_mps.tolist()
        heading = state.heading_rad
        budget_m = self._setup.site.stopping_budget_m
        if not math.isfinite(x + y + vx + vy + heading):
            return False
        time_s = budget_m / max(math.hypot(vx, vy), self._setup.robot.controller.forward_mps)
        faced_m = (budget_m * math.cos(heading), budget_m * math.sin(heading))
        for dx, dy in (faced_m, (vx * time_s, vy * time_s)):
            ahead = terrain.surroundings.footing(x + dx, y + dy).zone_id
            if ahead is not None and ahead not in zones:
                return False
        return True

    def snapshot(self) -> dict[str, Any]:
        return {
            "scans": self._scans.snapshot(),
            "tracker": self._tracker.snapshot(),
            "falls": self._falls.snapshot(),
            "stopped": self._standing,
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """A stance is verified anew."""
        self._scans.restore(saved["scans"])
        self._tracker.restore(saved["tracker"])
        self._falls.restore(saved["falls"])
        self._standing = saved["stopped"]
        self._view_is_current = False


def is_sliding(feet: FeetView, state: BodyState) -> bool:
    """A foot's verdict is the worst of its whole stance, so a slip counts only while the foot still moves."""
    for foot, sole in zip(feet.feet, state.soles, strict=True):
        if foot.slip is not None and foot.slip.verdict is Grip.SLIP:
            vx, vy, _ = sole.velocity_mps
            if math.hypot(vx, vy) > max(SIGMAS * sole.sigma_velocity_mps, SLIDING_MPS):
                return True
    return False
