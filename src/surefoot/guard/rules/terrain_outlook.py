"""The bounds for the ground that the feet may be on, and the slowing for ground that lies ahead."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.numerics.quick import quick
from surefoot.core.records.feet import FeetView
from surefoot.core.records.state import BodyState
from surefoot.core.site import Zone
from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.stopping import stopping_speed
from surefoot.guard.rules.governor import Allowance, Going, SpeedGovernor
from surefoot.guard.rules.trials import EMPTY, Load, pick_walk_trial
from surefoot.guard.situation import Setup
from surefoot.guard.terrain.foothold_shaper import Ground
from surefoot.guard.terrain.probing import Prober
from surefoot.guard.terrain.surface_condition import COLD, THAWED, SurfaceConditionAttestor
from surefoot.guard.terrain.zones import DIRECTIONS, ZoneAtlas

SIGMAS = 3.0
PERIOD_NS = 110_000_000
"""The bounds are worked out at least this often, and at once after a landing, a slip, an image or a hint."""
LEAD_M = 0.15
"""How far from the base a sole's centre stands or lands, in a slow gait."""
KEEP_OFF_M = 0.1
"""The robot halts this far short of ground that it may not enter, so that it can still turn away."""
NEARBY_M = 2.5
LABEL_REACH_M = 1.0
SPEED_STEP_MPS = 0.02
"""Approach speeds are rounded down to this, so that the bounds do not change on every pass."""
FEATURE_BEHIND_M = 0.4


@quick
@dataclass(frozen=True, slots=True)
class Place:
    """Where the robot is among the zones. Areas are indices into the atlas."""

    margin_m: float
    """How far from a sole's estimated centre any part of it may be."""
    distances: tuple[list[float], list[float], list[float]]
    """To each area, from the base and from each sole."""
    under: list[int]
    ahead: list[tuple[int, int, float]]
    """Area, direction, and the distance left before a foot may land in it."""


@quick
@dataclass(frozen=True, slots=True)
class Beliefs:
    """The inputs of one pass over the tables. A pass without hints leaves the last two at None."""

    feet: FeetView
    r_max_m: float
    cop_authority_m: float
    sigma_capture_m: float
    torque_scale: float
    load: Load
    forecast: Condition | None = None
    label: GroundClass | None = None


@dataclass(frozen=True, slots=True)
class Outlook:
    applied: list[tuple[Going, Allowance]]
    """For all the ground that a foot is on or may land on next."""
    approach: list[Bound]

    def bounds(self) -> list[Bound]:
        return [bound for _, allowed in self.applied for bound in allowed.bounds] + self.approach


class Lookout:
    def __init__(
        self, setup: Setup, atlas: ZoneAtlas, attestor: SurfaceConditionAttestor, prober: Prober
    ) -> None:
        mass_kg = setup.body.empty_mass_kg
        self.governor = SpeedGovernor(
            setup.robot, mass_kg, setup.site, setup.policy, setup.admitted, setup.mode
        )
        self._allow = lru_cache(maxsize=256)(self.governor.allow)
        self._setup = setup
        self._atlas = atlas
        self._attestor = attestor
        self._prober = prober
        self._policy = setup.policy.terrain
        self._half_sole_m = math.hypot(setup.robot.soles.length_m, setup.robot.soles.width_m) / 2

    def margin_m(self, state: BodyState) -> float:
        return self._half_sole_m + SIGMAS * state.sigma_position_m

    def locate(self, state: BodyState) -> Place:
        atlas = self._atlas
        x, y, _ = state.position_m.tolist()
        (left_x, left_y, _), (right_x, right_y, _) = state.sole_positions_m.tolist()
        margin = self.margin_m(state)
        distances = (
            atlas.distances(x, y),
            atlas.distances(left_x, left_y),
            atlas.distances(right_x, right_y),
        )
        under = sorted({index for sole in distances[1:] for index in atlas.within(sole, margin)})
        if not min(distances[1][-1], distances[2][-1]) > margin:
            under.append(atlas.outside)
        corridors = atlas.ahead(x, y, state.heading_rad, LEAD_M + SIGMAS * state.sigma_position_m)
        ahead = [
            (index, direction, distance - margin - LEAD_M)
            for index, away in enumerate(distances[0])
            if 0 < away < NEARBY_M + margin and index not in under
            for direction, distance in enumerate(corridors[index])
            if distance < NEARBY_M + margin
        ]
        return Place(margin, distances, under, ahead)

    def zone_name(self, area: int) -> str | None:
        return None if area == self._atlas.outside else self._atlas.areas[area].zone.name

    def outlook(self, place: Place, seen: Ground | None, beliefs: Beliefs) -> Outlook:
        applied = [self._judge(self._going(area, beliefs, under=True)) for area in place.under]
        braking = min(allowed.braking_mps2 for _, allowed in applied)
        latency = max(allowed.latency_s for _, allowed in applied) + PERIOD_NS / NS_PER_S
        fastest = min(allowed.speed_mps for _, allowed in applied)
        approach: list[Bound] = []

        def slow(name: str, limit: str, distance_m: float, final_mps: float, reason: str) -> None:
            share = self._policy.speed.approach_share if name == "approach" else 1.0
            speed = stopping_speed(distance_m, share * braking, latency, final_mps)
            speed = max(final_mps, SPEED_STEP_MPS * math.floor(speed / SPEED_STEP_MPS))
            if speed < min(fastest, getattr(self._setup.robot.controller, limit)):
                speeds: dict[str, Any] = {limit: speed}
                approach.append(Bound(name, reason=reason, **speeds))

        def meet(going: Going, direction: int, distance_m: float, what: str, cap_mps: float) -> None:
            allowed = self._allow(going)
            if not allowed.speed_mps > 0:
                why = next(bound.reason for bound in allowed.bounds if bound.stop)
                slow(
                    "approach",
                    DIRECTIONS[direction],
                    distance_m - KEEP_OFF_M,
                    0.0,
                    f"Cannot enter {what}. {why}",
                )
                return
            slow(
                "approach",
                DIRECTIONS[direction],
                distance_m,
                min(allowed.speed_mps, cap_mps),
                f"Nearing {what}.",
            )
            if distance_m <= 0 and direction == 0:
                applied.append((going, allowed))

        for area, direction, distance in place.ahead:
            outside = area == self._atlas.outside
            what = "unzoned ground" if outside else self._atlas.areas[area].name
            known = self._prober.probed(self.zone_name(area)) and (outside or self._attestor.sensed(area))
            cap = math.inf if known or self._setup.mode is Mode.SHADOW else self._policy.probe.speed_mps
            meet(self._going(area, beliefs, under=False), direction, distance, what, cap)
        if seen is not None:
            slow("horizon", "forward_mps", seen.clear_m - LEAD_M, 0.0, "The footholds end ahead.")
            for going, distance, what in self._undeclared(place, seen, applied[0][0]):
                meet(going, 0, distance - self._half_sole_m - LEAD_M, what, math.inf)
        # The first bound of a name gives the reason for the forward speed.
        return Outlook(applied, sorted(approach, key=lambda bound: bound.forward_mps))

    def strange(self, label: GroundClass | None, place: Place) -> GroundClass | None:
        """The label, unless it only names a zone near enough for a classifier to be looking at it."""
        return None if any(zone.ground is label for zone in self._nearby(place, LABEL_REACH_M)) else label

    def soft_edge_m(self, place: Place) -> float:
        """The highest edge that may be only the edge of a canopy."""
        soft = any(zone.ground in (GroundClass.TURF, GroundClass.SNOW) for zone in self._nearby(place))
        return self._policy.speed.canopy_tolerance_m if soft else self._policy.speed.step_tolerance_m

    def _nearby(self, place: Place, within_m: float = NEARBY_M) -> Sequence[Zone]:
        return [
            area.zone
            for area, away in zip(self._atlas.areas, place.distances[0], strict=False)
            if away < within_m + place.margin_m
        ]

    def _undeclared(self, place: Place, seen: Ground, here: Going) -> list[tuple[Going, float, str]]:
        """The measured steps and slopes that no nearby zone declares. They need evidence like any other."""
        zones = self._nearby(place)
        highest = max((zone.step_m for zone in zones), default=0.0) + self.soft_edge_m(place)
        steepest = (
            max((zone.slope_deg for zone in zones), default=0.0) + self._policy.speed.slope_tolerance_deg
        )
        found = []
        for feature in seen.features:
            if feature.ahead_m[1] < -FEATURE_BEHIND_M:
                continue
            if feature.step_m > highest:
                going = replace(here, step_m=math.ceil(feature.step_m * 100) / 100)
                found.append((going, feature.ahead_m[0], "a step that no zone declares"))
            elif feature.slope_deg > steepest:
                going = replace(here, slope_deg=float(math.ceil(feature.slope_deg)))
                found.append((going, feature.ahead_m[0], "a slope that no zone declares"))
        return found

    def _judge(self, going: Going) -> tuple[Going, Allowance]:
        return going, self._allow(going)

    def _going(self, area: int, beliefs: Beliefs, under: bool) -> Going:
        refusal = self._prober.refusal if under else ""
        stiffness = self._prober.stiffness(self.zone_name(area))
        conditions: tuple[Condition, ...] = THAWED + COLD
        ground = None
        slope_deg = 0.0
        step_m = 0.0
        protected = False
        if area != self._atlas.outside:
            zone = self._atlas.areas[area].zone
            judged = self._attestor.judge(area, beliefs.forecast)
            ground = zone.ground
            conditions = judged.plausible
            slope_deg = zone.slope_deg
            step_m = zone.step_m
            protected = zone.fall_protection is not None
            for condition in conditions:
                if condition not in zone.conditions:
                    refusal = refusal or f"{zone.name} may not be walked when {condition}: {judged.cause}."
                if not zone.indoor:
                    refusal = refusal or self._setup.admitted.outdoor_refusal(ground, condition)
        ceiling = beliefs.feet.ceiling(ground)
        load = beliefs.load
        if under and ground is not None and beliefs.label not in (None, ground):
            # A label brings in its ground's friction and speed. Stiffness and shape are always measured.
            ground = beliefs.label
            stiffness = None
            slope_deg = 0.0
            step_m = 0.0
            # The signed zone admits the load. A ground on which it was never tried lends the empty robot's trial.
            tried = (pick_walk_trial(self._setup.admitted, ground, each, None, load) for each in conditions)
            load = EMPTY if any(isinstance(trial, str) for trial in tried) else load
        return Going(
            ground=ground,
            conditions=conditions,
            stiffness_n_per_m=stiffness,
            slope_deg=slope_deg,
            step_m=step_m,
            mu_ceiling=ceiling,
            r_max_m=beliefs.r_max_m,
            load=load,
            cop_authority_m=beliefs.cop_authority_m,
            sigma_capture_m=beliefs.sigma_capture_m,
            torque_scale=beliefs.torque_scale,
            refusal=refusal,
            protected=protected,
        )
