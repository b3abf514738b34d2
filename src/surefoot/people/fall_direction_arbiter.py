"""Ranks the ways to fall."""

import cmath
import math
from dataclasses import dataclass

from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition
from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.people import FallMode, FallPlan, PeopleView, Sensing
from surefoot.core.records.terrain import Surroundings
from surefoot.core.units import Vec2, to_ns
from surefoot.people.fall_modes import MODES, Manoeuvre
from surefoot.people.pad_bands import landing
from surefoot.people.topple import Topple

_SPOTS = (0.25, 0.5, 0.75, 1.0)
"""The footprint is a row of discs, at these shares of a mode's reach."""
_NEAR_M = 0.5
"""Within this of someone, a wider berth outranks a softer landing."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Falling:
    """A fall that has begun, or one that is supposed."""

    t_ns: int
    feet_m: Vec2
    heading_rad: float
    direction_rad: float
    """The way that the robot is going down, in the world."""
    outrun_m: float
    """From the feet to the capture point."""
    speed_mps: float
    time_left_s: float
    people: PeopleView
    surroundings: Surroundings
    felt_soft: bool = False
    hints: Hints | None = None
    load_kg: float = 0.0
    load_height_m: float = 0.0
    arms_free: bool = True


class FallDirectionArbiter:
    """People come first, then hidden space, curbs, the pads' band, and last the share of that band used."""

    def __init__(self, topple: Topple, policy: FallPolicy) -> None:
        self._topple, self._policy = topple, policy

    def rank(self, fall: Falling) -> tuple[FallPlan, ...]:
        """Every mode that the fall's direction and the load leave open, best first. CROUCH always is."""
        plans = []
        for manoeuvre in MODES:
            off = math.remainder(fall.direction_rad - fall.heading_rad - manoeuvre.axis_rad, math.tau)
            if abs(off) <= manoeuvre.open_rad and (fall.arms_free or manoeuvre.mode is not FallMode.FOREARMS):
                plans.append(self._plan(fall, manoeuvre, fall.direction_rad - manoeuvre.steering * off))
        return tuple(sorted(plans, key=lambda plan: plan.rank))

    def _plan(self, fall: Falling, manoeuvre: Manoeuvre, direction_rad: float) -> FallPlan:
        topple = self._topple
        reach_m = manoeuvre.reach * topple.reach_m + manoeuvre.carry * fall.outrun_m
        radius_m = manoeuvre.half_width * topple.reach_m
        spots = [complex(*fall.feet_m) + cmath.rect(share * reach_m, direction_rad) for share in _SPOTS]
        places = [(spot.real, spot.imag) for spot in spots]

        load_j = fall.load_kg * (topple.gravity_mps2 * fall.load_height_m + fall.speed_mps**2 / 2.0)
        energy_j = manoeuvre.energy * (topple.energy_j + topple.mass_kg * fall.speed_mps**2 / 2.0 + load_j)
        band_j, hazards = math.inf, set[str]()
        for place in places:
            footing = fall.surroundings.footing(*place)
            ground = landing(
                self._policy,
                footing.ground_class,
                footing.condition if footing.ground_class else Condition.UNKNOWN,
                felt_soft=fall.felt_soft,
                edge_m=fall.surroundings.edge_m(*place, radius_m),
                hints=fall.hints,
            )
            band_j, hazards = min(band_j, ground.band_j), hazards | ground.hazards

        people, until_ns = fall.people, fall.t_ns + to_ns(fall.time_left_s + manoeuvre.landing_s)
        gaps = (
            t.gap_m(place, fall.t_ns, until_ns) for t in people.tracks if not t.hidden for place in places
        )
        gap_m = min(gaps, default=math.inf) - radius_m
        seen = people.sensing is Sensing.CLOSED or (
            people.sensing is Sensing.FRESH
            and people.sight is not None
            and all(people.sight.sees(place, radius_m) for place in places)
        )
        found = {"person": gap_m <= 0.0, "hidden": not seen, "over_band": energy_j > band_j}
        hazards.update(name for name, present in found.items() if present)
        rank = (
            -min(gap_m, _NEAR_M),
            0.0 if seen else reach_m,
            float("curb" in hazards),
            float("over_band" in hazards),
            energy_j / band_j * (1.0 + 0.1 * len(hazards & {"abrasion", "ingress"})),
        )
        direction_rad = math.remainder(direction_rad, math.tau)
        return FallPlan(
            manoeuvre.mode,
            direction_rad,
            reach_m,
            energy_j,
            band_j,
            gap_m,
            tuple(sorted(hazards)),
            rank,
            not fall.arms_free,
        )
