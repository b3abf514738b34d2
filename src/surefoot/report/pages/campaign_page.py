"""The report of a campaign."""

import math

from surefoot.core.files.digest import SHORT
from surefoot.core.units import Vec2
from surefoot.report.blocks import MISSING, Fact, Table, Tone, number
from surefoot.report.chart import MUTED, PALETTE, Chart, Trace, points
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.pages.traces import upright_line
from surefoot.sim.campaign.search import FALL_TARGET
from surefoot.sim.campaign.summary import CampaignFindings, Failure, Score
from surefoot.sim.loop.strategies import Strategy

MOST_FAILURES = 500
"""Of each strategy, on the page. The JSON and the table have them all."""
_COLOURS = dict(zip(Strategy, (PALETTE[0], PALETTE[5], PALETTE[2], MUTED), strict=True))
_MEANINGS = {
    Strategy.MEASURED: "The guard, which measures the ground and the load.",
    Strategy.LABEL: "It believes labels, manifests and forecasts, and measures neither ground nor load.",
    Strategy.SLOW: "One constant speed limit. It keeps away from people as the guard does.",
    Strategy.NONE: "No limit but the controller's own.",
}
_GAUSSIAN = {1: 68.27, 2: 95.45, 3: 99.73}


def campaign_page(found: CampaignFindings) -> Page:
    sections = [
        PageSection(
            "Safety against speed",
            "Every strategy ran the same seeds. Bars and brackets are 95% confidence intervals. Mean speed is all"
            " the distance over all the time, with weighing, waiting and stops. A course is passable if the"
            " evidence admits its true ground and load.",
            [
                _trade_off(found, "Falls", "falls"),
                _trade_off(found, "Violations", "violations"),
                strategy_table(found),
                Table(
                    ("Strategy", "What it is"),
                    [(name, _MEANINGS[Strategy(name)]) for name in found.strategies],
                ),
            ],
        ),
        PageSection(
            "The search for slow", "Each speed is given up once it misses the target.", [search_table(found)]
        ),
        PageSection(
            "How honest each σ is",
            "The share of each estimator's errors that lie within its own σ, against simulator truth and up to any"
            " fall. A σ that is too small covers less than a Gaussian would.",
            [_coverage_chart(found), coverage_table(found)],
        ),
        PageSection(
            "Failures",
            "Falls, violations, crashes, and stops on passable courses. Each command repeats its run exactly.",
            [_failures(name, [f for f in found.failures if f.strategy == name]) for name in found.strategies],
        ),
    ]
    facts = [_tile(name, each) for name, each in found.strategies.items()]
    provenance = [
        Fact("Scenario", found.scenario),
        Fact("Seeds", f"{found.seed} to {found.seed + found.runs - 1}"),
        Fact("Gravity", number(found.gravity_mps2, 2, "m/s²")),
        Fact("Fingerprint", found.fingerprint[:SHORT], "of the scenario, its descriptions and the code"),
    ]
    verdict = (found.verdict, found.reason)
    return Page(
        "campaign", found.scenario, *verdict, facts, sections, too_few(found), provenance, simulated=True
    )


def _tile(name: str, score: Score) -> Fact:
    """Whatever went wrong, worst first."""
    counts = {
        "fell": score.falls,
        "violated": score.violations,
        "ran away": score.runaways,
        "crashed": score.crashes,
    }
    wrong = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    note = f"{score.stops:,} stopped, of {score.runs:,}; at {number(score.mean_speed_mps, 2, 'm/s')}"
    return Fact(name, wrong or "no fall or violation", note, Tone.BAD if wrong else Tone.PLAIN)


def too_few(found: CampaignFindings) -> list[str]:
    own = found.strategies.get(Strategy.MEASURED)
    if not (own and found.verdict == "PASS" and own.falls_interval[1] > FALL_TARGET):
        return []
    return [f"So few runs leave room for a true fall rate of up to {own.falls_interval[1]:.1%}."]


def strategy_table(found: CampaignFindings) -> Table:
    rows = [
        (
            name,
            f"{each.runs:,}",
            _share(each.falls, each.falls_interval),
            _share(each.violations, each.violations_interval),
            _share(each.stops, each.stops_interval),
            f"{each.runaways:,}",
            f"{each.crashes:,}",
            f"{each.passable_arrived:,} of {each.passable:,}",
            f"{number(each.mean_speed_mps, 3)} {_span(each.mean_speed_interval_mps, 3)}".rstrip(),
        )
        for name, each in found.strategies.items()
    ]
    counts = ("Runs", "Falls", "Violations", "Stops", "Runaways", "Crashes", "Passable, arrived")
    return Table(("Strategy", *counts, "Mean speed (m/s)"), rows)


def search_table(found: CampaignFindings) -> Table:
    rows = [
        (
            f"{rung.speed_mps:g}",
            f"{rung.runs:,}",
            "PASS" if rung.meets_target else "FAIL",
            ", ".join(map(str, rung.failed_seeds)) or MISSING,
        )
        for rung in found.slow_search
    ]
    return Table(("Speed (m/s)", "Runs", "Fall target", "Seeds that fell"), rows, open_rows=30)


def coverage_table(found: CampaignFindings) -> Table:
    rows = [
        (
            name,
            f"{each.runs:,}",
            f"{each.estimates:,}",
            f"{each.within_1_sigma:.1%}",
            f"{each.within_2_sigma:.1%}",
            f"{each.within_3_sigma:.1%} {_span(each.within_3_sigma_interval, 1, 100, '%')}".rstrip(),
        )
        for name, each in found.coverage.items()
    ]
    return Table(
        ("Estimator", "Runs", "Estimates", "Within 1σ", "Within 2σ", "Within 3σ"), rows, open_rows=30
    )


def _span(interval: Vec2 | None, decimals: int, scale: float = 1.0, unit: str = "") -> str:
    if interval is None:
        return ""
    return f"[{'–'.join(number(end, decimals, scale=scale) for end in interval)}{unit}]"


def _share(count: int, interval: Vec2) -> str:
    return f"{count:,} {_span(interval, 1, 100, '%')}"


def _bars(centre: float, interval: Vec2 | None, colour: str) -> Trace | None:
    if interval is None:
        return None
    return {
        "array": [interval[1] - centre],
        "arrayminus": [centre - interval[0]],
        "color": colour,
        "width": 3,
    }


def _point(name: str, each: Score, kind: str) -> Trace:
    colour, (low, high) = _COLOURS[Strategy(name)], getattr(each, f"{kind}_interval")
    percent = 100 * getattr(each, kind) / each.judged
    note = f"{name}: {percent:.1f}% at {each.mean_speed_mps:.2f} m/s"
    return points(name, [each.mean_speed_mps], [percent], colour, [note], size=12) | {
        "error_x": _bars(each.mean_speed_mps, each.mean_speed_interval_mps, colour),
        "error_y": _bars(percent, (100 * low, 100 * high), colour),
    }


def _trade_off(found: CampaignFindings, title: str, kind: str) -> Chart:
    traces = [
        _point(name, each, kind)
        for name, each in found.strategies.items()
        if math.isfinite(each.mean_speed_mps)
    ]
    layout = {"xaxis": {"rangemode": "tozero"}, "showlegend": True}
    caption = "Lower and farther right is better."
    return Chart(title, "Mean speed (m/s)", "Share of runs (%)", traces, caption, layout, 360, half=True)


def _coverage_chart(found: CampaignFindings) -> Chart:
    names, traces, lines = list(found.coverage), [], []
    for (sigmas, gaussian), colour in zip(_GAUSSIAN.items(), PALETTE, strict=False):
        shares = [100 * getattr(each, f"within_{sigmas}_sigma") for each in found.coverage.values()]
        traces += [points(f"within {sigmas}σ", shares, names, colour, size=9)] if names else []
        lines.append(upright_line(gaussian, color=colour, dash="dot", width=1))
    layout = {"shapes": lines, "yaxis": {"autorange": "reversed"}}
    caption = "Dotted lines are what Gaussian errors would give."
    return Chart("Coverage", "Share of errors (%)", "", traces, caption, layout, 110 + 24 * len(names))


def _failures(name: str, failures: list[Failure]) -> Table:
    """Stops come last, so that they crowd nothing worse off the page."""
    shown = sorted(failures, key=lambda each: each.outcome == "STOPPED" and not each.violation)[
        :MOST_FAILURES
    ]
    rows = [(str(each.seed), each.outcome, f"{each.reason}\n{each.command}") for each in shown]
    title = name if len(shown) == len(failures) else f"{name}: {len(shown):,} of {len(failures):,}"
    return Table(("Seed", "Outcome", "What happened, and the command that repeats it"), rows, title)
