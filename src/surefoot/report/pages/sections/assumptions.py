"""What the guard took on trust."""

from surefoot.analysis.audit.shadow import taken_on_trust
from surefoot.logs.run.header import RunHeader
from surefoot.report.blocks import Table
from surefoot.report.pages.page import PageSection


def assumptions_section(header: RunHeader) -> PageSection:
    rows = [(each.lacking, each.statement) for each in taken_on_trust(header)]
    lead = "Nothing in this run measured these. Its limits hold only while they are true."
    return PageSection("Assumptions", lead, [Table(("In place of", "It is assumed that"), rows)])
