"""The truth of each stance: how far the foot slid and sank, and how hard it was to lift."""

import math
from dataclasses import dataclass
from typing import Any

from surefoot.core.kinds import SIDES, Side
from surefoot.core.units import Vec2, to_ns
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.scenarios.grounds import Ground
from surefoot.sim.world import soil
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import TICK_NS, World

TOUCHING_SHARE = 0.025
LOADED_SHARE = 0.1
FULL_SHARE = 0.85
"""Of the empty robot's weight."""
LANDING_NS = to_ns(0.04)
CLEAR_NS = to_ns(0.1)
BOUNCE_NS = to_ns(0.03)
"""A foot that has been clear for longer than this lands anew."""
ONSET_M = 0.001
REST_M, REST_NS = 0.0003, to_ns(0.04)
"""A sole that drags less than this far in this long is at rest."""
LONG_SLIDE_M = 0.02


@dataclass(slots=True)
class StanceTruth:
    foot: Side
    t_start_ns: int
    """First contact."""
    position_m: Vec2
    ground: Ground
    t_loaded_ns: int | None = None
    t_end_ns: int = 0
    slide_m: float = 0.0
    """The farthest that the sole dragged while it was loaded."""
    slide_after_landing_m: float = 0.0
    """The same from 40 ms after it took load."""
    stirred_ns: int | None = None
    """When that passed 1 mm."""
    onset_ns: int | None = None
    """When it passed 1 mm from where the sole last rested, before it came to 20 mm."""
    friction: float = math.inf
    """The least under the loaded sole."""
    peak_load_n: float = 0.0
    sinkage_m: float = 0.0
    """Under the undisturbed ground, when the load first reached 85% of the robot's weight."""
    full_load_n: float = 0.0
    """The load at that instant."""
    deepest_m: float = 0.0
    suction_n: float = 0.0


@dataclass(slots=True)
class _Watch:
    stance: StanceTruth
    slid: complex = 0j
    landed: complex = 0j
    last: complex = 0j
    mark: complex = 0j
    marked_ns: int = 0
    rested: complex | None = 0j
    """Where the sole last rested, until it has left there."""
    printed: bool = False


class Stances(WorldPart):
    def __init__(self) -> None:
        self.finished: list[StanceTruth] = []
        self._watches: list[_Watch | None] = [None, None]
        self._told = self._prints = 0

    @property
    def all(self) -> list[StanceTruth]:
        return [*self.finished, *(watch.stance for watch in self._watches if watch)]

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns, weight_n = world.t_ns, world.mass_kg * world.gravity_mps2
        for foot, totals in enumerate(world.soles.tolist()):
            load_n, watch = totals[soil.FORCE + 2], self._watches[foot]
            slid = complex(totals[soil.SLID], totals[soil.SLID + 1])
            if watch and load_n > TOUCHING_SHARE * weight_n and t_ns - watch.stance.t_end_ns > BOUNCE_NS:
                self.finished.append(watch.stance)
                watch = None
            if watch is None:
                if load_n > TOUCHING_SHARE * weight_n:
                    x, y, _ = world.data.site_xpos[world.sites[SOLES[foot]]].tolist()
                    stance = StanceTruth(
                        SIDES[foot], t_ns, (x, y), world.terrain.ground_at(x, y), t_end_ns=t_ns
                    )
                    self._watches[foot] = _Watch(stance, last=slid)
                continue
            stance, moved, watch.last = watch.stance, slid - watch.last, slid
            if load_n > LOADED_SHARE * weight_n:
                _follow(watch, t_ns, moved, totals, weight_n)
            if load_n > TOUCHING_SHARE * weight_n:
                stance.t_end_ns = t_ns
            elif t_ns - stance.t_end_ns == TICK_NS and stance.ground.rim and not watch.printed:
                self._leave_print(world, foot, watch)
            elif -load_n > stance.suction_n:
                stance.suction_n = -load_n
            elif t_ns - stance.t_end_ns > CLEAR_NS and load_n >= 0.0:
                self._watches[foot] = None
                self.finished.append(stance)

    def truth(self, world: World) -> list[object]:
        new, self._told = self.finished[self._told :], len(self.finished)
        return list(new)

    def _leave_print(self, world: World, foot: int, watch: _Watch) -> None:
        """The snow that a foot displaced stands in a rim around its print, for that foot to clear."""
        site, size, prints = world.sites[SOLES[foot]], world.robot.soles, world.terrain.footprints
        (x, y, _), turn = world.data.site_xpos[site], world.data.site_xmat[site]
        rim_m = watch.stance.ground.rim * watch.stance.deepest_m
        prints[self._prints % len(prints)] = (
            x,
            y,
            turn[0],
            turn[3],
            size.length_m / 2,
            size.width_m / 2,
            rim_m,
        )
        self._prints, watch.printed = self._prints + 1, True


def _find_onset(watch: _Watch, t_ns: int, moved: complex) -> None:
    stance = watch.stance
    if stance.stirred_ns is None and abs(watch.landed) > ONSET_M:
        stance.stirred_ns = t_ns
    if t_ns - watch.marked_ns >= REST_NS and stance.slide_after_landing_m < LONG_SLIDE_M:
        watch.rested = watch.landed - moved
    if abs(watch.landed - watch.mark) > REST_M:
        watch.mark, watch.marked_ns = watch.landed, t_ns
    if watch.rested is not None and abs(watch.landed - watch.rested) > ONSET_M:
        stance.onset_ns, watch.rested = t_ns, None


def _follow(watch: _Watch, t_ns: int, moved: complex, totals: list[float], weight_n: float) -> None:
    stance, load_n = watch.stance, totals[soil.FORCE + 2]
    if stance.t_loaded_ns is None:
        stance.t_loaded_ns = t_ns
    if moved:
        watch.slid += moved
        stance.slide_m = max(stance.slide_m, abs(watch.slid))
        if t_ns - stance.t_loaded_ns >= LANDING_NS:
            watch.landed += moved
            stance.slide_after_landing_m = max(stance.slide_after_landing_m, abs(watch.landed))
            _find_onset(watch, t_ns, moved)
    if totals[soil.FRICTION] < stance.friction:
        stance.friction = totals[soil.FRICTION]
    if totals[soil.SINKAGE] > stance.deepest_m:
        stance.deepest_m = totals[soil.SINKAGE]
    if load_n > stance.peak_load_n:
        stance.peak_load_n = load_n
        if not stance.full_load_n and load_n > FULL_SHARE * weight_n:
            stance.sinkage_m, stance.full_load_n = totals[soil.SINKAGE], load_n
