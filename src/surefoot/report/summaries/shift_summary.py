"""A shift in the terminal."""

from surefoot.analysis.shift.totals import Shift
from surefoot.report.blocks import Fact
from surefoot.report.pages.shift_page import duration, headline, lost_time_table, shift_facts
from surefoot.report.summaries.terminal import show_facts, show_table, show_verdict

MOST_ROWS = 10


def show_shift(shift: Shift) -> None:
    verdict, summary, tone = headline(shift)
    show_verdict(verdict, f"{'(simulated) ' if shift.simulated else ''}{summary}", tone)
    trends = [Fact("Trend", each.detail) for each in shift.trends]
    trials = [
        Fact(
            "Worth a trial",
            f"a faster walk on {each.trial}",
            f"wins back at most {duration(each.most_won_s)}",
        )
        for each in shift.suggestions[:1]
    ]
    files = [Fact("Report", str(shift.report)), Fact("Tables", str(shift.tables[0].parent))]
    show_facts([*shift_facts(shift), *trends, *trials, *files])
    show_table(lost_time_table(shift), MOST_ROWS)
