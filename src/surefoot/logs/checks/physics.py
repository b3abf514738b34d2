"""Runs every check for which a log has the columns."""

import warnings

import numpy as np

from surefoot.logs.checks.channels import check_columns
from surefoot.logs.checks.feet import check_feet
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.inertial import check_imu, check_joint_speeds
from surefoot.logs.checks.inventory import StreamFacts, take_inventory
from surefoot.logs.checks.soundness import Soundness
from surefoot.logs.checks.wrist import check_wrist
from surefoot.logs.mapping.columns import FEET, WRENCH, WRISTS, prefixed
from surefoot.logs.mapping.log import Log

_LARGEST = 1e15
"""Squares and products of larger numbers overflow."""


def check_log(log: Log, expected: Expected, found: Findings) -> tuple[list[StreamFacts], frozenset[str]]:
    """Gives the streams, and the columns that ever change."""
    with np.errstate(all="ignore"), warnings.catch_warnings():
        # A statistic of nothing but NaN is NaN, and every comparison with it fails.
        warnings.simplefilter("ignore", RuntimeWarning)
        soundness = Soundness(log)
        streams, tallies = take_inventory(log, soundness, found)
        if tallies is None:
            return streams, log.columns
        soundness.conclude(found)
        live = frozenset(name for name, tally in tallies.items() if tally.count and not tally.is_constant)
        huge = [name for name, tally in tallies.items() if max(map(abs, tally.span)) > _LARGEST]
        explained: list[str] = []
        if huge:
            found.fail("not_finite", ", ".join(huge), f"holds values over {_LARGEST:g}. Empty those cells.")
        elif not any(tally.infinite for tally in tallies.values()):
            for prefix in ("", *WRISTS):
                explained += prefixed(prefix, WRENCH) if check_wrist(log, prefix, expected, found) else ()
            check_feet(log, live, expected, found)
            for prefix in ("imu_", *FEET):
                check_imu(log, prefix, expected, found)
            check_joint_speeds(log, found)
        check_columns(tallies, log.timed, () if log.timed else explained, expected, found)
    return streams, live
