"""Watches for a fall, and has a plan ready for it."""

import cmath
import math
from dataclasses import replace
from typing import Any

from surefoot.core.records.people import FallFinding, FallMode, FallPlan, PeopleView
from surefoot.guard.people.capture_exhaustion_detector import CaptureExhaustionDetector
from surefoot.guard.people.fall_direction_arbiter import FallDirectionArbiter, Falling, swept_direction
from surefoot.guard.people.topple import Topple
from surefoot.guard.situation import Setup, Situation

OUTLOOK_EVERY_NS = 500_000_000
OUTLOOK_PATIENCE_NS = 100_000_000
"""How long its two rankings may wait for ticks of their own."""
RECOVERED_AFTER_NS = 2_000_000_000

Falls = tuple[FallPlan | None, FallPlan | None, FallPlan | None]
"""The fall under way; then, with a load, the best fall holding it and the best having let it go."""


class FallWatch:
    def __init__(self, setup: Setup, topple: Topple) -> None:
        policy = setup.policy.people.fall
        self._detector = CaptureExhaustionDetector(setup.robot, setup.site.gravity_mps2, policy)
        self._arbiter = FallDirectionArbiter(topple, policy)
        self._falls: Falls = (None, None, None)
        self._outlook_ns = -OUTLOOK_EVERY_NS
        self._unranked: list[Falling] = []
        self._ranked: list[FallPlan] = []
        self._down_ns: int | None = None

    @property
    def suspected(self) -> bool:
        return self._falls[0] is None and self._detector.since_ns is not None

    def update(self, now: Situation, people: PeopleView) -> Falls:
        state = now.state
        if (plan := self._falls[0]) is not None:
            # Release is judged once more as the fall begins, with the hands' real velocity.
            holding = self._falls[1]
            if (
                holding is not None
                and plan is not holding
                and not _may_release(now)
                and self._down_ns is None
            ):
                self._falls = (holding, *self._falls[1:])
            # A robot whose controller does not take the plan may yet catch itself, or be stood up.
            if self._down_ns is None or not self._detector.upright(state):
                self._down_ns = state.t_ns
            elif state.t_ns - self._down_ns >= RECOVERED_AFTER_NS:
                self._falls = (None, None, None)
                self._down_ns = None
                self._detector.since_ns = None
        elif cause := self._detector.update(state, _authority_m(now), now.terrain.step_m):
            self._begin(now, people, cause)
        elif not now.payload.held:
            self._falls = (None, None, None)
            self._unranked = []
        elif state.valid and not 0 <= state.t_ns - self._outlook_ns < OUTLOOK_EVERY_NS:
            self._outlook_ns = state.t_ns
            # Until a fall shows its direction, suppose a trip: a load pulls the robot forward.
            trip = replace(
                self._falling(now, people),
                direction_rad=state.heading_rad,
                outrun_m=self._detector.capturable_m,
            )
            if math.isfinite(sum(trip.feet_m) + trip.direction_rad + trip.speed_mps + trip.time_left_s):
                self._unranked = [_holding(trip, now), trip]
                self._ranked = []
        while self._unranked and now.turns.grant(state.t_ns - self._outlook_ns, OUTLOOK_PATIENCE_NS):
            self._ranked.append(self._arbiter.rank(self._unranked.pop(0))[0])
            if not self._unranked:
                self._falls = (None, self._ranked[0], self._ranked[1])
        return self._falls

    def _begin(self, now: Situation, people: PeopleView, cause: str) -> None:
        falling = self._falling(now, people)
        self._unranked = []
        if (trunk_rad := swept_direction(now.state, falling.direction_rad)) is not None:
            falling = replace(falling, direction_rad=trunk_rad, swept=True)
        plans = self._arbiter.rank(falling)
        self._falls = (plans[0], None, None)
        if now.payload.held:
            released = plans
            holding = self._arbiter.rank(_holding(falling, now))
            # Release must be admitted now and for this fall, not only for the trip that was supposed.
            plans = released if _may_release(now) and released[0].rank < holding[0].rank else holding
            self._falls = (plans[0], holding[0], released[0])
        t_ns = now.state.t_ns
        here = now.terrain.here
        now.findings.append(
            FallFinding(t_ns, t_ns, cause, falling.time_left_s, here.ground_class, here.condition, plans)
        )

    def _falling(self, now: Situation, people: PeopleView) -> Falling:
        state = now.state
        left, right = state.sole_positions_m.tolist()
        feet = complex(left[0] + right[0], left[1] + right[1]) / 2
        outrun = self._detector.capture_point(state) - feet
        return Falling(
            t_ns=state.t_ns,
            feet_m=(feet.real, feet.imag),
            heading_rad=state.heading_rad,
            direction_rad=cmath.phase(outrun),
            outrun_m=abs(outrun),
            speed_mps=math.hypot(*state.com_velocity_mps[:2]),
            time_left_s=self._detector.time_left_s(state),
            people=people,
            surroundings=now.terrain.surroundings,
            felt_soft=now.terrain.stiffness_n_per_m is not None,
            hints=now.hints,
        )

    def snapshot(self) -> list[Any] | None:
        """The fall under way. JSON has no infinity, so only what the controller needs of it."""
        plan = self._falls[0]
        return None if plan is None else [plan.mode.value, plan.direction_rad, plan.keeps_load]

    def restore(self, saved: list[Any] | None) -> None:
        plan = FallPlan(FallMode(saved[0]), saved[1], keeps_load=saved[2]) if saved else None
        self._falls = (plan, None, None)
        self._down_ns = None
        self._unranked = []


def _authority_m(now: Situation) -> float:
    left, right = now.feet.feet
    return max(left.cop_authority_m[0], right.cop_authority_m[0])


def _may_release(now: Situation) -> bool:
    return now.carry.release is not None and now.carry.release.admitted


def _holding(falling: Falling, now: Situation) -> Falling:
    load = now.payload
    state = now.state
    height_m = state.position_m[2] + load.offset_m[2] - state.sole_positions_m[:, 2].min()
    mass_kg = load.mass_kg + 3.0 * load.sigma_mass
    return replace(falling, load_kg=mass_kg, load_height_m=float(height_m), arms_free=False)
