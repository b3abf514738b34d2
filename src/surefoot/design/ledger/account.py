"""Works through every budget of one design, in the order in which they feed each other."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from surefoot.design.ledger.budgets import (
    battery,
    body,
    dock,
    drives,
    fall,
    gait,
    grasp,
    lidar,
    people,
    power,
    shift,
    speed,
    voice,
    windings,
)
from surefoot.design.ledger.records import Account, Check, Entry, Skipped, Verdict
from surefoot.design.ledger.sheet import Lacks, NoEntry, Sheet, not_described
from surefoot.design.ledger.subject import LedgerSubject

BUDGETS = (
    ("body", body.PARTS),
    ("people", people.PARTS),
    ("fall", fall.PARTS),
    ("speed", speed.PARTS),
    ("lidar", lidar.PARTS),
    ("gait", gait.PARTS),
    ("power", drives.PARTS),
    ("heat", windings.PARTS),
    ("shift", shift.PARTS),
    ("power", power.PARTS),
    ("battery", battery.PARTS),
    ("dock", dock.PARTS),
    ("grasp", grasp.PARTS),
    ("voice", voice.PARTS),
)
_OPTIONAL = (
    "dock",
    "dock.ledge",
    "hands",
    "sensors.camera",
    "sensors.lidar",
    "design.grasp",
    "design.thigh",
    "design.visor",
    "design.voice",
)
"""Equipment and studies that a sound design may leave out. Any other skipped part is a question left open."""
_EXTRA = {"skfem": "scikit-fem", "pyroomacoustics": "pyroomacoustics"}
_INSTALL = "pip install 'surefoot[ledger]'"


@dataclass(frozen=True, slots=True)
class _Done:
    """What one part read, and what it made."""

    touched: frozenset[str]
    entries: dict[str, Entry]
    checks: list[Check]
    lacks: str


class Worked:
    """A design with its account. A variant of it is worked again only in the parts that its changes reach."""

    def __init__(self, subject: LedgerSubject, announce: Callable[[str], None] = lambda budget: None) -> None:
        self.subject = subject
        self._done: dict[object, _Done] = {}
        self.account = self._work(subject, announce, None)

    def with_changes(self, changes: Mapping[str, Any], source: str) -> Account:
        """It has the plots and the binding bound of the parts that were worked again alone."""
        subject = self.subject.changed(changes, source)
        moved = {place for place, _ in subject.settings[len(self.subject.settings) :]}
        if not all(any(place in done.touched for done in self._done.values()) for place in moved):
            return account(subject)
        return self._work(subject, lambda _: None, moved)

    def _work(
        self, subject: LedgerSubject, announce: Callable[[str], None], moved: set[str] | None
    ) -> Account:
        sheet = Sheet(subject)
        skipped: list[Skipped] = []
        for budget, parts in BUDGETS:
            announce(budget)
            for part in parts:
                before = self._done.get(part)
                if before and moved is not None and not before.lacks and moved.isdisjoint(before.touched):
                    sheet.entries |= before.entries
                    sheet.checks += before.checks
                    continue
                done = _do(part, sheet, skipped)
                if before and moved is not None:
                    results = (
                        name for name, entry in (before.entries | done.entries).items() if not entry.given
                    )
                    moved |= {name for name in results if done.entries.get(name) != before.entries.get(name)}
                else:
                    self._done[part] = done
                if done.lacks:
                    absent = done.lacks in map(not_described, _OPTIONAL)
                    skipped.append(Skipped(budget, part.__name__.replace("_", " "), done.lacks, absent))
        return _closed(sheet, skipped)


def account(subject: LedgerSubject, announce: Callable[[str], None] = lambda budget: None) -> Account:
    return Worked(subject, announce).account


def _do(part: Callable[[Sheet], None], sheet: Sheet, skipped: list[Skipped]) -> _Done:
    entries = dict(sheet.entries)
    checks = len(sheet.checks)
    sheet.touched.clear()
    lacks = _attempt(part, sheet, skipped)
    made = {name: entry for name, entry in sheet.entries.items() if entries.get(name) is not entry}
    return _Done(frozenset(sheet.touched), made, sheet.checks[checks:], lacks)


def _closed(sheet: Sheet, skipped: list[Skipped]) -> Account:
    subject = sheet.subject
    if any(check.verdict is Verdict.FAIL for check in sheet.checks):
        verdict = Verdict.FAIL
    elif all(each.absent for each in skipped):
        verdict = Verdict.PASS
    else:
        verdict = Verdict.INCOMPLETE
    needed = {
        name for each in (*sheet.entries.values(), *sheet.checks) for name in getattr(each, "inputs", ())
    }
    results = [entry for entry in sheet.entries.values() if not entry.given]
    given = [sheet.entries[name] for name in sorted(needed) if sheet.entries[name].given]
    return Account(
        robot=subject.label,
        gravity_mps2=subject.site.gravity_mps2,
        settings=tuple(f"{key}={_shown(value)}" for key, value in dict(subject.settings).items()),
        verdict=verdict,
        binding=sheet.binding,
        entries=(*results, *given),
        checks=tuple(sheet.checks),
        skipped=tuple(skipped),
        plots=tuple(sheet.plots),
    )


def grounds(entries: dict[str, Entry], names: tuple[str, ...]) -> Iterator[tuple[int, Entry]]:
    """These entries and all that they rest on, each once, depth first, with its depth."""
    seen = set[str]()

    def visit(level: tuple[str, ...], depth: int) -> Iterator[tuple[int, Entry]]:
        fresh = [name for name in level if name not in seen]
        seen.update(fresh)
        for name in sorted(fresh, key=lambda name: not entries[name].given):
            yield depth, entries[name]
            yield from visit(entries[name].inputs, depth + 1)

    return visit(names, 0)


def _attempt(part: Callable[[Sheet], None], sheet: Sheet, skipped: list[Skipped]) -> str:
    """What the part lacks, if anything."""
    try:
        part(sheet)
    except NoEntry as missing:
        return _cause(str(missing), skipped)
    except Lacks as missing:
        return str(missing)
    except ModuleNotFoundError as error:
        if (package := (error.name or "").partition(".")[0]) not in _EXTRA:
            raise
        return f"{_EXTRA[package]}: {_INSTALL}"
    return ""


def _cause(entry: str, skipped: list[Skipped]) -> str:
    """What the budget that makes this entry lacked."""
    causes = dict.fromkeys(each.lacks for each in skipped if entry.startswith(f"{each.budget}."))
    return next(iter(causes), entry)


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
