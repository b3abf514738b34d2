"""Follows a load from the tare through its weighing and carry, and publishes one model made from that."""

import math
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from surefoot.core.frame import Frame, Grasp, Hints, Manifest
from surefoot.core.records.carry import CarryView
from surefoot.core.records.payload import (
    IdentityVerdict,
    LoadMotion,
    MotionVerdict,
    PayloadIdentity,
    PayloadView,
    WeighingSource,
)
from surefoot.core.records.people import PeopleView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.guard.payload.foot_check import FootCheck
from surefoot.guard.payload.load_filer import LoadFiler
from surefoot.guard.payload.loaded_model_publisher import LoadedModelPublisher
from surefoot.guard.payload.manifest import largest_container
from surefoot.guard.payload.motion.load_history import LoadHistory
from surefoot.guard.payload.motion.load_watch import LoadWatch
from surefoot.guard.payload.payload_view import LoadStatus, Weighing, held_view, may_stop
from surefoot.guard.payload.shares import effect_of
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.intervals import Interval, IntervalSampler
from surefoot.guard.payload.weighing.routine import WeighingRoutine
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

OPEN = (Grasp.NONE, Grasp.TARE, Grasp.RELEASE)
IDLE = (Grasp.NONE, Grasp.RELEASE)
UNLOADED_INTERVALS = 2
"""The weight must be gone for this many intervals in a row before the hands count as empty."""
FILE_MOTION_EVERY_NS = to_ns(2.0)
LONGEST_DRAW_IN_NS = to_ns(5.0)


class Phase(Enum):
    EMPTY = auto()
    TARING = auto()
    WEIGHING = auto()
    CARRYING = auto()


EMPTY_HANDED = (Phase.EMPTY, Phase.TARING)
CHECKED_BY_FEET = (Phase.TARING, Phase.CARRYING)


class PayloadEstimator:
    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        self.view = PayloadView()
        self._reserve = schedule.reserve
        robot = setup.robot
        self._policy = setup.policy.payload
        self._gravity = setup.site.gravity_mps2
        self._arms = ArmModel(robot, self._gravity)
        self._sampler = IntervalSampler(robot.sensors, len(setup.body.joint_names), self._arms.joints)
        self._container = largest_container(setup.site)
        self._routine = WeighingRoutine(self._arms, self._policy.identify, self._container)
        self._publisher = LoadedModelPublisher(self._policy.model)
        self._feet = FootCheck(
            self._policy.model, setup.body.empty_mass_kg, self._gravity, bool(robot.sensors.feet)
        )
        self._phase = Phase.EMPTY
        self._t_ns = 0
        self._restored = False
        self._filer = LoadFiler(self._publisher)
        self._forget()

    def _forget(self) -> None:
        self._identity: PayloadIdentity | None = None
        self._watch: LoadWatch | None = None
        self._history = LoadHistory()
        self._motion: LoadMotion | None = None
        self._doubt_reason = ""
        self._lost = False
        self._unloaded_intervals = 0
        self._motion_filed_ns = 0
        self._watched_ns = 0
        self._interval_ns = 0
        self._verdict: PayloadIdentity | None = None
        """It has been worked out, and is still to be adopted."""
        self._judged_ns = 0

    def update(
        self,
        frame: Frame,
        state: BodyState,
        hints: Hints,
        grasp: Grasp,
        terrain: TerrainView,
        people: PeopleView,
        carry: CarryView,
        findings: list[object],
    ) -> LoadStatus | None:
        t_ns = frame.t_ns
        phase_before = self._phase
        if self._watch and self._watch.unexpected is not None:
            self._watch.catch_up(partial(self._reserve, t_ns - self._interval_ns))
        if phase_before is Phase.EMPTY and not self._starts_grasp(grasp):
            if not self._publisher.blending:
                return None
        elif phase_before in EMPTY_HANDED:
            self._await_grasp(t_ns, state, hints.manifest, grasp, terrain, findings)
        self._t_ns = t_ns
        phase = self._phase
        changed = phase is not phase_before or self._restored
        if self._restored:
            self._restored = False
            self._routine.resume(t_ns / NS_PER_S)
            self._sampler.restart(t_ns)
        if phase in CHECKED_BY_FEET:
            self._feet.add(state)
        if carry.lost and phase not in EMPTY_HANDED and grasp is not Grasp.CLOSE:
            self._let_go(lost=True)
            changed = True
        elif phase is not Phase.EMPTY and (interval := self._sampler.add(frame, self._reserve)):
            self._interval_ns = t_ns
            if interval.motion:
                self._arms.move(interval.motion)
            if phase is Phase.TARING:
                self._routine.tare(interval)
            elif phase is Phase.CARRYING and grasp not in OPEN:
                changed |= self._watch_load(interval, state, grasp, terrain, people, carry, findings)
            else:
                self._weigh_or_release(interval, state, hints.manifest, grasp, terrain, findings)
                changed = True
        if self._phase is Phase.WEIGHING:
            changed |= self._judge(state, hints.manifest, terrain, findings)
        status = self._publish(state, hints.manifest, grasp, terrain, findings) if changed else None
        if self._publisher.advance(t_ns):
            self.view = replace(self.view, loaded_model=self._publisher.model)
        return status

    def _starts_grasp(self, grasp: Grasp) -> bool:
        """After a loss the hands may go on meaning to hold, so only a new tare or closing starts anything."""
        if self._lost:
            return grasp in (Grasp.TARE, Grasp.CLOSE)
        return grasp not in IDLE

    def _await_grasp(
        self,
        t_ns: int,
        state: BodyState,
        manifest: Manifest | None,
        grasp: Grasp,
        terrain: TerrainView,
        findings: list[object],
    ) -> None:
        if self._phase is Phase.EMPTY:
            self._sampler.restart(t_ns)
            self._sampler.wants_torques = True
            self._feet.restart()
            if grasp is Grasp.TARE:
                self._routine.begin()
        if grasp in OPEN:
            self._phase = Phase.TARING if grasp is Grasp.TARE else Phase.EMPTY
            return
        self._forget()
        self._feet.tare(state)
        self._phase = Phase.WEIGHING
        self._adopt(self._routine.grasp(t_ns / NS_PER_S), state, manifest, terrain, findings)

    def _weigh_or_release(
        self,
        interval: Interval,
        state: BodyState,
        manifest: Manifest | None,
        grasp: Grasp,
        terrain: TerrainView,
        findings: list[object],
    ) -> None:
        if grasp in OPEN:
            self._sampler.wants_torques = True
            self._unloaded_intervals = (
                self._unloaded_intervals + 1 if self._routine.is_unloaded(interval) else 0
            )
            if self._unloaded_intervals >= UNLOADED_INTERVALS:
                self._let_go(lost=False)
        elif grasp is Grasp.HOLD and all(state.contact) and not (self._routine.given_up or self._is_judging):
            self._judged_ns = self._t_ns
            self._adopt(self._routine.hold(interval), state, manifest, terrain, findings)

    @property
    def _is_judging(self) -> bool:
        return bool(self._routine.judgement or self._verdict)

    def _judge(
        self, state: BodyState, manifest: Manifest | None, terrain: TerrainView, findings: list[object]
    ) -> bool:
        """Take as many steps toward a verdict as the schedule grants. Returns whether one was adopted."""
        while self._is_judging and self._reserve(self._t_ns - self._judged_ns):
            self._judged_ns = self._t_ns
            if self._verdict:
                self._adopt(self._verdict, state, manifest, terrain, findings)
                self._verdict = None
                return True
            self._verdict = verdict = self._routine.judge()
            if verdict and verdict.verdict is IdentityVerdict.IDENTIFIED:
                self._watch = LoadWatch(self._arms, self._routine, verdict, self._policy.motion)
        return False

    def _adopt(
        self,
        identity: PayloadIdentity | None,
        state: BodyState,
        manifest: Manifest | None,
        terrain: TerrainView,
        findings: list[object],
    ) -> None:
        """File a weighing. If it identified the load, publish the loaded model and start to watch the load."""
        if identity is None:
            return
        stated = manifest.mass_kg if manifest else None
        self._identity = identity = replace(identity, manifest_mass_kg=stated)
        findings.append(identity)
        if identity.verdict is not IdentityVerdict.IDENTIFIED:
            return
        self._publisher.publish(
            self._t_ns, identity, *effect_of(identity, self._arms, state, self._feet.empty_kg)
        )
        assert self._watch is not None
        if self._history.loose:
            self._watch.detector.allow_slides()
        self._phase = Phase.CARRYING
        self._doubt_reason = ""
        self._sampler.wants_torques = self._arms.sources[0] is WeighingSource.JOINT_TORQUE
        self._feet.restart()
        self._judge_motion(self._watch, may_stop(state, terrain), findings)

    def _watch_load(
        self,
        interval: Interval,
        state: BodyState,
        grasp: Grasp,
        terrain: TerrainView,
        people: PeopleView,
        carry: CarryView,
        findings: list[object],
    ) -> bool:
        """Look for a shift, and check the model against the feet. Return whether the view may have changed."""
        watch = self._watch
        identity = self._identity
        assert watch is not None and identity is not None
        if grasp is Grasp.HOLD or not self._watched_ns:
            self._watched_ns = self._t_ns
        drawing = grasp is Grasp.DRAW_IN and abs(self._t_ns - self._watched_ns) < LONGEST_DRAW_IN_NS
        if drawing or grasp not in (Grasp.HOLD, Grasp.DRAW_IN):
            watch.pause()
            self._feet.restart()
            return True
        if not watch.observe(interval):
            return False
        stoppable = may_stop(state, terrain)
        self._judge_motion(watch, stoppable, findings)
        self._publisher.spring(self._t_ns, carry.spring_n_per_m)
        missed = self._feet.disagrees(state, identity.mass_kg, identity.sigma_mass, terrain.slope_rad)
        if missed and self._policy.model.foot_force_consistency_check and not people.fall:
            self._doubt("The feet do not bear what the model weighs.")
        if watch.detector.shifted:
            self._doubt("The load has shifted.")
        if self._doubt_reason and stoppable:
            self._phase = Phase.WEIGHING
            self._sampler.wants_torques = True
            self._routine.again()
        return True

    def _doubt(self, why: str) -> None:
        self._publisher.doubt()
        self._doubt_reason = self._doubt_reason or why

    def _judge_motion(self, watch: LoadWatch, stoppable: bool, findings: list[object]) -> None:
        before = self._motion
        self._motion = self._history.judge(watch.detector, stoppable)
        due = abs(self._t_ns - self._motion_filed_ns) >= FILE_MOTION_EVERY_NS
        if due or before is None or before.verdict is not self._motion.verdict:
            self._motion_filed_ns = self._t_ns
            findings.append(self._motion)

    def _let_go(self, lost: bool) -> None:
        self._publisher.empty(self._t_ns, lost)
        self._routine.begin()
        self._forget()
        self._phase = Phase.EMPTY
        self._lost = lost

    def _publish(
        self,
        state: BodyState,
        manifest: Manifest | None,
        grasp: Grasp,
        terrain: TerrainView,
        findings: list[object],
    ) -> LoadStatus:
        model = self._publisher.model
        self._filer.file(self._t_ns, manifest, findings)
        if self._phase in EMPTY_HANDED:
            self.view = PayloadView(loaded_model=model)
            return LoadStatus(self.view, self._feet.empty_kg)
        known = (self._identity, model, self._motion, self._history.payload_class)
        self.view = held_view(state, manifest, self._arms, self._container, *known)
        return LoadStatus(self.view, self._feet.empty_kg, *self._weighing(state, grasp, terrain))

    def _weighing(self, state: BodyState, grasp: Grasp, terrain: TerrainView) -> tuple[Weighing, str]:
        if grasp in OPEN:
            return Weighing.RELEASING, ""
        if self._phase is Phase.CARRYING:
            invalid = self._watch.detector.invalid if self._watch and may_stop(state, terrain) else ""
            return Weighing.UNWATCHED if invalid else Weighing.SETTLED, invalid
        reason = self._doubt_reason or "The load is not weighed yet."
        if self._identity and self._identity.verdict is not IdentityVerdict.IDENTIFIED:
            reason = self._identity.reason
        return Weighing.GIVEN_UP if self._routine.given_up else Weighing.UNDER_WAY, reason

    def snapshot(self) -> dict[str, Any]:
        return {
            "held": self._phase in (Phase.WEIGHING, Phase.CARRYING),
            "empty_kg": self._feet.empty_kg,
            "routine": self._routine.snapshot(self._t_ns / NS_PER_S),
            "model": self._publisher.snapshot(),
            "history": self._history.snapshot(),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """A held load stays in the model as STALE, and is weighed again before the next step."""
        self._routine.restore(saved["routine"])
        self._publisher.restore(saved["model"], self._arms.hand_links)
        self._feet.empty_kg = float(saved["empty_kg"])
        if not 0 < self._feet.empty_kg < math.inf:
            raise ValueError("empty_kg")
        if saved["held"]:
            self._history = LoadHistory.restored(saved["history"])
            self._phase = Phase.WEIGHING
            self._restored = True
            self._doubt_reason = "The guard has restarted."
            self._motion = LoadMotion(verdict=MotionVerdict.WORST_CASE, reason=self._doubt_reason)
