"""The report of the design ledger."""

from surefoot.core.quantity import Origin
from surefoot.design.ledger.records import Ledger, Plot, Sweep
from surefoot.report.blocks import Fact, Table
from surefoot.report.chart import Chart, line
from surefoot.report.pages import ledger_tables as tables
from surefoot.report.pages.page import Page, PageSection

_SECTIONS = {
    "Through the shift": ("shift",),
    "Power": ("power", "gait"),
    "Heat": ("heat",),
    "Battery and dock": ("battery", "dock"),
    "Grasp": ("grasp",),
    "People and falls": ("people", "fall", "body"),
    "Speed and optics": ("speed", "lidar"),
    "Voice": ("voice",),
}
_PER_JOINT = ("power.copper.", "power.gear.", "heat.winding.")
_MOST_TRENDS = 8


def headlines(result: Ledger) -> list[Fact]:
    entries = {entry.name: entry for entry in result.entries}
    notes = {
        "speed.limit": f"{result.binding} binds",
    } | {name: entries[name].formula for name in ("shift.endurance", "shift.peak_winding") if name in entries}
    facts = [
        Fact(label, tables.with_sigma(entries[name]), notes.get(name, ""))
        for name, label in tables.HEADLINES.items()
        if name in entries
    ]
    facts += [Fact("Billed for", result.billed)] if result.billed else []
    return [*facts, Fact("Gravity", f"{result.gravity_mps2:g} m/s²")]


def ledger_page(result: Ledger) -> Page:
    given = [entry for entry in result.entries if entry.given]
    inputs = [
        Table(
            ("Key", "Value"),
            [
                (f"{e.name} ({e.formula})" if e.formula else e.name, tables.with_sigma(e))
                for e in given
                if e.origin is origin
            ],
            title,
        )
        for origin, title in ((Origin.STATED, "Stated"), (Origin.ASSUMED, "Assumed"))
    ]
    sections = [
        PageSection(
            "Checks",
            blocks=[tables.checks_table(result), tables.skipped_table(result), tables.doubt_table(result)],
        ),
        PageSection("Comparison", blocks=tables.comparison_tables(result)),
        PageSection(
            "Sweep",
            blocks=[
                *_trends(result.sweep),
                *tables.sweep_tables(result.sweep),
                tables.grid_table(result.grid),
                *tables.solution_text(result.solution),
            ],
        ),
        *(_budget(result, title, prefixes) for title, prefixes in _SECTIONS.items()),
        PageSection(
            "Inputs", "Nobody measured an assumed value. Replace those that a verdict rests on.", inputs
        ),
    ]
    return Page(
        "ledger",
        result.robot,
        result.verdict,
        tables.sentence(result),
        headlines(result),
        sections,
        [*tables.remedies(result), *tables.sweep_warnings(result.sweep)],
        [Fact("Design", result.robot), *(Fact("Changed", setting) for setting in result.settings)],
        simulated=any(entry.origin is Origin.SIMULATED for entry in result.entries),
    )


def _budget(result: Ledger, title: str, prefixes: tuple[str, ...]) -> PageSection:
    entries = [e for e in result.entries if not e.given and e.name.partition(".")[0] in prefixes]
    plots = [plot for plot in result.plots if plot.budget in prefixes]
    whole = tables.entries_table((e for e in entries if not e.name.startswith(_PER_JOINT)), "Entries")
    joints = tables.entries_table((e for e in entries if e.name.startswith(_PER_JOINT)), "Each joint")
    folded = Table(joints.columns, joints.rows, joints.title, open_rows=0)
    return PageSection(title, blocks=[*(_chart(plot, len(plots) > 1) for plot in plots), whole, folded])


def _chart(plot: Plot, half: bool) -> Chart:
    traces = [
        {"type": "bar", "name": name, "x": x, "y": y} if isinstance(x, list) else line(name, x, y)
        for name, (x, y) in plot.series.items()
    ]
    return Chart(plot.title, plot.x_label, plot.y_label, traces, half=half)


def _trends(sweep: Sweep | None) -> list[Chart]:
    """Those that turn first, then the headlines, then the rest."""
    if not sweep:
        return []
    charts = []
    trends = sorted(
        sweep.trends,
        key=lambda t: (t.monotonic, t.name not in tables.HEADLINES, t.name.startswith(_PER_JOINT)),
    )
    for trend in trends[:_MOST_TRENDS]:
        scale, unit = tables.handy(trend.values[0], trend.unit)
        trace = line(trend.name, sweep.values, [value * scale for value in trend.values]) | {
            "mode": "lines+markers"
        }
        title = trend.name if trend.monotonic else f"{trend.name}: not monotonic"
        charts.append(Chart(title, sweep.key, unit, [trace], height_px=240, half=True))
    return charts
