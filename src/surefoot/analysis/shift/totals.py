"""What `shift` returns."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from surefoot.analysis.shift.tables import GRAVEST_FIRST
from surefoot.analysis.shift.trends import Trend
from surefoot.core.kinds import Exit

BAD = GRAVEST_FIRST[:5]
"""An incident of these kinds fails a shift."""


@dataclass(frozen=True, slots=True)
class LostTime:
    bound: str
    zone: str
    """Empty outside every zone."""
    count: int
    """How often it began to hold the limit at zero."""
    lost_s: float
    """∫(1 − limit / wanted speed) dt, while it was the binding bound."""


@dataclass(frozen=True, slots=True)
class ShiftIncident:
    kind: str
    day: str
    robot: str
    log: str
    t_s: float
    zone: str
    detail: str
    command: str = ""
    """Shows the moment in 3D. Empty where the samples were dropped."""
    view: str = ""
    """A page of that moment, beside the report."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    trial: str
    most_won_s: float
    """What its bounds cost. Another bound may take over, so a trial wins back no more than this."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Shift:
    version: int = 1
    folder: Path
    simulated: bool
    runs: int
    days: int
    robots: tuple[str, ...]
    duration_s: float
    distance_m: float
    """Of the estimated centre of mass, between marks 0.45 m apart, so that sway adds none."""
    loads: int
    """Weighings that were IDENTIFIED. A load that is weighed again counts again."""
    carried_kg: float
    lost_s: float
    stops: tuple[LostTime, ...]
    """For each bound and zone. The wanted speed is the command in `live`, a scenario's `speed`, and otherwise the
    controller's top speed.
    """
    incidents: tuple[ShiftIncident, ...]
    """Gravest first."""
    trends: tuple[Trend, ...]
    suggestions: tuple[Suggestion, ...]
    """The ground, condition and load on which trial bounds cost most."""
    problems: tuple[str, ...]
    """Segments that are missing or out of order, and files that are no run logs."""
    tables: tuple[Path, ...]
    report: Path

    @property
    def exit_code(self) -> Exit:
        """A slip or a stop is a finding, and no failure."""
        if any(each.kind in BAD for each in self.incidents):
            return Exit.BAD
        has_gap = any(each.kind in ("cut", "unguarded") for each in self.incidents)
        return Exit.NOT_ENOUGH_EVIDENCE if self.problems or has_gap else Exit.GOOD


def lost_times(bounds: pl.DataFrame) -> tuple[LostTime, ...]:
    sums = bounds.group_by("bound", "zone", maintain_order=True).agg(pl.col("stops", "lost_s").sum())
    costly = sums.filter((pl.col("stops") > 0) | (pl.col("lost_s") > 0.0))
    return tuple(LostTime(*row) for row in costly.sort("lost_s", descending=True, maintain_order=True).rows())


def suggestions_from(bounds: pl.DataFrame) -> tuple[Suggestion, ...]:
    sums = bounds.filter(pl.col("trial") != "").group_by("trial").agg(pl.col("lost_s").sum())
    costly = sums.filter(pl.col("lost_s") >= 1.0).sort("lost_s", "trial", descending=True)
    return tuple(Suggestion(*row) for row in costly.rows())
