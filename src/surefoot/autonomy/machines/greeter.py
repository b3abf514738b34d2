"""The humanoid as an asset. It decides what to ask for; the guard and the controller decide what happens."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surefoot.autonomy.machines.charging import Charger
from surefoot.autonomy.machines.gestures import Gestures
from surefoot.autonomy.machines.greeting import FaceSample, Greeting, Greetings
from surefoot.autonomy.machines.handover import Handover, ramped
from surefoot.autonomy.machines.offering import Offering
from surefoot.autonomy.machines.recovery import Recovery
from surefoot.autonomy.machines.roster import Roster, Timetable
from surefoot.autonomy.machines.running_interlock import RunningInterlock
from surefoot.autonomy.navigation.docking import DockFix, Docking, DockingStage
from surefoot.autonomy.navigation.figure_eight import FigureEight
from surefoot.autonomy.navigation.steering import TURN_PER_S, Steer, Steering
from surefoot.autonomy.perception.channel import Picture
from surefoot.autonomy.perception.hazards import blur_limits
from surefoot.autonomy.perception.listening import Listening, SoundSample
from surefoot.autonomy.perception.lookout import ObstacleLookout
from surefoot.autonomy.records import RESTING_VISOR, VISORS, Activity, Contacts, Decision, Demeanour, Remark
from surefoot.autonomy.walking.baked import GaitPose, Gaits
from surefoot.autonomy.walking.playback import GaitPlayback
from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.policy import Policy
from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.units import NS_PER_S, Vec2, Vec3, to_ns
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.force_limiting import contact_limit

SPEEDING_MPS2, TURNING_RADPS2 = 0.6, 1.0
RECORD_NS = to_ns(0.2)
TRACKS_LAST_NS, PERCEPT_LASTS_NS = to_ns(0.3), to_ns(0.5)
AT_EXIT_M = 0.4


@dataclass(slots=True)
class Senses:
    """What the robot knows of itself, besides the guard's frame and estimate."""

    charge: float
    day_s: float = 0.0
    """By the clock that its shifts go by."""
    shoulder_nm: float = 0.0
    """The left shoulder's pitch torque."""
    standing: bool = True
    mated: bool = False
    face: FaceSample | None = None
    sound: SoundSample | None = None


class Greeter:
    """Call `feel` on every control step. An engine calls `see` and `update`."""

    def __init__(
        self,
        robot: Robot,
        site: Site,
        policy: Policy,
        patrol: FigureEight,
        gestures: Gestures,
        speed_mps: float,
        timetable: Timetable,
        joint_names: Sequence[str],
        gaits: Gaits | None = None,
        has_gift: bool = False,
    ) -> None:
        self.sensors = [robot.sensors.camera] if robot.sensors.camera else []
        self.patrol, self.gestures, self.senses = patrol, gestures, Senses(1.0)
        self._robot, self._policy, self._asked_mps = robot, policy, speed_mps
        dock = site.docks[0] if site.docks and robot.battery and robot.dock else None
        self._fix = DockFix(dock)
        self._lookout = ObstacleLookout(robot.sensors)
        self._handover, self._greetings, self._listening = Handover(), Greetings(), Listening()
        self._steering = Steering(half_width_m=0.7, look_m=3.0, stop_m=0.6)
        self.interlock = RunningInterlock(robot, site, policy)
        self.roster = Roster(robot, dock, self._fix, timetable) if dock else None
        self.offering = Offering(has_gift)
        self.recovery = Recovery(Envelope.of(robot, site, policy).owed_m(0.0))
        self._joint_names = list(joint_names)
        self._playback = GaitPlayback(gaits) if gaits else None
        self.baked_pose: GaitPose | None = None
        """The legs' pose in the blend of the baked loops, while that plays."""
        self.activity, self.autonomous, self.at_exit = Activity.BAKED, False, False
        self.command: Vec3 = (0.0, 0.0, 0.0)
        self.records: list[object] = []
        """For the log. Whoever reads them clears the list."""
        self._exit_m: complex | None = None
        self._people: SeparationFinding | None = None
        self._t_ns, self._recorded_ns = 0, -RECORD_NS
        self._state: BodyState
        self._limits: Limits

    @property
    def wants_ledge(self) -> bool:
        at_dock = self.activity in (Activity.DOCK, Activity.DOCKED, Activity.UNDOCK)
        is_mating = self._stage is DockingStage.MATE and self.senses.standing
        return at_dock and (is_mating or self._stage is DockingStage.WAKE)

    @property
    def charger(self) -> Charger | None:
        return self.roster.charger if self.roster else None

    @property
    def docking(self) -> Docking | None:
        return self.roster.docking if self.roster else None

    @property
    def _stage(self) -> DockingStage | None:
        return self.docking.stage if self.docking else None

    def evacuate(self, exit_m: Vec2) -> None:
        self._exit_m = complex(*exit_m)
        self._remark("The evacuation alarm sounds.")

    def arm_running(self) -> bool:
        """An operator's action."""
        evacuating = self._exit_m is not None and not self.at_exit
        refusal = self.interlock.arm() if evacuating else "there is no evacuation"
        self._remark(f"Running is refused: {refusal}." if refusal else "Running is armed.")
        return refusal is None

    def feel(self, frame: Frame, state: BodyState, limits: Limits, findings: Sequence[object]) -> None:
        self._state, self._limits, t_ns = state, limits, frame.t_ns
        self.recovery.feel(frame, limits)
        for finding in findings:
            if isinstance(finding, SeparationFinding):
                self._people = finding
        if frame.people is not None:
            recent = self._people and t_ns - self._people.t_ns <= TRACKS_LAST_NS
            tracks = self._people.tracks if self._people and recent else ()
            self._lookout.people_m = np.array(
                [complex(*t.position_at(t_ns)) for t in tracks if not t.hidden], complex
            )
        if self._exit_m is not None:
            tracked_m = np.abs(self._lookout.people_m - self._here_m).tolist() if frame.people else ()
            if why := self.interlock.watch(t_ns, frame.people, tracked_m, limits.stop):
                self.records.append(Remark(t_ns, f"Running is dropped: {why}."))
                self.command = (min(self.command[0], self._speed()[0]), 0.0, self.command[2])
        is_up = state.valid and not self.recovery.is_down
        if is_up and frame.beacon is not None:
            self._fix.sight(frame.beacon, self._here_m, state.heading_rad)
        if (
            is_up
            and frame.lidar is not None
            and (self.autonomous or self.docking or self._exit_m is not None)
        ):
            self._lookout.scan(frame.lidar, state)

    def see(self, picture: Picture) -> None:
        self._handover.see(picture.t_ns)
        self.records.append(picture)
        if self._state.valid and not self.recovery.is_down:
            self._lookout.see(picture, self._state)

    def update(self, t_ns: int) -> None:
        step_s, self._t_ns = (t_ns - self._t_ns) / NS_PER_S, t_ns
        if self._handover.autonomous(t_ns) != self.autonomous:
            self.autonomous = not self.autonomous
            self._remark(
                "Frames arrive: autonomy." if self.autonomous else "No frame for 3 s: the baked loop."
            )
        senses, was = self.senses, self.activity
        self._listening.hear(t_ns, senses.sound, senses.standing, self._state.heading_rad)
        senses.sound = None
        for text in self.roster.step(t_ns, senses.day_s, senses.charge, senses.mated) if self.roster else ():
            self._remark(text)
        greeting = self._greeting(step_s)
        speed_mps, bound, most_radps = self._speed()
        self.activity, forward_mps, turn_radps = self._choose(greeting, speed_mps)
        if not self._state.valid:
            forward_mps = turn_radps = 0.0
        # It steers for a bearing, not along an arc, so each part is limited alone: it can turn from an obstacle.
        forward_mps, _, _ = self._limits.clamp((min(forward_mps, speed_mps), 0.0, 0.0))
        _, _, turn_radps = self._limits.clamp((0.0, 0.0, min(max(turn_radps, -most_radps), most_radps)))
        forward_mps, turn_radps = self._play_loops(forward_mps, turn_radps, step_s)
        self.command = (
            ramped(self.command[0], forward_mps, SPEEDING_MPS2 * step_s),
            0.0,
            ramped(self.command[2], turn_radps, TURNING_RADPS2 * step_s),
        )
        if self.activity in (Activity.GREET, Activity.WAVE, Activity.OFFER):
            gaze_rad = (greeting.bearing_rad, greeting.pitch_rad) if greeting else (0.0, 0.0)
            self.gestures.step(
                step_s, *gaze_rad, greeting.waving_s if greeting else None, self.activity is Activity.OFFER
            )
        elif self.activity is Activity.ATTEND:
            self.gestures.step(step_s, turn_radps / TURN_PER_S, 0.0, None)
        elif not self.gestures.resting:
            self.gestures.step(step_s, 0.0, 0.0, None)
        if self.activity is not was or t_ns - self._recorded_ns >= RECORD_NS:
            self._record(speed_mps, bound, greeting)

    def _play_loops(self, forward_mps: float, turn_radps: float, step_s: float) -> Vec2:
        """In the fallback the loops take up the legs' phase and set the pace. A lower limit does not wait for them."""
        playback = self._playback
        if playback is None or self.activity is not Activity.BAKED:
            self.baked_pose = None
            return forward_mps, turn_radps
        if self.baked_pose is None:
            playback = self._playback = GaitPlayback(playback.gaits, self.command[0], self.command[2])
            legs = [self._joint_names.index(name) for name in playback.gaits.joint_names]
            playback.match(self._state.q[legs], self._state.dq[legs])
        self.baked_pose = playback.step(forward_mps, turn_radps, step_s)
        return min(playback.speed_mps, forward_mps), playback.turn_radps

    def _choose(self, greeting: Greeting | None, speed_mps: float) -> tuple[Activity, float, float]:
        """The activity, with its speed and turn rate. The first that applies wins."""
        t_ns, state = self._t_ns, self._state
        if self.recovery.is_down:
            return Activity.FALLEN, 0.0, 0.0
        if self.charger and self.charger.live:
            return Activity.DOCKED, 0.0, 0.0
        if self._exit_m is not None:
            exit_m = self._fix.estimated(self._exit_m)
            self.at_exit |= abs(exit_m - self._here_m) < AT_EXIT_M
            self.interlock.armed &= not self.at_exit
            steer = Steer(0.0, 0.0) if self.at_exit else self._steer(exit_m)
            activity = Activity.RUN if self.interlock.armed else Activity.EVACUATE
            return activity, speed_mps * steer.share, TURN_PER_S * steer.turn_rad
        if self.offering.step(t_ns, self._limits.hand_over and self.autonomous, self.senses.shoulder_nm):
            return Activity.OFFER, 0.0, 0.0
        if greeting and self._stage in (None, DockingStage.SEEK):
            turn_radps = TURN_PER_S * greeting.bearing_rad * (abs(greeting.bearing_rad) > 0.3)
            return (
                Activity.GREET if greeting.waving_s is None else Activity.WAVE,
                greeting.approach_mps,
                turn_radps,
            )
        if self.docking:
            feet_m = complex(*state.sole_positions_m[:, :2].mean(axis=0))
            moves = self.docking.step(
                t_ns, feet_m, state.heading_rad, self.senses.mated, self._lookout.obstacles_m
            )
            if moves is None:
                steer = self._steer(self.docking.line_up_m)
                moves = (speed_mps * steer.share, TURN_PER_S * steer.turn_rad)
            return (Activity.UNDOCK if self.docking.is_leaving else Activity.DOCK), *moves
        if self.autonomous and self._robot.sensors.microphones:
            if (turn_rad := self._listening.turn_rad(t_ns, state.heading_rad)) is not None:
                return Activity.ATTEND, 0.0, TURN_PER_S * turn_rad
            if self._listening.pausing(t_ns):
                return Activity.LISTEN, 0.0, 0.0
        look_m = 2.5 if self.activity is Activity.AVOID else 1.2
        steer = self._steer(self._fix.estimated(self.patrol.follow(self._fix.mapped(self._here_m), look_m)))
        activity = (
            Activity.BAKED if not self.autonomous else Activity.AVOID if steer.avoiding else Activity.PATROL
        )
        return activity, speed_mps * steer.share, TURN_PER_S * steer.turn_rad

    def _steer(self, goal_m: complex) -> Steer:
        lookout, heading_rad = self._lookout, self._state.heading_rad
        if not self._state.valid:
            return Steer(0.0, 0.0)
        return self._steering.steer(
            self._here_m, heading_rad, goal_m, lookout.obstacles_m, lookout.closed_rad(self._t_ns)
        )

    def _speed(self) -> tuple[float, str, float]:
        """The least of the guard's bounds and the behaviour's own, its name, and the most that it may turn at."""
        limits, percept, most_radps = self._limits, self._lookout.percept, math.inf
        bounds = {limits.binding["forward_mps"]: limits.forward_mps, "asked": self._asked_mps}
        if not self.interlock.armed:
            # Where people may appear, it walks no faster than it may touch one at.
            mass_kg = round(self._state.mass_kg, 1)
            bounds["contact_force"] = contact_limit(mass_kg, self._policy.people.contact).closing_mps
        if self.autonomous and percept and not percept.blind:
            bounds["blur"], most_radps = blur_limits(self.sensors[0], percept.origin_m[2], percept.exposure_s)
        name = min(bounds, key=bounds.__getitem__)
        return bounds[name], name, most_radps

    def _greeting(self, step_s: float) -> Greeting | None:
        seen = (self._lookout.people_m - self._here_m) * cmath.rect(1.0, -self._state.heading_rad)
        nearest = min(seen.tolist(), key=abs, default=None) if self.autonomous else None
        stable = self._people is not None and self._people.stable_stance
        return self._greetings.step(self._t_ns, step_s, nearest, self.senses.face, stable)

    @property
    def _here_m(self) -> complex:
        return complex(self._state.position_m.item(0), self._state.position_m.item(1))

    def _remark(self, text: str) -> None:
        self.records.append(Remark(self._t_ns, text))

    def _record(self, speed_mps: float, bound: str, greeting: Greeting | None) -> None:
        t_ns = self._recorded_ns = self._t_ns
        percept = self._lookout.percept
        fresh = percept if percept and t_ns - percept.t_ns <= PERCEPT_LASTS_NS else None
        sight = (fresh.hazard, fresh.blind, fresh.exposure_s) if fresh else ((math.nan,) * 3, True, math.nan)
        contacts = self.charger.contacts if self.charger else Contacts.DEAD
        visor, gap_m = VISORS.get(self.activity, RESTING_VISOR), greeting.gap_m if greeting else math.nan
        self.records += [
            Decision(t_ns, self.activity, (self.command[0], self.command[2]), speed_mps, bound, *sight),
            Demeanour(t_ns, visor, self.senses.charge, contacts, gap_m, self.gestures.head_rad),
        ]
