"""`ledger`: every design budget of a robot, from its description."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.files.description import NameOrPath
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.policy import load_policy
from surefoot.core.progress import counted
from surefoot.design.ledger import variation
from surefoot.design.ledger.account import Worked, account, grounds
from surefoot.design.ledger.budgets.gait import billed
from surefoot.design.ledger.doubt import with_sigmas
from surefoot.design.ledger.duty.preparation import SPEED_MPS, at_its_work
from surefoot.design.ledger.keys import number_in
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
    log: NameOrPath | None = None,
    map: NameOrPath | None = None,
    controller: str | None = None,
    runtime: str | float | None = None,
    ranges: Sequence[str] = (),
    sweep: str | Sequence[str] | None = None,
    solve: str | None = None,
    compare: NameOrPath | None = None,
    explain: str | None = None,
    out: NameOrPath | None = DEFAULT_OUT / "ledger",
    announce: Callable[[str], None] = lambda budget: None,
) -> Ledger:
    """`changes` are `--set`'s, and leave the design under `compare` alone. With no `out`, nothing is written.

    `runtime` is in seconds, or is text with a unit. `ranges` and `solve` are as KEY=LOW:HIGH.
    """
    rules = load_policy(policy)

    def load(name: NameOrPath) -> LedgerSubject:
        subject = load_subject(name, site, rules, warn)
        return (
            subject
            if gravity is None
            else _plausible(subject.changed({"site.gravity_mps2": gravity}, "--gravity"))
        )

    # Every input is read before anything is simulated, so that a slip of the pen costs no wait.
    if log and controller:
        raise InputError(
            "a log has its own motion", "Give either --log or --controller.", place="--controller"
        )
    runtime_s = _runtime_s(runtime, log)
    subject = replace(load(robot), controller=controller)
    is_duty_asked = log or controller or any(key.startswith("design.duty.") for key in changes or {})
    if is_duty_asked and subject.robot.design.duty is None and "design.duty.speed_mps" not in (changes or {}):
        subject = subject.supposing({"design.duty.speed_mps": SPEED_MPS})
    subject = _plausible(subject.changed(changes or {}, "--set"))
    if ranges:
        given = {key: ends for key, *ends in (variation.ends_of(each, "--range") for each in ranges)}
        subject = subject.supposing({"design.ranges": (subject.robot.design.ranges or {}) | given})
    other = None if compare is None else _plausible(load(compare))
    sweeps = [variation.sweep_points(each) for each in ([sweep] if isinstance(sweep, str) else sweep or ())]
    if len(sweeps) > 2:
        raise InputError("at most two keys can be swept", "Fix the others with --set.", place="--sweep")
    solved = variation.ends_of(solve, "--solve") if solve else None
    if log:
        subject = at_its_work(subject, log, map, runtime_s, announce, warn)
    points = [
        _plausible(subject.changed({key: value}, "--sweep")) for key, values in sweeps for value in values
    ]

    worked = Worked(subject, announce)
    own, influences = with_sigmas(worked, announce)
    result = Ledger(
        **{field.name: getattr(own, field.name) for field in fields(own)},
        explained=() if explain is None else _explained(own, explain),
        comparison=variation.compare(own, account(other, announce)) if other else None,
        sweep=variation.sweep(
            *sweeps[0], [account(point, announce) for point in counted("the sweep", points)]
        )
        if len(sweeps) == 1
        else None,
        grid=variation.grid(worked, *sweeps) if len(sweeps) == 2 else None,
        solution=variation.solve(worked, *solved) if solved else None,
        influences=influences,
        billed=billed(subject) if "gait.falls" in own.values else "",
    )
    if out is None:
        return result
    result = replace(result, tables=write_tables(result, Path(out)), report=Path(out) / "ledger.html")
    write_page(ledger_page(result), Path(out) / "ledger.html")
    return result


def _runtime_s(runtime: str | float | None, log: NameOrPath | None) -> float | None:
    if runtime is None:
        return None
    seconds = number_in(str(runtime), "runtime_s", "--runtime")
    if seconds is None or not 60.0 <= seconds <= 1e6:
        raise InputError(
            f"'{runtime}' is no runtime", "Give it with its unit, as in 2h or 90min.", place="--runtime"
        )
    if not log:
        raise InputError(
            "a runtime is that of some work", "Give a log of that work with --log.", place="--runtime"
        )
    return seconds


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
