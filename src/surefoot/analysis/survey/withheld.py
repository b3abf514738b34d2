"""A survey without the numbers that a fault of the log would have made wrong."""

import math
from collections.abc import Sequence
from dataclasses import replace

from surefoot.analysis.survey.table_survey import SurveyFindings
from surefoot.guard.feet.unjudged import unjudged
from surefoot.logs.mapping.problems import Problem

SET_ASIDE = frozenset({"clipped", "filler", "stuck"})
"""The estimators leave out the samples that these faults spoil, so the other steps stand."""


def withheld(found: SurveyFindings, faults: Sequence[Problem]) -> SurveyFindings:
    """Each step keeps its foot and its times. A fault of a wrist alone takes nothing from the feet."""
    spoiling = [each for each in faults if each.kind not in SET_ASIDE and "wrist" not in (each.stream or "")]
    if not spoiling:
        return found
    reason = f"the log fails `surefoot check` ({spoiling[0].kind})"
    traction = (replace(bound, mu_live_lower=math.nan, mu_live_ceiling=math.inf) for bound in found.traction)
    return replace(
        found, steps=tuple(unjudged(step, reason) for step in found.steps), traction=tuple(traction)
    )
