"""The report of a shift, worst news first."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from surefoot.analysis.shift.totals import BAD, Shift, ShiftIncident
from surefoot.analysis.shift.trends import IS_SLIP, IS_SOFT, LEAST_DAYS
from surefoot.core.kinds import Exit
from surefoot.core.records.feet import PatchClass
from surefoot.guard.rules.registry import explain
from surefoot.report.blocks import Fact, Link, Table, Tone, counted, number, table_of
from surefoot.report.chart import PALETTE, TONE_COLOURS, Chart, points
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.pages.sections.course import plan
from surefoot.report.pages.sections.ground import PATCH_COLOURS

MOST_ROWS = 2000
MOST_CELLS = 8000
CELL_M = 0.5
INCIDENTS = {
    "fall": "fall",
    "runaway": "runaway",
    "collision": "collision",
    "too_close": "close approach",
    "load_lost": "lost load",
    "slip": "slip",
    "unguarded": "unguarded run",
    "cut": "cut log",
    "sensor": "sensor fault",
    "weighing": "failed weighing",
    "manifest": "wrong manifest",
    "operator": "operator's action",
}
_TONES = {Exit.GOOD: Tone.GOOD, Exit.BAD: Tone.BAD, Exit.NOT_ENOUGH_EVIDENCE: Tone.UNSURE}


def headline(shift: Shift) -> tuple[str, str, Tone]:
    counts = Counter(each.kind for each in shift.incidents)
    named = {
        kind: counted(count, INCIDENTS[kind]).replace("approachs", "approaches")
        for kind, count in counts.items()
    }
    grave = ", ".join(text for kind, text in named.items() if kind in BAD)
    others = ", ".join(text for kind, text in named.items() if kind not in BAD)
    verdict = grave or (
        "INCOMPLETE" if shift.exit_code is Exit.NOT_ENOUGH_EVIDENCE else "No fall, runaway or lost load"
    )
    sentences = [f"{'Also' if grave else 'It had'} {others}." if others else ""]
    for worst in shift.stops[:1]:
        where = f" in {worst.zone}" if worst.zone else ""
        sentences.append(f"Most time was lost to '{worst.bound}'{where}: {duration(worst.lost_s)}.")
    return verdict, " ".join(sentences).strip(), _TONES[shift.exit_code]


def duration(seconds: float) -> str:
    unit, scale = ("h", 3600) if seconds >= 7200 else ("min", 60) if seconds >= 180 else ("s", 1)
    return number(seconds / scale, 1, unit)


def shift_facts(shift: Shift) -> list[Fact]:
    share = f"{shift.lost_s / shift.duration_s:.0%} of the time" if shift.duration_s else ""
    return [
        Fact("Runs", f"{shift.runs:,}", f"{counted(shift.days, 'day')}; {', '.join(shift.robots)}"),
        Fact("Distance", number(shift.distance_m, 1, "m"), f"in {duration(shift.duration_s)}"),
        Fact("Loads", f"{shift.loads:,}", f"{number(shift.carried_kg, 1, 'kg')} in all, as weighed"),
        Fact("Time lost", duration(shift.lost_s), share),
    ]


def shift_page(shift: Shift, tables: Mapping[str, pl.DataFrame]) -> Page:
    verdict, summary, tone = headline(shift)
    sections = [
        _incidents(shift),
        _lost_time(shift),
        _advice(shift),
        _ground(tables["steps"]),
        _machine(tables),
        _days(tables),
    ]
    warnings = [*shift.problems, *(each.detail for each in shift.trends)]
    provenance = [
        Fact("Folder", str(shift.folder)),
        Fact("Tables", shift.tables[0].parent.name, "beside this page, as Parquet and CSV"),
        Fact("Source", "the guard's own findings", "`surefoot audit` checks them against the samples"),
    ]
    name = shift.folder.resolve().name
    return Page(
        "shift",
        name,
        verdict,
        summary,
        shift_facts(shift),
        sections,
        warnings,
        provenance,
        shift.simulated,
        tone,
    )


def _incidents(shift: Shift) -> PageSection:
    def moment(each: ShiftIncident) -> str:
        return Link(number(each.t_s), each.view, f"t={each.t_s - 1.0:.2f}") if each.view else number(each.t_s)

    columns = {
        "What": lambda each: INCIDENTS[each.kind],
        "Day": lambda each: each.day,
        "At (s)": moment,
        "Zone": lambda each: each.zone,
        "Detail": lambda each: (
            f"{each.robot}: {each.detail}\n{each.command or 'The disk budget dropped its samples.'}"
        ),
    }
    title = (
        f"The gravest {MOST_ROWS:,} of {len(shift.incidents):,}" if len(shift.incidents) > MOST_ROWS else ""
    )
    lead = "Gravest first. A time that is a link opens its moment in 3D, and the command under each does the same."
    return PageSection("Incidents", lead, [table_of(shift.incidents[:MOST_ROWS], columns, title, 30)])


def lost_time_table(shift: Shift) -> Table:
    rows = [
        (each.bound, each.zone or "no zone", f"{each.count:,}", number(each.lost_s, 1))
        for each in shift.stops
    ]
    return Table(("Bound", "Zone", "Stops", "Lost (s)"), rows[:MOST_ROWS], open_rows=20)


def _lost_time(shift: Shift) -> PageSection:
    lost_s: Counter[str] = Counter()
    for each in shift.stops:
        lost_s[each.bound] += each.lost_s  # type: ignore[assignment]
    bounds = [bound for bound, _ in lost_s.most_common()]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": bounds,
        "x": [lost_s[each] for each in bounds],
        "marker": {"color": PALETTE[0]},
    }
    layout = {"yaxis": {"autorange": "reversed"}}
    chart = Chart(
        "", "Time lost (s)", "", [bars] if bounds else [], layout=layout, height_px=90 + 24 * len(bounds)
    )
    meanings = [(each, f"{explain(each).meaning} {explain(each).remedy}".strip()) for each in bounds]
    lead = "A second at half the speed that was wanted is half a second lost, to the bound that set the limit then."
    return PageSection(
        "Time lost",
        lead,
        [chart, lost_time_table(shift), Table(("Bound", "What it is"), meanings, open_rows=30)],
    )


def _advice(shift: Shift) -> PageSection:
    trials = Table(
        ("A faster walk on", "Wins back at most (s)"),
        [(each.trial, number(each.most_won_s, 1)) for each in shift.suggestions],
    )
    trends = (
        ""
        if shift.trends
        else "No trend was found."
        if shift.days >= LEAST_DAYS
        else f"Trends need {LEAST_DAYS} days."
    )
    lead = "This is advice, and raises no limit. Only a signed trial does."
    return PageSection("What to try", lead, [trials, trends])


def _ground(steps: pl.DataFrame) -> PageSection:
    zones = steps.group_by("site", "zone", maintain_order=True).agg(
        pl.len(),
        slips=IS_SLIP.sum(),
        soft=IS_SOFT.sum(),
        k=pl.col("k_n_per_m").filter(IS_SOFT).median() / 1e3,
        held=pl.col("mu").filter(pl.col("slip").is_in(["STICK", "CREEP"])).max(),
        slipped=pl.col("mu").filter(IS_SLIP).min(),
    )
    rows = [
        (
            site,
            zone or "no zone",
            *(f"{each:,}" for each in counts),
            number(k, 1),
            number(held),
            number(slipped),
        )
        for site, zone, *counts, k, held, slipped in zones.rows()
    ]
    columns = (
        "Site",
        "Zone",
        "Steps",
        "Slips",
        "Steps that sank",
        "Their median k (kN/m)",
        "Most μ that held",
        "Least μ that slipped",
    )
    maps = [
        _map(str(site), own)
        for (site,), own in steps.drop_nulls(["x_m", "y_m"]).group_by("site", maintain_order=True)
    ]
    return PageSection(
        "Ground", "As the feet measured it.", [*maps[:6], Table(columns, rows[:MOST_ROWS], open_rows=20)]
    )


def _map(site: str, steps: pl.DataFrame) -> Chart | None:
    cell_m = CELL_M
    while len(cells := _cells(steps, cell_m)) > MOST_CELLS:
        cell_m *= 2
    groups = [
        (str(kind), cells.filter(patch=kind.value), PATCH_COLOURS[kind], "square") for kind in PatchClass
    ]
    groups.append(("SLIP", cells.filter(pl.col("slips") > 0), TONE_COLOURS[Tone.BAD], "x"))
    traces = [
        points(name, own["x_m"].to_numpy(), own["y_m"].to_numpy(), colour, _notes(own), symbol=symbol, size=8)
        for name, own, colour, symbol in groups
        if len(own)
    ]
    return plan(
        site,
        traces,
        caption=f"Each mark is a square of {cell_m:g} m, as most of its steps found it.",
        margin_m=1.0,
    )


def _cells(steps: pl.DataFrame, cell_m: float) -> pl.DataFrame:
    squares = steps.group_by((pl.col("x_m", "y_m") / cell_m).round() * cell_m, maintain_order=True)
    return squares.agg(pl.col("patch", "zone").mode().sort().first(), pl.len(), slips=IS_SLIP.sum())


def _notes(cells: pl.DataFrame) -> list[str]:
    return [
        f"{zone}: {counted(steps, 'step')}, {counted(slips, 'slip')}"
        for zone, steps, slips in cells.select("zone", "len", "slips").rows()
    ]


def _machine(tables: Mapping[str, pl.DataFrame]) -> PageSection:
    failed = (
        tables["sensors"]
        .group_by("robot", "sensor")
        .agg(pl.col("failed_s").sum())
        .sort("failed_s", descending=True)
    )
    heat = (
        tables["heat"]
        .group_by("robot", "joint", maintain_order=True)
        .agg(pl.col("hottest_c", "derates_from_c").max())
    )
    hottest = heat.sort(pl.col("derates_from_c") - pl.col("hottest_c"), maintain_order=True).head(10)
    blocks = [
        Table(
            ("Robot", "Sensor", "Failed for (s)"),
            [(*who, number(failed_s, 1)) for *who, failed_s in failed.rows()],
        ),
        "" if len(failed) else "No sensor failed.",
        Table(
            ("Robot", "Joint", "Hottest (°C)", "Derates from (°C)"),
            [
                (*who, number(hottest_c, 0), number(derates_c, 0))
                for *who, hottest_c, derates_c in hottest.rows()
            ],
            "The joints nearest to derating",
        ),
        "" if len(heat) else "No joint's temperature is known.",
    ]
    return PageSection("Sensors and heat", "", blocks)


def _days(tables: Mapping[str, pl.DataFrame]) -> PageSection:
    keys = ["day", "robot"]
    days = (
        tables["logs"]
        .group_by(keys)
        .agg(pl.col("distance_m").sum(), seconds=(pl.col("to_s") - pl.col("from_s")).sum())
    )
    sums = (("bounds", pl.col("lost_s").sum()), ("loads", pl.len().alias("loads")), ("steps", IS_SLIP.sum()))
    for name, total in sums:
        days = days.join(tables[name].group_by(keys).agg(total), on=keys, how="left")
    rows = [
        (day, robot, number(distance_m, 1), duration(seconds), duration(lost_s), f"{loads:,}", f"{slips:,}")
        for day, robot, distance_m, seconds, lost_s, loads, slips in days.fill_null(0).sort(keys).rows()
    ]
    return PageSection(
        "By day and robot",
        "",
        [Table(("Day", "Robot", "Distance (m)", "Time", "Lost", "Loads", "Slips"), rows, open_rows=31)],
    )
