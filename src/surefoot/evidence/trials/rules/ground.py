"""The soles against the ground: tread, plate calibration, slip onset and induced slips."""

import math
from collections.abc import Sequence
from statistics import median
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from surefoot.core.evidence.admitted import CheckTrial, FrictionTrial
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import NonNegative, Positive
from surefoot.core.quantity import Origin
from surefoot.core.records.feet import Grip, PatchClass
from surefoot.core.units import SIGMAS
from surefoot.evidence.trials.row import AnyCase, Ground, Row, Ruling, Subject, Surface, first, more
from surefoot.guard.gates.standing import CONFIDENCE, TAIL, trials_to_bound
from surefoot.guard.terrain.terrain_touch import stiffness_range

ROUNDED_MU = 0.005
MOST_MU = 1.2
"""Assumed: more than a sole keeps on its worst twentieth of a ground, and twice what a walk uses."""
PLATE_STEPS, PLATE_SHARE = 10, 0.9
EXTRACTION_SHARE, EXTRACTION_N = 0.3, 15.0
REAL_SLIP_M, REAL_SLIPS, SLIP_LATENCY_S = 0.01, 10, 0.2


class TreadRow(Row):
    may_repeat = True
    tread_mm: NonNegative
    """The depth of the tread where it is most worn."""
    replace_at_mm: Positive
    """The depth at which its maker says to replace the sole."""


def tread(rows: Sequence[TreadRow], subject: Subject) -> Ruling:
    """Passes when the tread is not under its replacement mark. A real robot needs this step to walk, and a FAIL voids
    the friction evidence.
    """
    worst = min(rows, key=lambda row: row.tread_mm - row.replace_at_mm)
    note = f"tread {worst.tread_mm:g} mm, replaced at {worst.replace_at_mm:g} mm"
    trial = CheckTrial(origin=Origin.MEASURED, kind=TrialKind.TREAD, note=note)
    return Ruling(trial, first(worst.tread_mm < worst.replace_at_mm and note))


class PlateRow(Row):
    """One step of the robot, beside a plate the size of its sole at the same load."""

    apart_by = ("ground",)
    ground: Ground
    """The class of the ground."""
    reference_k_n_per_m: Positive
    """The stiffness that the plate found."""
    reference_sinkage_m: NonNegative
    """How far the plate sank."""
    reference_canopy_m: NonNegative | None = None
    """The depth of the soft layer under the plate."""
    reference_extraction_n: NonNegative | None = None
    """The pull that lifted the plate."""
    patch: Annotated[PatchClass, AnyCase]
    """The class that the step was given."""
    k_n_per_m: Positive | None = None
    """The stiffness that the step found."""
    sigma_k: NonNegative | None = None
    """Its σ."""
    sinkage_m: float | None = None
    """The sinkage that the step found."""
    sigma_sinkage: NonNegative | None = None
    """Its σ."""
    canopy_m: float | None = None
    """The canopy that the step found."""
    sigma_canopy: NonNegative | None = None
    """Its σ."""
    extraction_n: NonNegative | None = None
    """The pull that the step found."""

    @property
    def agrees(self) -> bool:
        if self.k_n_per_m is None or self.sinkage_m is None or self.sigma_sinkage is None:
            return False
        softest = stiffness_range(self.k_n_per_m, self.sigma_k or 0.0)[0]
        band_m, canopy_m, pull_n = (
            SIGMAS * self.sigma_sinkage,
            self.reference_canopy_m,
            self.reference_extraction_n,
        )
        canopy_band_m = max(band_m, SIGMAS * (self.sigma_canopy or 0.0))
        return (
            softest <= self.reference_k_n_per_m
            and abs(self.sinkage_m - self.reference_sinkage_m) <= band_m
            and (canopy_m is None or abs((self.canopy_m or 0.0) - canopy_m) <= canopy_band_m)
            and (
                pull_n is None
                or abs((self.extraction_n or 0.0) - pull_n) <= EXTRACTION_N + EXTRACTION_SHARE * pull_n
            )
        )


def plate(rows: Sequence[PlateRow], subject: Subject) -> Ruling:
    """Passes when, in 90% of the steps, sinkage and canopy are within 3σ of the plate's, extraction is within 30% +
    15 N, and the soft end of the stiffness is not above the plate's.
    """
    judged = [row for row in rows if row.patch is not PatchClass.UNKNOWN]
    good = sum(row.agrees for row in judged)
    note = f"{good} of {len(judged)} steps agree with the plate"
    trial = CheckTrial(origin=Origin.MEASURED, kind=TrialKind.PLATE, ground=rows[0].ground, note=note)
    lacking = more(len(judged), PLATE_STEPS, "judged steps")
    return Ruling(trial, first(not lacking and good < PLATE_SHARE * len(judged) and f"only {note}"), lacking)


class SlipOnsetRow(Row):
    apart_by = ("ground", "condition")
    ground: Ground
    """The class of the ground."""
    condition: Surface
    """The condition of its surface."""
    pull_n: Positive | None = None
    """A sled's pull as it began to slide."""
    normal_n: Positive | None = None
    """The sled's weight. With `pull_n`, it stands in for `mu`."""
    mu: float = Field(gt=0, le=3)
    """Sideways force over normal force, as the sole began to slide."""

    @model_validator(mode="before")
    @classmethod
    def _from_the_sled(cls, cells: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"mu": float(cells["pull_n"]) / float(cells["normal_n"]), **cells}
        except (KeyError, TypeError, ValueError, ZeroDivisionError):
            return cells

    @field_validator("mu")
    @classmethod
    def _fits_the_forces(cls, mu: float, info: ValidationInfo) -> float:
        pull_n, normal_n = info.data.get("pull_n"), info.data.get("normal_n")
        if pull_n and normal_n and mu > pull_n / normal_n + ROUNDED_MU:
            raise ValueError(
                f"pull_n over normal_n is only {pull_n / normal_n:.3f}. Mend it, or leave it empty."
            )
        return mu


def percentile_rank(count: int) -> int:
    """The highest k for which the k-th lowest of `count` values is under the percentile, at the confidence.

    That is P(at least k of them fall under it) ≥ confidence, from the binomial. Zero if there is none.
    """
    from scipy.special import bdtr

    rank = 0
    while bdtr(rank, count, TAIL) <= 1.0 - CONFIDENCE:
        rank += 1
    return rank


def slip_onset(rows: Sequence[SlipOnsetRow], subject: Subject) -> Ruling:
    """The raw bound, rounded down to two figures. The guard divides by the safety factor, once.

    Passes when μ is at most 1.2, and the sled's weight takes no more than twice as many values as its pull: either
    fault is a sign of swapped columns. The record holds a 95% lower bound on the 5th percentile of μ, which with 59
    slips is the lowest value.
    """
    bound = sorted(row.mu for row in rows)[max(percentile_rank(len(rows)), 1) - 1]
    scale = 10 ** (1 - math.floor(math.log10(bound)))
    mu = math.floor(bound * scale + 1e-9) / scale
    swapped = "Check that pull_n and normal_n are not swapped"
    lacking = first(
        more(len(rows), trials_to_bound(), "slip trials"),
        _weight_varies_more(rows) and f"the sled's weight varies more than its pull. {swapped}",
        mu > MOST_MU
        and f"μ {mu:g} is over {MOST_MU}. {swapped}; if they are not, give 'mu' as {MOST_MU} at most",
    )
    where = rows[0]
    note = "no μ is published" if lacking else f"μ {mu:g}"
    trial = FrictionTrial(
        origin=Origin.MEASURED, ground=where.ground, condition=where.condition, mu_p05=mu, note=note
    )
    return Ruling(trial, lacking=lacking)


def _weight_varies_more(rows: Sequence[SlipOnsetRow]) -> bool:
    """A sled is weighted in a few ways, and its pull differs from spot to spot."""
    sleds = [row for row in rows if row.pull_n and row.normal_n]
    return len({row.normal_n for row in sleds}) > 2 * len({row.pull_n for row in sleds})


class InducedSlipRow(Row):
    """One stance on a slick plate."""

    slid_m: NonNegative
    """By an outside instrument, from the end of the landing."""
    verdict: Annotated[Grip, AnyCase]
    """The guard's verdict on that step."""
    latency_s: float | None = None
    """From the start of the slide to SLIP or UNKNOWN."""


def induced_slip(rows: Sequence[InducedSlipRow], subject: Subject) -> Ruling:
    """Passes when no slide of 10 mm is STICK, and the median slide is noticed within 0.2 s. A touch too brief to be a
    step counts as UNKNOWN.
    """
    real = [row for row in rows if row.slid_m >= REAL_SLIP_M]
    stuck = sum(row.verdict is Grip.STICK for row in real)
    reacted = (Grip.SLIP, Grip.UNKNOWN)
    delays = [
        row.latency_s if row.verdict in reacted and row.latency_s is not None else math.inf for row in real
    ]
    delay_s = median(delays or [math.inf])
    lacking = more(len(real), REAL_SLIPS, f"slides of {REAL_SLIP_M * 1000:g} mm")
    failure = first(
        stuck and f"{stuck} of {len(real)} real slips were judged STICK",
        not lacking
        and delay_s > SLIP_LATENCY_S
        and f"over half the slips took more than {SLIP_LATENCY_S} s to notice",
    )
    note = f"{len(real)} real slips, median latency {delay_s * 1000:.0f} ms"
    return Ruling(
        CheckTrial(origin=Origin.MEASURED, kind=TrialKind.INDUCED_SLIP, note=note), failure, lacking
    )
