"""`limits`: what the guard would allow on a stated ground, in a stated weather, with a stated load."""

import math
from dataclasses import replace
from os import PathLike

from surefoot.commands._limits_case import (
    case_areas,
    case_conditions,
    case_depth,
    case_in_zone,
    case_setup,
    case_stiffness,
    with_stated_trials,
)
from surefoot.core.bound import Bound
from surefoot.core.kinds import GroundClass, PayloadClass
from surefoot.core.records.stated import StatedLimits
from surefoot.core.stated_case import StatedCase
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.carry_status import Underfoot
from surefoot.guard.feet.authority.cop_authority import stiffness_authority, tilt_stiffness
from surefoot.guard.gates.walk_trials import EMPTY, Load
from surefoot.guard.physics.stopping import stopping_distance
from surefoot.guard.rules.admission import evidence_bounds
from surefoot.guard.rules.bounds_rederiver import LoadedBoundsRederiver
from surefoot.guard.rules.governor import Allowance, GroundConditions, SpeedGovernor
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.robot import controller_bound
from surefoot.guard.rules.zone_refusal import condition_doubt, zone_refusal
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.sight.foothold_shaper import swing_clearance
from surefoot.guard.terrain.surface_condition import Judged
from surefoot.guard.terrain.terrain_touch import stiffness_range
from surefoot.guard.terrain.zones import Area


def limits(
    case: StatedCase | None = None,
    *,
    robot: str | PathLike[str] = "porter",
    site: str | PathLike[str] | None = None,
    admitted: str | PathLike[str] | None = None,
    policy: str | PathLike[str] | None = None,
    simulated: bool = False,
    gravity: float | None = None,
) -> StatedLimits:
    """Nothing is measured here, so the answer tells what to expect and admits nothing.

    Where several of the site's zones have the stated ground, it is the answer for the slowest.
    """
    case = case or StatedCase()
    setup = case_setup(case, robot, site, admitted, policy, gravity, simulated)
    areas = case_areas(case, setup.site)
    if case.zone is not None:
        case = case_in_zone(case, areas[0].zone)
    setup = with_stated_trials(case, setup)
    return min((_limits_in(area, case, setup) for area in areas), key=lambda found: found.speed_mps)


def _limits_in(area: Area, case: StatedCase, setup: Setup) -> StatedLimits:
    soles = setup.robot.soles
    compliance = setup.policy.feet.compliance
    weight_n = (setup.body.empty_mass_kg + case.mass) * setup.site.gravity_mps2
    stiffness = case_stiffness(case, setup.admitted)
    firm = weight_n / (compliance.firm_if_sinkage_below_k_sigma * compliance.kin_sigma_m)
    soft_end = max(0.0, (stiffness or firm) - setup.policy.feet.authority.k_sigmas * case.sigma_stiffness)
    authority = stiffness_authority(
        soft_end, (soles.length_m, soles.width_m), weight_n, setup.policy.feet.authority
    )
    multiplier, r_max_m = case_depth(case, setup)
    sensed, hinted = case_conditions(case, setup, area)
    lowest = (
        None if stiffness is None or soft_end >= firm else stiffness_range(stiffness, case.sigma_stiffness)[0]
    )
    conditions = GroundConditions(
        ground=case.ground,
        conditions=sensed.plausible,
        stiffness_n_per_m=lowest,
        slope_deg=abs(case.slope),
        step_m=abs(case.step_height),
        mu_ceiling=math.inf if case.slip is None else case.slip,
        r_max_m=r_max_m,
        load=Load(case.payload_class, case.mass, case.offset) if case.mass else EMPTY,
        cop_authority_m=authority[0],
        protected=area.zone.fall_protection is not None,
    )

    def judged_as(judged: Judged) -> GroundConditions:
        refusal = "" if case.braking else zone_refusal(area.zone, judged, setup.admitted)
        doubt = condition_doubt(area.name, judged)
        return replace(conditions, conditions=judged.plausible, refusal=refusal, doubt=doubt)

    allowed, bounds = _bounds(setup, judged_as(sensed))
    refusal = allowed.refusal
    if hinted.plausible != sensed.plausible:
        forecast, more = _bounds(setup, judged_as(hinted))
        bounds += [replace(bound, name=f"{bound.name}.hint") for bound in more if bound not in bounds]
        refusal = refusal or forecast.refusal
    foreign = evidence_bounds(setup)
    found = intersect([*foreign, *bounds, controller_bound(setup.robot)])
    records = (allowed.trial, *(setup.admitted.friction_for(case.ground, each) for each in sensed.plausible))
    what_if = (case.mu, case.braking, case.budget, case.step_length) != (None,) * 4
    sinkage_m = weight_n / stiffness if stiffness else 0.0
    return StatedLimits(
        speed_mps=found["forward_mps"],
        binding=found["binding"]["forward_mps"],
        bounds=found["speed_bounds"],
        reason=found["reason"],
        admitted=not (refusal or foreign or what_if),
        evidence=tuple(dict.fromkeys(record.origin for record in records if record)),
        ground_class=case.ground,
        condition=hinted.condition,
        mu_admitted=found["mu"],
        braking_mps2=found["acceleration_mps2"],
        stopping_budget_m=setup.site.stopping_budget_m,
        stopping_distance_m=stopping_distance(
            found["forward_mps"], found["acceleration_mps2"], allowed.latency_s
        ),
        step_length_m=found["step_length_m"],
        step_width_m=found["step_width_m"],
        double_support_s=found["double_support_s"],
        swing_clearance_m=swing_clearance(
            sinkage_m, case.ground is GroundClass.SNOW, setup.policy.terrain.footholds
        ),
        stiffness_n_per_m=None if lowest is None else stiffness,
        tilt_stiffness_nm_per_rad=tilt_stiffness(soft_end, soles.length_m),
        cop_authority_m=authority,
        depth_multiplier=multiplier,
        r_max_m=r_max_m if math.isfinite(r_max_m) else None,
        gravity_mps2=setup.site.gravity_mps2,
    )


def _bounds(setup: Setup, conditions: GroundConditions) -> tuple[Allowance, list[Bound]]:
    """The governor's, and with a load those of the loaded machine too."""
    machine = (setup.robot, setup.body.empty_mass_kg, setup.site, setup.policy, setup.admitted, setup.mode)
    allowed = SpeedGovernor(*machine).allow(conditions)
    load = conditions.load
    if load is EMPTY:
        return allowed, list(allowed.bounds)
    # A liquid whose force has not been measured takes the policy's share, whatever its frequency.
    slosh_hz = (0.0, math.inf) if load.payload_class is PayloadClass.LIQUID else None
    carried = Carried(load.payload_class, load.mass_kg, (load.offset_m, 0.0, 0.0), slosh_hz=slosh_hz)
    slope_rad = math.radians(conditions.slope_deg)
    underfoot = Underfoot(
        allowed.trial,
        allowed.mu,
        allowed.braking_mps2,
        allowed.latency_s,
        slope_rad,
        conditions.stiffness_n_per_m,
    )
    return allowed, [*allowed.bounds, *LoadedBoundsRederiver(setup).derive(carried, underfoot)[1]]
