"""When to stop for the ground, when to probe it with slow steps, and when to walk on."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from surefoot.core.policy.terrain import ProbePolicy
from surefoot.core.records.terrain import Caution
from surefoot.core.units import NS_PER_S, Vec2

PATCHES_KEPT = 4
"""A zone is as soft as the softest of its last few patches."""
BLIND_STEPS = 4
"""After this many landings in a row that measure nothing, the robot probes."""
MARCHING_S = 2.0
"""A controller that never stands on both feet has stopped once it has stayed in place this long."""


@dataclass(frozen=True, slots=True)
class Landing:
    """What one touchdown found."""

    foot: int
    touchdown_ns: int
    zone: str | None
    inside: bool
    """The whole sole is in that zone, whatever the position's error."""
    stiffness_n_per_m: float = math.nan
    """Its lower bound; inf on FIRM ground, and NaN where it was not measured."""
    mismatch: str = ""
    doubt: str = ""
    """The estimate's σ spans both admitted and unadmitted ground."""
    refusal: str = ""


class Prober:
    """A mismatch stops the robot, and it goes on once a probing step has measured admitted ground."""

    def __init__(self, policy: ProbePolicy, can_stop: bool) -> None:
        self._policy = policy
        self._can_stop = can_stop
        self._stop = self._probe = ""
        self._refusals = ["", ""]
        self._unsettled = 0
        self._stopped_ns = -math.inf
        self._stiffness: dict[str | None, list[float]] = {}
        self._probed: set[str | None] = set()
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

    def probed(self, zone: str | None) -> bool:
        return zone in self._probed

    def keep(self, zones: Collection[str | None]) -> None:
        """Forget the zones that have been left, so that coming back to one probes it again."""
        self._probed.intersection_update(zones)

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
                if landing.inside:
                    self._probed.add(landing.zone)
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

    def caution(self, entering: Collection[str | None]) -> tuple[Caution, str]:
        """`entering` names the zones that a foot is in, or may land in next."""
        if self._stop:
            return Caution.STOP, self._stop
        if self._probe:
            return Caution.PROBE, self._probe
        for zone in entering:
            if zone not in self._probed:
                return Caution.PROBE, f"No foot has measured {'this ground' if zone is None else zone} yet."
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
        """No zone counts as probed after a restart."""
        self._stop = str(saved["stop"])
        self._probe = str(saved["probe"])
        self._refusals = list(map(str, saved["refusals"]))
        self._unsettled = int(saved["unsettled"])
        self._stiffness = {zone: [float(k)] for zone, k in saved["softest"]}
        self._probed = set()
