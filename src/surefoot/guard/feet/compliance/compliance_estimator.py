"""Fits the ground under each touchdown, from first contact to full load.

The swing gives the force sensor's zero and noise. The loading ramp is kept until the load stops growing, then
turned into a curve of force against sinkage (`loading_curve`), which `patch_fit` classifies.
"""

import math
from typing import NamedTuple

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.core.units import Array, Vec2, Vec3
from surefoot.guard.feet.compliance import ramp_rows
from surefoot.guard.feet.compliance.first_contact import SwingForce, first_contact, swing_force
from surefoot.guard.feet.compliance.loading_curve import LoadingCurve
from surefoot.guard.feet.compliance.patch_fit import DISAGREE, Fields, dug_in, fit_patch
from surefoot.guard.feet.sole_rows import EPSILON_S, FZ, ROLL_Z, Memory, T, Touchdown, X, Z, memory
from surefoot.guard.feet.step_detector import sole_speed
from surefoot.guard.feet.trail import LatestRows, ThinnedRows

FULL_SHARE = 0.85
"""A load over this share of the weight is full once it stops growing for `SETTLE_S`. A lighter one waits `PLATEAU_S`.
"""
SETTLE_S = 0.04
PLATEAU_S = 0.25
REFIT_GROWTH = 1.15
"""A patch is fitted again once the load is this many times that of the last fit."""
SLOW_REFIT_GROWTH = 1.05
SLOW_S = 2.0
"""A ramp this long is a test of the ground, with no gait to shake the load, and is followed to its top."""
PRINT_M = 0.06
"""A sole this near to where it last stood is in the same print."""
NOWHERE = (math.nan, math.nan, math.nan)


class _Footprint(NamedTuple):
    bearing_m: Vec3
    found: Fields


@lean_kernel
def _until_full_load(state: Memory, rows: Array, weight_n: float) -> tuple[int, bool]:
    """Read rows until the load has settled at a level worth fitting. Returns the rows read, and whether it has.

    Loads are shares of the weight: `load` is filtered over 10 ms, `grown` is its level when it last rose by 4%
    (at `grew_s`), and `fitted` its level at the last fit. Once `done`, the stance has had its last fit.
    """
    m = state[0]
    for index in range(len(rows)):
        t = rows[index, T]
        share = rows[index, FZ] / weight_n
        if not math.isfinite(share):
            continue
        m["load"] += (share - m["load"]) * (t - m["t"]) / (t - m["t"] + 0.01)
        m["t"] = t
        m["peak"] = max(m["peak"], m["load"])
        if m["load"] > m["grown"] + 0.04:
            m["grown"] = m["load"]
            m["grew_s"] = t
        wait_s = SETTLE_S if m["load"] >= FULL_SHARE else PLATEAU_S
        slow = t - m["start_s"] > SLOW_S
        heavier = not m["done"] and m["load"] > (SLOW_REFIT_GROWTH if slow else REFIT_GROWTH) * m["fitted"]
        if heavier and m["load"] >= m["fit_share"] and t - m["grew_s"] + EPSILON_S >= wait_s:
            m["fitted"] = m["grown"] = m["load"]
            m["done"] = m["load"] >= (1.0 if slow else FULL_SHARE)
            return index + 1, True
    return len(rows), False


class GroundComplianceEstimator:
    """Makes one foot's patches. A patch made under part of the weight is made again if the load then grows."""

    def __init__(self, policy: FeetPolicy, sole_m: Vec2 | None) -> None:
        self._policy = policy.compliance
        self._max_gap_s = policy.contact.max_gap_s
        self._swing_share = policy.contact.swing_share_per_mps
        self._sole_m = sole_m
        self._swing = LatestRows(4096)
        self._ramp = ThinnedRows(2048)
        progress = ("t", "load", "peak", "grown", "grew_s", "fitted", "start_s", "done")
        self._state = memory(fit_share=self._policy.fit_share, **dict.fromkeys(progress, 0.0))
        self._fresh = self._state.copy()
        self._approach = self._swing.rows
        self.swing_force = SwingForce(0.0, 0.0)
        self._swung = False
        self._footprint: _Footprint | None = None
        self._last_footprint: _Footprint | None = None
        self.curve: LoadingCurve | None = None
        self.contact_m: Vec3 = NOWHERE
        self.bearing_m: Vec3 = NOWHERE

    def swing(self, rows: Array) -> None:
        """Keep rows of the swing, since first contact comes before the force crosses the touchdown threshold."""
        self._swing.add(rows)

    def begin(self, touchdown: Touchdown, row: Array) -> None:
        """Start a stance at this row, and read the force's zero and noise from the swing that led to it."""
        self._touchdown = touchdown
        self.curve = None
        self._last_footprint = self._footprint
        self._approach = self._swing.rows[: None if touchdown.seen else 0].copy()
        self._swing.clear()
        self._ramp.clear()
        self._state[:] = self._fresh
        self._state["t"] = self._state["start_s"] = self._state["grew_s"] = touchdown.t_s
        last = self.swing_force if self._swung else None
        floor_n = self._policy.noise_share * touchdown.weight_n
        self.swing_force = swing_force(self._approach[:, FZ], self._approach[:, Z], floor_n, last)
        self._swung |= touchdown.seen
        self.contact_m = _position_m(row)
        self.bearing_m = NOWHERE

    def advance(self, rows: Array) -> tuple[int, GroundPatch | None]:
        """Takes rows of the stance up to the next patch. Returns how many it took, and that patch."""
        taken, full = _until_full_load(self._state, rows, self._touchdown.weight_n)
        if full or not self._state[0]["done"]:
            self._ramp.add(rows[:taken])
        return taken, self._make_patch(self._ramp.rows) if full else None

    def finish(self) -> GroundPatch | None:
        """At lift-off: the patch of a load that never settled, if there was one."""
        peak = self._state[0]["peak"]
        fitted = self._state[0]["fitted"]
        if self._state[0]["done"] or 0 < peak <= REFIT_GROWTH * fitted:
            return None
        rows = self._ramp.rows
        heavy = np.flatnonzero(rows[:, FZ] >= 0.95 * self.peak_load_n)
        lasted = heavy.size and rows[heavy[-1], T] - rows[heavy[0], T] >= SETTLE_S
        if fitted and not lasted:
            return None
        return self._make_patch(rows[: heavy[-1] + 1] if heavy.size else rows)

    @property
    def peak_load_n(self) -> float:
        return float(self._state[0]["peak"]) * self._touchdown.weight_n

    def _make_patch(self, ramp: Array) -> GroundPatch:
        self.bearing_m = _position_m(ramp[-1])
        end_s = float(ramp[-1, T])
        with np.errstate(all="ignore"):
            found = self._fit(ramp)
        if isinstance(found, str):
            found = {"class_": PatchClass.UNKNOWN, "reason": found}
        elif found["class_"] is PatchClass.FIRM and self._in_own_print():
            found = self._from_footprint(found)
        age_ms = 1e3 * (end_s - self._touchdown.t_s)
        if found["class_"] is not PatchClass.UNKNOWN or not self._touchdown.seen:
            self._footprint = _Footprint(self.bearing_m, found)
        return GroundPatch(**self._touchdown.naming(end_s), age_ms=age_ms, **found)

    def _in_own_print(self) -> bool:
        """Soil that has borne the robot once is hard the second time, which says nothing of the soil."""
        last = self._last_footprint
        if last is None or not math.dist(last.bearing_m[:2], self.bearing_m[:2]) < PRINT_M:
            return False
        if last.found["class_"] is PatchClass.COMPLIANT:
            return bool(self.contact_m[2] < last.bearing_m[2] + last.found["sinkage_m"] / 2)
        return last.found["class_"] is PatchClass.UNKNOWN or "own_print" in last.found

    def _from_footprint(self, found: Fields) -> Fields:
        """A FIRM fit in the foot's own print gives way to the soft ground that the earlier step measured there."""
        assert self._last_footprint is not None
        before = self._last_footprint.found
        known = before if before["class_"] is PatchClass.COMPLIANT else found
        return known | {"own_print": True, "reason": "the foot came down in its own print"}

    def _fit(self, ramp: Array) -> Fields | str:
        """The patch's fields, or why it is UNKNOWN."""
        policy = self._policy
        touchdown = self._touchdown
        located, disputed, on_an_end = ramp_rows.tally(
            ramp, 0.47 * self._sole_m[0] if self._sole_m else math.inf
        )
        if not located:
            return "the sole's height is not known"
        if not touchdown.seen:
            return "the foot was already down when its samples began"
        if disputed > len(ramp) / 2:
            return DISAGREE
        rows, crossing, gap_s = ramp_rows.usable(self._approach, ramp, touchdown.t_s)
        if crossing == 0 or len(rows) - crossing < 3 or gap_s > self._longest_gap_s(ramp):
            return "samples are missing from the loading ramp"
        force = rows[:, FZ] - self.swing_force.zero_n
        # The height of the contact point, with the leg's own give under load added back.
        height = rows[:, Z] + rows[:, ROLL_Z] + policy.flex_m_per_n * force
        # What the step detector discounts at this speed is taken as 2σ.
        landing_n = self._swing_share * touchdown.weight_n * sole_speed(rows[crossing - 1]) / 2
        sigma_n = math.hypot(self.swing_force.sigma_n, landing_n)
        first, top_m, sigma_top = first_contact(force, height, crossing, sigma_n)
        self.contact_m = (*_position_m(rows[first])[:2], top_m - float(rows[-1, ROLL_Z]))
        self.curve = curve = LoadingCurve(rows[first:, T], top_m - height[first:], force[first:])
        if not curve.settled_n >= 0.9 * policy.fit_share * touchdown.weight_n:
            return f"the load reached only {curve.settled_n / touchdown.weight_n:.0%} of the weight"
        if on_an_end:
            return "only the toe or the heel bore the load"
        sigma_m = math.hypot(ramp_rows.height_sigma(rows[first:]), sigma_top)
        dug = dug_in(ramp_rows.pressure_offset(rows[first:]) / self._sole_m[0]) if self._sole_m else 1.0
        return fit_patch(curve, sigma_m, touchdown.weight_n, policy, dug)

    def _longest_gap_s(self, ramp: Array) -> float:
        """A long ramp has been thinned."""
        return max(self._max_gap_s + EPSILON_S, float(ramp[-1, T] - ramp[0, T]) / 400)


def _position_m(row: Array) -> Vec3:
    x, y, z = row[X : Z + 1].tolist()
    return x, y, z
