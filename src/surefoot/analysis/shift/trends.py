"""What changes from day to day in the steps that the feet measured. It only advises."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

LEAST_DAYS = 3
LEAST_STEPS = 10
"""A day with fewer in a zone, or on a sole, gives no figure for it."""
LEAST_CHANGE = 0.2
MOST_CHANCE = 0.01
"""A trend is named when it is that large, and a steady quantity would show it less often than this."""
WORN_RATIO = 1.5
"""Two sound soles differ by less than this, in how far they slide."""
DISAGREEING_SHARE = 0.25
IS_SLIP = pl.col("slip") == "SLIP"
IS_SOFT = pl.col("patch").is_in(["COMPLIANT", "LAYERED"])


@dataclass(frozen=True, slots=True)
class Trend:
    kind: str
    """`slicker`, `softer`, `sole` or `disagrees`."""
    subject: str
    """The zone, or the robot and its foot."""
    detail: str


def trends_in(steps: pl.DataFrame) -> tuple[Trend, ...]:
    found = []
    zoned = steps.filter(pl.col("zone") != "")
    for (site, zone), own in zoned.group_by("site", "zone", maintain_order=True):
        if slicker := " ".join(_slicker(own)):
            found.append(Trend("slicker", zone, f"At {site}, {zone} grows slicker. {slicker}"))
        if softer := " ".join(_softer(own)):
            found.append(Trend("softer", zone, f"At {site}, {zone} grows softer. {softer}"))
        signed = own.filter(pl.col("signed_ground") != "")
        for (ground, condition), alike in signed.group_by(
            "signed_ground", "signed_condition", maintain_order=True
        ):
            found += (
                Trend("disagrees", zone, f"At {site}, {zone} {each}")
                for each in _disagreements(alike, ground, condition)
            )
    return (*found, *_worn_soles(steps))


def _slicker(steps: pl.DataFrame) -> Iterator[str]:
    """Only a slip measures friction. Before there are any, a foot slides farther for the friction that it uses."""
    if change := _change(steps.filter(IS_SLIP), pl.col("mu"), -1, least_steps=1):
        yield f"The μ at which feet slipped went from {change[0]:.2f} to {change[1]:.2f}."
    if shares := _growing_share(steps.filter(pl.col("slip") != "UNKNOWN"), IS_SLIP):
        yield f"Slips went from {shares[0]:.1%} of the steps to {shares[1]:.1%}."
    if change := _change(steps, pl.col("slide_m") / pl.col("mu"), 1):
        yield f"For the friction that they used, feet slid {change[1] / change[0]:.1f} times as far as at first."


def _softer(steps: pl.DataFrame) -> Iterator[str]:
    if change := _change(steps.filter(IS_SOFT), pl.col("k_n_per_m"), -1):
        yield f"Its stiffness went from {change[0] / 1e3:.0f} to {change[1] / 1e3:.0f} kN/m."
    if shares := _growing_share(steps.filter(pl.col("patch") != "UNKNOWN"), IS_SOFT):
        yield f"Steps that sank went from {shares[0]:.0%} to {shares[1]:.0%}."


def _disagreements(steps: pl.DataFrame, ground: str, condition: str) -> Iterator[str]:
    known = steps.filter(~pl.col("condition").is_in(["", "UNKNOWN"]))
    other = known.filter(pl.col("condition") != condition)
    if len(other) >= max(LEAST_STEPS, DISAGREEING_SHARE * len(known)):
        seen = " or ".join(other["condition"].unique().sort())
        yield f"is signed {condition}, and counted as {seen} on {len(other):,} of {len(known):,} steps."
    soft = steps.filter(IS_SOFT)
    if ground == "PAVED" and len(soft) >= max(LEAST_STEPS, DISAGREEING_SHARE * len(steps)):
        yield f"is signed PAVED, and feet sank on {len(soft):,} of {len(steps):,} steps."


def _worn_soles(steps: pl.DataFrame) -> Iterator[Trend]:
    """Each sole against all the others in the same zone on the same day, so that weather and ground cancel."""
    slid = steps.filter(pl.col("slide_m") > 0.0)
    for robot, foot in slid.select("robot", "foot").unique(maintain_order=True).rows():
        is_own = (pl.col("robot") == robot) & (pl.col("foot") == foot)
        peers = slid.filter(~is_own).group_by("day", "site", "zone").agg(usual_m=pl.col("slide_m").median())
        own = slid.filter(is_own).join(peers, on=["day", "site", "zone"])
        change = _change(own, pl.col("slide_m") / pl.col("usual_m"), 1)
        if change and change[1] >= WORN_RATIO:
            slides = f"It slid {change[0]:.1f} times as far as the other soles at first, and {change[1]:.1f} times now."
            yield Trend("sole", f"{robot} {foot}", f"Sole {foot} of {robot} may be wearing. {slides}")


def _change(
    steps: pl.DataFrame, value: pl.Expr, sign: int, least_steps: int = LEAST_STEPS
) -> tuple[float, float] | None:
    """The fitted value on the first day and the last, if its daily median moves that way.

    ln(median) = a + b·day. The days' own scatter is the error, so weather makes no trend.
    """
    daily = (
        steps.select("day", value=value)
        .filter(pl.col("value").is_finite(), pl.col("value") > 0.0)
        .group_by("day")
        .agg(pl.col("value").median(), pl.len())
        .filter(pl.col("len") >= least_steps)
        .sort("day")
    )
    if len(daily) < LEAST_DAYS or daily["value"].n_unique() == 1:
        return None
    fit = stats.linregress(np.arange(len(daily)), np.log(daily["value"].to_numpy()))
    first, last = np.exp(fit.intercept + fit.slope * np.array([0, len(daily) - 1])).tolist()
    return (
        (first, last) if sign * (last / first - 1) >= LEAST_CHANGE and fit.pvalue / 2 < MOST_CHANCE else None
    )


def _growing_share(steps: pl.DataFrame, is_hit: pl.Expr) -> tuple[float, float] | None:
    """The share on the first day and the last, if it grows.

    Cochran and Armitage: z = Σ x·(hits − n·p) / √(p·(1 − p)·Σ n·x²), with x the day about its mean.
    """
    daily = (
        steps.group_by("day")
        .agg(hits=is_hit.sum(), n=pl.len())
        .filter(pl.col("n") >= LEAST_STEPS)
        .sort("day")
    )
    hits, counts = (daily[name].to_numpy().astype(float) for name in ("hits", "n"))
    if len(daily) < LEAST_DAYS or not 0.0 < (share := hits.sum() / counts.sum()) < 1.0:
        return None
    days = np.arange(len(daily)) - np.average(np.arange(len(daily)), weights=counts)
    z = days @ (hits - counts * share) / math.sqrt(share * (1 - share) * counts @ days**2)
    # What the trend leaves of χ² is weather. Where that is over chance, it widens the test.
    chi_squared = np.sum((hits - counts * share) ** 2 / (counts * share * (1 - share)))
    z /= math.sqrt(max((chi_squared - z**2) / (len(daily) - 2), 1.0))
    first, last = (hits / counts)[[0, -1]].tolist()
    has_grown = last > (1 + LEAST_CHANGE) * first and last >= np.median(hits / counts)
    return (first, last) if has_grown and stats.t.sf(z, len(daily) - 2) < MOST_CHANCE else None
