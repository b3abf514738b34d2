"""The guard's payload stage: no step between a grasp and its weighing, and one model made from that."""

import math
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.frame import Frame, Grasp
from surefoot.core.records.payload import (
    IdentityVerdict,
    LoadedModel,
    LoadMotion,
    ManifestDiscrepancy,
    MotionVerdict,
    PayloadIdentity,
    PayloadView,
    WeighingSource,
)
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.guard.payload.foot_check import FootCheck
from surefoot.guard.payload.loaded_model_publisher import LoadedModelPublisher
from surefoot.guard.payload.manifest import discrepancy, enlarged, largest_container
from surefoot.guard.payload.motion.load_history import LoadHistory
from surefoot.guard.payload.motion.load_watch import LoadWatch
from surefoot.guard.payload.payload_view import held_view, may_stop, sigma_bounds
from surefoot.guard.payload.placement import heading_from_base, place
from surefoot.guard.payload.shares import combined_offset_m, combined_sigma_m, hand_shares
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.centre_of_mass import as_vector
from surefoot.guard.payload.weighing.intervals import Interval, IntervalSampler
from surefoot.guard.payload.weighing.routine import WeighingRoutine
from surefoot.guard.situation import Setup, Situation

OPEN = (Grasp.NONE, Grasp.TARE, Grasp.RELEASE)
FILE_MOTION_EVERY_NS = to_ns(2.0)
LONGEST_DRAW_IN_NS = to_ns(5.0)


class Phase(Enum):
    EMPTY = auto()
    TARING = auto()
    WEIGHING = auto()
    CARRYING = auto()


_HOLD = Grasp.HOLD
_CARRYING = Phase.CARRYING


class PayloadStage:
    """A robot without hands has no payload, and this stage does nothing."""

    def __init__(self, setup: Setup) -> None:
        self._held = HeldLoad(setup) if setup.robot.hands else None

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        return self._held.step(frame, now) if self._held else ()

    def snapshot(self) -> dict[str, Any]:
        return self._held.snapshot() if self._held else {}

    def restore(self, saved: dict[str, Any]) -> None:
        if self._held:
            self._held.restore(saved)


class HeldLoad:
    def __init__(self, setup: Setup) -> None:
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
        self._bounds: tuple[Bound, ...] = ()
        self._logged: LoadedModel | None = None
        self._forget()

    def _forget(self) -> None:
        self._identity: PayloadIdentity | None = None
        self._watch: LoadWatch | None = None
        self._history = LoadHistory()
        self._motion: LoadMotion | None = None
        self._filed: ManifestDiscrepancy | None = None
        self._why = ""
        self._lost = False
        self._unloaded = self._motion_filed_ns = self._watched_ns = self._taken_ns = 0

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        grasp = now.intent.grasp
        phase = self._phase
        if self._watch and self._watch.unexpected is not None:
            self._watch.catch_up(partial(now.turns.grant, frame.t_ns - self._taken_ns))
        if grasp is _HOLD and phase is _CARRYING and not (now.carry.lost or self._publisher.blending):
            # Nearly every tick of a carry comes this way.
            self._t_ns = frame.t_ns
            self._feet.add(now.state)
            if (interval := self._sampler.add(frame, now.turns.grant)) and self._take(interval, now):
                self._show(now)
            return self._bounds
        if phase is Phase.EMPTY and (grasp in (Grasp.NONE, Grasp.RELEASE) or self._still_lost(now)):
            if not self._publisher.blending:
                return ()
        elif phase in (Phase.EMPTY, Phase.TARING):
            self._await_grasp(frame.t_ns, now)
        self._t_ns = t_ns = frame.t_ns
        changed = self._phase is not phase or self._restored
        if self._restored:
            self._restored = False
            self._routine.resume(t_ns / NS_PER_S)
            self._sampler.restart(t_ns)
        if self._phase in (Phase.TARING, Phase.CARRYING):
            self._feet.add(now.state)
        if now.carry.lost and self._phase in (Phase.WEIGHING, Phase.CARRYING) and grasp is not Grasp.CLOSE:
            self._let_go(lost=True)
            changed = True
        elif self._phase is not Phase.EMPTY and (interval := self._sampler.add(frame, now.turns.grant)):
            changed |= self._take(interval, now)
        if changed:
            self._show(now)
        if self._publisher.advance(t_ns):
            now.payload = replace(now.payload, loaded_model=self._publisher.model)
        return self._bounds

    def _still_lost(self, now: Situation) -> bool:
        """After a loss the hands may go on meaning to hold. Only a new tare or grasp starts anything."""
        return self._lost and now.intent.grasp not in (Grasp.TARE, Grasp.CLOSE)

    def _await_grasp(self, t_ns: int, now: Situation) -> None:
        grasp = now.intent.grasp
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
        self._feet.tare(now.state)
        self._phase = Phase.WEIGHING
        self._note(self._routine.grasp(t_ns / NS_PER_S), now)

    def _take(self, interval: Interval, now: Situation) -> bool:
        """True if the view may have changed."""
        grasp = now.intent.grasp
        self._taken_ns = self._t_ns
        if interval.motion:
            self._arms.move(interval.motion)
        if self._phase is Phase.TARING:
            self._routine.tare(interval)
            return False
        if grasp in OPEN:
            self._sampler.wants_torques = True
            self._unloaded = self._unloaded + 1 if self._routine.is_unloaded(interval) else 0
            if self._unloaded >= 2:
                self._let_go(lost=False)
            return True
        if self._phase is Phase.CARRYING:
            return self._carry(interval, now)
        if grasp is Grasp.HOLD and all(now.state.contact) and not self._routine.given_up:
            self._note(self._routine.hold(interval), now)
        return True

    def _note(self, identity: PayloadIdentity | None, now: Situation) -> None:
        if identity is None:
            return
        stated = now.hints.manifest.mass_kg if now.hints.manifest else None
        self._identity = identity = replace(identity, manifest_mass_kg=stated)
        now.findings.append(identity)
        if identity.verdict is not IdentityVerdict.IDENTIFIED:
            return
        state = now.state
        robot_kg = self._feet.empty_kg
        placed = place(identity, enlarged(self._container, None), self._arms, state)
        centre = heading_from_base(state) @ self._arms.body.data.subtree_com[self._arms.body.base]
        apart = placed.centre_m - centre
        offset = as_vector(apart * combined_offset_m(identity.mass_kg, 1.0, robot_kg))
        sigma = combined_sigma_m(identity, placed.sigma_m, math.hypot(*apart[:2]), robot_kg)
        self._publisher.publish(self._t_ns, identity, hand_shares(identity, self._arms), offset, sigma)
        self._watch = LoadWatch(self._arms, self._routine, identity, self._policy.motion)
        if self._history.loose:
            self._watch.detector.allow_slides()
        self._phase = Phase.CARRYING
        self._why = ""
        self._sampler.wants_torques = self._arms.sources[0] is WeighingSource.JOINT_TORQUE
        self._feet.restart()
        self._judge_motion(self._watch, now)

    def _carry(self, interval: Interval, now: Situation) -> bool:
        watch = self._watch
        identity = self._identity
        assert watch is not None and identity is not None
        grasp = now.intent.grasp
        if grasp is Grasp.HOLD or not self._watched_ns:
            self._watched_ns = self._t_ns
        drawing = grasp is Grasp.DRAW_IN and abs(self._t_ns - self._watched_ns) < LONGEST_DRAW_IN_NS
        if drawing or grasp not in (Grasp.HOLD, Grasp.DRAW_IN):
            watch.pause()
            self._feet.restart()
            return True
        if not watch.observe(interval):
            return False
        self._judge_motion(watch, now)
        self._publisher.spring(self._t_ns, now.carry.spring_n_per_m)
        missed = self._feet.disagrees(now.state, identity.mass_kg, identity.sigma_mass, now.terrain.slope_rad)
        if missed and self._policy.model.foot_force_consistency_check and not now.people.fall:
            self._doubt("The feet do not bear what the model weighs.")
        if watch.detector.shifted:
            self._doubt("The load has shifted.")
        if self._why and may_stop(now):
            self._phase = Phase.WEIGHING
            self._sampler.wants_torques = True
            self._routine.again()
        return True

    def _doubt(self, why: str) -> None:
        self._publisher.doubt()
        self._why = self._why or why

    def _judge_motion(self, watch: LoadWatch, now: Situation) -> None:
        before = self._motion
        self._motion = self._history.judge(watch.detector, may_stop(now))
        due = abs(self._t_ns - self._motion_filed_ns) >= FILE_MOTION_EVERY_NS
        if due or before is None or before.verdict is not self._motion.verdict:
            self._motion_filed_ns = self._t_ns
            now.findings.append(self._motion)

    def _let_go(self, lost: bool) -> None:
        self._publisher.empty(self._t_ns, lost)
        self._routine.begin()
        self._forget()
        self._phase = Phase.EMPTY
        self._lost = lost

    def _show(self, now: Situation) -> None:
        model = self._publisher.model
        logged = self._logged
        if model and (not logged or (model.version, model.status) != (logged.version, logged.status)):
            self._logged = model
            now.findings.append(self._publisher.target)
        if self._phase in (Phase.EMPTY, Phase.TARING):
            now.payload = PayloadView(loaded_model=model)
            self._bounds = ()
            return
        manifest = now.hints.manifest
        body = model.payload_body if model else None
        found = body and discrepancy(self._t_ns, body, manifest)
        if found and not (self._filed and self._filed.manifest_mass_kg == found.manifest_mass_kg):
            self._filed = found
            now.findings.append(found)
        known = (self._identity, model, self._motion, self._history.payload_class)
        now.payload = held_view(now, self._arms, self._container, *known)
        bounds = self._stops(now) + sigma_bounds(now.payload, self._feet.empty_kg)
        if bounds != self._bounds:
            self._bounds = bounds

    def _stops(self, now: Situation) -> tuple[Bound, ...]:
        if now.intent.grasp in OPEN:
            return (Bound("payload_release", stop=True, reason="The weight is not yet measured to be gone."),)
        if self._phase is Phase.CARRYING:
            blind = self._watch.detector.invalid if self._watch and may_stop(now) else ""
            return (Bound("payload_unseen", stop=True, reason=blind),) if blind else ()
        failed = self._identity and self._identity.verdict is not IdentityVerdict.IDENTIFIED
        why = (
            self._identity.reason
            if self._identity and failed
            else self._why or "The load is not weighed yet."
        )
        if self._routine.given_up:
            return (Bound("payload_refused", stop=True, set_down=True, reason=why),)
        return (Bound("payload_weighing", stop=True, identify_again=True, reason=why),)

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
            self._why = "The guard has restarted."
            self._motion = LoadMotion(verdict=MotionVerdict.WORST_CASE, reason=self._why)
