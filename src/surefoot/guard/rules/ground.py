"""The bounds for the ground that the feet may be on, and for the ground that they may reach next.

The tables are worked once on what was measured and signed, and again with the hints. Both sets of bounds apply,
so a hint can only tighten a limit.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from surefoot.core.bound import Bound
from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import AreaOutlook, Caution
from surefoot.guard.gates.walk_trials import EMPTY, heaviest_load, pick_walk_trial
from surefoot.guard.rules.approach import Braking, approach_bound, slowing_bound
from surefoot.guard.rules.feet import slip_ceiling_bounds
from surefoot.guard.rules.governor import Allowance, GroundConditions, SpeedGovernor
from surefoot.guard.rules.zone_refusal import condition_doubt, zone_refusal
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.nearby_ground import AreaView, GroundTerms, NearbyGround
from surefoot.guard.terrain.place import LEAD_M
from surefoot.guard.terrain.sight.foothold_shaper import Ground, swing_clearance
from surefoot.guard.terrain.zones import DIRECTIONS, FORWARD

HINT_SUFFIX = ".hint"
FEATURE_BEHIND_M = 0.4
"""A step or a slope applies until it is this far behind the base, when both feet are past it."""


class Outlook(NamedTuple):
    """One pass over the tables."""

    applied: list[tuple[GroundConditions, Allowance]]
    """For all the ground that a foot is on or may land on next."""
    approach: list[Bound]

    def bounds(self) -> list[Bound]:
        return [bound for _, allowed in self.applied for bound in allowed.bounds] + self.approach


class GroundRules:
    """`apply` depends on its arguments alone. The governor's answers are kept, since they seldom change."""

    def __init__(self, setup: Setup) -> None:
        robot = setup.robot
        governor = SpeedGovernor(
            robot, setup.body.empty_mass_kg, setup.site, setup.policy, setup.admitted, setup.mode
        )
        self._allow = lru_cache(maxsize=256)(governor.allow)
        self._setup = setup
        self._policy = setup.policy.terrain
        self._crawl_mps = max(self._policy.probe.speed_mps, robot.controller.least_speed_mps)
        """The speed of a probe that is not in stride. A controller that stood still would measure nothing."""
        self._half_sole_m = math.hypot(robot.soles.length_m, robot.soles.width_m) / 2

    def apply(
        self, nearby: NearbyGround, feet: FeetView, payload: PayloadView, hints: Hints, torque_scale: float
    ) -> tuple[tuple[Bound, ...], GroundTerms]:
        # What holds on every ground. Each figure is rounded toward caution, so that the bounds seldom change.
        robot = GroundConditions(
            ground=None,
            conditions=(),
            r_max_m=math.inf if nearby.seen is None else floored(nearby.r_max_m, 0.05),
            load=heaviest_load(payload, payload.measured_class),
            cop_authority_m=floored(min(foot.cop_authority_m[0] for foot in feet.feet), 0.01),
            sigma_capture_m=floored(nearby.sigma_capture_m, 0.01) + 0.01,
            torque_scale=floored(min(torque_scale, 1.0), 0.01),
        )
        outlook = self._outlook(nearby, robot, forecast=False, label=None)
        clearance_m = self._clearance_m(outlook, nearby, feet)
        mu_at_slip = min(conditions.mu_ceiling for conditions, _ in outlook.applied)
        bounds = [
            *slip_ceiling_bounds(mu_at_slip, self._setup),
            *self._probe_bounds(nearby, outlook, robot),
            *outlook.bounds(),
        ]
        bounds.append(Bound("clearance", swing_clearance_m=clearance_m))

        labelled_load = heaviest_load(payload, payload.payload_class)
        names_a_zone = any(zone.ground is hints.surface_label for zone in nearby.zones_in_view)
        label = None if names_a_zone else hints.surface_label
        if label or hints.forecast not in (None, Condition.DRY) or labelled_load != robot.load:
            hinted = self._outlook(nearby, replace(robot, load=labelled_load), forecast=True, label=label)
            tighter = [bound for bound in hinted.bounds() if bound not in bounds]
            bounds += [replace(bound, name=bound.name + HINT_SUFFIX) for bound in tighter]
        return tuple(bounds), _worst_terms(outlook, robot.r_max_m, clearance_m)

    def area_outlook(self, area: AreaView, payload: PayloadView) -> AreaOutlook:
        """Whether an area may be entered, with the hints, by a robot whose sight and drives are sound."""
        robot = GroundConditions(None, (), load=heaviest_load(payload, payload.payload_class))
        allowed = self._allow(self._conditions(area, robot, forecast=True))
        if allowed.speed_mps > 0.0:
            return AreaOutlook(area.name, cause=area.forecast.cause)
        stated = (bound.reason for bound in allowed.bounds if bound.stop or bound.name == allowed.binding)
        refusal = next(filter(None, stated), f"The bound '{allowed.binding}' allows no speed.")
        return AreaOutlook(area.name, refusal, area.forecast.cause)

    def _outlook(
        self,
        nearby: NearbyGround,
        robot: GroundConditions,
        forecast: bool,
        label: GroundClass | None,
    ) -> Outlook:
        setup = self._setup
        place = nearby.place
        underfoot = [
            self._conditions(nearby.areas[area], robot, forecast, nearby.refusal) for area in place.under
        ]
        if label:
            underfoot = [self._relabelled(conditions, label) for conditions in underfoot]
        applied = [(conditions, self._allow(conditions)) for conditions in underfoot]
        full = Braking.on([allowed for _, allowed in applied])
        gentle = full._replace(braking_mps2=self._policy.speed.approach_share * full.braking_mps2)
        approach: list[Bound] = []

        def meet(
            there: GroundConditions, what: str, direction: int, distance_m: float, cap_mps: float
        ) -> None:
            allowed = self._allow(there)
            approach.extend(
                approach_bound(allowed, what, DIRECTIONS[direction], distance_m, cap_mps, gentle, setup.robot)
            )
            if allowed.speed_mps > 0 and distance_m <= 0 and direction == FORWARD:
                applied.append((there, allowed))

        for index, direction, distance_m in place.ahead:
            area = nearby.areas[index]
            there = self._conditions(area, robot, forecast)
            meet(there, area.name, direction, distance_m, self._entry_mps(area, there))
        if seen := nearby.seen:
            reason = "The footholds end ahead."
            approach += slowing_bound(
                "horizon", "forward_mps", seen.clear_m - LEAD_M, 0.0, reason, full, setup.robot
            )
            for there, what, distance_m in self._undeclared(nearby, seen, underfoot[0]):
                meet(there, what, FORWARD, distance_m - self._half_sole_m - LEAD_M, math.inf)
        # The first bound of a name gives the reason for the forward speed, so the slowest comes first.
        return Outlook(applied, sorted(approach, key=lambda bound: bound.forward_mps))

    def _conditions(
        self, area: AreaView, robot: GroundConditions, forecast: bool, refusal: str = ""
    ) -> GroundConditions:
        """What is signed for an area, with what the sensors and the feet found there."""
        zone = area.zone
        judged = area.forecast if forecast else area.sensed
        if zone:
            refusal = refusal or zone_refusal(zone, judged, self._setup.admitted)
        return GroundConditions(
            ground=zone.ground if zone else None,
            conditions=judged.plausible,
            stiffness_n_per_m=area.stiffness_n_per_m,
            slope_deg=zone.slope_deg if zone else 0.0,
            step_m=zone.step_m if zone else 0.0,
            mu_ceiling=area.mu_ceiling,
            r_max_m=robot.r_max_m,
            load=robot.load,
            cop_authority_m=robot.cop_authority_m,
            sigma_capture_m=robot.sigma_capture_m,
            torque_scale=robot.torque_scale,
            refusal=refusal,
            doubt=condition_doubt(area.name, judged) if zone else "",
            protected=zone is not None and zone.fall_protection is not None,
        )

    def _relabelled(self, signed: GroundConditions, label: GroundClass) -> GroundConditions:
        """A label brings in its own ground's friction and speed. Stiffness and shape are always measured."""
        if signed.ground in (None, label):
            return signed
        # The signed zone admits the load. A ground on which it was never tried lends the empty robot's trial.
        trials = (
            pick_walk_trial(self._setup.admitted, label, each, None, signed.load)
            for each in signed.conditions
        )
        load = EMPTY if any(isinstance(trial, str) for trial in trials) else signed.load
        return replace(signed, ground=label, stiffness_n_per_m=None, slope_deg=0.0, step_m=0.0, load=load)

    def _undeclared(
        self, nearby: NearbyGround, seen: Ground, here: GroundConditions
    ) -> list[tuple[GroundConditions, str, float]]:
        """The measured steps and slopes that no nearby zone declares. They need evidence like any other."""
        highest_m = max((zone.step_m for zone in nearby.zones), default=0.0) + nearby.soft_edge_m
        steepest_deg = max((zone.slope_deg for zone in nearby.zones), default=0.0)
        steepest_deg += self._policy.speed.slope_tolerance_deg
        found = []
        for feature in seen.features:
            start_m, end_m = feature.ahead_m
            if end_m < -FEATURE_BEHIND_M:
                continue
            if feature.step_m > highest_m:
                stepped = replace(here, step_m=math.ceil(feature.step_m * 100) / 100)
                found.append((stepped, "a step that no zone declares", start_m))
            elif feature.slope_deg > steepest_deg:
                sloped = replace(here, slope_deg=float(math.ceil(feature.slope_deg)))
                found.append((sloped, "a slope that no zone declares", start_m))
        return found

    def _entry_mps(self, area: AreaView, there: GroundConditions) -> float:
        """The fastest at which an area may be entered, besides what its ground allows."""
        if self._setup.mode is Mode.SHADOW:
            return math.inf
        # Ground that the surface sensor has yet to reach may be ice, and its notice is shorter than a stop.
        if not area.surface_seen:
            return self._policy.probe.speed_mps
        return math.inf if area.felt else self._stride_mps(there)

    def _stride_mps(self, unfelt: GroundConditions) -> float:
        """The speed of a probe in stride: a share of what the ground would allow at its softest that is admitted.

        Whatever admitted stiffness the step then finds, the robot was already slow enough for it.
        """
        probe = self._policy.probe
        trials = [trial for trial in self._setup.admitted.walks if trial.ground is unfelt.ground]
        stiffnesses = {trial.min_stiffness_n_per_m for trial in trials}
        allowances = [self._allow(replace(unfelt, stiffness_n_per_m=each)) for each in stiffnesses]
        slowest_mps = min((allowed.speed_mps for allowed in allowances if not allowed.refusal), default=0.0)
        # The stop that follows a surprise jolts a load, so a loaded robot takes that share twice.
        share = probe.stride_share ** (2 if unfelt.load.mass_kg else 1)
        return max(self._crawl_mps, floored(share * slowest_mps, 0.01))

    def _probe_bounds(
        self, nearby: NearbyGround, outlook: Outlook, robot: GroundConditions
    ) -> tuple[Bound, ...]:
        """The stop on a mismatch, and the slower step of a probe."""
        probe = self._policy.probe
        reason = nearby.caution_reason
        if nearby.caution is Caution.WALK or self._setup.mode is Mode.SHADOW:
            return ()
        if nearby.caution is Caution.STOP:
            return (Bound("mismatch", speed_mps=0.0, stop=True, reason=reason),)
        if nearby.caution is Caution.PROBE_IN_STRIDE:
            unfelt = [area for index in nearby.place.stepping_on() if not (area := nearby.areas[index]).felt]
            speed_mps = min(self._stride_mps(self._conditions(area, robot, False)) for area in unfelt)
            return (Bound("probe", speed_mps=speed_mps, probe=True, reason=reason),)
        # A short step could not clear the edge of a curb. A controller that takes no step length is only slowed.
        level = not any(conditions.step_m for conditions, _ in outlook.applied)
        shortens = level and "step" in self._setup.robot.controller.accepts
        length_m = probe.step_length_m if shortens else math.inf
        return (Bound("probe", speed_mps=self._crawl_mps, step_length_m=length_m, probe=True, reason=reason),)

    def _clearance_m(self, outlook: Outlook, nearby: NearbyGround, feet: FeetView) -> float:
        """The swing must clear the deepest sinkage that is expected or was just measured, rounded up to 5 mm."""
        grounds = [conditions.ground for conditions, _ in outlook.applied]
        depths_m = [band.sinkage_m + band.sigma_m for ground in grounds if (band := feet.band(ground))]
        depths_m += [foot.sinkage.s0_m for foot in feet.feet if foot.sinkage]
        depths_m += nearby.sinkages_m
        deepest_m = max((depth_m for depth_m in depths_m if 0 < depth_m < math.inf), default=0.0)
        return (
            floored(swing_clearance(deepest_m, GroundClass.SNOW in grounds, self._policy.footholds), 0.005)
            + 0.005
        )


def _worst_terms(outlook: Outlook, r_max_m: float, clearance_m: float) -> GroundTerms:
    grounds, allowances = zip(*outlook.applied, strict=True)
    slowest = min(allowances, key=lambda allowed: allowed.speed_mps)
    return GroundTerms(
        mu=min(allowed.mu for allowed in allowances),
        braking_mps2=min(allowed.braking_mps2 for allowed in allowances),
        speed_mps=slowest.speed_mps,
        binding=slowest.binding,
        latency_s=max(allowed.latency_s for allowed in allowances),
        slope_deg=max(ground.slope_deg for ground in grounds),
        step_m=max(ground.step_m for ground in grounds),
        stiffness_n_per_m=min(filter(None, (ground.stiffness_n_per_m for ground in grounds)), default=None),
        trial=slowest.trial,
        refusal=next(filter(None, (allowed.refusal for allowed in allowances)), ""),
        r_max_m=r_max_m,
        clearance_m=clearance_m,
    )


def floored(value: float, step: float) -> float:
    """Rounded down to a multiple of `step`. Anything that is not positive and finite gives zero."""
    return round(step * math.floor(value / step + 1e-9), 9) if 0 < value < math.inf else 0.0
