"""When to stop for the ground, when to probe it with slow steps, and when to walk on."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ProbePolicy
from surefoot.core.records.terrain import Caution
from surefoot.core.units import NS_PER_S, Vec2

PATCHES_KEPT = 4
"""A zone is as soft as the softest of its last few patches."""
BLIND_STEPS = 4
"""After this many landings in a row that measure nothing, the robot probes."""
MARCHING_S = 2.0
"""A controller that never stands on both feet has stopped once it has stayed in place this long."""


class Surface(NamedTuple):
    """A zone or sub-zone in one condition. The name is None on ground that no zone covers."""

    area_name: str | None
    condition: Condition


@dataclass(frozen=True, slots=True)
class Landing:
    """What one touchdown found."""

    foot: int
    touchdown_ns: int
    zone: str | None
    surfaces: tuple[Surface, ...] = ()
    """Those that hold the sole's estimated centre."""
    inside: bool = False
    """The whole sole is on them, whatever the position's error."""
    load_kg: float = 0.0
    """The payload, at the heavy end of its 3σ."""
    stiffness_n_per_m: float = math.nan
    """Its lower bound; inf on FIRM ground, and NaN where it was not measured."""
    mismatch: str = ""
    doubt: str = ""
    """The estimate's σ spans both admitted and unadmitted ground."""
    refusal: str = ""


class FeltGround:
    """Which surfaces a foot has measured, when, and under what load."""

    def __init__(self, lifetime_s: float) -> None:
        self._lifetime_ns = lifetime_s * NS_PER_S
        self._landings: dict[Surface, list[tuple[int, float]]] = {}
        """Stamps and loads. A landing is dropped once a later one has carried as much."""
        self._touched: tuple[Surface, ...] = ()

    def land(self, landing: Landing) -> None:
        """Near a border, one landing may have missed the surface. The next is a step farther in, and counts."""
        for surface in landing.surfaces:
            if landing.inside or surface in self._touched:
                heavier = [each for each in self._landings.get(surface, ()) if each[1] > landing.load_kg]
                self._landings[surface] = [*heavier, (landing.touchdown_ns, landing.load_kg)]
        self._touched = landing.surfaces

    def felt(self, surface: Surface, t_ns: int, load_kg: float) -> bool:
        return any(
            0 <= t_ns - then_ns <= self._lifetime_ns and load_kg <= then_kg
            for then_ns, then_kg in self._landings.get(surface, ())
        )


class Prober:
    """A mismatch stops the robot, and it goes on once a probing step has measured admitted ground."""

    def __init__(self, policy: ProbePolicy, can_stop: bool) -> None:
        self._policy = policy
        self._can_stop = can_stop
        self._stop = ""
        self._probe = ""
        self._refusals = ["", ""]
        self._unsettled = 0
        self._stopped_ns = -math.inf
        self._stiffness: dict[str | None, list[float]] = {}
        self.ground = FeltGround(policy.felt_for_s)
        self._still_since_ns: int | None = None
        self._anchor: tuple[int, Vec2] | None = None

    @property
    def refusal(self) -> str:
        """Why the ground under a foot is not admitted. It lasts until that foot stands on ground that is."""
        if self._unsettled >= self._policy.max_steps:
            return f"{self._unsettled} steps could not show that this ground is admitted. {self._probe}"
        return self._refusals[0] or self._refusals[1]

    def stiffness(self, zone: str | None) -> float | None:
        """None where it is FIRM, or has yet to be measured."""
        softest = min(self._stiffness.get(zone, ()), default=math.inf)
        return softest if softest < math.inf else None

    def land(self, landing: Landing) -> None:
        measured = not math.isnan(landing.stiffness_n_per_m)
        # A step that was taken in order to stop is no probe, however late its finding comes.
        stopping = bool(self._stop) or landing.touchdown_ns < self._stopped_ns
        if landing.mismatch and not stopping:
            self._stop = landing.mismatch if self._can_stop else ""
            self._probe = landing.mismatch
            self._still_since_ns = self._anchor = None
        if measured:
            self._refusals[landing.foot] = landing.refusal
        if measured and not (landing.doubt or landing.refusal):
            kept = self._stiffness.get(landing.zone, [])[1 - PATCHES_KEPT :]
            self._stiffness[landing.zone] = [*kept, landing.stiffness_n_per_m]
            if not (landing.mismatch or stopping):
                self._probe = ""
                self._unsettled = 0
                self.ground.land(landing)
                return
        self._unsettled += not stopping
        if landing.doubt:
            self._probe = landing.doubt
        elif self._unsettled >= BLIND_STEPS and not self._probe:
            self._probe = "The feet have not measured the ground."

    def moved(self, t_ns: int, position_m: Vec2, speed_mps: float, both_feet: bool) -> None:
        """Follow the robot until it has stopped."""
        if not self._stop:
            return
        policy = self._policy
        if not (both_feet and speed_mps < policy.still_mps):
            self._still_since_ns = None
        elif self._still_since_ns is None:
            self._still_since_ns = t_ns
        if self._anchor is None or not math.dist(position_m, self._anchor[1]) < policy.still_mps * MARCHING_S:
            self._anchor = (t_ns, position_m)
        stood = self._still_since_ns is not None and t_ns - self._still_since_ns >= policy.still_s * NS_PER_S
        if stood or t_ns - self._anchor[0] >= MARCHING_S * NS_PER_S:
            self._stop = ""
            self._stopped_ns = t_ns

    def caution(self, unfelt: str | None) -> tuple[Caution, str]:
        """`unfelt` names an area that a foot is in or may land in next, and that no foot has lately measured."""
        if self._stop:
            return Caution.STOP, self._stop
        if self._probe:
            return Caution.PROBE, self._probe
        if unfelt is not None:
            return Caution.PROBE_IN_STRIDE, f"No foot has lately measured {unfelt}."
        return Caution.WALK, ""

    def snapshot(self) -> dict[str, Any]:
        return {
            "stop": self._stop,
            "probe": self._probe,
            "refusals": list(self._refusals),
            "unsettled": self._unsettled,
            "softest": [[zone, k] for zone in self._stiffness if (k := self.stiffness(zone)) is not None],
        }

    def restore(self, saved: dict[str, Any]) -> None:
        """No ground counts as felt after a restart."""
        self._stop = str(saved["stop"])
        self._probe = str(saved["probe"])
        self._refusals = list(map(str, saved["refusals"]))
        self._unsettled = int(saved["unsettled"])
        self._stiffness = {zone: [float(k)] for zone, k in saved["softest"]}
        self.ground = FeltGround(self._policy.felt_for_s)
