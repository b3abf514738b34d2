"""A scenario file: a robot, a course or a route through a site, and whatever else is there."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AdmittedSet, load_admitted
from surefoot.core.files.description import (
    Description,
    Document,
    NonNegative,
    Positive,
    Section,
    builtin_names,
    locate,
)
from surefoot.core.inspection import Inspection, load_inspection
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import FixedSurfaceSensor, MappedDock, Site, Zone, load_site
from surefoot.core.site_map import Region, SiteMap
from surefoot.core.units import Vec3
from surefoot.sim.loads.load_scenario import Payload
from surefoot.sim.loop.controller_import import chosen_controller, driven_by
from surefoot.sim.missions.shift_script import ShiftScript
from surefoot.sim.scenarios.fault_script import Fault, streams_of
from surefoot.sim.scenarios.localisation_script import LocalisationScript, OperatorAct
from surefoot.sim.scenarios.people_script import Occluder, Person, Place, Shove
from surefoot.sim.scenarios.physics import Physics
from surefoot.sim.scenarios.ranges import Drawing
from surefoot.sim.scenarios.scenery import Scenery
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.scenarios.site_checks import check_route, check_truth
from surefoot.sim.scenarios.site_truth import SiteTruth
from surefoot.sim.scenarios.stand_in_script import StandInScript
from surefoot.sim.scenarios.turning_course import TurningCourse
from surefoot.sim.world.course import Course
from surefoot.sim.world.drive_heat import Warmth
from surefoot.sim.world.site_terrain import site_terrain, unsigned_steps
from surefoot.sim.world.terrain import Terrain
from surefoot.sim.world.weather import Weather

DEFAULT_SITE = "yard"
SLOW_RANGE_MPS = (0.02, 10.0)


class Baselines(Section):
    """The settings of the strategies that `measured` is compared against."""

    careful_label: bool = False
    """`label` makes the most of what it is told: soft ground is soft, and a load needs its own trials."""
    slow_mps: float | None = Field(None, ge=SLOW_RANGE_MPS[0], le=SLOW_RANGE_MPS[1])
    """The one speed of `slow`. Without it, `slow` keeps the lowest limits of the course's zones."""


class ScriptedCommand(Section):
    at_s: NonNegative
    """When the command begins."""
    velocity: Vec3
    """Forward, leftward and yaw rate, until the next command."""


class Scenario(Description):
    robot: str
    """A built-in name, a description, or a bare URDF or MJCF. A robot that no evidence admits runs in shadow mode."""
    speed: Positive
    """Asked for, in m/s."""
    course: tuple[Segment, ...] = ()
    """Without one, the ground is the site's own zones."""
    turns: tuple[Positive, ...] = ()
    """How far along the course it turns, left and right by turns. It is then walled, and people's places bend too."""
    route: tuple[Place, ...] = ()
    """Points to walk through, in order. On a course the default is straight to its end."""
    commands: tuple[ScriptedCommand, ...] = ()
    """What is asked of the robot in place of following the route, until `time_limit`."""
    truth: SiteTruth = SiteTruth()
    """Of the site's zones. A course has its truth in each segment."""
    site: str | None = None
    """A built-in name or a file. By default, the robot's."""
    admitted: str | None = None
    """By default, the built-in set of a built-in site."""
    mode: Mode = Mode.SERVICE
    """The guard's mode."""
    policy: Policy = Policy()
    """The guard's policy, written in place."""
    payload: Payload | None = None
    """The load, and what its manifest says."""
    weather: Weather = Weather()
    physics: Physics = Physics()
    """The contact model, and how the robot differs from its description."""
    stand_ins: StandInScript = StandInScript()
    """The site's fixed sensors and its inspection."""
    heat: Warmth = Warmth()
    people: tuple[Person, ...] = ()
    """Those who stand or walk about."""
    occluders: tuple[Occluder, ...] = ()
    shoves: tuple[Shove, ...] = ()
    """Pushes on the robot."""
    faults: tuple[Fault, ...] = ()
    """Sensors that fail."""
    localisation: LocalisationScript = LocalisationScript()
    """Faults of the position fix."""
    operator: tuple[OperatorAct, ...] = ()
    """What the operator does, and when."""
    scenery: Scenery = Scenery()
    """What the camera sees."""
    dock: MappedDock | None = None
    """It is put on the site's map, as the course's zones are."""
    shift: ShiftScript | None = None
    """The robot decides for itself where to go, and `route` is not used."""
    torque_scale: float = Field(1.0, gt=0, le=1)
    """The share of their torque that the drives are allowed."""
    emergency_stop_at: NonNegative | None = None
    """Seconds."""
    time_limit: Positive | None = None
    """Seconds."""
    baselines: Baselines = Baselines()

    @model_validator(mode="after")
    def _has_ground(self) -> Self:
        if self.commands and self.time_limit is None:
            raise ValueError("a run by 'commands' has no goal. Give a 'time_limit'.")
        if self.course and self.truth != SiteTruth():
            raise ValueError("'truth' is for a site's own zones. On a course, give each segment its 'truth'.")
        if not (self.course or (self.site and self.route)):
            raise ValueError(
                "there is no ground to walk. Give a 'course', or a 'site' with zones and a 'route'."
            )
        if self.course and self.stand_ins.inspection:
            raise ValueError(
                "an inspection is of a site's own zones. Give a 'route' in place of the 'course'."
            )
        if not self.course and (self.dock or self.shift):
            raise ValueError("'dock' and 'shift' need a 'course'. A signed site lists its own 'docks'.")
        return self

    @model_validator(mode="after")
    def _turns_fit(self) -> Self:
        marks_m = (0.0, *self.turns, sum(segment.length for segment in self.course))
        if self.turns and min(later - earlier for earlier, later in pairwise(marks_m)) < 1.0:
            raise ValueError(
                "turns lie along a 'course', in order. Keep them 1 m or more from each other and its ends."
            )
        if self.turns and (
            self.route or self.shift or any(each.slope_deg or each.steps for each in self.course)
        ):
            raise ValueError(
                "a course that turns is level, and is its own route. For more, use a 'site' with zones."
            )
        return self

    def terrain(self, site: Site) -> Terrain:
        """The true ground, with no footprints in it yet."""
        if not self.course:
            return site_terrain(site, self.route, self.truth)
        course = Course(self.course)
        course.start = self.course_start
        return course

    @property
    def course_start(self) -> Vec3:
        """The x, y and heading at which the robot starts on a course."""
        if self.dock and self.shift and self.shift.starts_docked:
            return (*self.dock.position_m, math.radians(self.dock.heading_deg))
        return (0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Staging:
    """A scenario with everything that it names loaded. With a course, the site's zones are those of the course."""

    name: str
    scenario: Scenario
    robot: Robot
    site: Site
    admitted: AdmittedSet
    controller: str | None = None
    """An outside controller, as module:factory or a policy's YAML file. No file can name the first, which is code."""
    inspection: Inspection | None = None


def stage(
    scenario: Scenario,
    name: str = "scenario",
    beside: Path | None = None,
    gravity_mps2: float | None = None,
    warn: Callable[[str], None] = lambda _: None,
    controller: str | None = None,
) -> Staging:
    described = resolve_robot(scenario.robot, warn, beside).model_copy(update={"simulated": True})
    controller = chosen_controller(described, controller)
    robot = driven_by(described, controller, warn)
    site_name = scenario.site or robot.site or DEFAULT_SITE
    site = load_site(site_name, beside)
    if scenario.course:
        site = _with_course(site, scenario, robot, warn)
        if scenario.turns:
            site, scenario = _bent(site, scenario)
    else:
        _check_on_site(site, scenario, name, warn)
    if gravity_mps2:
        site = site.model_copy(update={"gravity_mps2": gravity_mps2})
    own = site.name if site.name in builtin_names("admitted") else DEFAULT_SITE
    admitted = load_admitted(scenario.admitted or own, beside)
    if not scenario.admitted and (controller or (admitted.robot, admitted.site) != (robot.name, site.name)):
        admitted = AdmittedSet.empty(robot, site)
        if "mode" not in scenario.model_fields_set:
            scenario = scenario.model_copy(update={"mode": Mode.SHADOW})
            warn(f"no evidence admits {robot.name} at {site.name}, so the guard runs in shadow mode.")
    if scenario.payload and robot.hands is None:
        raise InputError(
            f"{robot.name} has no hands", "Describe its hands, or leave 'payload' out.", name, "payload"
        )
    if scenario.localisation != LocalisationScript() and robot.sensors.localisation is None:
        remedy = "Describe 'sensors.localisation', or leave this out."
        raise InputError(f"{robot.name} has no localisation", remedy, name, "localisation")
    for index, fault in enumerate(scenario.faults):
        streams_of(fault, robot, name, f"faults[{index}]")
    if scenario.payload:
        _check_payload(scenario.payload, robot, controller, name)
    if scenario.shift:
        _check_shift(scenario, robot, controller, name)
    inspected = scenario.stand_ins.inspection
    inspection = load_inspection((beside or Path()) / inspected) if inspected else None
    return Staging(name, scenario, robot, site, admitted, controller, inspection)


def _with_course(site: Site, scenario: Scenario, robot: Robot, warn: Callable[[str], None]) -> Site:
    """The course stands in for the signed zones and the map, so no signature is asked for. A shift's hall is mapped."""
    zones = Course(scenario.course).zones()
    if robot.sensors.people is None and not scenario.people and not all(z.closed_to_people for z in zones):
        zones = tuple(zone.model_copy(update={"closed_to_people": True}) for zone in zones)
        warn(f"{robot.name} cannot sense people, so the course is taken as closed to them.")
    changes: dict[str, object] = {"zones": zones, "map": None, "start": scenario.course_start, "trust": None}
    if scenario.shift and scenario.scenery.hall:
        changes["map"] = SiteMap(
            walls=tuple(Region(polygon=wall.outline) for wall in scenario.scenery.hall.walls())
        )
    changes["docks"] = (scenario.dock,) if scenario.dock else ()
    changes["surface_sensors"] = _sensors_along(zones) if site.surface_sensors or site.inspectors else ()
    if robot.sensors.odometry is None and not scenario.site and all(zone.indoor for zone in zones):
        changes["enclosed"] = True
    return site.model_copy(update=changes)


def _bent(straight: Site, scenario: Scenario) -> tuple[Site, Scenario]:
    course = TurningCourse(scenario.course, scenario.turns)
    site = course.site(straight)
    people = tuple(map(course.person, scenario.people))
    on_site = {
        "course": (),
        "turns": (),
        "route": course.route_m,
        "truth": course.truth(site),
        "people": people,
    }
    return site, scenario.model_copy(update=on_site)


def _sensors_along(zones: Sequence[Zone]) -> tuple[FixedSurfaceSensor, ...]:
    """A site's stand-ins speak for its own zones, so on a course each segment has a sensor in their place."""
    return tuple(
        FixedSurfaceSensor(
            name=zone.name, zones=(zone.name, *(f"{zone.name}/{part.name}" for part in zone.subzones))
        )
        for zone in zones
    )


def _check_on_site(site: Site, scenario: Scenario, name: str, warn: Callable[[str], None]) -> None:
    check_route(site, scenario.route, name)
    check_truth(site, scenario.truth, name)
    for one, other, step_m in unsigned_steps(site, scenario.terrain(site)):
        warn(
            f"the simulated ground has a step of {step_m:.2f} m between {one} and {other}, which neither "
            "signs. If that is not meant, give their 'height' or 'slope_deg' under truth.zones."
        )


def _check_payload(payload: Payload, robot: Robot, controller: str | None, name: str) -> None:
    if controller and not robot.hold:
        cause = "only the reference controller can pinch a load between its hands"
        raise InputError(cause, f"Describe how {robot.name} bears one, under 'hold'.", name, "payload")
    if robot.hold and not controller:
        cause = "the reference controller pinches its loads, and this robot has a hold"
        raise InputError(cause, "Give it a policy or --controller, or take out 'hold'.", name, "payload")
    if not robot.hold and (
        payload.sets_off_empty or payload.handling != Payload(truth=payload.truth).handling
    ):
        remedy = "Describe its 'hold', or leave out 'handling' and 'sets_off_empty'."
        raise InputError(f"{robot.name} picks up its own load", remedy, name, "payload")


def _check_shift(scenario: Scenario, robot: Robot, controller: str | None, name: str) -> None:
    assert scenario.shift is not None
    if controller or scenario.payload or scenario.route:
        cause = "on a shift the robot chooses its own way, empty-handed, under the reference controller"
        raise InputError(cause, "Leave out 'route', 'payload' and --controller.", name, "shift")
    if robot.sensors.camera is None:
        raise InputError(
            f"{robot.name} has no camera", "Describe 'sensors.camera', or use greeter.", name, "shift"
        )
    if scenario.dock and not (robot.battery and robot.dock and robot.electronics):
        remedy = "Describe its 'battery', 'dock' and 'electronics', or leave the dock out."
        raise InputError(f"{robot.name} cannot be charged", remedy, name, "dock")
    shift = scenario.shift
    if not scenario.dock and (shift.starts_docked or shift.shifts > 1 or shift.shift_h):
        raise InputError("shifts begin and end on a dock", "Add 'dock'.", name, "shift")
    if (shift.gets_up or shift.gift_kg) and robot.model.humanoid is None:
        cause = "the postures for getting up and for handing over fit only the built-in humanoid's joints"
        raise InputError(cause, "Leave out 'gets_up' and 'gift_kg'.", name, "shift")
    for index, voice in enumerate(scenario.shift.voices):
        if voice.person >= len(scenario.people):
            cause, place = f"there is no person {voice.person}", f"shift.voices[{index}].person"
            raise InputError(cause, "Count from 0 in 'people'.", name, place)


def draw_scenario(document: Document, seed: int) -> Scenario:
    """With a value for each of its ranges."""
    drawing = Drawing(document, seed)
    try:
        return document.read_as(Scenario, drawing.values, drawing.source)
    except InputError as error:
        if not drawing.varies:
            raise
        raise InputError(error.cause, error.remedy, error.file, f"{error.place}, seed {seed}") from None


def load_scenario(
    name: str | PathLike[str],
    gravity_mps2: float | None = None,
    warn: Callable[[str], None] = lambda _: None,
    *,
    seed: int = 0,
    controller: str | None = None,
) -> Staging:
    """A built-in scenario by name, or a YAML file. The seed draws whatever it gives as a range."""
    path = locate(name, "scenarios")
    return stage(draw_scenario(Document(path), seed), path.stem, path.parent, gravity_mps2, warn, controller)
