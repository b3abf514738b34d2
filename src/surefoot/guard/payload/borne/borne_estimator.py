"""The payload estimator of a robot with a `hold`: it turns what the balance finds into a model and a view."""

import math
from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from surefoot.core.frame import Frame, Grasp, Hints, Manifest, OperatorAction
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.carry import CarryView, GraspHold, Hand, HoldVerdict
from surefoot.core.records.payload import (
    UNSEEN_MOTION,
    IdentityVerdict,
    PayloadIdentity,
    PayloadView,
)
from surefoot.core.records.people import PeopleView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot.hold import HoldKind
from surefoot.core.units import NS_PER_S, SIGMAS, Array, to_ns
from surefoot.guard.payload.borne.balance import WATCHED, WEIGHED, Balance, Event
from surefoot.guard.payload.borne.gauge import Gauge
from surefoot.guard.payload.borne.identity import ASSUMED_CONTAINER_M, identity_of
from surefoot.guard.payload.borne.margins import margin_of
from surefoot.guard.payload.foot_check import FootWeight
from surefoot.guard.payload.load_filer import LoadFiler
from surefoot.guard.payload.loaded_model_publisher import LoadedModelPublisher
from surefoot.guard.payload.manifest import largest_container
from surefoot.guard.payload.payload_view import LoadStatus, Weighing, held_view
from surefoot.guard.payload.shares import effect_of
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.centre_of_mass import as_vector
from surefoot.guard.payload.weighing.intervals import IntervalSampler
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

WALKING_MPS = 0.15
"""A load that goes while the robot is faster than this was not taken by anyone."""
PULL_INTERVALS = 5
"""The margin is judged on the mean pull of this many intervals. A briefer jolt moves a load by millimetres."""
ANNOUNCED = (Grasp.SET_DOWN, Grasp.HAND_OVER, Grasp.RELEASE)


class BorneLoadEstimator:
    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        robot = setup.robot
        assert robot.hold is not None
        self.view = PayloadView()
        self._hold = robot.hold
        self._policy = setup.policy.payload
        self._reserve = schedule.reserve
        self._robot_kg = robot.model.weighed_kg or setup.body.empty_mass_kg
        self._gravity_mps2 = setup.site.gravity_mps2
        self._container_m = largest_container(setup.site) or ASSUMED_CONTAINER_M
        self._arms = ArmModel(robot, self._gravity_mps2)
        self._sampler = IntervalSampler(robot.sensors, len(setup.body.joint_names), self._arms.joints)
        self._sampler.wants_directions = True
        self._gauge = Gauge(self._arms, self._container_m)
        self._balance = Balance(self._gauge, self._container_m, self._policy.borne)
        self._feet = FootWeight(self._gravity_mps2)
        self._publisher = LoadedModelPublisher(self._policy.model)
        self._filer = LoadFiler(self._publisher)
        self._pulls: deque[Array] = deque(maxlen=WEIGHED)
        self._identity: PayloadIdentity | None = None
        self._grasp_id = 0
        self._failures = 0
        self._changed_walking = False
        self._reason = ""
        self._lost: GraspHold | None = None
        self._saved_tare: dict[str, Any] | None = None
        self._t_ns: int | None = None
        self._weighing_ns = 0
        self._intervals = 0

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
        changed = self._t_ns is None
        if changed:
            self._begin(t_ns)
        self._t_ns = t_ns
        self._feet.add(state)
        ends_walk = frame.operator is not None and frame.operator.action is OperatorAction.END_WALK
        if self._lost and (ends_walk or grasp is Grasp.TARE):
            self._lost = None
            changed = True
        if interval := self._sampler.add(frame, self._reserve):
            was_seen = self._gauge.count > 0
            beyond_n = (self._feet.mass_kg(state, 0.0) - self._robot_kg) * self._gravity_mps2
            self._feet.restart(state)
            is_seen = self._gauge.add(interval, beyond_n, state.sigma_support_n)
            event = self._balance.update() if is_seen else None
            if event:
                self._follow(event, t_ns, state, hints.manifest, grasp, findings)
            self._pulls.append(self._arms.regressor[:3, 0])
            self._intervals += 1
            is_due = self.view.held and self._intervals % PULL_INTERVALS == 0
            changed |= event is not None or is_seen != was_seen or is_due
        status = self._publish(t_ns, state, hints.manifest, findings) if changed else None
        if self._publisher.advance(t_ns):
            self.view = replace(self.view, loaded_model=self._publisher.model)
        return status

    def _begin(self, t_ns: int) -> None:
        self._sampler.restart(t_ns)
        self._weighing_ns = t_ns
        if self._saved_tare:
            self._balance.restore(self._saved_tare, t_ns / NS_PER_S)

    def _follow(
        self,
        event: Event,
        t_ns: int,
        state: BodyState,
        manifest: Manifest | None,
        grasp: Grasp,
        findings: list[object],
    ) -> None:
        is_walking = math.hypot(*state.com_velocity_mps[:2].tolist()) > WALKING_MPS
        if event is Event.CHANGED:
            self._changed_walking = is_walking
            self._grasp_id += 1
            self._failures = 0
            self._weighing_ns = t_ns
            self._reason = (
                "The load has changed or shifted." if self._publisher.loaded else "A load has been put on."
            )
            self._publisher.doubt()
        elif event in (Event.WEIGHED, Event.REFINED):
            self._adopt(t_ns, state, manifest, findings)
        else:
            is_walking |= self._changed_walking
            self._changed_walking = False
            is_lost = (
                self._publisher.loaded and grasp not in ANNOUNCED and (event is Event.FELL or is_walking)
            )
            self._publisher.empty(t_ns, is_lost)
            self._identity = None
            if is_lost:
                self._lost = self._grasp_hold(t_ns, HoldVerdict.LOST, "The load's weight has left the hold.")

    def _adopt(self, t_ns: int, state: BodyState, manifest: Manifest | None, findings: list[object]) -> None:
        balance = self._balance
        assert balance.attempt is not None
        most_kg = self._policy.identify.max_sigma_mass_kg
        identity = identity_of(*balance.attempt, self._container_m, self._gauge.middle_m, most_kg)
        tare_age_s = balance.attempt.stretch.start_s - balance.tare.end_s if balance.tare else math.nan
        stated_kg = manifest.mass_kg if manifest else None
        identity = replace(
            identity, grasp_id=self._grasp_id, tare_age_ms=1e3 * tare_age_s, manifest_mass_kg=stated_kg
        )
        self._identity = identity
        if identity.verdict is IdentityVerdict.IDENTIFIED:
            balance.accept()
            self._publisher.publish(t_ns, identity, *effect_of(identity, self._arms, state, self._robot_kg))
            findings += (identity, replace(UNSEEN_MOTION, t_start_ns=identity.t_start_ns, t_end_ns=t_ns))
            self._lost = None
            self._changed_walking = False
            return
        # Weighing goes on, since whoever touches the load may let go.
        if self._failures < self._policy.identify.attempts:
            findings.append(identity)
        self._failures += 1
        self._reason = identity.reason
        balance.weigh_again()

    def _publish(
        self, t_ns: int, state: BodyState, manifest: Manifest | None, findings: list[object]
    ) -> LoadStatus:
        model = self._publisher.model
        balance = self._balance
        self._filer.file(t_ns, manifest, findings)
        if not (balance.is_weighing or balance.borne):
            self.view = PayloadView(loaded_model=model, hold=self._lost)
            return LoadStatus(self.view, self._robot_kg)
        known = (self._identity, model, UNSEEN_MOTION, PayloadClass.UNKNOWN)
        view = held_view(state, manifest, self._arms, self._container_m, *known, self._gauge.middle_m)
        self.view = view
        if self._gauge.count == 0:
            return LoadStatus(
                view, self._robot_kg, Weighing.UNWATCHED, "The joints' torques are silent or invalid."
            )
        if not balance.is_weighing:
            self.view = self._with_margin(t_ns, view)
            return LoadStatus(self.view, self._robot_kg)
        identify = self._policy.identify
        if self._failures >= identify.attempts:
            return LoadStatus(view, self._robot_kg, Weighing.GIVEN_UP, self._reason)
        is_late = t_ns - self._weighing_ns > to_ns(identify.timeout_s)
        reason = "The weight does not settle. Take all hands off the load." if is_late else self._reason
        return LoadStatus(view, self._robot_kg, Weighing.UNDER_WAY, reason)

    def _with_margin(self, t_ns: int, view: PayloadView) -> PayloadView:
        balance = self._balance
        identity = view.loaded_model.payload_body if view.loaded_model else None
        assert identity is not None
        squeeze_n = (0.0, 0.0)
        if self._hold.kind is HoldKind.HUG:
            stretch = self._gauge.stretch(min(WATCHED, self._gauge.count), balance.load)
            squeeze_n = balance.scale.squeeze_n(stretch, balance.tare, balance.load)
        heaviest_kg = view.mass_kg + SIGMAS * view.sigma_mass
        pull_mps2 = as_vector(np.mean(list(self._pulls)[-PULL_INTERVALS:], axis=0))
        margin = margin_of(self._hold, heaviest_kg, identity.com_m, pull_mps2, squeeze_n)
        holds = margin.spare_n > SIGMAS * margin.sigma_n
        hold = replace(
            self._grasp_hold(
                t_ns, HoldVerdict.HOLDING if holds else HoldVerdict.SLIPPING, "" if holds else margin.trouble
            ),
            margin_n=margin.spare_n,
            sigma_margin_n=margin.sigma_n,
            grip_n=squeeze_n[0],
            needed_grip_n=margin.needed_squeeze_n,
        )
        # The limit on acceleration is for the pose itself, without what the gait adds to it.
        still_mps2 = as_vector(np.mean(self._pulls, axis=0))
        spare_mps2 = margin_of(self._hold, heaviest_kg, identity.com_m, still_mps2, squeeze_n).spare_mps2
        return replace(view, hold=hold, hold_spare_mps2=spare_mps2)

    def _grasp_hold(self, t_ns: int, verdict: HoldVerdict, reason: str) -> GraspHold:
        return GraspHold(
            t_ns=t_ns,
            hand=Hand.BOTH,
            verdict=verdict,
            margin_n=math.nan,
            sigma_margin_n=math.nan,
            torsion_margin_nm=math.nan,
            grip_n=0.0,
            friction=self._hold.friction,
            needed_grip_n=0.0,
            reason=reason,
        )

    def snapshot(self) -> dict[str, Any]:
        return {
            "held": self._balance.is_weighing or self._balance.borne is not None,
            "lost": self._lost is not None,
            "grasp_id": self._grasp_id,
            "tare": self._saved_tare if self._t_ns is None else self._balance.snapshot(self._t_ns / NS_PER_S),
            "model": self._publisher.snapshot(),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """A held load stays in the model as STALE, and is weighed again before the next step."""
        if saved["tare"] is not None:
            self._balance.restore(saved["tare"], 0.0)
        self._saved_tare = saved["tare"]
        self._grasp_id = int(saved["grasp_id"])
        self._publisher.restore(saved["model"], self._arms.hand_links)
        if saved["lost"]:
            self._lost = self._grasp_hold(0, HoldVerdict.LOST, "The load was lost before the restart.")
        if saved["held"]:
            self._balance.weigh_again()
            self._reason = "The guard has restarted."
