"""An audit in the terminal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from surefoot.analysis.audit.verdicts import Exceedance, RuleResult, Suspension, Verdict, failures
from surefoot.core.site import Signer
from surefoot.report.blocks import Fact, Table, clock_facts, number, shown_s
from surefoot.report.summaries.terminal import show_facts, show_table, show_verdict


class Verified(Protocol):
    @property
    def verified(self) -> bool: ...
    @property
    def tolerance(self) -> float: ...
    @property
    def largest_difference(self) -> float: ...
    @property
    def signers(self) -> tuple[Signer, ...]: ...


class Audited(Protocol):
    @property
    def verdict(self) -> Verdict: ...
    @property
    def reason(self) -> str: ...
    @property
    def zero_s(self) -> float: ...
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
    @property
    def exceedances(self) -> tuple[Exceedance, ...]: ...
    @property
    def bundle(self) -> Path | None: ...
    @property
    def bundle_sha256(self) -> str | None: ...
    @property
    def verification(self) -> Verified | None: ...


def exceedance_table(exceedances: Sequence[Exceedance], zero_s: float, title: str = "") -> Table:
    columns = ("From (s)", "To (s)", "Zone", "At (m)", "What", "Was", "Limit", "Over by", "Bound")
    rows = [
        (
            number(each.from_s - zero_s),
            number(each.to_s - zero_s),
            each.zone or "none",
            ", ".join(number(along, 1) for along in each.position_m),
            each.quantity.replace("_", " "),
            *(
                number(value, 3 if each.unit == "m" else 2, each.unit)
                for value in (each.value, each.limit, each.excess)
            ),
            each.bound,
        )
        for each in exceedances
    ]
    return Table(columns, rows, title, open_rows=50)


def show_audit(audit: Audited) -> None:
    show_verdict(audit.verdict, f"{'(simulated run) ' if audit.simulated else ''}{audit.reason}")
    zero_s = audit.zero_s
    idle = [rule.name for rule in audit.rules if rule.verdict is Verdict.NOT_EXERCISED]
    facts = [Fact("Not exercised", ", ".join(idle))] if idle else []
    facts += [
        Fact(
            "Excused",
            f"what a {each.cause} explains, from {each.from_s - zero_s:.2f} to {each.to_s - zero_s:.2f} s",
        )
        for each in audit.suspensions
    ]
    if found := audit.verification:
        note = f"largest difference {found.largest_difference:.1g}, of {found.tolerance:g} allowed"
        facts.append(Fact("Verified", "yes" if found.verified else "no", note if found.verified else ""))
        facts += [Fact("Signed by", each.name, each.key) for each in found.signers] or [
            Fact("Signed by", "nobody")
        ]
    if audit.bundle:
        facts.append(Fact("Bundle", str(audit.bundle), f"SHA-256 {audit.bundle_sha256}"))
    show_facts(
        [*facts, *clock_facts(zero_s), Fact("Report", str(audit.report)), Fact("JUnit", str(audit.junit))]
    )
    rows = [
        (rule.name, shown_s(rule.first_violation_s, zero_s), rule.detail) for rule in failures(audit.rules)
    ]
    show_table(Table(("Failed", "At (s)", "First violation"), rows))
    show_table(exceedance_table(audit.exceedances, zero_s, "Beyond what was measured"), most_rows=20)
