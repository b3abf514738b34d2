"""Did a sole come to bear the robot where the camera and this walk's history said that it would?"""

import math
from collections.abc import Sequence

from surefoot.core.policy.terrain import ProbePolicy
from surefoot.core.records.feet import GroundPatch, PatchClass, SinkageBand
from surefoot.core.records.terrain import Timing, TouchdownCheck
from surefoot.core.units import SIGMAS, Vec3
from surefoot.guard.terrain.sight.height_map import Seen

SOFT = (PatchClass.COMPLIANT, PatchClass.LAYERED)


def check_touchdown(
    patch: GroundPatch,
    bearing_m: Vec3,
    seen: Seen | None,
    history: Sequence[SinkageBand],
    sigma_kinematic_m: float,
    policy: ProbePolicy,
) -> TouchdownCheck:
    """The band runs from the seen surface down to the deepest sinkage that this walk has led us to expect.

    `history` holds what was measured on each soft ground class that the foot may be on. Without a seen
    surface, the height of first contact stands in, so only unexpected sinkage shows.
    """
    x, y, measured = bearing_m
    surface = measured + patch.sinkage_m if seen is None else seen.height_m
    sigma = math.hypot(sigma_kinematic_m, 0.0 if seen is None else seen.sigma_m)
    slack = max(policy.touchdown_band_m, SIGMAS * sigma) + (0.0 if seen is None else 2 * seen.unevenness_m)
    deepest = max(
        (
            band.sinkage_m + max(SIGMAS * band.sigma_m, policy.sinkage_share * band.sinkage_m)
            for band in history
        ),
        default=0.0,
    )
    deepest = deepest if deepest > 0 else 0.0
    drop = surface - measured
    verdict = Timing.CONSISTENT
    reason = ""
    if not math.isfinite(drop):
        verdict = Timing.UNKNOWN
        reason = "Neither the camera nor the foot gave the surface's height."
    elif drop < -slack:
        verdict = Timing.EARLY
        reason = f"A foot landed {-drop * 1000:.0f} mm above the ground that was seen."
    elif drop > deepest + slack:
        verdict = Timing.LATE
        reason = (
            f"A foot went {drop * 1000:.0f} mm below the surface, and nothing measured said that it would."
        )
    elif patch.class_ in SOFT and not history:
        verdict = Timing.LATE
        reason = f"A foot sank {patch.sinkage_m * 1000:.0f} mm, and nothing measured said that it would."
    return TouchdownCheck(
        t_ns=patch.t_ns,
        foot=patch.foot,
        touchdown_ns=patch.t_start_ns,
        position_m=(x, y),
        expected_m=surface - deepest / 2,
        measured_m=measured,
        band_m=slack + deepest / 2,
        verdict=verdict,
        reason=reason,
    )
