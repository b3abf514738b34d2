"""Findings about people and falls. Positions and directions are in the world."""

import math
from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.numerics.quick import quick
from surefoot.core.units import NS_PER_S, SIGMAS, Vec2

WALKING_MPS = 1.6
"""How fast ISO 13855 takes a person to approach, where that is not measured."""


@quick
@dataclass(frozen=True, slots=True)
class PersonTrack:
    """One person's estimated position and velocity."""

    id: int
    t_ns: int
    """The stamp of the last detection, to which the estimate refers."""
    position_m: Vec2
    velocity_mps: Vec2
    sigma_position_m: float
    sigma_velocity_mps: float
    radius_m: float = 0.25
    """The radius of the person's body."""
    lost: bool = False
    """Not detected of late, and not yet seen to be gone: the person may have walked anywhere since."""
    hidden: bool = False
    """Lost, and not in any part of its disc that can be seen."""
    standing: bool = False
    """They have stayed on one spot for long enough to be measured as still."""

    def position_at(self, t_ns: int) -> Vec2:
        """The position predicted at constant velocity. A lost person's stays where they were last seen."""
        ahead_s = 0.0 if self.lost else (t_ns - self.t_ns) / NS_PER_S
        x, y = self.position_m
        vx, vy = self.velocity_mps
        return (x + vx * ahead_s, y + vy * ahead_s)

    def radius_at(self, t_ns: int) -> float:
        """The radius about `position_at` that holds the whole person: body + 3σ_position + spread·Δt.

        The spread is 3σ of the velocity or, for a lost person, at least a walking speed.
        """
        ahead_s = max(t_ns - self.t_ns, 0) / NS_PER_S
        if self.lost:
            spread_mps = max(WALKING_MPS, math.hypot(*self.velocity_mps))
        else:
            spread_mps = min(SIGMAS * self.sigma_velocity_mps, 2.0 * WALKING_MPS)
        return self.radius_m + SIGMAS * self.sigma_position_m + spread_mps * ahead_s

    def gap_m(self, point_m: Vec2, from_ns: int, until_ns: int) -> float:
        """The least distance from a point to the person's disc, over a span of time. Negative inside the disc."""
        x0, y0 = self.position_at(from_ns)
        x1, y1 = self.position_at(until_ns)
        dx = x1 - x0
        dy = y1 - y0
        px = point_m[0] - x0
        py = point_m[1] - y0
        share = min(max((px * dx + py * dy) / (dx * dx + dy * dy), 0.0), 1.0) if dx or dy else 0.0
        return math.hypot(px - share * dx, py - share * dy) - self.radius_at(until_ns)


@dataclass(frozen=True, slots=True)
class Sight:
    """How far one scan saw, in equal sectors counter-clockwise from straight behind."""

    t_ns: int
    origin_m: Vec2
    heading_rad: float
    visible_m: tuple[float, ...]

    def sees(self, centre_m: Vec2, radius_m: float) -> bool:
        """Whether the whole disc was in view."""
        dx = centre_m[0] - self.origin_m[0]
        dy = centre_m[1] - self.origin_m[1]
        distance = math.hypot(dx, dy)
        count = len(self.visible_m)
        if not (count and math.isfinite(distance + radius_m)):
            return False
        half = math.asin(radius_m / distance) if distance > radius_m else math.pi
        bearing = math.atan2(dy, dx) - self.heading_rad + math.pi
        first = math.floor((bearing - half) * count / math.tau)
        for sector in range(first, math.floor((bearing + half) * count / math.tau) + 1):
            if not self.visible_m[sector % count] >= distance + radius_m:
                return False
        return True


class Sensing(StrEnum):
    """How much is known of the people about the robot."""

    FRESH = "FRESH"
    UNKNOWN = "UNKNOWN"
    """Stale, broken or absent where people may be: someone may be anywhere."""
    CLOSED = "CLOSED"
    """The robot has no sensor for people, and the zone is signed as closed to them."""


class Collaboration(StrEnum):
    """What keeps the nearest person safe."""

    SEPARATION = "SEPARATION"
    """The distance kept is at least what is owed at the robot's own speed."""
    FORCE_LIMITING = "FORCE_LIMITING"
    """The distance is less, but the stance is verified; or the person is beyond topple reach and the closing speed
    is under the limit.
    """
    BRAKING = "BRAKING"
    """Neither separation nor force limiting holds yet."""


@quick
@dataclass(frozen=True, slots=True)
class SeparationFinding:
    """Made for each scan while anyone is tracked or hidden space binds, and whenever the mode changes."""

    t_ns: int
    sample_ns: int | None
    """The stamp of the scan behind it."""
    mode: Collaboration
    sensing: Sensing
    tracks: tuple[PersonTrack, ...]
    kept_m: float
    """From the robot's axis to the nearest person, or to hidden space if that is nearer."""
    owed_m: float
    """The separation that is required at the robot's present speed."""
    envelope_m: float
    """What is owed at top speed. It comes from the site and the robot, never from the ground or the load."""
    speed_mps: float
    allowed_mps: float
    stable_stance: bool


@dataclass(frozen=True, slots=True)
class ContactFinding:
    """What a collision with one person would do now. Made beside a SeparationFinding inside the envelope."""

    t_ns: int
    track_id: int
    region: str
    """The body region that binds."""
    pinned: bool
    closing_mps: float
    mean_force_n: float
    peak_force_n: float
    limit_n: float


class FallMode(StrEnum):
    """A way to fall under control: what takes the impact."""

    CROUCH = "CROUCH"
    FOREARMS = "FOREARMS"
    SIDE = "SIDE"
    SIT = "SIT"


@quick
@dataclass(frozen=True, slots=True)
class FallPlan:
    """How to fall, once no step can catch the robot."""

    mode: FallMode
    direction_rad: float
    """The direction from the feet to where the trunk lands."""
    reach_m: float = 0.0
    energy_j: float = 0.0
    """What the pads must take, a held load's share included."""
    band_j: float = math.inf
    """What they can take on the landing ground."""
    person_gap_m: float = math.inf
    """From the landing footprint to the nearest person. Negative where it may hold one."""
    hazards: tuple[str, ...] = ()
    """Any of person, hidden, curb, over_band, abrasion and ingress."""
    rank: tuple[float, ...] = ()
    """Compared term by term: of two plans, the one with the lower rank is the better."""
    keeps_load: bool = False
    """The arms hold on to their load, and only the legs carry the fall out."""


@dataclass(frozen=True, slots=True)
class FallFinding:
    """Made once, when no step can catch the robot any more."""

    t_ns: int
    sample_ns: int
    cause: str
    """One sentence for the operator."""
    time_left_s: float
    """The time until the predicted impact."""
    ground: GroundClass | None
    condition: Condition
    plans: tuple[FallPlan, ...]
    """Every open mode, best first."""


@quick
@dataclass(frozen=True, slots=True)
class PeopleView:
    """What is known of people and of a fall, for the other stages."""

    sensing: Sensing = Sensing.UNKNOWN
    tracks: tuple[PersonTrack, ...] = ()
    sight: Sight | None = None
    mode: Collaboration = Collaboration.SEPARATION
    stable_stance: bool = False
    """Both feet down and the capture point at rest between them, for long enough. A handover needs it."""
    hand_over: bool = False
    """The stance is stable, and someone stands still within arm's length in front."""
    topple_reach_m: float = 0.0
    fall: FallPlan | None = None
    """Set from the moment that no step can catch the robot."""
    fall_holding: FallPlan | None = None
    """While a load is held: the best fall from here with the load in the hands."""
    fall_released: FallPlan | None = None
    """While a load is held: the best fall from here with the load let go."""

    def is_clear(self, centre_m: Vec2, radius_m: float, from_ns: int, until_ns: int) -> bool:
        """Whether nobody can be in a disc during that time. Hidden space counts as occupied."""
        if self.sensing is Sensing.CLOSED:
            return True
        if self.sensing is not Sensing.FRESH or self.sight is None:
            return False
        walk_m = WALKING_MPS * max(until_ns - self.sight.t_ns, 0) / NS_PER_S
        return self.sight.sees(centre_m, radius_m + walk_m) and all(
            track.gap_m(centre_m, from_ns, until_ns) > radius_m for track in self.tracks if not track.hidden
        )

    @property
    def release_improves_fall(self) -> bool:
        holding = self.fall_holding
        released = self.fall_released
        return holding is not None and released is not None and released.rank < holding.rank
