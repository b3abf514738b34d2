"""Ranks the ways in which a falling robot can still choose to land."""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from surefoot.core.frame import Hints
from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.people import FallMode, FallPlan, PeopleView, PersonTrack, Sensing
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import Surroundings
from surefoot.core.units import Vec2, to_ns
from surefoot.guard.people.fall_modes import (
    ARMS_BUSY,
    BACKWARD_RAD,
    CARRY,
    HALF_WIDTH,
    LEAST_REACH,
    MODES,
    Manoeuvre,
)
from surefoot.guard.people.pad_bands import PadImpact, landing
from surefoot.guard.people.topple import Topple

_SPOTS = (0.25, 0.5, 0.75, 1.0)
"""The footprint is a row of discs, at these shares of a mode's reach."""
_NEAR_M = 0.5
"""Within this of someone, a wider berth outranks a softer landing."""
_TRUNK_AHEAD_S = 0.25
"""The trunk's lean is looked at this far ahead, at its present rate of turn."""
_SWEPT_TILT_RAD = math.radians(30)
_APART_RAD = math.radians(60)


@dataclass(frozen=True, slots=True, kw_only=True)
class Falling:
    """A fall that has begun, or one that is supposed."""

    t_ns: int
    feet_m: Vec2
    heading_rad: float
    direction_rad: float
    """The way that the robot is going down, in the world."""
    outrun_m: float
    """The distance from the feet to the capture point."""
    speed_mps: float
    time_left_s: float
    people: PeopleView
    surroundings: Surroundings
    felt_soft: bool = False
    hints: Hints | None = None
    load_kg: float = 0.0
    load_height_m: float = 0.0
    arms_free: bool = True
    swept: bool = False
    """The feet have gone from under the robot, and give it nothing to push against."""


def swept_direction(state: BodyState, outrun_rad: float) -> float | None:
    """The way that the trunk is going down, if that is backward and not after the capture point.

    That is a slip: the robot's mass goes on with its feet, and it lands on its back.
    """
    up = state.world_from_base[:, 2]
    x, y, _ = up + _TRUNK_AHEAD_S * np.cross(state.world_from_base @ state.angular_velocity_radps, up)
    trunk_rad = math.atan2(y, x)
    backward = math.cos(trunk_rad - state.heading_rad) < 0.0
    apart = math.cos(trunk_rad - outrun_rad) < math.cos(_APART_RAD)
    onward = math.cos(outrun_rad - state.heading_rad) > math.cos(BACKWARD_RAD)
    return trunk_rad if backward and onward and apart and up[2] < math.cos(_SWEPT_TILT_RAD) else None


class Passer(NamedTuple):
    from_feet_m: float
    """The nearest that they come to the robot's feet."""
    last_ns: int
    track: PersonTrack


class FallDirectionArbiter:
    """People come first, then hidden space, curbs, the pads' band, other hazards, the head, and last the energy."""

    def __init__(self, topple: Topple, policy: FallPolicy) -> None:
        self._topple = topple
        self._policy = policy

    def rank(self, fall: Falling) -> tuple[FallPlan, ...]:
        """Every mode that the fall's direction and the load leave open, best first. CROUCH always is."""
        off_rad = abs(math.remainder(fall.direction_rad - fall.heading_rad, math.tau))
        passers = self._passers(fall)
        plans = (
            self._plan(fall, manoeuvre, passers)
            for manoeuvre in MODES
            if manoeuvre.nearest_rad <= off_rad <= manoeuvre.farthest_rad
            and (fall.arms_free or manoeuvre.mode is not FallMode.FOREARMS)
            and (not fall.swept or manoeuvre.mode is FallMode.CROUCH)
        )
        return tuple(sorted(plans, key=lambda plan: plan.rank))

    def _plan(self, fall: Falling, manoeuvre: Manoeuvre, passers: list[Passer]) -> FallPlan:
        """Where one manoeuvre lands, how hard, and its rank. Ranks compare in order, and the lower is better."""
        topple = self._topple
        reach_m = max(CARRY * fall.outrun_m, LEAST_REACH * topple.reach_m) + manoeuvre.reach * topple.reach_m
        radius_m = HALF_WIDTH * topple.reach_m
        places = [_along(fall, share * reach_m) for share in _SPOTS]
        load_j = fall.load_kg * (topple.gravity_mps2 * fall.load_height_m + fall.speed_mps**2 / 2.0)
        # The pads take a share of m·g·z + m·v²/2, of the robot and of its load.
        energy_j = manoeuvre.energy * (topple.energy_j + topple.mass_kg * fall.speed_mps**2 / 2.0 + load_j)
        grounds = [self._landing(fall, place, radius_m) for place in places]
        band_j = min(ground.band_j for ground in grounds)
        hazards = {hazard for ground in grounds for hazard in ground.hazards}
        gap_m = _gap_m(fall, reach_m, passers) - radius_m
        people = fall.people
        seen = people.sensing is Sensing.CLOSED or (
            people.sensing is Sensing.FRESH
            and people.sight is not None
            and all(people.sight.sees(place, radius_m) for place in places)
        )
        rank = (
            -min(gap_m, _NEAR_M),
            0.0 if seen and gap_m >= _NEAR_M else reach_m,
            float("curb" in hazards),
            max(energy_j / band_j, 1.0),
            float(len(hazards)),
            manoeuvre.head * (1.0 if fall.arms_free else ARMS_BUSY),
            manoeuvre.energy,
        )
        found = {"person": gap_m <= 0.0, "hidden": not seen, "over_band": energy_j > band_j}
        named = tuple(sorted(hazards | {name for name, present in found.items() if present}))
        return FallPlan(
            manoeuvre.mode,
            fall.direction_rad,
            reach_m,
            energy_j,
            band_j,
            gap_m,
            named,
            rank,
            not fall.arms_free,
        )

    def _landing(self, fall: Falling, place: Vec2, radius_m: float) -> PadImpact:
        footing = fall.surroundings.footing(*place)
        edge_m = fall.surroundings.edge_m(*place, radius_m)
        return landing(
            self._policy,
            footing.ground_class,
            footing.condition,
            felt_soft=fall.felt_soft,
            edge_m=edge_m,
            hints=fall.hints,
        )

    def _passers(self, fall: Falling) -> list[Passer]:
        """Everyone in sight until the trunk is down, the nearest first."""
        topple = self._topple
        settling_s = math.sqrt(topple.com_height_m / topple.gravity_mps2)
        until_ns = fall.t_ns + to_ns(fall.time_left_s + settling_s)
        passers = []
        for track in fall.people.tracks:
            if not track.hidden:
                # Someone who stands has a velocity that is only noise.
                last_ns = fall.t_ns if track.standing else until_ns
                passers.append(Passer(track.gap_m(fall.feet_m, fall.t_ns, last_ns), last_ns, track))
        return sorted(passers, key=lambda passer: passer.from_feet_m)


def _gap_m(fall: Falling, reach_m: float, passers: list[Passer]) -> float:
    """The least distance from the footprint's centre line to a person."""
    gap_m = math.inf
    for from_feet_m, last_ns, track in passers:
        if from_feet_m - reach_m >= gap_m:
            break
        for t_ns in {fall.t_ns, (fall.t_ns + last_ns) // 2, last_ns}:
            place = complex(*track.position_at(t_ns)) - complex(*fall.feet_m)
            ahead_m = min(max((place * cmath.rect(1.0, -fall.direction_rad)).real, 0.0), reach_m)
            gap_m = min(gap_m, track.gap_m(_along(fall, ahead_m), fall.t_ns, last_ns))
    return gap_m


def _along(fall: Falling, distance_m: float) -> Vec2:
    """The point this far from the feet, in the direction of the fall."""
    place = complex(*fall.feet_m) + cmath.rect(distance_m, fall.direction_rad)
    return (place.real, place.imag)
