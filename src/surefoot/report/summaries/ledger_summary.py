"""The terminal summary of `ledger`."""

from surefoot.design.ledger.account import grounds
from surefoot.design.ledger.records import Ledger
from surefoot.report.blocks import Fact
from surefoot.report.pages import ledger_tables as tables
from surefoot.report.pages.ledger_page import headlines
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict, warn

_MOST_ROWS = 40


def summarise_ledger(result: Ledger) -> None:
    if result.explained:
        _explain(result)
    else:
        show_verdict(result.verdict, tables.sentence(result))
        show_facts(headlines(result))
        show_table(tables.checks_table(result))
        show_table(tables.skipped_table(result))
        show_table(tables.doubt_table(result))
        show_line("")
        for remedy in tables.remedies(result):
            show_line(f"  {remedy}")
    for table in (
        *tables.comparison_tables(result),
        *tables.sweep_tables(result.sweep),
        tables.grid_table(result.grid),
    ):
        show_table(table, _MOST_ROWS)
    for sentence in tables.solution_text(result.solution):
        show_line(f"  {sentence}")
    for warning in tables.sweep_warnings(result.sweep):
        warn(warning)
    show_line("")
    show_facts([Fact("Report", str(result.report)), *(Fact("Table", str(path)) for path in result.tables)])


def _explain(result: Ledger) -> None:
    entries, name = {entry.name: entry for entry in result.entries}, result.explained[0]
    roots: tuple[str, ...] = (name,)
    for check in result.checks:
        if check.name == name:
            show_verdict(
                check.verdict, f"{name}: {check.claim}. Margin {tables.shown(check.margin, check.unit)}."
            )
            roots = roots if name in entries else check.inputs
    for depth, entry in grounds(entries, roots):
        formula = f": {entry.formula}" if entry.formula else ""
        show_line(f"{'  ' * depth}{entry.name} = {tables.with_sigma(entry)}  [{entry.origin}{formula}]")
