"""From a loading curve to a patch: FIRM, COMPLIANT or LAYERED, or the reason that it is UNKNOWN."""

import math
from typing import Any

from surefoot.core.policy.feet import CompliancePolicy
from surefoot.core.records.feet import PatchClass
from surefoot.guard.feet.compliance.loading_curve import Damping, LoadingCurve

PART_SHARE = 0.75
"""Under this share of the weight, the foot is sharing it with the other."""
SOIL_SPREAD = 0.04
"""The σ of a secant stiffness, as a share of it, that comes of soil being neither linear nor elastic."""
MOST_COP_SHARE = 0.4
"""The correction in `dug_in` grows without bound toward the sole's end, so its offset is capped here."""
DUG_SPREAD = 0.4
"""The σ of the correction for a sole that digs in, as a share of it: soil is no bed of springs."""
DEEPEST_M = 0.4
"""No foot sinks this far. A deeper reading is a fault in the kinematics."""
DISAGREE = "force and kinematics disagree about the contact"

Fields = dict[str, Any]
"""The fields of a `GroundPatch` that say what the ground is."""


def firm_floor(load_n: float, sinkage_m: float, sigma_m: float, least_sigma_m: float, sigmas: float) -> float:
    """A lower bound on the stiffness of ground whose sinkage s under load F is too small to resolve.

    k_min = F / max(3·σ_least, s + 3σ)
    """
    return load_n / max(sigmas * least_sigma_m, max(sinkage_m, 0.0) + sigmas * sigma_m)


def dug_in(cop_share: float) -> float:
    """How much deeper the centre of pressure lies than a level sole would under the same load, as a ratio.

    `cop_share` is r/L, its offset over the sole's length. On a bed of springs the ratio is 1 + 12(r/L)² while
    the whole sole bears. Beyond L/6 only a length of 3(L/2 − r) does, and the ratio is 4/3 of L over that.
    """
    share = min(abs(cop_share), MOST_COP_SHARE)
    return 1.0 + 12.0 * share**2 if share <= 1 / 6 else 4.0 / (9.0 * (0.5 - share))


def fit_patch(
    curve: LoadingCurve, sigma_m: float, weight_n: float, policy: CompliancePolicy, dug: float = 1.0
) -> Fields | str:
    """The patch's fields, or the reason that it is UNKNOWN.

    Sinkage beyond 3σ is soft ground. Less is FIRM, unless σ is so large that it could hide soft ground. `sigma_m`
    is the σ of the curve's sinkage, as its source gives it, and `dug` is from `dug_in`.
    """
    sigmas = policy.firm_if_sinkage_below_k_sigma
    least_sigma_m = policy.kin_sigma_m
    judged_sigma_m = max(sigma_m, least_sigma_m)
    share = curve.settled_n / weight_n
    if not math.isfinite(sigma_m):
        return "the sole's height has no σ"
    if curve.settled_m < -sigmas * judged_sigma_m or curve.deepest_m > DEEPEST_M:
        return DISAGREE
    # Sinkage that a precise source shows under part of the weight would be resolved under all of it.
    if curve.settled_m >= sigmas * max(sigma_m, least_sigma_m * (share if share < PART_SHARE else 1.0)):
        return {"sigma_sinkage": judged_sigma_m} | _fit_soft(curve, sigma_m, policy, dug)
    if curve.settled_m >= sigmas * least_sigma_m * min(1.5 * share, 1.0) or sigma_m > 2 * least_sigma_m:
        return f"the sole's height is known only to ±{1e3 * sigmas * sigma_m:.0f} mm"
    return {
        "class_": PatchClass.FIRM,
        "k_n_per_m": firm_floor(curve.settled_n, curve.settled_m, sigma_m, least_sigma_m, sigmas),
        "load_n": curve.settled_n,
        "sinkage_m": curve.settled_m,
        "sigma_sinkage": judged_sigma_m,
    }


def _fit_soft(curve: LoadingCurve, sigma_m: float, policy: CompliancePolicy, dug: float) -> Fields:
    """COMPLIANT ground, or LAYERED if the curve has a knee. The stiffness is the secant k = F/s, under any canopy."""
    sigmas = policy.firm_if_sinkage_below_k_sigma
    least_m = policy.kin_sigma_m
    damping = curve.damping() if "damping" in policy.fit else Damping(math.nan, math.nan)
    load_n, viscous_n = curve.bearing_load(damping.c_ns_per_m)
    depth_m = curve.deepest_m
    judged_m = max(sigma_m, least_m)
    found: Fields = {"load_n": load_n, "sinkage_m": depth_m}
    if policy.layered_detection != "off" and (knee := curve.knee(depth_m, load_n, sigmas * judged_m)):
        depth_m = depth_m - knee.depth_m
        judged_m = math.hypot(judged_m, knee.sigma_m)
        found |= {"class_": PatchClass.LAYERED, "canopy_m": knee.depth_m}
        found["sigma_canopy"] = math.hypot(judged_m, knee.unfelt_m)
        if depth_m < sigmas * judged_m:
            return found | {"k_n_per_m": firm_floor(load_n, depth_m, sigma_m, least_m, sigmas)}
    else:
        # A rim, a ripple or a tilted landing all show as a long, light start, and blur the surface.
        judged_m = math.hypot(judged_m, curve.depth_at(0.1 * load_n) / 3)
        found |= {"class_": PatchClass.COMPLIANT, "c_ns_per_m": damping.c_ns_per_m}
        found["sigma_c"] = damping.sigma_c
    k = dug * load_n / depth_m
    # σ_k/k, from the depth, the viscous force left out, the soil's nonlinearity and the sole digging in.
    spread = math.hypot(judged_m / depth_m, viscous_n / load_n / 2, SOIL_SPREAD, DUG_SPREAD * (1 - 1 / dug))
    return found | {"k_n_per_m": k, "sigma_k": k * spread}
