"""The guard's carry stage: the grasp, the loaded bounds, the posture, the release, and heat."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.errors import InputError
from surefoot.core.frame import Frame, Grasp
from surefoot.core.records.carry import CarryView, HoldVerdict
from surefoot.core.units import to_ns
from surefoot.guard.carry.carry_hands import HandsWatch
from surefoot.guard.carry.carry_heat import HeatWatch
from surefoot.guard.carry.carry_plan import CarryPlan
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.physics.stopping import budget_speed
from surefoot.guard.rules.carry_response import GraspResponse
from surefoot.guard.situation import Setup, Situation

PERIOD_NS = 100_000_000

NO_GRASP = Bound("grasp", stop=True, reason="This robot's description has no two arms to watch a grasp with.")


class CarryStage:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._policy = setup.policy.carry
        self._heat = HeatWatch(setup)
        self._carrying: tuple[HandsWatch, GraspResponse, CarryPlan] | None = None
        with suppress(InputError):
            arms = ArmGeometry(setup.robot, setup.site.gravity_mps2)
            response = GraspResponse(self._policy.grasp, arms.grip_limit_n)
            self._carrying = (HandsWatch(setup, arms), response, CarryPlan(setup, arms))
        self._due_ns: float = -math.inf
        self._seen: tuple[object, ...] = ()
        self._scale = 1.0
        self._bounds: tuple[Bound, ...] = ()

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        t_ns = frame.t_ns
        load = now.payload
        grasp = now.intent.grasp
        if t_ns >= self._heat.due_ns or frame.windings:
            self._heat.step(frame, now)
        verdict = hit = None
        if self._carrying and (grasp is not Grasp.NONE or now.carry.hold):
            hands = self._carrying[0]
            hands.step(frame, now)
            verdict = hands.hold and hands.hold.verdict
            hit = hands.collision
        # Anything here is acted on at once. The rest can wait for the period.
        motion = load.motion and load.motion.verdict
        upright = now.people.fall is None
        seen = (verdict, hit, grasp, load.held, load.mass_kg, motion, upright, now.terrain.trial, now.hints)
        scale = min(frame.torque_scale, 1.0) if frame.torque_scale > 0.0 else 0.0
        due = not 0 < self._due_ns - t_ns <= PERIOD_NS and now.turns.allows(t_ns - self._due_ns)
        if due or seen != self._seen or scale < self._scale:
            self._due_ns = t_ns + PERIOD_NS
            self._seen = seen
            self._scale = scale
            if (bounds := self._work(frame, now)) != self._bounds:
                self._bounds = bounds
        return self._bounds

    def snapshot(self) -> dict[str, Any]:
        held = self._carrying and {**self._carrying[0].snapshot(), **self._carrying[1].snapshot()}
        return {"heat": self._heat.snapshot(), "hands": held}

    def restore(self, saved: dict[str, Any]) -> None:
        self._heat.restore(saved["heat"])
        if self._carrying:
            self._carrying[0].restore(saved["hands"])
            self._carrying[1].restore(saved["hands"])

    def _work(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        heat = self._heat
        share = self._scale * heat.leg_derate
        bounds = list(heat.bounds)
        if heat.leg_derate < 1.0:
            bounds.append(self._derated(now))
        if self._carrying is None:
            now.carry = CarryView(torque_share=share)
            return (*bounds, NO_GRASP) if now.payload.held else tuple(bounds)
        hands, response, plan = self._carrying
        hold = hands.hold
        if hold and (hold.verdict is not HoldVerdict.LOST or not now.carry.lost):
            now.findings.append(hold)
        bounds += response.bounds(frame.t_ns, hold, now)
        hit = hands.collision
        jolted = hit is not None and frame.t_ns - hit.t_ns < to_ns(self._policy.collision.stop_s)
        if hit and jolted:
            bounds.append(
                Bound("collision", stop=True, reason="Something other than the load pushed the robot.")
            )
            if hit.t_ns == frame.t_ns:
                now.findings.append(hit)
        view, loaded = plan.work(frame, now, hold, jolted, heat, share)
        now.carry = replace(view, lost=hold is not None and hold.verdict is HoldVerdict.LOST)
        return (*bounds, *loaded)

    def _derated(self, now: Situation) -> Bound:
        site = self._setup.site
        terrain = now.terrain
        braking = terrain.braking_mps2 * math.floor(50 * self._heat.leg_derate) / 50
        speed = budget_speed(site.stopping_budget_m, site.stopping_time_s, braking, terrain.latency_s)
        return Bound("derate", speed_mps=speed, acceleration_mps2=braking, reason="A leg's drive is hot.")
