"""Follows a carry: the drives' heat, the grasp, collisions, and what the load asks of the robot."""

from contextlib import suppress
from typing import Any, NamedTuple

from surefoot.core.errors import InputError
from surefoot.core.frame import Frame, Grasp, Hints
from surefoot.core.kinds import PayloadClass
from surefoot.core.limits import Limits
from surefoot.core.records.carry import CarryView, HoldVerdict
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import to_ns
from surefoot.guard.carry.carried import readings
from surefoot.guard.carry.carry_hands import HandsWatch
from surefoot.guard.carry.carry_heat import HeatWatch
from surefoot.guard.carry.carry_plan import CarryPlan
from surefoot.guard.carry.carry_status import Burden, CarryStatus, LoadedLimits, Underfoot
from surefoot.guard.carry.grasp_trouble import GraspTroubleWatch, GraspView, Trouble
from surefoot.guard.payload.manifest import labelled_classes
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

DELICATE = {PayloadClass.FRAGILE, PayloadClass.HAZMAT}
"""Loads that may be neither dropped nor crushed."""
_NO_ARMS = GraspView(Trouble.UNHELD, "This robot's description has no two arms to watch a grasp with.")


class _ArmWatches(NamedTuple):
    hands: HandsWatch
    trouble: GraspTroubleWatch
    plan: CarryPlan


class CarryEstimator:
    """A robot without two arms has only its heat watched."""

    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        self.view = CarryView()
        self._policy = setup.policy.carry
        self._schedule = schedule
        self._is_borne = setup.robot.hold is not None
        self._heat = HeatWatch(setup, schedule)
        self._arms: _ArmWatches | None = None
        with suppress(InputError):
            geometry = ArmGeometry(setup.robot, setup.site.gravity_mps2)
            trouble = GraspTroubleWatch(self._policy.grasp, geometry.grip_limit_n)
            self._arms = _ArmWatches(
                HandsWatch(setup, geometry, schedule), trouble, CarryPlan(setup, geometry)
            )
        self._last_news: tuple[object, ...] = ()
        self._torque_scale = 1.0

    def update(
        self,
        frame: Frame,
        state: BodyState,
        hints: Hints,
        grasp: Grasp,
        terrain: TerrainView,
        people: PeopleView,
        payload: PayloadView,
        limits: Limits | None,
        findings: list[object],
    ) -> CarryStatus | None:
        t_ns = frame.t_ns
        arms = self._arms
        self._heat.update(frame, payload, findings)
        hold = payload.hold
        collision = None
        if self._is_borne:
            # Nobody announces a borne load, so each time that none is weighed starts a new carry.
            grasp = Grasp.NONE if hold or not self.view.hold else Grasp.TARE
        elif arms and (grasp is not Grasp.NONE or self.view.hold):
            arms.hands.update(frame, state, grasp, self.view.carry_posture)
            hold = arms.hands.hold
            collision = arms.hands.collision
        # A change in any of these is acted on at once, as is a falling torque scale. The rest waits for the job.
        motion = payload.motion and payload.motion.verdict
        upright = people.fall is None
        news = (
            hold and hold.verdict,
            collision,
            grasp,
            payload.held,
            payload.mass_kg,
            motion,
            upright,
            terrain.trial,
            hints,
        )
        torque_scale = min(frame.torque_scale, 1.0) if frame.torque_scale > 0.0 else 0.0
        urgent = news != self._last_news or torque_scale < self._torque_scale
        job = self._schedule.carry
        if not (urgent or self._schedule.may_run(job, t_ns)):
            return None
        job.ran_ns = t_ns
        self._last_news = news
        self._torque_scale = torque_scale
        heat = self._heat.view
        share = torque_scale * heat.leg_derate
        if arms is None:
            return CarryStatus(heat, _NO_ARMS if payload.held else GraspView(), share)

        if hold and (hold.verdict is not HoldVerdict.LOST or not self.view.lost):
            findings.append(hold)
        status = CarryStatus(
            heat,
            arms.trouble.update(t_ns, hold, grasp, limits),
            share,
            hold,
            hands_busy=payload.held or grasp is not Grasp.NONE,
            collided=self._collided(t_ns, arms.hands, findings),
        )
        if not status.hands_busy or payload.mass_kg == 0.0:
            return status
        return status._replace(
            burden=Burden(readings(payload), _underfoot(terrain), share, arms.plan.arm_swing),
            overdrawn_joint=arms.plan.overdrawn_joint(frame, self._heat.derate),
            spare_mps2=payload.hold_spare_mps2,
            delicate_near_people=self._delicate_near_people(t_ns, state, hints, people),
        )

    def publish(
        self,
        t_ns: int,
        status: CarryStatus,
        loaded: LoadedLimits | None,
        state: BodyState,
        hints: Hints,
        terrain: TerrainView,
        people: PeopleView,
        payload: PayloadView,
        findings: list[object],
    ) -> None:
        """Replace the view, with the posture and the release that follow from the loaded limits."""
        if self._arms is None:
            self.view = CarryView(torque_share=status.torque_share)
        else:
            self.view = self._arms.plan.update(
                t_ns, status, loaded, state, hints, terrain, people, payload, findings
            )

    def _collided(self, t_ns: int, hands: HandsWatch, findings: list[object]) -> bool:
        """Whether a collision is recent enough to stop the robot. It is filed on its own tick."""
        collision = hands.collision
        if collision is None:
            return False
        if collision.t_ns == t_ns:
            findings.append(collision)
        return t_ns - collision.t_ns < to_ns(self._policy.collision.stop_s)

    def _delicate_near_people(self, t_ns: int, state: BodyState, hints: Hints, people: PeopleView) -> bool:
        if not labelled_classes(hints.manifest) & DELICATE:
            return False
        x, y, _ = state.position_m.tolist()
        reach_m = people.topple_reach_m + self._policy.release.neither_dropped_nor_crushed_m
        return not people.is_clear((x, y), reach_m, t_ns, t_ns)

    def snapshot(self) -> dict[str, Any]:
        hands = self._arms and {**self._arms.hands.snapshot(), **self._arms.trouble.snapshot()}
        return {"heat": self._heat.snapshot(), "hands": hands}

    def restore(self, saved: dict[str, Any]) -> None:
        self._heat.restore(saved["heat"])
        if self._arms:
            self._arms.hands.restore(saved["hands"])
            self._arms.trouble.restore(saved["hands"])


def _underfoot(terrain: TerrainView) -> Underfoot:
    return Underfoot(
        terrain.trial,
        terrain.mu_admitted,
        terrain.braking_mps2,
        terrain.latency_s,
        terrain.slope_rad,
        terrain.stiffness_n_per_m,
    )
