"""How sure the guard was of its place on the site."""

from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.units import SIGMAS
from surefoot.report.blocks import Table
from surefoot.report.chart import MUTED, PALETTE
from surefoot.report.pages.page import Block, PageSection
from surefoot.report.pages.traces import FROM_ZERO, series
from surefoot.report.pages.walk import LoggedWalk, stretch_starts


def position_section(walk: LoggedWalk) -> PageSection | None:
    """Left out where the fix came at once and held."""
    changes = stretch_starts(walk.found(SitePosition), lambda each: each.status)
    if [each.status for _, each in changes] in ([], [PositionStatus.RECKONED, PositionStatus.FIXED]):
        return None
    traces = [
        series(
            "3σ of the position", *walk.column(SitePosition, lambda each: SIGMAS * each.sigma_m), PALETTE[0]
        )
    ]
    times_s, apart_m = walk.column(SitePosition, lambda each: each.disagreement_m)
    if any(apart_m):
        traces.append(series("Distance to a fix that is not trusted", times_s, apart_m, MUTED))
    rows = [(f"{t_s:.1f}", each.status, f"{SIGMAS * each.sigma_m:.2f}") for t_s, each in changes]
    blocks: list[Block] = [
        walk.over_time("", "Distance (m)", traces, layout=FROM_ZERO),
        Table(("From (s)", "Status", "3σ (m)"), rows),
    ]
    lead = (
        "The robot keeps 3σ away from every border. In every status but FIXED its position is dead reckoning."
    )
    return PageSection("Position", lead, blocks)
