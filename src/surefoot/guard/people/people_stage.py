"""The guard's people stage: tracks, separation, contact force and falls."""

import math
from dataclasses import replace
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.frame import Frame
from surefoot.core.records.feet import Grip
from surefoot.core.records.people import Collaboration, PeopleView, Sensing, SeparationFinding
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.guard.people.fall_watch import FallWatch
from surefoot.guard.people.scans import ScanReader
from surefoot.guard.people.stance import StanceVerifier
from surefoot.guard.people.topple import Topple
from surefoot.guard.people.tracker import PersonTracker
from surefoot.guard.physics.stopping import budget_speed
from surefoot.guard.rules.collaboration import ALONE, Arrangement, CollaborationMonitor, Stride
from surefoot.guard.rules.envelope import Envelope
from surefoot.guard.situation import Setup, Situation

LOOK_EVERY_NS = 20_000_000
"""And at every scan, and at every tick while a fall is being confirmed."""

_BLIND = Bound(
    "person_sensing",
    speed_mps=0.0,
    stop=True,
    reason="There is no fresh scan for people, so someone may be near.",
)
_NO_SENSOR = replace(
    _BLIND,
    reason="The robot has no sensor for people, and the zone here or just ahead is not closed to them.",
)
_FALLING = Bound("fall", speed_mps=0.0, stop=True, reason="No step can catch the robot.")


class PeopleStage:
    def __init__(self, setup: Setup) -> None:
        robot = setup.robot
        site = setup.site
        policy = setup.policy
        sensor = robot.sensors.people or PeopleSensor()
        self._setup = setup
        self._has_sensor = robot.sensors.people is not None
        self._closed_zones = {zone.name for zone in site.zones if zone.closed_to_people}
        self._topple = Topple.of(setup.body)
        self._envelope = Envelope.of(robot, site, policy)
        self._scans = ScanReader(sensor, policy.guard.stale_after_s)
        self._tracker = PersonTracker(sensor, policy.people.tracking)
        self._stance = StanceVerifier(robot, site.gravity_mps2, policy.people)
        self._monitor = CollaborationMonitor(self._envelope, self._topple.reach_m, policy.people)
        self._falls = FallWatch(setup, self._topple)
        self._view = PeopleView(topple_reach_m=self._topple.reach_m)
        self._bounds: tuple[Bound, ...] = (_BLIND,)
        self._people_bounds: tuple[Bound, ...] = (_BLIND,)
        self._looked_ns = -LOOK_EVERY_NS
        self._settled = False
        """Whether the view follows from the present scan."""

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        if frame.people is None and 0 <= frame.t_ns - self._looked_ns < LOOK_EVERY_NS and self._settled:
            return self._bounds
        self._looked_ns = frame.t_ns
        view = self._view
        scanned = False
        if self._has_sensor:
            self._scans.remember(now.state)
            if frame.people is not None and (scan := self._scans.read(frame.people, frame.t_ns)):
                self._tracker.update(*scan)
                scanned = True
        sensing = self._sensing(frame.t_ns, now)
        stable = self._stance.update(now.state, self._slipping(now))
        blind_to_someone = sensing is Sensing.UNKNOWN and view.tracks and not view.tracks[0].lost
        if (
            scanned
            or blind_to_someone
            or not self._settled
            or (sensing, stable) != (view.sensing, view.stable_stance)
        ):
            self._arrange(frame.t_ns, now, sensing, stable)
        falls = self._falls.update(now, self._view)
        if falls != (self._view.fall, self._view.fall_holding, self._view.fall_released):
            self._view = replace(self._view, fall=falls[0], fall_holding=falls[1], fall_released=falls[2])
        # The tick after an alarm may overturn the release of a load.
        if falls[0] is not view.fall or self._falls.suspected:
            self._looked_ns -= LOOK_EVERY_NS
        bounds = (_FALLING, *self._people_bounds) if falls[0] else self._people_bounds
        if bounds != self._bounds:
            self._bounds = bounds
        now.people = self._view
        return self._bounds

    def _sensing(self, t_ns: int, now: Situation) -> Sensing:
        if self._has_sensor:
            return Sensing.FRESH if self._scans.fresh(t_ns) else Sensing.UNKNOWN
        if now.terrain.here.zone_id not in self._closed_zones:
            return Sensing.UNKNOWN
        # The stop must end inside the closed zone. Beyond every zone, the terrain stage stops the robot.
        x, y, _ = now.state.position_m.tolist()
        vx, vy, _ = now.state.velocity_mps.tolist()
        heading = now.state.heading_rad
        budget_m = self._setup.site.stopping_budget_m
        if not math.isfinite(x + y + vx + vy + heading):
            return Sensing.UNKNOWN
        time_s = budget_m / max(math.hypot(vx, vy), self._setup.robot.controller.forward_mps)
        for dx, dy in (
            (budget_m * math.cos(heading), budget_m * math.sin(heading)),
            (vx * time_s, vy * time_s),
        ):
            ahead = now.terrain.surroundings.footing(x + dx, y + dy).zone_id
            if ahead is not None and ahead not in self._closed_zones:
                return Sensing.UNKNOWN
        return Sensing.CLOSED

    @staticmethod
    def _slipping(now: Situation) -> bool:
        """A verdict is the worst of its whole stance, so a slip counts only while the foot still moves."""
        for foot, sole in zip(now.feet.feet, now.state.soles, strict=True):
            if foot.slip is not None and foot.slip.verdict is Grip.SLIP:
                vx, vy, _ = sole.velocity_mps
                if math.hypot(vx, vy) > max(3.0 * sole.sigma_velocity_mps, 0.05):
                    return True
        return False

    def _arrange(self, t_ns: int, now: Situation, sensing: Sensing, stable: bool) -> None:
        tracks = self._tracker.tracks(t_ns)
        sight = self._scans.sight
        stride = self._stride(t_ns, now, stable)
        if sensing is Sensing.FRESH and sight is not None and stride is not None:
            arrangement = self._monitor.arrange(stride, tracks, sight)
        elif sensing is Sensing.CLOSED:
            arrangement = ALONE
        else:
            mode = Collaboration.FORCE_LIMITING if stable else Collaboration.BRAKING
            arrangement = Arrangement(mode, (_BLIND if self._has_sensor else _NO_SENSOR,))
        now.findings.extend(arrangement.findings)
        if not arrangement.findings and (arrangement.mode, sensing) != (self._view.mode, self._view.sensing):
            speed = math.hypot(*stride.velocity_mps) if stride else math.nan
            free = arrangement is ALONE
            now.findings.append(
                SeparationFinding(
                    t_ns,
                    sight.t_ns if sight else None,
                    arrangement.mode,
                    sensing,
                    tracks,
                    math.inf if free else math.nan,
                    self._envelope.owed_m(0.0),
                    self._envelope.owed_m(),
                    speed,
                    math.inf if free else 0.0,
                    stable,
                )
            )
        self._people_bounds = arrangement.bounds
        self._settled = True
        view = self._view
        self._view = PeopleView(
            sensing,
            tracks,
            sight,
            arrangement.mode,
            stable,
            arrangement.hand_over,
            view.topple_reach_m,
            view.fall,
            view.fall_holding,
            view.fall_released,
        )

    def _stride(self, t_ns: int, now: Situation, stable: bool) -> Stride | None:
        state = now.state
        terrain = now.terrain
        site = self._setup.site
        (x, y, _) = state.position_m.tolist()
        (vx, vy, _) = state.com_velocity_mps.tolist()
        if not math.isfinite(x + y + vx + vy + state.heading_rad + state.mass_kg):
            return None
        # The last limits hold what a load has taken off the braking.
        braking = min(terrain.braking_mps2, now.limits.acceleration_mps2 if now.limits else math.inf)
        stoppable = budget_speed(site.stopping_budget_m, site.stopping_time_s, braking, terrain.latency_s)
        full_mps = min(self._setup.robot.controller.forward_mps, terrain.speed_mps, stoppable)
        mass_kg = state.mass_kg + 3.0 * now.payload.sigma_mass
        shift_s = now.limits.double_support_s if now.limits else 0.0
        return Stride(t_ns, (x, y), state.heading_rad, (vx, vy), full_mps, mass_kg, stable, shift_s)

    def snapshot(self) -> dict[str, Any]:
        return {
            "scans": self._scans.snapshot(),
            "tracker": self._tracker.snapshot(),
            "falls": self._falls.snapshot(),
            "stopped": self._monitor.stopped,
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """A stance is verified anew."""
        self._scans.restore(saved["scans"])
        self._tracker.restore(saved["tracker"])
        self._falls.restore(saved["falls"])
        self._monitor.stopped = saved["stopped"]
        self._settled = False
