"""How near a two-palm grasp is to letting go. It never commands a release."""

import math
from typing import Any

from surefoot.core.frame import TouchSample
from surefoot.core.policy.carry import GraspPolicy
from surefoot.core.records.carry import GraspHold, Hand, HoldVerdict
from surefoot.core.robot import Hands
from surefoot.core.robot.sensors import Touch
from surefoot.core.units import NS_PER_S, SIGMAS, to_ns
from surefoot.guard.carry.palm_loads import PalmLoads

SLIP_ALLOWANCE = 1.6
"""Slip speed up to this many σ is noise, and adds nothing to the cumulative sum."""
SLIP_THRESHOLD = 7.0
"""The load has moved once the cumulative sum (CUSUM) passes this, in σ. Noise alone does so about once a day."""
GONE_SHARE = 0.2
"""The load's weight is gone once the palms bear less than this share of it."""
AGREEMENT_SHARE = 0.25
"""Touch and force may differ by this share of the grip, since they are sampled at different instants."""
LOAD_AVERAGE_S = 2.0
PEAK_SHARE = 0.7
"""A passing peak of load counts for this much of a lasting one, when the grip is chosen."""

TouchPair = tuple[TouchSample, TouchSample]


def grip_margins(
    friction: float, grip_n: float, shear_n: float, twist_nm: float, palm_radius_m: float
) -> tuple[float, float]:
    """The force and the torsion that one palm has to spare. Both are zero on (f/μN)² + (τ/(μN·r))² = 1.

    f is the shear, τ the twist, N the grip, and r = ⅔ of the radius of an evenly pressed pad.
    """
    budget_n = friction * max(grip_n, 0.0)
    lever_m = 2.0 / 3.0 * palm_radius_m
    spare_n = math.sqrt(max(budget_n**2 - shear_n**2, 0.0))
    return budget_n - math.hypot(shear_n, twist_nm / lever_m), lever_m * spare_n - twist_nm


class GraspHoldObserver:
    """Judges one grasp HOLDING, SLIPPING, UNKNOWN or LOST. Make a new one each time that the hands close."""

    def __init__(self, hands: Hands, touch: Touch | None, policy: GraspPolicy) -> None:
        self._hands = hands
        self._touch = touch
        self._policy = policy
        self._lever_m = 2.0 / 3.0 * hands.palm_radius_m
        self._touch_sigma_n = math.hypot(touch.grip_noise_n, touch.grip_bias_n) if touch else 0.0
        self.friction = hands.friction
        self._moved = self._lost = False
        self._slip_cusum = [0.0, 0.0]
        self._touch_ns = self._t_ns = -1
        self._gone_ns: int | None = None
        self._disagreeing_ns: int | None = None
        self._weight_n = self._lasting_n = self._peak_n = 0.0

    def observe(self, t_ns: int, loads: PalmLoads | None, touch: TouchPair | None) -> GraspHold:
        """Judge the grasp from the palms' loads and touch. Pass None for what is stale, saturated or absent."""
        if touch and not math.isfinite(
            touch[0].grip_n + touch[0].slip_mps + touch[1].grip_n + touch[1].slip_mps
        ):
            touch = None
        if loads and not math.isfinite(sum(loads.normal_n + loads.shear_n + loads.twist_nm) + loads.sigma_n):
            loads = None
        began_to_move = touch is not None and self._detect_slide(touch)
        margin_n = torsion_nm = grip_n = sigma_n = math.nan
        if loads:
            sigma_n = math.hypot(loads.sigma_n, self.friction * loads.sigma_n, loads.sigma_nm / self._lever_m)
            grip_n = min(loads.normal_n)
            normals = loads.normal_n
            shears = loads.shear_n
            twists = loads.twist_nm
            radius_m = self._hands.palm_radius_m
            demands = (
                math.hypot(shears[0], twists[0] / self._lever_m),
                math.hypot(shears[1], twists[1] / self._lever_m),
            )
            # The friction in use as the load starts to slide is the real friction, if that is less than described.
            if began_to_move and grip_n > SIGMAS * loads.sigma_n:
                used = max(demands[0] / normals[0], demands[1] / normals[1])
                self.friction = max(min(self.friction, used), 1e-3)
            margin_n, torsion_nm = min(
                grip_margins(self.friction, normals[0], shears[0], twists[0], radius_m),
                grip_margins(self.friction, normals[1], shears[1], twists[1], radius_m),
            )
            self._track_demand(t_ns, max(demands), sum(loads.shear_n))
        verdict, reason = self._judge(t_ns, loads, touch, margin_n - SIGMAS * sigma_n, torsion_nm)
        return GraspHold(
            t_ns=t_ns,
            hand=Hand.BOTH,
            verdict=verdict,
            margin_n=margin_n,
            sigma_margin_n=sigma_n,
            torsion_margin_nm=torsion_nm,
            grip_n=grip_n,
            friction=self.friction,
            needed_grip_n=max(self._lasting_n, PEAK_SHARE * self._peak_n) / self.friction,
            reason=reason,
            samples_ns=((loads.t_ns,) if loads else ()) + ((touch[0].t_ns, touch[1].t_ns) if touch else ()),
        )

    def snapshot(self) -> dict[str, Any]:
        return {"friction": self.friction, "moved": self._moved, "lost": self._lost}

    def restore(self, saved: dict[str, Any]) -> None:
        if not float(saved["friction"]) > 0.0:
            raise ValueError("friction")
        self.friction = min(self.friction, float(saved["friction"]))
        self._moved = bool(saved["moved"])
        self._lost = bool(saved["lost"])

    def _judge(
        self, t_ns: int, loads: PalmLoads | None, touch: TouchPair | None, spare_n: float, torsion_nm: float
    ) -> tuple[HoldVerdict, str]:
        """The verdict and its reason. The first match wins, and LOST latches."""
        policy = self._policy
        valid = loads is not None and (touch is not None or self._touch is None)
        gone = disagreeing = False
        if valid and loads:
            noise_n = SIGMAS * math.hypot(loads.sigma_n, self._touch_sigma_n)
            grips = (touch[0].grip_n, touch[1].grip_n) if touch else loads.normal_n
            gone = max(grips) < noise_n and sum(loads.shear_n) < max(GONE_SHARE * self._weight_n, 2 * noise_n)
            for hand in (0, 1):
                felt = grips[hand]
                measured = loads.normal_n[hand]
                disagreeing |= abs(felt - measured) > noise_n + AGREEMENT_SHARE * max(felt, measured)
        self._gone_ns = _since(self._gone_ns, gone, t_ns)
        self._disagreeing_ns = _since(self._disagreeing_ns, disagreeing, t_ns)
        self._lost |= self._gone_ns is not None and t_ns - self._gone_ns >= to_ns(policy.lost_after_s)
        if self._lost:
            return HoldVerdict.LOST, "The load's weight and its touch are both gone."
        if not (valid and loads):
            sense = "touch" if loads else "force"
            return HoldVerdict.UNKNOWN, f"The {sense} readings of the hands are unusable."
        if self._disagreeing_ns is not None and t_ns - self._disagreeing_ns >= to_ns(policy.disagree_after_s):
            return HoldVerdict.UNKNOWN, "Touch and force disagree about the grip."
        if self._moved:
            return HoldVerdict.SLIPPING, "The load has slid in the hands."
        if not (spare_n > 0.0 and torsion_nm > SIGMAS * loads.sigma_nm):
            return HoldVerdict.SLIPPING, "The grip has no friction to spare."
        return HoldVerdict.HOLDING, ""

    def _detect_slide(self, touch: TouchPair) -> bool:
        """Whether this pair of samples is the first to confirm that the load moves."""
        if self._touch is None or self._moved or touch[0].t_ns == self._touch_ns:
            return False
        self._touch_ns = touch[0].t_ns
        for hand, palm in enumerate(touch):
            excess = abs(palm.slip_mps) / self._touch.slip_noise_mps - SLIP_ALLOWANCE
            # No one sample decides, however wild.
            self._slip_cusum[hand] = max(self._slip_cusum[hand] + min(excess, 0.6 * SLIP_THRESHOLD), 0.0)
        self._moved = max(self._slip_cusum) > SLIP_THRESHOLD
        return self._moved

    def _track_demand(self, t_ns: int, demand_n: float, weight_n: float) -> None:
        """Follow the lasting and the peak demand for friction, and the weight, from which the grip is chosen."""
        share = 1.0 if self._t_ns < 0 else min(max(t_ns - self._t_ns, 0) / NS_PER_S / LOAD_AVERAGE_S, 1.0)
        self._t_ns = t_ns
        self._lasting_n += share * (demand_n - self._lasting_n)
        self._weight_n += share * (weight_n - self._weight_n)
        self._peak_n = max(demand_n, self._peak_n * (1.0 - share / 2))


def _since(since_ns: int | None, holds: bool, t_ns: int) -> int | None:
    """When a condition last became true, or None while it is false."""
    if not holds:
        return None
    return t_ns if since_ns is None else since_ns
