"""What the ledger reports."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from surefoot.core.kinds import Exit
from surefoot.core.quantity import Origin
from surefoot.core.units import Array


class Verdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    INCOMPLETE = "INCOMPLETE"


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    """Of a stated or assumed value, its key in the description."""
    value: float
    unit: str
    origin: Origin
    formula: str = ""
    inputs: tuple[str, ...] = ()
    """The names of other entries."""
    sigma: float = 0.0
    """From the inputs that have a range. Zero where none of them moves it."""

    @property
    def given(self) -> bool:
        return self.origin in (Origin.STATED, Origin.ASSUMED)


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    verdict: Verdict
    claim: str
    value: float
    limit: float
    margin: float
    """How far the value is on the good side of the limit."""
    unit: str
    inputs: tuple[str, ...]
    remedy: str


@dataclass(frozen=True, slots=True)
class Skipped:
    budget: str
    part: str
    lacks: str
    absent: bool = False
    """The design has no such equipment, so there was nothing to check."""


@dataclass(frozen=True, slots=True)
class Plot:
    budget: str
    title: str
    x_label: str
    y_label: str
    series: dict[str, tuple[Array | list[str], Array]]
    """Words for x make bars."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Account:
    """The budgets of one design."""

    robot: str
    gravity_mps2: float
    settings: tuple[str, ...]
    """What was changed from the description."""
    verdict: Verdict
    binding: str | None
    """The bound that limits the speed."""
    entries: tuple[Entry, ...]
    checks: tuple[Check, ...]
    skipped: tuple[Skipped, ...]
    plots: tuple[Plot, ...] = field(default=(), metadata={"json": False}, compare=False, repr=False)

    @property
    def values(self) -> dict[str, float]:
        return {entry.name: entry.value for entry in self.entries}

    @property
    def failed(self) -> tuple[str, ...]:
        return tuple(check.name for check in self.checks if check.verdict is Verdict.FAIL)


@dataclass(frozen=True, slots=True)
class Difference:
    """A side that lacks the entry is None."""

    name: str
    unit: str
    value: float | None
    other: float | None
    change: float | None
    """From the other to this one, as a share of the other."""


@dataclass(frozen=True, slots=True)
class Comparison:
    other: Account
    differences: tuple[Difference, ...]


@dataclass(frozen=True, slots=True)
class Trend:
    name: str
    unit: str
    values: tuple[float, ...]
    monotonic: bool


@dataclass(frozen=True, slots=True)
class Sweep:
    key: str
    unit: str
    values: tuple[float, ...]
    failed: tuple[tuple[str, ...], ...]
    """The checks that fail at each value."""
    trends: tuple[Trend, ...]
    """Of every result that moves."""
    not_monotonic: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Influence:
    input: str
    range: str
    flips: tuple[str, ...]
    """The checks whose verdict changes somewhere in that range."""
    sigmas: dict[str, float]
    """What it adds to the σ of each entry that it moves."""


@dataclass(frozen=True, slots=True)
class Grid:
    """A sweep of two keys."""

    keys: tuple[str, str]
    values: tuple[tuple[float, ...], tuple[float, ...]]
    failed: tuple[tuple[tuple[str, ...], ...], ...]
    """The checks that fail, by the first key's value and then the second's."""


@dataclass(frozen=True, slots=True)
class Solution:
    key: str
    unit: str
    value: float | None
    """The edge of the values that pass `checks`. None if both ends of the range give the same verdicts."""
    passes_above: bool
    checks: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Ledger(Account):
    version: int = 1
    explained: tuple[str, ...] = ()
    """The entry or check that was asked about, then everything that it rests on."""
    comparison: Comparison | None = None
    sweep: Sweep | None = None
    grid: Grid | None = None
    solution: Solution | None = None
    influences: tuple[Influence, ...] = ()
    """The weightiest first."""
    billed: str = ""
    """Whose motion the power and the heat are those of."""
    report: Path | None = None
    tables: tuple[Path, ...] = ()

    @property
    def exit_code(self) -> Exit:
        return {Verdict.PASS: Exit.GOOD, Verdict.FAIL: Exit.BAD}.get(self.verdict, Exit.NOT_ENOUGH_EVIDENCE)


def relative_change(before: float, after: float) -> float:
    """(after − before)/|before|. NaN where that means nothing."""
    return (after - before) / abs(before) if before and math.isfinite(before) else math.nan
