"""A stated case as the descriptions and readings that the guard's own rules take."""

import math
from dataclasses import replace
from os import PathLike

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.errors import InputError, suggest
from surefoot.core.evidence.admitted import AdmittedSet, FrictionTrial, WalkTrial, load_admitted
from surefoot.core.files.description import builtin_names
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.policy import load_policy
from surefoot.core.quantity import Origin
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import Site, Zone, load_site
from surefoot.core.stated_case import StatedCase
from surefoot.evidence.store.stated_condition import MILD_C, attestor_told
from surefoot.guard.gates.gates import in_force
from surefoot.guard.physics.model.body import Body
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.sight.depth_degrader import foothold_range, multiplier_for_range
from surefoot.guard.terrain.surface_condition import Judged
from surefoot.guard.terrain.zones import Area
from surefoot.report.summaries.terminal import warn

Name = str | PathLike[str]
DEFAULT_SITE = "yard"


def case_setup(
    case: StatedCase,
    robot_name: Name,
    site_name: Name | None,
    admitted_name: Name | None,
    policy: Name | None,
    gravity: float | None,
    simulated: bool,
) -> Setup:
    if gravity is not None and not 0.1 <= gravity <= 100:
        raise InputError(
            f"{gravity:g} is out of range", "Give gravity in m/s², from 0.1 to 100.", place="--gravity"
        )
    robot = resolve_robot(robot_name, warn)
    robot = robot.model_copy(update={"simulated": robot.simulated or simulated})
    site_name = site_name or robot.site or DEFAULT_SITE
    site = load_site(site_name)
    if admitted_name is None and site_name in builtin_names("admitted"):
        admitted_name = site_name
    admitted = AdmittedSet.empty(robot, site) if admitted_name is None else load_admitted(admitted_name)
    rules = admitted.policy_with(load_policy(policy))
    admitted = in_force(robot, site, admitted, policy=rules)
    changes = {"gravity_mps2": gravity, "stopping_budget_m": case.budget}
    site = site.model_copy(update={key: value for key, value in changes.items() if value})
    if case.step_length:
        traits = robot.controller.model_copy(update={"step_length_m": case.step_length})
        robot = robot.model_copy(update={"controller": traits})
    return Setup(robot, site, rules, admitted, Mode.SERVICE, Body(robot, site.gravity_mps2))


def with_stated_trials(case: StatedCase, setup: Setup) -> Setup:
    robot = setup.robot
    admitted = setup.admitted
    if case.mu and case.braking:
        admitted = AdmittedSet.empty(robot, setup.site)
    if case.mu:
        friction = tuple(
            FrictionTrial(origin=Origin.STATED, ground=case.ground, condition=condition, mu_p05=case.mu)
            for condition in Condition
        )
        admitted = admitted.model_copy(update={"friction": friction})
    if case.braking:
        empty = WalkTrial(
            origin=Origin.STATED,
            ground=case.ground,
            conditions=tuple(Condition),
            min_stiffness_n_per_m=case.stiffness and 1e-9,
            speed_mps=robot.controller.forward_mps,
            braking_mps2=case.braking,
            slope_deg=abs(case.slope),
            step_m=abs(case.step_height),
        )
        load = {
            "payload_class": case.payload_class,
            "mass_band_kg": (0, case.mass),
            "offset_band_m": (0, case.offset),
        }
        admitted = admitted.model_copy(update={"walks": (empty, empty.model_copy(update=load))})
    return replace(setup, admitted=admitted)


def case_stiffness(case: StatedCase, admitted: AdmittedSet) -> float | None:
    """A ground's name says nothing of its stiffness, so what is not stated is the softest admitted."""
    if case.stiffness or case.ground is GroundClass.PAVED:
        return case.stiffness
    trials = (
        trial
        for trial in admitted.walks
        if trial.ground is case.ground and case.condition in trial.conditions
    )
    fitting = (
        trial for trial in trials if trial.payload_class is (case.payload_class if case.mass else None)
    )
    return min(filter(None, (trial.min_stiffness_n_per_m for trial in fitting)), default=None)


def case_depth(case: StatedCase, setup: Setup) -> tuple[float | None, float]:
    """The multiplier and the foothold range. A robot with no camera has neither, unless a range is stated."""
    camera = setup.robot.sensors.depth
    sigma_m = setup.policy.terrain.depth.foothold_sigma_m
    if camera is None:
        if case.depth_multiplier:
            cause = f"{setup.robot.name} has no depth camera"
            raise InputError(cause, "Give --r-max, or describe the camera.", place="--depth-multiplier")
        return None, case.r_max or math.inf
    stated = multiplier_for_range(sigma_m, camera.stereo_constant_m, case.r_max) if case.r_max else None
    multiplier = max(1.0, stated or case.depth_multiplier or 1.0)
    return multiplier, foothold_range(sigma_m, camera.stereo_constant_m, multiplier)


def case_areas(case: StatedCase, site: Site) -> list[Area]:
    """The area that the case names, else each of the site's that has its ground, else one out of doors."""
    areas = [
        area
        for zone in site.zones
        for area in (Area(zone), *(Area(zone, part.name, part.shaded) for part in zone.subzones))
    ]
    if case.zone is None:
        anywhere = Zone(name="the ground", polygon=((0, 0), (1, 0), (0, 1)), ground=case.ground)
        return [area for area in areas if area.zone.ground is case.ground] or [Area(anywhere)]
    if case.zone not in site.area_names:
        cause = f"{site.name} has no zone '{case.zone}'"
        raise InputError(cause, suggest(case.zone, site.area_names), place="--zone")
    return [area for area in areas if area.name == case.zone]


def case_in_zone(case: StatedCase, zone: Zone) -> StatedCase:
    """With what the zone signs, where the case states no worse."""
    return replace(
        case,
        ground=zone.ground,
        condition=zone.condition if case.condition is Condition.DRY else case.condition,
        slope=max(abs(case.slope), zone.slope_deg),
        step_height=max(abs(case.step_height), zone.step_m),
    )


def case_conditions(case: StatedCase, setup: Setup, area: Area) -> tuple[Judged, Judged]:
    """Without the forecast, then with it. The weather is reported by whatever would report it to the guard."""
    robot = setup.robot
    if case.braking and not setup.site.zones:
        # A what-if on no particular site asks about the ground, and takes its condition as known.
        sensors = robot.sensors.model_copy(update={"surface": robot.sensors.surface or SurfaceSensor()})
        robot = robot.model_copy(update={"sensors": sensors})
    attested = replace(area, zone=area.zone.model_copy(update={"condition": case.condition}))
    unread = math.nan if case.condition is Condition.UNKNOWN else MILD_C
    temperature_c = unread if case.temperature is None else case.temperature
    policy = setup.policy.terrain.condition
    attestor = attestor_told(robot, setup.site, attested, policy, temperature_c, case.wet)
    return attestor.judge(0), attestor.judge(0, case.forecast)
