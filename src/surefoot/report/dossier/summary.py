"""The terminal summaries of `dossier`."""

from surefoot.evidence.dossier.results import Dossier, DossierVerification
from surefoot.report.blocks import Fact, Table, counted
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict


def show_dossier(result: Dossier) -> None:
    show_verdict(result.verdict, result.reason)
    for warning in result.warnings:
        show_line(f"  {warning}")
    held = f"{counted(result.records, 'record')} and {counted(result.tables, 'table')}"
    show_facts([Fact("Holds", held), Fact("Dossier", str(result.file)), Fact("SHA-256", result.sha256)])


def show_verification(result: DossierVerification) -> None:
    show_verdict(result.verdict, result.reason)
    subject = f"{result.robot}{' (simulated)' if result.simulated else ''} at {result.site}"
    signers = [Fact("Signed by", each.name, each.key) for each in result.signers]
    show_facts([Fact("Dossier of", subject), *signers, Fact("SHA-256", result.sha256)])
    rows = [(check.name, check.verdict, check.detail or check.claim) for check in result.checks]
    show_table(Table(("Check", "Verdict", "What was found"), rows))
