"""The zones whose condition a robot can never learn, and what that does to their admission."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.core.kinds import GroundClass
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.robot import Robot
from surefoot.core.site import Site, Zone
from surefoot.evidence.store.stated_condition import attestor_told
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.terrain.surface_condition import Judged
from surefoot.guard.terrain.surface_sources import StandIns, SurfaceSource, surface_source
from surefoot.guard.terrain.zones import Area

STAND_IN = "stand-in"
REMEDY = "Name a fixed sensor under the site's 'surface_sensors', or a key under its 'inspectors'."
_WHILE = {
    SurfaceSource.FIXED_SENSOR: "its fixed sensor reports",
    SurfaceSource.INSPECTION: "a signed inspection is in force (`surefoot site inspect`)",
}
_ANYWHERE = Zone(name="outdoors", polygon=((0, 0), (1, 0), (0, 1)), ground=GroundClass.PAVED)
"""Stands for every ground of a site that has no zones."""


@dataclass(frozen=True, slots=True)
class UnknownWeather:
    area: Area
    judged: Judged
    """The best that the guard can find there."""

    @property
    def sentence(self) -> str:
        return f"The condition of {self.area.name} cannot be known: {self.judged.cause}. {REMEDY}"

    def refuses(self, gates: Gates, case: Case) -> bool:
        """The guard walks there only if every plausible condition is allowed in the zone, and admitted."""
        return case.condition not in self.judged.plausible or not all(
            condition in self.area.zone.conditions and gates.modes(replace(case, condition=condition))
            for condition in self.judged.plausible
        )


def unknown_weather(robot: Robot, site: Site) -> dict[str | None, list[UnknownWeather]]:
    """By zone. The zone itself comes before its sub-zones. None stands for a site that has no zones."""
    found: dict[str | None, list[UnknownWeather]] = {}
    for area, source in _sources(robot, site):
        if source in (SurfaceSource.NONE, SurfaceSource.INDOOR):
            judged = attestor_told(robot, site, area, ConditionPolicy()).judge(0)
            if source is SurfaceSource.NONE or len(judged.plausible) > 1:
                found.setdefault(area.zone.name if site.zones else None, []).append(
                    UnknownWeather(area, judged)
                )
    return found


def stand_ins_relied_on(robot: Robot, site: Site) -> tuple[str, ...]:
    """A sentence for each kind of stand-in, with the areas in which the robot moves only while it holds."""
    sources = list(_sources(robot, site))
    return tuple(
        f"{robot.name} has no surface sensor, so it walks in {', '.join(names)} only while {holds}."
        for kind, holds in _WHILE.items()
        if (names := [area.name for area, source in sources if source is kind])
    )


def _sources(robot: Robot, site: Site) -> Iterator[tuple[Area, SurfaceSource]]:
    stand_ins = StandIns.of(site)
    for zone in site.zones or (_ANYWHERE,):
        for area in (Area(zone), *(Area(zone, each.name, each.shaded) for each in zone.subzones)):
            yield area, surface_source(robot.sensors.surface, stand_ins, area)
