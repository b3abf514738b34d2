"""How far the centre of pressure may move before the sole tilts into the ground."""

import math

from surefoot.core.policy.feet import AuthorityPolicy
from surefoot.core.records.feet import GroundPatch
from surefoot.core.units import Vec2


def tilt_stiffness(k_n_per_m: float, span_m: float) -> float:
    """k_θ = k·L²/12, in N·m/rad, of a sole that spans L on a bed of springs with total stiffness k."""
    return k_n_per_m * span_m**2 / 12


def authority_from_stiffness(k_n_per_m: float, span_m: float, load_n: float, tilt_rad: float) -> float:
    """The offset Δx from the sole's centre at which it tilts by θ under load F. Zero for unknown ground.

    The sole spans L, on ground of stiffness k. While all of it bears, which is for Δx ≤ L/6:

        Δx = k_θ·θ/F

    Farther out the far edge lifts, and:

        Δx = L/2 − √(2·F·L/(k·θ))/3
    """
    if not (k_n_per_m > 0 and load_n > 0):
        return 0.0
    linear = tilt_stiffness(k_n_per_m, span_m) * tilt_rad / load_n
    if linear <= span_m / 6:
        return linear
    return span_m / 2 - math.sqrt(2 * load_n * span_m / (k_n_per_m * tilt_rad)) / 3


def soft_end(patch: GroundPatch, policy: AuthorityPolicy) -> float:
    """The patch's stiffness less `k_sigmas` of its σ. Firm ground has no σ: its stiffness is a lower bound."""
    return patch.k_n_per_m - (policy.k_sigmas * patch.sigma_k if patch.sigma_k > 0 else 0.0)


def stiffness_authority(k_n_per_m: float, sole_m: Vec2, weight_n: float, policy: AuthorityPolicy) -> Vec2:
    """The authority along the sole and across it, under the whole weight, kept clear of the sole's edge."""
    along, across = (
        min(
            authority_from_stiffness(k_n_per_m, span, weight_n, policy.foot_tilt_max_rad),
            policy.edge_share * span / 2,
        )
        for span in sole_m
    )
    return along, across


def wider(first: Vec2, second: Vec2) -> Vec2:
    return max(first[0], second[0]), max(first[1], second[1])


def narrower(first: Vec2, second: Vec2) -> Vec2:
    return min(first[0], second[0]), min(first[1], second[1])
