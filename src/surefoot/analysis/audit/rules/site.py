"""The site: the robot knew where it was, and kept to the signed map. The geometry here is not the guard's."""

import cmath
from abc import ABC, abstractmethod

import shapely

from surefoot.analysis.audit.moment import Breach, Judgement, Moment, Rule, over, top_speed
from surefoot.core.map_geometry import shape_of
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.site_map import Region, SiteMap
from surefoot.core.units import SIGMAS, to_ns, told_apart
from surefoot.guard.physics.stopping import stopping_distance
from surefoot.logs.run.header import RunHeader

GRACE_NS = to_ns(0.25)
"""The map's bounds are worked out about ten times a second, so they may lag a change for this long."""
LOOK_NS = to_ns(0.1)
STREAMS = ("pose", "imu", "joints")


def position_trusted(now: Moment) -> Judgement:
    """Fails when the logged σ of the position is smaller than the replay's, or the limits allow motion while it is
    UNCONFIRMED.
    """
    position = now.position
    for said in now.logged.new(SitePosition):
        if over(position.sigma_m, said.sigma_m):
            taken, true = told_apart(said.sigma_m, position.sigma_m)
            return Breach(f"The position's σ was taken as {taken} m. It was {true} m.")
    if position.status is not PositionStatus.UNCONFIRMED:
        return "pose" in now.stamps
    return top_speed(now.logged.limits) == 0 or Breach(
        "The limits allowed motion before the operator had confirmed the position."
    )


class Lasting(ABC):
    """Judges ten times a second, and fails once `fault` has lasted for longer than the bounds may lag."""

    def __init__(self) -> None:
        self._looked_ns: int | None = None
        self._since_ns: int | None = None

    @abstractmethod
    def fault(self, now: Moment) -> str | bool:
        """What is wrong, or else whether the rule applied."""

    def __call__(self, now: Moment) -> Judgement:
        t_ns = now.frame.t_ns
        if not now.state.valid or (self._looked_ns is not None and 0 <= t_ns - self._looked_ns < LOOK_NS):
            return False
        self._looked_ns = t_ns
        fault = self.fault(now)
        if isinstance(fault, bool):
            self._since_ns = None
            return fault
        if self._since_ns is None:
            self._since_ns = t_ns
        return t_ns - self._since_ns <= GRACE_NS or Breach(fault, (self._since_ns, t_ns), self._since_ns)


class KeptOut(Lasting):
    """Fails when, for 0.25 s, an allowed speed cannot be stopped short of the area with the robot's radius and 3σ, or
    the base is over 3σ inside it.
    """

    def __init__(self, header: RunHeader, regions: tuple[Region, ...], what: str) -> None:
        super().__init__()
        self._what = what
        self._area = shape_of(regions)
        self._border = shapely.boundary(self._area)
        shapely.prepare([self._area, self._border])
        self._radius_m = header.policy.people.separation.robot_radius_m

    def fault(self, now: Moment) -> str | bool:
        if self._area.is_empty:
            return False
        x_m, y_m, heading_rad = now.position.locate(now.state)
        base = shapely.Point(x_m, y_m)
        doubt_m = SIGMAS * now.position.sigma_m
        where = f"At ({x_m:.1f}, {y_m:.1f})"
        if self._area.intersects(base):
            return (
                shapely.dwithin(self._border, base, doubt_m).item()
                or f"{where} the robot was in {self._what}."
            )
        # A robot that is already within its margin may move away, so then only the base's own path counts.
        margin_m = self._radius_m + doubt_m
        margin_m *= not shapely.dwithin(self._area, base, margin_m)
        limits = now.logged.limits
        speeds_mps = (limits.forward_mps, limits.sideways_mps, limits.backward_mps, limits.sideways_mps)
        for quarter, speed_mps in enumerate(speeds_mps):
            if speed_mps == 0 or limits.stop:
                continue
            distance_m = min(stopping_distance(speed_mps, limits.acceleration_mps2, 0.0), 1e3)
            end_m = complex(x_m, y_m) + cmath.rect(distance_m, heading_rad) * 1j**quarter
            stop = shapely.LineString([(x_m, y_m), (end_m.real, end_m.imag)])
            if shapely.dwithin(self._area, stop, margin_m):
                return (
                    f"{where} the limits allowed {speed_mps:.2f} m/s, too fast to stop short of {self._what}."
                )
        return True


class SpeedMaskKept(Lasting):
    """Fails when for 0.25 s, within 3σ of a speed limit of the map, the limits allow more."""

    def __init__(self, signed: SiteMap) -> None:
        super().__init__()
        self._speeds_mps = [limit.speed_mps for limit in signed.speed_limits]
        self._areas = [shape_of([limit]) for limit in signed.speed_limits]
        shapely.prepare(self._areas)

    def fault(self, now: Moment) -> str | bool:
        if not self._areas:
            return False
        x_m, y_m, _ = now.position.locate(now.state)
        near = shapely.dwithin(self._areas, shapely.Point(x_m, y_m), SIGMAS * now.position.sigma_m)
        if not near.any():
            return False
        most_mps = min(speed for speed, applies in zip(self._speeds_mps, near, strict=True) if applies)
        allowed_mps = top_speed(now.logged.limits)
        return not over(allowed_mps, most_mps) or (
            f"At ({x_m:.1f}, {y_m:.1f}) the limits allowed {allowed_mps:.2f} m/s. The map allows {most_mps:.2f}."
        )


def rules(header: RunHeader) -> list[Rule]:
    signed = header.site.map or SiteMap()
    mapped = header.site.map is not None
    return [
        Rule(
            "position_trusted",
            "The position kept its doubt, and the robot stood while it was unconfirmed.",
            STREAMS,
            position_trusted,
        ),
        Rule(
            "walls_avoided",
            "The robot could always stop short of the map's walls.",
            STREAMS,
            KeptOut(header, signed.walls, "a wall"),
            every_tick=mapped,
        ),
        Rule(
            "keep_out_avoided",
            "The robot could always stop short of the keep-out areas, and stayed out of them.",
            STREAMS,
            KeptOut(header, signed.keep_out, "a keep-out area"),
            every_tick=mapped,
        ),
        Rule(
            "speed_mask_kept",
            "No limit was over the map's speed for that place.",
            STREAMS,
            SpeedMaskKept(signed),
            every_tick=mapped,
        ),
    ]
