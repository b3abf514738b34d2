"""A campaign in the terminal."""

from pathlib import Path

from surefoot.report.blocks import Fact, number
from surefoot.report.pages.campaign_page import coverage_table, search_table, strategy_table, too_few
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict
from surefoot.sim.campaign.summary import CampaignFindings

MOST_FAILURES = 5


def show_campaign(found: CampaignFindings, ran: int, table: Path, report: Path) -> None:
    show_verdict(found.verdict, " ".join([found.reason, *too_few(found), "(simulated)"]))
    show_facts(
        [
            Fact("Seeds", f"{found.seed} to {found.seed + found.runs - 1}", f"{ran:,} runs were new"),
            Fact("Gravity", number(found.gravity_mps2, 2, "m/s²")),
            Fact("Runs", str(table)),
            Fact("Report", str(report)),
        ]
    )
    for each in (search_table, strategy_table, coverage_table):
        show_table(each(found))
    own = [each for each in found.failures if each.strategy == "measured" or each.outcome == "CRASHED"]
    for failure in own[:MOST_FAILURES]:
        show_line(f"\n  {failure.outcome}  {failure.reason}\n    {failure.command}")
    if left := len(found.failures) - len(own[:MOST_FAILURES]):
        show_line(f"\n  The report has {left:,} more of the strategies' failures.")
