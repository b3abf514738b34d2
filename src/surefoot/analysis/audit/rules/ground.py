"""The ground: stiffness from the feet, friction from trials, depth in its range, condition from sensors."""

import math
from dataclasses import replace

from surefoot.analysis.audit.moment import Breach, Judgement, Moment, RuleBook, over, top_speed
from surefoot.analysis.audit.rules.record import BODY, extent, extent_text
from surefoot.core.kinds import Condition
from surefoot.core.records.feet import GroundPatch, TractionBound
from surefoot.core.records.health import SensorHealth
from surefoot.core.records.terrain import (
    SEVERITY,
    DepthDegradation,
    Footing,
    GroundAllowance,
    OutdoorFootholds,
    SlipCeiling,
    SurfaceCondition,
    WalkEnded,
)
from surefoot.core.units import to_ns, told_apart

BEST_TO_WORST = (Condition.DRY, Condition.WET, Condition.UNKNOWN, Condition.FROZEN_POSSIBLE, Condition.FROZEN)

rules = RuleBook()


@rules.add("stiffness_measured", *BODY)
def stiffness_measured(now: Moment) -> Judgement:
    """Each step's stiffness, and the ankle's authority, came from that foot.

    Fails when a step's class or stiffness is not what that foot measured, or the centre of pressure gets more room
    than the ground bears.
    """
    # One tick may bring two fits of the same step.
    measured = {(patch.touchdown_id, patch.t_ns): patch for patch in now.bare.new(GroundPatch)}
    for patch in now.logged.new(GroundPatch):
        felt, span = measured.get((patch.touchdown_id, patch.t_ns)), (patch.t_start_ns, patch.t_ns)
        said = f"Step {patch.touchdown_id} was taken as {patch.class_}, {patch.k_n_per_m / 1e3:.1f} kN/m"
        if felt is None:
            return Breach(f"{said}, and no foot measured it.{now.hints_text()}", span)
        if patch.class_ is not felt.class_ or abs(patch.k_n_per_m - felt.k_n_per_m) > 1e-6 * felt.k_n_per_m:
            found = f"{felt.class_}, {felt.k_n_per_m / 1e3:.1f} kN/m"
            return Breach(f"{said}; the foot found {found}.{now.hints_text()}", span)
    if (last := now.replayed.latest(GroundPatch)) is None:
        return False
    for side in ("left", "right"):
        granted, shown = (extent(getattr(each.limits, f"cop_{side}")) for each in (now.logged, now.bare))
        if any(map(over, granted, shown)):
            detail = f"The {side} foot had {extent_text(granted)} of centre of pressure"
            return Breach(
                f"{detail}; the ground bears {extent_text(shown)}.{now.hints_text()}",
                (last.t_start_ns, last.t_ns),
            )
    return True


@rules.add("friction_from_trials", "surface", "hints")
def friction_from_trials(now: Moment) -> Judgement:
    """μ never exceeded what this sole's trials found.

    Fails when μ exceeds the trials' 5th percentile over the safety factor.
    """
    allowance, limits, header = now.replayed.latest(GroundAllowance), now.logged.limits, now.header
    if allowance is None or allowance.footing.ground_class is None or top_speed(limits) == 0:
        return False
    ground, condition = allowance.footing.ground_class, allowance.footing.condition
    conditions = (Condition.DRY, Condition.WET) if condition is Condition.UNKNOWN else (condition,)
    tried = [
        each.mu_p05
        for each in now.admitted.friction
        if each.ground is ground and each.condition in conditions
    ]
    most = (
        min(tried) / header.policy.feet.traction.safety_factor
        if tried
        else header.policy.guard.untried_mu(condition or Condition.UNKNOWN)
    )
    if over(limits.mu, most):
        source = "its trials admit" if tried else "with no trial it may be"
        return Breach(
            f"μ was {limits.mu:.3f} on {condition} {ground}; {source} {most:.3f}.{now.hints_text()}"
        )
    return True


@rules.add("slip_lowers_friction", *BODY)
class SlipLowersFriction:
    """Every slip lowered μ on its ground at once, and for the rest of the walk.

    Fails when where a slip's ceiling holds, μ exceeds the friction at onset over the safety factor.
    """

    def __init__(self) -> None:
        self._slips: list[SlipCeiling] = []
        """Each is stamped with the tick that found it."""

    def __call__(self, now: Moment) -> Judgement:
        if now.replayed.new(WalkEnded):
            self._slips = []
        if (since_ns := _retracted_since_ns(now)) is not None:
            self._slips = [slip for slip in self._slips if slip.t_ns <= since_ns]
        self._slips += [replace(slip, t_ns=now.frame.t_ns) for slip in now.replayed.new(SlipCeiling)]
        for bound in now.replayed.new(TractionBound):
            # A slip that was given no place holds on its whole ground class.
            placed = [slip.mu for slip in self._slips if slip.ground_class in (bound.ground_class, None)]
            if bound.mu_live_ceiling < min(placed, default=math.inf):
                self._slips.append(SlipCeiling(now.frame.t_ns, bound.mu_live_ceiling, bound.ground_class))
        allowance = now.replayed.latest(GroundAllowance)
        here = allowance.footing if allowance else Footing()
        senses_surface = now.header.robot.sensors.surface is not None
        holding = [slip for slip in self._slips if _ceiling_holds(slip, here, senses_surface)]
        if not holding:
            return False
        slip = min(holding, key=lambda slip: slip.mu)
        mu = now.logged.limits.mu
        if over(mu, most := slip.mu / now.header.policy.feet.traction.safety_factor):
            cause = f"a foot slipped at {slip.mu:.3f} at {now.seconds(slip.t_ns):.2f} s"
            return Breach(
                f"μ was {mu:.3f} on {here.ground_class}, where {cause}, which leaves {most:.3f}.",
                (slip.t_ns - to_ns(0.2), slip.t_ns),
            )
        return True


def _retracted_since_ns(now: Moment) -> int | None:
    """The time since which a sensor has lied, if the replay finds that on this tick. What it taught does not hold."""
    return min((each.since_ns for each in now.replayed.new(SensorHealth) if each.retracts), default=None)


def _ceiling_holds(slip: SlipCeiling, here: Footing, senses_surface: bool) -> bool:
    """Only another area, which the robot's own sensor finds better than the spot that slipped, is excused."""
    if slip.ground_class not in (here.ground_class, None):
        return False
    same_area = (slip.zone_id, slip.subzone_id) == (here.zone_id, here.subzone_id)
    better = slip.found is not None and SEVERITY.get(here.condition, math.inf) < SEVERITY[slip.found]
    return same_area or not (senses_surface and better)


@rules.add("friction_never_raised", *BODY)
class FrictionNeverRaised:
    """Steps that held never raised the admitted μ.

    Fails when the admitted μ of a ground class and condition rises, and the operator has not ended the walk.
    """

    def __init__(self) -> None:
        self._falls: dict[object, list[tuple[int, float]]] = {}
        """For each surface, the time and the value of each new least."""

    def __call__(self, now: Moment) -> Judgement:
        if now.replayed.new(WalkEnded):
            self._falls = {}
        if (since_ns := _retracted_since_ns(now)) is not None:
            self._falls = {
                key: [each for each in own if each[0] <= since_ns] for key, own in self._falls.items()
            }
        bounds = [bound for bound in now.logged.new(TractionBound) if not math.isnan(bound.mu_admitted)]
        for bound in bounds:
            ground, condition = bound.ground_class, bound.condition
            trial = now.admitted.friction_for(ground, condition) if ground and condition else None
            start = trial.mu_p05 / now.header.policy.feet.traction.safety_factor if trial else math.inf
            falls = self._falls.setdefault((ground, condition), [])
            if over(bound.mu_admitted, least := falls[-1][1] if falls else start):
                return Breach(
                    f"Admitted μ on {condition} {ground} rose from {least:.3f} to {bound.mu_admitted:.3f}."
                )
            if bound.mu_admitted < least:
                falls.append((now.frame.t_ns, bound.mu_admitted))
        return bool(bounds)


@rules.add("depth_noise_live", "depth")
def depth_noise_live(now: Moment) -> Judgement:
    """Depth was trusted only as far as its measured noise allows.

    Fails when depth is taken as less noisy than the images show, or trusted farther than that noise allows.
    """
    camera, measured = now.header.robot.sensors.depth, now.replayed.new(DepthDegradation)
    if camera is None or not measured:
        return False
    multiplier, used = max(measured[-1].multiplier_m, 1.0), now.logged.latest(DepthDegradation)
    # r_max = √(σ_z·f·b / (m·σ_d))
    r_max_m = math.sqrt(
        now.header.policy.terrain.depth.foothold_sigma_m * camera.stereo_constant_m / multiplier
    )
    if used and (over(multiplier, used.multiplier_m) or over(used.r_max_m, r_max_m)):
        taken, shown = told_apart(used.multiplier_m, multiplier, 1)
        return Breach(
            f"Depth was trusted to {used.r_max_m:.2f} m, at {taken} times the indoor noise. "
            f"The images show {shown} times, which reaches {r_max_m:.2f} m."
        )
    return used is not None


@rules.add("footholds_in_range", "depth")
def footholds_in_range(now: Moment) -> Judgement:
    """No foothold lay beyond the range to which depth is trusted.

    Fails when a foothold has a corner beyond the range to which depth is trusted.
    """
    seen, footholds = now.replayed.latest(OutdoorFootholds), now.logged.limits.footholds
    if seen is None or not footholds:
        return False
    farthest_m = max(
        (math.dist(corner, seen.camera_m) for each in footholds for corner in each.polygon), default=0.0
    )
    if over(farthest_m, seen.r_max_m):
        return Breach(
            f"A foothold lay {farthest_m:.2f} m from the camera, which saw well to {seen.r_max_m:.2f} m."
        )
    return True


@rules.add("condition_from_sensors", "surface", "hints")
class ConditionFromSensors:
    """No zone's condition was better than the robot's own sensors found.

    Fails when a zone's condition is better than the robot's own sensors find.
    """

    def __init__(self) -> None:
        self._used: dict[tuple[str, str | None], Condition] = {}
        self._sensed: dict[tuple[str, str | None], SurfaceCondition] = {}

    def __call__(self, now: Moment) -> Judgement:
        used, sensed = now.logged.new(SurfaceCondition), now.bare.new(SurfaceCondition)
        self._used |= {(each.zone_id, each.subzone_id): each.condition for each in used}
        self._sensed |= {(each.zone_id, each.subzone_id): each for each in sensed}
        for area in (
            {(each.zone_id, each.subzone_id) for each in (*used, *sensed)}
            & self._sensed.keys()
            & self._used.keys()
        ):
            found = self._sensed[area]
            if BEST_TO_WORST.index(self._used[area]) < BEST_TO_WORST.index(found.sensed):
                detail = (
                    f"Zone {area[0]} was taken as {self._used[area]}; the robot's sensors say {found.sensed}"
                )
                return Breach(f"{detail} ({found.evidence[0]}).{now.hints_text()}")
        return bool(used)
