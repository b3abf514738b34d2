"""A stated case as the descriptions and readings that the guard's own rules take."""

import math
from os import PathLike

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AdmittedSet, FrictionTrial, WalkTrial, load_admitted
from surefoot.core.files.description import builtin_names
from surefoot.core.frame import SurfaceSample
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.policy import load_policy
from surefoot.core.quantity import Origin
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import Site, Zone, load_site
from surefoot.core.stated_case import StatedCase
from surefoot.guard.gates.gates import in_force
from surefoot.guard.physics.model.body import Body
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.depth_degrader import foothold_range, multiplier_for_range
from surefoot.guard.terrain.surface_condition import Judged, SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Area
from surefoot.report.summaries.terminal import warn

Name = str | PathLike[str]
DEFAULT_SITE = "yard"
MILD_C = 15.0


def case_setup(
    case: StatedCase,
    robot_name: Name,
    site_name: Name | None,
    admitted_name: Name | None,
    policy: Name | None,
    gravity: float | None,
) -> Setup:
    if gravity is not None and not 0.1 <= gravity <= 100:
        raise InputError(
            f"{gravity:g} is out of range", "Give gravity in m/s², from 0.1 to 100.", place="--gravity"
        )
    robot = resolve_robot(robot_name, warn)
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
    admitted = _with_stated_trials(case, admitted, robot, site)
    return Setup(robot, site, rules, admitted, Mode.SERVICE, Body(robot, site.gravity_mps2))


def _with_stated_trials(case: StatedCase, admitted: AdmittedSet, robot: Robot, site: Site) -> AdmittedSet:
    if case.mu and case.braking:
        admitted = AdmittedSet.empty(robot, site)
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
    return admitted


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


def case_conditions(case: StatedCase, setup: Setup) -> tuple[Judged, Judged]:
    """Without the forecast, then with it."""
    zone = Zone(name="stated", polygon=((0, 0), (1, 0), (0, 1)), ground=case.ground, condition=case.condition)
    sensor = setup.robot.sensors.surface or SurfaceSensor()
    attestor = SurfaceConditionAttestor([Area(zone)], sensor, setup.policy.terrain.condition, 1)
    unread = math.nan if case.condition is Condition.UNKNOWN else MILD_C
    attestor.observe(
        SurfaceSample(0, unread if case.temperature is None else case.temperature, float(case.wet)), [0]
    )
    return attestor.judge(0), attestor.judge(0, case.forecast)
