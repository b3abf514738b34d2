"""The ledger as tables: for people in handy units, and as CSV in the entries' own."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.core.files.outputs import FORMULA_STARTS, write_text
from surefoot.design.ledger.keys import unit_of
from surefoot.design.ledger.records import Account, Entry, Grid, Influence, Ledger, Solution, Sweep, Verdict
from surefoot.report.blocks import MISSING, Table, counted

HEADLINES = {
    "shift.endurance": "Endurance",
    "shift.peak_winding": "Hottest winding",
    "power.walking": "Walking",
    "power.standing": "Standing",
    "battery.shift_energy": "One shift",
    "battery.smallest_pack": "Smallest pack",
    "speed.limit": "Speed limit",
    "people.separation": "Separation",
}
_HANDY = {
    "J": ((36e3, 1 / 3600, "Wh"),),
    "s": (
        (1e6, 1 / 86_400, "Earth days"),
        (3600.0, 1 / 3600, "h"),
        (180.0, 1 / 60, "min"),
        (0.1, 1.0, "s"),
        (1e-4, 1e3, "ms"),
    ),
    "m": ((0.1, 1.0, "m"), (1e-4, 1e3, "mm")),
    "rad": ((0.0, 180 / math.pi, "°"),),
    "1": ((0.0, 1.0, ""),),
}


def handy(size: float, unit: str) -> tuple[float, str]:
    """The factor and the unit in which to show a value of this size."""
    return next(
        ((scale, name) for least, scale, name in _HANDY.get(unit, ()) if abs(size) >= least), (1.0, unit)
    )


def shown(value: float | None, unit: str, like: float | None = None) -> str:
    """In the unit that suits `like`, or else the value itself."""
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "unbounded"
    scale, name = handy(like if like and math.isfinite(like) else value, unit)
    value = value * scale + 0.0
    return f"{value:,.0f} {name}".rstrip() if 1000 <= abs(value) < 1e7 else f"{value:.3g} {name}".rstrip()


def with_sigma(entry: Entry) -> str:
    if not (entry.sigma > 1e-6 * abs(entry.value) and math.isfinite(entry.value)):
        return shown(entry.value, entry.unit)
    scale, unit = handy(entry.value, entry.unit)
    value = shown(entry.value, entry.unit).removesuffix(unit).rstrip()
    sigma = f"{float(f'{entry.sigma * scale:.2g}'):g}" if math.isfinite(entry.sigma) else "unbounded"
    return f"{value} ± {sigma} {unit}".rstrip()


def doubt_table(result: Ledger) -> Table:
    entries = {entry.name: entry for entry in result.entries}

    def moved(influence: Influence) -> str:
        named = (name for name in HEADLINES if name in influence.sigmas)
        parts = (replace(entries[name], sigma=influence.sigmas[name]) for name in named)
        return "; ".join(f"{HEADLINES[each.name]} {with_sigma(each)}" for each in parts)

    rows = [
        (each.input, each.range, ", ".join(each.flips) or "none", moved(each)) for each in result.influences
    ]
    return Table(
        ("Input", "Range", "Verdicts that it can change", "Its part of each σ"),
        rows,
        "What the answers rest on",
    )


def grid_table(grid: Grid | None) -> Table:
    if not grid:
        return Table((), ())
    rows, columns = (
        [shown(value, unit_of(key)) for value in values]
        for key, values in zip(grid.keys, grid.values, strict=True)
    )
    cells = [
        [row, *(", ".join(failed) or "PASS" for failed in each)]
        for row, each in zip(rows, grid.failed, strict=True)
    ]
    return Table(
        (grid.keys[0], *columns), cells, f"The checks that fail, with {grid.keys[1]} across", open_rows=50
    )


def solution_text(solution: Solution | None) -> list[str]:
    if not solution:
        return []
    if solution.value is None:
        return [f"No verdict differs between the ends of that range of {solution.key}."]
    side = "or more" if solution.passes_above else "or less"
    return [f"{solution.key} of {solution.value:.4g} {side} passes {', '.join(solution.checks)}."]


def sentence(result: Account) -> str:
    failed, count = result.failed, counted(len(result.checks), "check")
    said = f"{len(failed)} of {count} failed: {', '.join(failed)}." if failed else f"{count} passed."
    if lacking := dict.fromkeys(each.lacks for each in result.skipped if not each.absent):
        said += f" Others could not be made, for want of {'; '.join(lacking)}."
    return f"{said} Skipped: {counted(len(result.skipped), 'part')}." if result.skipped else said


def checks_table(result: Account) -> Table:
    rows = [
        (
            check.name,
            check.verdict,
            *(shown(value, check.unit, check.limit) for value in (check.value, check.limit)),
            shown(check.margin, "K" if check.unit == "°C" else check.unit, check.limit),
            check.claim,
        )
        for check in sorted(result.checks, key=lambda check: check.verdict is Verdict.PASS)
    ]
    return Table(("Check", "Verdict", "Value", "Limit", "Margin", "Claim"), rows, open_rows=100)


def remedies(result: Account) -> list[str]:
    return [f"{check.name}: {check.remedy}" for check in result.checks if check.verdict is Verdict.FAIL]


def skipped_table(result: Account) -> Table:
    causes: dict[str, list[str]] = {}
    for each in result.skipped:
        causes.setdefault(each.lacks, []).append(f"{each.budget} ({each.part})")
    rows = [(lacks, ", ".join(parts)) for lacks, parts in causes.items()]
    return Table(("For want of", "Budgets"), rows, "Skipped")


def entries_table(entries: Iterable[Entry], title: str = "") -> Table:
    rows = [(entry.name, with_sigma(entry), entry.origin, entry.formula) for entry in entries]
    return Table(("Entry", "Value", "Origin", "Formula"), rows, title, open_rows=40)


def comparison_tables(result: Ledger) -> list[Table]:
    if not result.comparison:
        return []
    other = result.comparison.other
    ours, theirs = ({check.name: check.verdict.value for check in each.checks} for each in (result, other))
    verdicts = [(name, ours.get(name, MISSING), theirs.get(name, MISSING)) for name in ours | theirs]
    rows = [
        (
            each.name,
            *(shown(value, each.unit, each.other) for value in (each.value, each.other)),
            f"{each.change:+.1%}"
            if each.change is not None and math.isfinite(each.change) and each.unit not in ("°C", "dB")
            else MISSING,
        )
        for each in result.comparison.differences
    ]
    sides = (f"This: {result.robot}", f"Other: {other.robot}")
    return [
        Table(("Check", *sides), [row for row in verdicts if row[1] != row[2]], "Checks that differ"),
        Table(("Entry", *sides, "Change"), rows, "Entries that differ", open_rows=40),
    ]


def sweep_tables(sweep: Sweep | None) -> list[Table]:
    if not sweep:
        return []
    points = [shown(value, sweep.unit) for value in sweep.values]
    failing = [
        (point, ", ".join(failed) or "none") for point, failed in zip(points, sweep.failed, strict=True)
    ]
    rows = [
        (
            trend.name,
            *(shown(value, trend.unit) for value in trend.values),
            "" if trend.monotonic else "not monotonic",
        )
        for trend in sorted(sweep.trends, key=lambda trend: trend.monotonic)
    ]
    return [
        Table((sweep.key, "Checks that fail"), failing, "The sweep", open_rows=50),
        Table(("Entry", *points, ""), rows, "Entries that move", open_rows=40),
    ]


def sweep_warnings(sweep: Sweep | None) -> list[str]:
    if sweep and not sweep.trends:
        return [f"No result moves with {sweep.key}."]
    if sweep and sweep.not_monotonic:
        turning = ", ".join(sweep.not_monotonic)
        return [f"Not monotonic in {sweep.key}: {turning}. Each is a real optimum, or a fault of a model."]
    return []


def write_tables(result: Ledger, folder: Path) -> tuple[Path, ...]:
    entries = [
        (e.name, e.value, e.unit, e.origin, e.formula, " ".join(e.inputs), e.sigma) for e in result.entries
    ]
    checks = [(c.name, c.verdict, c.value, c.limit, c.margin, c.unit, c.claim) for c in result.checks]
    files = [
        _csv(folder / "entries.csv", "name value unit origin formula inputs sigma", entries),
        _csv(folder / "checks.csv", "name verdict value limit margin unit claim", checks),
    ]
    if comparison := result.comparison:
        differences = [(d.name, d.value, d.other, d.change, d.unit) for d in comparison.differences]
        files.append(_csv(folder / "comparison.csv", "name value other change unit", differences))
    if sweep := result.sweep:
        points = [
            (sweep.key, at, trend.name, value, trend.unit, trend.monotonic)
            for trend in sweep.trends
            for at, value in zip(sweep.values, trend.values, strict=True)
        ]
        files.append(_csv(folder / "sweep.csv", "key at name value unit monotonic", points))
    return tuple(files)


def _csv(target: Path, columns: str, rows: Sequence[Sequence[object]]) -> Path:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*columns.split(), "version"])
    writer.writerows([*map(_cell, row), 1] for row in rows)
    return write_text(target, text.getvalue())


def _cell(value: object) -> object:
    """What is unknown is empty, and no text starts as a spreadsheet's formula would."""
    if isinstance(value, float) and math.isnan(value):
        return None
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
