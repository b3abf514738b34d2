"""Speed and separation monitoring: how fast the robot may go among the people that it knows of."""

import cmath
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.core.numerics.quick import quick
from surefoot.core.records.people import WALKING_MPS, PersonTrack, Sight
from surefoot.core.units import Vec2, Vec3
from surefoot.guard.rules.collaboration.envelope import Envelope

_RECOIL_M = 0.75
_UNLIMITED = (math.inf, math.inf, math.inf)
_AXIS_PARTS = (0.9, 0.9, math.sqrt(1.0 - 0.9**2))
"""Of the speed allowed toward a sector, what each limit gets, so that a diagonal command keeps to it too."""


@quick
@dataclass(frozen=True, slots=True)
class Neighbour:
    """A tracked person, as the robot finds them."""

    track: PersonTrack
    distance_m: float
    """From the robot's axis to the person's centre, less 3σ."""
    speed_mps: float
    place_m: Vec2
    direction_rad: float
    """From the robot, in the world."""
    heading_rad: float
    """The robot's."""
    sight: Sight

    @property
    def bearing_rad(self) -> float:
        """From the robot's heading."""
        return math.remainder(self.direction_rad - self.heading_rad, math.tau)

    @property
    def approach_mps(self) -> float:
        """The person's own speed toward the robot."""
        vx, vy = self.track.velocity_mps
        return -(vx * math.cos(self.direction_rad) + vy * math.sin(self.direction_rad))

    @property
    def pinned(self) -> bool:
        """The scan shows no room for them to recoil. They hide what is behind them, so look past each shoulder."""
        behind = cmath.rect(1.0, self.direction_rad)
        aside_m = 3.0 * self.track.radius_m
        beside = (complex(*self.place_m) + behind * complex(_RECOIL_M, side) for side in (-aside_m, aside_m))
        return not all(self.sight.sees((point.real, point.imag), 0.0) for point in beside)

    @property
    def worst_approach_mps(self) -> float:
        """Low only for someone who leaves: one who stands may set off sooner than a biped can stop."""
        return self.speed_mps if self.track.lost else self.approach_mps + 3.0 * self.track.sigma_velocity_mps


def neighbour(track: PersonTrack, origin_m: Vec2, heading_rad: float, sight: Sight, t_ns: int) -> Neighbour:
    place_m = track.position_at(t_ns)
    dx = place_m[0] - origin_m[0]
    dy = place_m[1] - origin_m[1]
    distance_m = math.hypot(dx, dy) - (track.radius_at(t_ns) - track.radius_m)
    speed_mps = math.hypot(*track.velocity_mps)
    if track.lost:
        speed_mps = max(speed_mps, WALKING_MPS)
    return Neighbour(track, distance_m, speed_mps, place_m, math.atan2(dy, dx), heading_rad, sight)


def shares(envelope: Envelope, person: Neighbour) -> Vec3:
    """The share of its speed that one person leaves the robot: forward, backward and sideways."""
    bearing = abs(person.bearing_rad)
    # Each limit also governs commands up to 45° to either side of its axis.
    forward, backward, sideways = (
        envelope.share(person.distance_m, person.speed_mps, max(math.cos(max(off - math.pi / 4, 0.0)), 0.0))
        for off in (bearing, math.pi - bearing, abs(bearing - math.pi / 2))
    )
    return (forward, backward, sideways)


def speeds_among(
    envelope: Envelope, people: Sequence[Neighbour], full_mps: float, contact_mps: Vec2, topple_m: float
) -> Vec3:
    """Forward, backward and sideways. `full_mps` is what the ground and the load allow. Give the nearest people first.

    Where separation allows less, force limiting allows a creep at the closing speed `contact_mps` (free,
    then pinned), but not within topple reach: a fall is over every force limit.
    """
    speeds = _UNLIMITED
    for person in people:
        # Walking straight at someone leaves the least share, so most of a crowd needs no second look.
        least = envelope.share(person.distance_m, person.speed_mps)
        if least >= 1.0 or max(0.0, least * full_mps) >= max(speeds):
            continue
        separated = [
            math.inf if share >= 1.0 else max(0.0, share * full_mps) for share in shares(envelope, person)
        ]
        if all(map(operator.ge, separated, speeds)):
            continue
        creep = 0.0
        if person.distance_m - person.track.radius_m > topple_m:
            creep = min(max(contact_mps[person.pinned] - max(person.worst_approach_mps, 0.0), 0.0), full_mps)
        forward, backward, sideways = (
            min(speed, max(own, creep)) for speed, own in zip(speeds, separated, strict=True)
        )
        speeds = (forward, backward, sideways)
    return speeds


def speeds_toward_hidden(
    envelope: Envelope,
    sight: Sight,
    heading_rad: float,
    full_mps: float,
    contact_mps: float,
    nearest_m: float,
) -> Vec3:
    """Someone may stand wherever the scan did not see. That limits motion toward there, and no other.

    The robot may creep at `contact_mps`, and goes no nearer than `nearest_m` at any speed.
    """
    still_m = envelope.owed_m(0.0)
    full_m = envelope.owed_m()
    width = math.tau / len(sight.visible_m)
    speeds = list(_UNLIMITED)
    for sector, visible_m in enumerate(sight.visible_m):
        if visible_m < max(full_m, nearest_m):
            bearing = sight.heading_rad - heading_rad - math.pi + (sector + 0.5) * width
            separated = (visible_m - still_m) / (full_m - still_m) * full_mps
            allowed = max(separated, min(contact_mps, full_mps)) if visible_m > nearest_m else 0.0
            cos = math.cos(bearing)
            for axis, toward in enumerate((cos, -cos, abs(math.sin(bearing)))):
                if toward > 1e-9 and not (speed := _AXIS_PARTS[axis] * (allowed / toward)) >= speeds[axis]:
                    speeds[axis] = speed
    return (speeds[0], speeds[1], speeds[2])
