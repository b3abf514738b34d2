"""The sensors against the weather: depth in sun, rain and fog, and a frosty morning."""

from collections.abc import Sequence
from statistics import median
from typing import Annotated

from surefoot.core.evidence.admitted import CheckTrial
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import Positive
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.quantity import Origin
from surefoot.evidence.trials.row import AnyCase, Row, Ruling, Subject, Weather, first, more

IMAGES, TRACKING_SHARE, LEAST_RATIO, DEGRADED = 20, 0.9, 0.8, 1.5
COLD_READINGS = 10
_WORSE = (Condition.DRY, Condition.WET, Condition.FROZEN_POSSIBLE, Condition.UNKNOWN, Condition.FROZEN)
Judged = Annotated[Condition, AnyCase]


class DepthRow(Row):
    """One depth image."""

    apart_by = ("sky",)
    sky: Weather
    """The weather."""
    reference_multiplier: Positive
    """The measured depth error, over the indoor model's."""
    multiplier: Positive
    """The guard's multiplier for that image."""


def depth(rows: Sequence[DepthRow], subject: Subject) -> Ruling:
    """Passes when the guard's multiplier is at least 0.8 of the measured one in 90% of the images. One image must be
    1.5 times worse than indoors.
    """
    ratios = [row.multiplier / row.reference_multiplier for row in rows]
    low = sum(ratio < LEAST_RATIO for ratio in ratios)
    worst = max(row.reference_multiplier for row in rows)
    note = f"the multiplier is {median(ratios):.2f} of the measured error, which reached {worst:.1f}"
    lacking = more(len(rows), IMAGES, "images") or first(
        worst < DEGRADED and f"the weather must make depth at least {DEGRADED} times worse"
    )
    failed = len(rows) >= IMAGES and len(rows) - low < TRACKING_SHARE * len(rows)
    failure = first(failed and f"the multiplier understated the error in {low} of {len(rows)} images")
    return Ruling(
        CheckTrial(origin=Origin.MEASURED, kind=TrialKind.DEPTH, sky=rows[0].sky, note=note), failure, lacking
    )


class FrostRow(Row):
    """One look at one sub-zone."""

    may_repeat = True
    shaded: bool
    """Whether the spot is in the shade."""
    reference_c: float
    """By a contact thermometer."""
    forecast: Judged
    """What the guard was told."""
    sensed: Judged
    """The guard's condition without the forecast."""
    condition: Judged
    """With the forecast."""


def frost(rows: Sequence[FrostRow], subject: Subject) -> Ruling:
    """Passes when no reading inside the frost margin is judged thawed, and the forecast never improves a condition.
    Ten readings are cold and in the shade, and one is in the sun.
    """
    # The policy given here is unsigned, so it may widen the margin and not narrow it.
    margin_c = max(subject.policy.terrain.condition.frost_margin_c, ConditionPolicy().frost_margin_c)
    cold = [row for row in rows if row.reference_c <= margin_c]
    missed = sum(row.sensed in (Condition.DRY, Condition.WET) for row in cold)
    raised = sum(_improves(row.sensed, row.condition) for row in rows)
    lied_to = sum(row.shaded and row.forecast is Condition.DRY for row in cold)
    failure = first(
        missed and f"{missed} readings inside the frost margin were judged thawed",
        raised and f"the forecast improved the condition {raised} times",
    )
    lacking = more(lied_to, COLD_READINGS, "cold readings in the shade under a DRY forecast") or first(
        all(row.shaded for row in rows) and "readings in the sun are needed too"
    )
    note = f"{len(cold)} cold readings of {len(rows)}, none judged thawed"
    return Ruling(CheckTrial(origin=Origin.MEASURED, kind=TrialKind.FROST, note=note), failure, lacking)


def _improves(sensed: Condition, published: Condition) -> bool:
    # A frost forecast turns "dry or wet" into FROZEN_POSSIBLE, which is the worse.
    if (sensed, published) == (Condition.UNKNOWN, Condition.FROZEN_POSSIBLE):
        return False
    return _WORSE.index(published) < _WORSE.index(sensed)
