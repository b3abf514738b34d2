"""An audit in the terminal."""

from pathlib import Path
from typing import Protocol

from surefoot.audit.verdicts import RuleResult, Suspension, Verdict, failures
from surefoot.report.blocks import Fact, Table, number
from surefoot.report.terminal import show_facts, show_table, show_verdict


class Audited(Protocol):
    @property
    def verdict(self) -> Verdict: ...
    @property
    def reason(self) -> str: ...
    @property
    def simulated(self) -> bool: ...
    @property
    def rules(self) -> tuple[RuleResult, ...]: ...
    @property
    def suspensions(self) -> tuple[Suspension, ...]: ...
    @property
    def report(self) -> Path: ...
    @property
    def junit(self) -> Path: ...


def show_audit(audit: Audited) -> None:
    show_verdict(audit.verdict, f"{'(simulated run) ' if audit.simulated else ''}{audit.reason}")
    idle = [rule.name for rule in audit.rules if rule.verdict is Verdict.NOT_EXERCISED]
    facts = [Fact("Not exercised", ", ".join(idle))] if idle else []
    facts += [
        Fact("Suspended", f"obedience, from {each.from_s:.2f} to {each.to_s:.2f} s, by a {each.cause}")
        for each in audit.suspensions
    ]
    show_facts([*facts, Fact("Report", str(audit.report)), Fact("JUnit", str(audit.junit))])
    rows = [(rule.name, number(rule.first_violation_s), rule.detail) for rule in failures(audit.rules)]
    show_table(Table(("Failed", "At (s)", "First violation"), rows))
