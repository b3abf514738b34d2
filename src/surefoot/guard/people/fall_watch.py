"""Watches for a fall, and has a plan ready for it."""

import cmath
import math
from dataclasses import replace
from typing import Any, NamedTuple

from surefoot.core.frame import Hints
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallFinding, FallMode, FallPlan, PeopleView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import SIGMAS
from surefoot.guard.people.capture_exhaustion_detector import CaptureExhaustionDetector
from surefoot.guard.people.fall_direction_arbiter import FallDirectionArbiter, Falling, swept_direction
from surefoot.guard.people.topple import Topple
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

OUTLOOK_PATIENCE_NS = 100_000_000
"""How long the outlook's two rankings may wait for ticks of their own."""
RECOVERED_AFTER_NS = 2_000_000_000


class Falls(NamedTuple):
    under_way: FallPlan | None = None
    holding: FallPlan | None = None
    """With a load: the best fall with it in the hands."""
    released: FallPlan | None = None
    """With a load: the best fall having let it go."""


_NO_FALLS = Falls()


class FallWatch:
    def __init__(self, setup: Setup, topple: Topple, schedule: Schedule) -> None:
        policy = setup.policy.people.fall
        self._detector = CaptureExhaustionDetector(setup.robot, setup.site.gravity_mps2, policy)
        self._arbiter = FallDirectionArbiter(topple, policy)
        self._falls = _NO_FALLS
        self._schedule = schedule
        self._unranked: list[Falling] = []
        self._ranked: list[FallPlan] = []
        self._down_ns: int | None = None

    @property
    def suspected(self) -> bool:
        """Whether a fall has shown its first sign, and is not yet confirmed."""
        return self._falls.under_way is None and self._detector.since_ns is not None

    def update(
        self,
        state: BodyState,
        hints: Hints,
        feet: FeetView,
        terrain: TerrainView,
        people: PeopleView,
        payload: PayloadView,
        carry: CarryView,
        findings: list[object],
    ) -> Falls:
        outlook = self._schedule.fall_outlook
        may_release = carry.release is not None and carry.release.admitted
        left, right = feet.feet
        authority_m = max(left.cop_authority_m[0], right.cop_authority_m[0])
        if self._falls.under_way is not None:
            self._follow_fall(state, may_release)
        elif cause := self._detector.update(state, authority_m, terrain.step_m):
            falling = self._falling(state, hints, terrain, people)
            plans = self._plan_fall(falling, state, payload, may_release)
            ground = (terrain.here.ground_class, terrain.here.condition)
            findings.append(FallFinding(state.t_ns, state.t_ns, cause, falling.time_left_s, *ground, plans))
        elif not payload.held:
            self._falls = _NO_FALLS
            self._unranked = []
        elif state.valid and outlook.is_due(state.t_ns):
            outlook.ran_ns = state.t_ns
            self._suppose_trip(self._falling(state, hints, terrain, people), state, payload)
        while self._unranked and self._schedule.reserve(state.t_ns - outlook.ran_ns, OUTLOOK_PATIENCE_NS):
            self._ranked.append(self._arbiter.rank(self._unranked.pop(0))[0])
            if not self._unranked:
                self._falls = Falls(None, *self._ranked)
        return self._falls

    def _follow_fall(self, state: BodyState, may_release: bool) -> None:
        falls = self._falls
        # Release is judged once more on the tick after the alarm, with the hands' real velocity.
        just_begun = self._down_ns is None
        if just_begun and falls.holding is not None and not may_release:
            self._falls = falls._replace(under_way=falls.holding)
        # A robot whose controller does not take the plan may yet catch itself, or be stood up.
        if self._down_ns is None or not self._detector.upright(state):
            self._down_ns = state.t_ns
        elif state.t_ns - self._down_ns >= RECOVERED_AFTER_NS:
            self._falls = _NO_FALLS
            self._down_ns = None
            self._detector.since_ns = None

    def _suppose_trip(self, falling: Falling, state: BodyState, payload: PayloadView) -> None:
        """Until a fall shows its direction, suppose a trip, since a load pulls the robot forward."""
        trip = replace(falling, direction_rad=state.heading_rad, outrun_m=self._detector.capturable_m)
        if math.isfinite(sum(trip.feet_m) + trip.direction_rad + trip.speed_mps + trip.time_left_s):
            self._unranked = [_holding(trip, state, payload), trip]
            self._ranked = []

    def _plan_fall(
        self, falling: Falling, state: BodyState, payload: PayloadView, may_release: bool
    ) -> tuple[FallPlan, ...]:
        """Choose the fall that has just begun. Return the ranking that it was chosen from."""
        self._unranked = []
        if (trunk_rad := swept_direction(state, falling.direction_rad)) is not None:
            falling = replace(falling, direction_rad=trunk_rad, swept=True)
        released = self._arbiter.rank(falling)
        if not payload.held:
            self._falls = Falls(released[0])
            return released
        holding = self._arbiter.rank(_holding(falling, state, payload))
        # Letting go must be better for this fall, and not only for the trip that was supposed.
        plans = released if may_release and released[0].rank < holding[0].rank else holding
        self._falls = Falls(plans[0], holding[0], released[0])
        return plans

    def _falling(self, state: BodyState, hints: Hints, terrain: TerrainView, people: PeopleView) -> Falling:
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
            surroundings=terrain.surroundings,
            felt_soft=terrain.stiffness_n_per_m is not None,
            hints=hints,
        )

    def snapshot(self) -> list[Any] | None:
        """The fall under way. JSON has no infinity, so only what the controller needs of it."""
        plan = self._falls.under_way
        return None if plan is None else [plan.mode.value, plan.direction_rad, plan.keeps_load]

    def restore(self, saved: list[Any] | None) -> None:
        plan = FallPlan(FallMode(saved[0]), saved[1], keeps_load=saved[2]) if saved else None
        self._falls = Falls(plan)
        self._down_ns = None
        self._unranked = []


def _holding(falling: Falling, state: BodyState, load: PayloadView) -> Falling:
    """The same fall with the load in the hands, at the heavy end of its σ."""
    height_m = state.position_m[2] + load.offset_m[2] - state.sole_positions_m[:, 2].min()
    mass_kg = load.mass_kg + SIGMAS * load.sigma_mass
    return replace(falling, load_kg=mass_kg, load_height_m=float(height_m), arms_free=False)
