"""`ledger`: every design budget of a robot, from its description."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.files.description import NameOrPath
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.policy import load_policy
from surefoot.design.ledger import variation
from surefoot.design.ledger.account import account, grounds
from surefoot.design.ledger.records import Account, Ledger
from surefoot.design.ledger.subject import LedgerSubject, load_subject
from surefoot.report.pages.ledger_page import ledger_page
from surefoot.report.pages.ledger_tables import write_tables
from surefoot.report.pages.page import write_page
from surefoot.report.summaries.terminal import warn


def ledger(
    robot: NameOrPath,
    *,
    changes: Mapping[str, Any] | None = None,
    gravity: float | None = None,
    site: NameOrPath | None = None,
    policy: NameOrPath | None = None,
    sweep: str | None = None,
    compare: NameOrPath | None = None,
    explain: str | None = None,
    out: NameOrPath | None = DEFAULT_OUT / "ledger",
    announce: Callable[[str], None] = lambda budget: None,
) -> Ledger:
    """`changes` are `--set`'s, and leave the design under `compare` alone. With no `out`, nothing is written."""
    rules = load_policy(policy)

    def load(name: NameOrPath) -> LedgerSubject:
        subject = load_subject(name, site, rules, warn)
        return (
            subject
            if gravity is None
            else _plausible(subject.changed({"site.gravity_mps2": gravity}, "--gravity"))
        )

    # Every input is read before anything is simulated, so that a slip of the pen costs no wait.
    subject = _plausible(load(robot).changed(changes or {}, "--set"))
    other = None if compare is None else _plausible(load(compare))
    key, values = ("", ()) if sweep is None else variation.sweep_points(sweep)
    points = [_plausible(subject.changed({key: value}, "--sweep")) for value in values]

    own = account(subject, announce)
    result = Ledger(
        **{field.name: getattr(own, field.name) for field in fields(own)},
        explained=() if explain is None else _explained(own, explain),
        comparison=variation.compare(own, account(other, announce)) if other else None,
        sweep=variation.sweep(key, values, [account(point, announce) for point in points])
        if points
        else None,
    )
    if out is None:
        return result
    result = replace(result, tables=write_tables(result, Path(out)), report=Path(out) / "ledger.html")
    write_page(ledger_page(result), Path(out) / "ledger.html")
    return result


def _plausible(subject: LedgerSubject) -> LedgerSubject:
    if not 0.1 <= subject.site.gravity_mps2 <= 100:
        cause = f"a gravity of {subject.site.gravity_mps2:g} is out of range"
        raise InputError(cause, "Give it in m/s², from 0.1 to 100.", place="site.gravity_mps2")
    return subject


def _explained(own: Account, name: str) -> tuple[str, ...]:
    entries = {each.name: each for each in own.entries}
    checks = {each.name: each for each in own.checks}
    if name in entries:
        return tuple(entry.name for _, entry in grounds(entries, (name,)))
    if name in checks:
        return (name, *(entry.name for _, entry in grounds(entries, checks[name].inputs)))
    names = [*entries, *checks]
    near = [each for each in names if each.startswith(f"{name}.")][:8] or get_close_matches(name, names, n=3)
    lacking = [each.lacks for each in own.skipped if name.startswith(f"{each.budget}.")]
    remedy = f"Did you mean {', '.join(near)}?" if near else "Run without --explain for the list."
    remedy += f" That budget lacks {lacking[0]}." if lacking else ""
    raise InputError(f"there is no entry or check called '{name}'", remedy, place="--explain")
