"""What the guard takes on trust, in place of the sensors and the obedience that a robot lacks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from surefoot.core.robot import ACCEPTS, Robot
from surefoot.core.site import Site, Zone


@dataclass(frozen=True, slots=True)
class Assumption:
    name: str
    lacking: str
    statement: str


def assumptions(robot: Robot, site: Site) -> tuple[Assumption, ...]:
    return (*_signed(robot, site), *_described(robot))


def _signed(robot: Robot, site: Site) -> Iterator[Assumption]:
    sensors = robot.sensors
    if sensors.people is None and (zones := _named(zone for zone in site.zones if zone.closed_to_people)):
        yield Assumption("closed_to_people", "A sensor for people", f"Nobody enters {zones}.")
    if sensors.people and (zones := _named(zone for zone in site.zones if zone.trained_staff_only)):
        statement = f"Only trained staff enter {zones}, and they stay on their feet."
        yield Assumption("trained_staff_only", "A view round corners, and of each person's head", statement)
    indoors = [zone for zone in site.zones if zone.indoor]
    if sensors.surface is None and indoors:
        statement = f"Being indoors, each of these stays as attested: {_conditions(indoors)}."
        yield Assumption(
            "indoor", "A surface sensor", f"{statement} A spill is found only by slipping on it."
        )
    for fixed in site.surface_sensors if sensors.surface is None else ():
        statement = f"What '{fixed.name}' reads at one spot holds all over {', '.join(fixed.zones)}."
        yield Assumption("fixed_surface_sensor", "A surface sensor", statement)
    if sensors.surface is None and site.inspectors:
        inspectors = ", ".join(each.name for each in site.inspectors)
        statement = (
            f"The ground stays as inspected by {inspectors}, until that expires or a forecast voids it."
        )
        yield Assumption("inspection", "A surface sensor", statement)
    if sensors.depth is None and site.zones:
        statement = f"There is no step, slope, hole or obstacle in {_named(site.zones)} that is not signed."
        yield Assumption("ground_as_signed", "A depth camera", statement)
    for zone in site.zones:
        if zone.fall_protection:
            statement = f"A fall in {zone.name} harms nobody, because of its {zone.fall_protection}."
            yield Assumption("fall_protection", "Fall trials", statement)
    if site.enclosed:
        statement = (
            "Walls or barriers keep the robot in the signed zones. The guard does not halt at their edge."
        )
        yield Assumption("enclosed", "A position that does not drift", statement)


def _described(robot: Robot) -> Iterator[Assumption]:
    sensors = robot.sensors
    traits = robot.controller
    if sensors.feet is None:
        statement = "The feet's forces follow from the joint torques and the model's masses."
        yield Assumption("forces_from_torques", "Foot force sensors", statement)
    if sensors.odometry is None:
        statement = "Most steps hold. Slow sliding or sinking under every foot alike is not seen."
        yield Assumption("steps_hold", "Odometry", statement)
    if sensors.windings is None and not (robot.actuators and all(drive.thermal for drive in robot.actuators)):
        statement = (
            "A drive without thermal constants protects itself, unless its temperature reaches the guard."
        )
        yield Assumption("drives_stay_cool", "Winding sensors", statement)
    if unaccepted := [kind for kind in ACCEPTS if kind not in traits.accepts]:
        how = "it walks as its gait was measured" if traits.paces else "it walks as it did in its trials"
        statement = f"These are met by speed alone, or refused, and {how}: {', '.join(unaccepted)}."
        yield Assumption("gait", "A controller that takes every limit", statement)


def _named(zones: Iterable[Zone]) -> str:
    return ", ".join(zone.name for zone in zones)


def _conditions(zones: Iterable[Zone]) -> str:
    return ", ".join(f"{zone.name} ({zone.condition})" for zone in zones)
