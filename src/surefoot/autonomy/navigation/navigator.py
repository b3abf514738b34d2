"""Takes a robot through a row of points on its site, over ground that it is admitted to."""

import cmath
import math
from collections.abc import Iterable, Sequence

import shapely

from surefoot.autonomy.navigation.bystanders import Bystanders
from surefoot.autonomy.navigation.ground_speeds import GroundSpeeds
from surefoot.autonomy.navigation.route_follower import RouteFollower
from surefoot.autonomy.navigation.way_finder import SpeedMap, find_way
from surefoot.autonomy.records import PlannedWay
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Condition, Mode, PayloadClass
from surefoot.core.limits import Limits
from surefoot.core.map_geometry import SiteArea, areas_of, shape_of
from surefoot.core.policy import Policy
from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.position import SitePosition
from surefoot.core.records.terrain import SurfaceCondition
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import PeopleSensor
from surefoot.core.site import Site
from surefoot.core.units import SIGMAS, Vec2, Vec3, to_ns
from surefoot.guard.payload.manifest import class_for
from surefoot.guard.rules.collaboration.envelope import Envelope

HELD_MPS = 0.05
HELD_NS = to_ns(1.0)
"""Ground that has kept the robot under `HELD_MPS` for this long, as it faced the way ahead, is refused."""
FACING_RAD = 0.5
REFUSED_WITHIN_M = 1.2
HALF_CORRIDOR_M = 0.35
"""What the guard refuses is in a strip this long and twice this wide, ahead of the robot."""
RETRY_NS = to_ns(30.0)
"""With no way left, the refusals are forgotten after this long, and the guard is asked again."""
SEAM_M = 0.005
"""Zones that were drawn to meet may miss each other by twice this."""


class Navigator:
    """It knows only what a real robot does: the signed site, the evidence, and what the guard says.

    It plans on the first `command`, and again when the load changes, when the guard finds a zone in another
    condition, when someone comes to stand or leaves, or when the guard halts the robot short of a zone.
    It passes over a point where someone stands, unless that is the last.
    It only asks: the guard's limits still apply.
    """

    def __init__(
        self,
        robot: Robot,
        site: Site,
        policy: Policy,
        admitted: AdmittedSet,
        mode: Mode,
        *,
        route_m: Sequence[Vec2],
        speed_mps: float,
        payload_class: PayloadClass = PayloadClass.RIGID,
    ) -> None:
        """`payload_class` is that of whatever the robot will pick up."""
        self._speeds = GroundSpeeds(robot, site, policy, admitted, mode)
        self._areas = areas_of(site)
        self._speed_mps = speed_mps
        self._payload_class = class_for(robot, payload_class)
        self._mapped: list[tuple[shapely.Geometry, float]] = []
        if site.map:
            self._mapped = [(shape_of([limit]), limit.speed_mps) for limit in site.map.speed_limits]
            self._mapped.append((shape_of(site.map.forbidden), 0.0))
        self._goals_m = list(route_m)
        self._corners_left = [0] * len(route_m)
        """For each goal, how many corners of the way come after it."""
        self._least_mps = robot.controller.least_speed_mps
        self._follower: RouteFollower | None = None
        self._conditions: dict[tuple[str, str | None], Condition] = {}
        self._refused: dict[SiteArea, str] = {}
        self._obstructions: list[shapely.Geometry] = []
        self._bystanders = Bystanders(
            Envelope.of(robot, site, policy), site, (robot.sensors.people or PeopleSensor()).range_m
        )
        self._here_m: Vec2 = site.start[:2]
        self._mass_kg = 0.0
        self._planned_for: list[tuple[float, str]] | None = None
        self._stale = True
        self._free_ns = 0
        self.way = PlannedWay(0, ())
        """The latest plan. Its `problem` says why there is no way, if there is none."""

    @property
    def ahead_m(self) -> tuple[Vec2, ...]:
        """The corners of the way still to go, in the site's frame. Empty at the goal, and with no way."""
        return self._follower.ahead_m if self._follower else ()

    @property
    def arrived(self) -> bool:
        return not self._goals_m

    def notice(self, findings: Iterable[object], position: SitePosition | None = None) -> None:
        """Give it `Guard.findings` after every tick. With `Guard.position` too, it goes round people who stand."""
        for finding in findings:
            if (
                isinstance(finding, SeparationFinding)
                and position
                and self._bystanders.notice(finding, position, self._here_m)
            ):
                self._ask_again()
            # A sensor that is silent says nothing of one zone that it does not say of all.
            if isinstance(finding, SurfaceCondition) and finding.condition is not Condition.UNKNOWN:
                self._conditions[finding.zone_id, finding.subzone_id] = finding.condition
                self._stale = True

    def command(self, pose: Vec3, limits: Limits) -> Vec3:
        """Forward, leftward and yaw rate. `pose` is x, y and heading on the site."""
        if self.arrived or not math.isfinite(sum(pose)):
            return (0.0, 0.0, 0.0)
        self._here_m = pose[:2]
        self._weigh(limits)
        if self._bystanders.widen_for(limits.double_support_s):
            self._ask_again()
        self._watch_for_refusal(pose, limits)
        if self._stale:
            self._plan(pose[:2], limits.t_ns)
        if self._follower is None:
            return (0.0, 0.0, 0.0)
        command = self._follower.command(pose, limits)
        while self._goals_m and len(self.ahead_m) <= self._corners_left[0]:
            del self._goals_m[0], self._corners_left[0]
        return command

    def _weigh(self, limits: Limits) -> None:
        """The load is taken at the heavy end of its 3σ, as the guard takes it."""
        load = limits.loaded_model.payload_body if limits.loaded_model else None
        mass_kg = load.mass_kg + SIGMAS * load.sigma_mass if load else 0.0
        mass_kg = round(mass_kg, 1) if mass_kg > 0.0 else 0.0
        self._stale |= mass_kg != self._mass_kg
        self._mass_kg = mass_kg

    def _watch_for_refusal(self, pose: Vec3, limits: Limits) -> None:
        t_ns = limits.t_ns
        if self.way.problem and t_ns - self.way.t_ns > RETRY_NS:
            self._refused.clear()
            self._obstructions.clear()
            self._ask_again()
        nearing = limits.binding.get("forward_mps", "").startswith("approach")
        facing = self._follower is not None and abs(self._follower.turn_rad) < FACING_RAD
        if not (nearing and facing and limits.forward_mps < HELD_MPS) or limits.stop:
            self._free_ns = t_ns
        elif t_ns - self._free_ns > HELD_NS:
            self._free_ns = t_ns
            self._refuse_ahead(pose, limits.reason)
            self._ask_again()

    def _ask_again(self) -> None:
        self._planned_for = None
        self._stale = True

    def _refuse_ahead(self, pose: Vec3, reason: str) -> None:
        """The nearest other area ahead. With none, the ground itself is at fault, as at a step that nobody signed."""
        here = shapely.Point(pose[:2])
        far = complex(*pose[:2]) + cmath.rect(REFUSED_WITHIN_M, pose[2])
        strip = shapely.LineString([here, (far.real, far.imag)]).buffer(HALF_CORRIDOR_M, cap_style="flat")
        ahead = [area for area in self._areas if area.shape.intersects(strip) and area.shape.disjoint(here)]
        if ahead:
            self._refused[min(ahead, key=lambda area: here.distance(area.shape & strip))] = reason
        else:
            self._obstructions.append(shapely.Point(far.real, far.imag).buffer(2.0 * HALF_CORRIDOR_M))

    def _speed_in(self, area: SiteArea) -> tuple[float, str]:
        if area in self._refused:
            return 0.0, self._refused[area]
        zone = area.zone
        around = self._conditions.get((zone.name, None), zone.condition)
        condition = self._conditions.get((zone.name, area.subzone), around)
        speed_mps, reason = self._speeds.speed(zone, condition, self._payload_class, self._mass_kg)
        return min(speed_mps, self._speed_mps), reason

    def _plan(self, here_m: Vec2, t_ns: int) -> None:
        self._stale = False
        speeds = [self._speed_in(area) for area in self._areas]
        if speeds == self._planned_for:
            return
        self._planned_for = speeds
        *on_the_way_m, last_m = self._goals_m
        self._goals_m = [
            *(goal_m for goal_m in on_the_way_m if not self._bystanders.stand_on(goal_m)),
            last_m,
        ]
        legs = find_way(self._speed_map([speed_mps for speed_mps, _ in speeds]), here_m, self._goals_m)
        if len(legs) < len(self._goals_m):
            self._follower = None
            self.way = PlannedWay(t_ns, (), self._why_no_way(here_m, len(legs), speeds))
            return
        corners_m = [corner for leg in legs for corner in leg]
        self._follower = RouteFollower(here_m, corners_m, self._speed_mps, self._least_mps)
        self.way = PlannedWay(t_ns, (here_m, *self._follower.ahead_m))
        self._corners_left = [sum(map(len, legs[index + 1 :])) for index in range(len(legs))]

    def _speed_map(self, speeds_mps: Sequence[float]) -> SpeedMap:
        shapes = [area.shape.buffer(SEAM_M, join_style="mitre") for area in self._areas]
        obstructions = [(shape, 0.0) for shape in self._obstructions]
        people = self._bystanders.speed_limits(max(speeds_mps))
        return SpeedMap(list(zip(shapes, speeds_mps, strict=True)), [*self._mapped, *obstructions, *people])

    def _why_no_way(self, here_m: Vec2, goal: int, speeds: Sequence[tuple[float, str]]) -> str:
        """It names the refused area on the way that would be taken if refusals only made ground slow."""
        x_m, y_m = self._goals_m[goal]
        no_way = f"There is no way to ({x_m:g}, {y_m:g})"
        slow_instead = self._speed_map([speed_mps or HELD_MPS for speed_mps, _ in speeds])
        legs = find_way(slow_instead, here_m, self._goals_m[: goal + 1])
        if len(legs) > goal:
            way = shapely.LineString([here_m, *(corner for leg in legs for corner in leg)])
            closed = [
                (way.distance(area.shape), area.name, reason)
                for area, (speed_mps, reason) in zip(self._areas, speeds, strict=True)
                if speed_mps <= 0.0
            ]
            if closed:
                _, name, reason = min(closed)
                return f"{no_way} but through {name}, which is refused. {reason}".strip()
        return f"{no_way} that stays in the zones, with room to pass walls, keep-out areas and obstructions."
