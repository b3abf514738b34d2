"""Finds a fix that leaves dead reckoning slowly, with no jump.

Each fix moves the position a little. Those corrections, summed since some earlier moment, are how far the fix has
left the dead reckoning that began at that moment. A mark is kept for each of several such moments.
"""

import cmath
import math
from collections import deque
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple

from surefoot.core.policy.localisation import LocalisationPolicy
from surefoot.core.units import SIGMAS
from surefoot.guard.state.doubt import Doubt

MARKS = 10
UNCHECKED_M = 0.25
"""The most that a fix is taken to have drifted while dead reckoning was too unsure to check it."""


@dataclass(slots=True)
class Totals:
    """Sums since the start of the walk. Vectors are x + iy on the site."""

    elapsed_s: float = 0.0
    moved_m: complex = 0j
    corrected_m: complex = 0j
    corrected_rad: float = 0.0
    jumped_m: complex = 0j
    """Jumps that were accepted. They are no drift, but the place before them may still be the true one."""
    unchecked_m: float = 0.0
    """How far the fix may have drifted unseen, during losses and restarts."""
    scatter_m2: float = 0.0
    bias_m: float = 0.0
    heading_rad: float = 0.0
    """The last three are dead reckoning's errors, as in `Doubt`."""


@dataclass(frozen=True, slots=True)
class Departure:
    """How far a failed fix has led the position, and the doubt of the position with that taken back."""

    by_m: complex
    by_rad: float
    doubt: Doubt


class Spread(NamedTuple):
    """How far the position may be from any dead reckoning that began within the window."""

    farthest_m: float
    across_m: float
    """The most that it may be to either side of `travel_rad`."""
    travel_rad: float
    """The way that the robot has gone within the window."""


class DriftWatch:
    def __init__(self, policy: LocalisationPolicy) -> None:
        self._window_s = policy.drift_window_s
        self._stride_sigma = policy.stride_sigma
        self.totals = Totals()
        self._marks: deque[tuple[Totals, float, float]] = deque()
        """Oldest first, each with the σ of place and heading that the fix then had."""

    def count(self, by_m: complex, by_rad: float, reckoned: Doubt, fix_sigma_m: float) -> None:
        """Add a correction that a fix made to dead reckoning, whose doubt was `reckoned`."""
        self.totals.corrected_rad += by_rad
        # After a long loss or a gap, the correction is dead reckoning's own error and says nothing of the fix.
        if reckoned.sigma_m < SIGMAS * fix_sigma_m:
            self.totals.corrected_m += by_m
            self.totals.scatter_m2 += abs(reckoned.swept_m) ** 2
        else:
            self.totals.unchecked_m += min(reckoned.sigma_m, UNCHECKED_M)

    def mark(self, doubt: Doubt) -> None:
        """Call it after each trusted fix, with the position's doubt."""
        marks = self._marks
        now_s = self.totals.elapsed_s
        if not marks or now_s - marks[-1][0].elapsed_s >= self._window_s / MARKS:
            marks.append((replace(self.totals), doubt.sigma_m, doubt.heading_rad))
        while now_s - marks[0][0].elapsed_s > self._window_s:
            marks.popleft()

    def forget(self) -> None:
        self._marks.clear()

    def spread(self) -> Spread:
        now = self.totals
        now_m = now.corrected_m + now.jumped_m
        travel_rad = cmath.phase(now.moved_m - self._marks[0][0].moved_m) if self._marks else 0.0
        into_travel = cmath.rect(1.0, -travel_rad)
        farthest_m = 0.0
        across_m = 0.0
        for then, _, _ in self._marks:
            apart_m = (now_m - then.corrected_m - then.jumped_m) * into_travel
            unchecked_m = now.unchecked_m - then.unchecked_m
            farthest_m = max(farthest_m, abs(apart_m) + unchecked_m)
            across_m = max(across_m, abs(apart_m.imag) + unchecked_m)
        return Spread(farthest_m, across_m, travel_rad)

    def departure(self, doubt: Doubt) -> Departure | None:
        """From the oldest mark that the fix has left by over 3σ. `doubt` is the position's now.

        place:    σ² = σ_now² + σ_then² + Δscatter + Δbias² + D²·(σ_heading² + σ_stride²), after a distance D
        heading:  σ² = σ_now² + σ_then² + Δheading²
        The reckoning takes its heading from the fix, so the gyro's drift widens only the second test.
        """
        now = self.totals
        sigma_m = doubt.sigma_m
        sigma_rad = doubt.heading_rad
        per_metre = math.hypot(sigma_rad, self._stride_sigma)
        for then, then_m, then_rad in self._marks:
            by_m = now.corrected_m - then.corrected_m
            by_rad = now.corrected_rad - then.corrected_rad
            distance_m = abs(now.moved_m - then.moved_m)
            reckoned_m = math.sqrt(
                then_m**2
                + (now.scatter_m2 - then.scatter_m2)
                + (now.bias_m - then.bias_m) ** 2
                + (distance_m * per_metre) ** 2
            )
            reckoned_rad = math.hypot(then_rad, now.heading_rad - then.heading_rad)
            left_place = abs(by_m) > SIGMAS * math.hypot(sigma_m, reckoned_m)
            left_heading = abs(by_rad) > SIGMAS * math.hypot(sigma_rad, reckoned_rad)
            if left_place or left_heading:
                # A heading that went wrong steadily has led the place aside by half its error times the distance.
                unsure_m = (self.spread().farthest_m + abs(by_rad) * distance_m / 2) / SIGMAS
                taken_back = Doubt((reckoned_m + unsure_m) ** 2, 0.0, reckoned_rad + abs(by_rad) / SIGMAS)
                return Departure(by_m, by_rad, taken_back)
        return None

    def snapshot(self) -> dict[str, Any]:
        marks = [[_plain(then), sigma_m, sigma_rad] for then, sigma_m, sigma_rad in self._marks]
        return {"totals": _plain(self.totals), "marks": marks}

    def restore(self, saved: dict[str, Any]) -> None:
        self.totals = _totals(saved["totals"])
        self._marks = deque((_totals(then), float(m), float(rad)) for then, m, rad in saved["marks"])
        if not all(
            math.isfinite(sigma_m + sigma_rad) and then.scatter_m2 <= self.totals.scatter_m2
            for then, sigma_m, sigma_rad in self._marks
        ):
            raise ValueError("marks")


def _plain(totals: Totals) -> list[Any]:
    return [[each.real, each.imag] if isinstance(each, complex) else each for each in astuple(totals)]


def _totals(saved: list[Any]) -> Totals:
    values: list[Any] = [
        complex(*each) if isinstance(zero, complex) else float(each)
        for each, zero in zip(saved, astuple(Totals()), strict=True)
    ]
    if not math.isfinite(abs(sum(values))):
        raise ValueError("totals")
    return Totals(*values)
