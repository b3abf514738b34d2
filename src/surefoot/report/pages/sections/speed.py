"""Speed against its limit, coloured by the bound that sets the limit."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import cycle, groupby
from typing import Any

import numpy as np

from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, STRIDE_S, Array
from surefoot.guard.rules.registry import explain
from surefoot.logs.run.reader import TrueBase
from surefoot.report.blocks import Table, number
from surefoot.report.chart import INK, MUTED, PALETTE, Trace, line
from surefoot.report.pages.page import Block, PageSection
from surefoot.report.pages.traces import held, series, shaded_column
from surefoot.report.pages.walk import Allowed, LoggedWalk

BRIEF_S, BRIEF = 0.4, "brief ones"
"""Bounds that bind for less than this in all are drawn together."""
MOST_REASONS = 4


def speed_section(walk: LoggedWalk) -> PageSection | None:
    if not walk.allowed:
        return None
    stretches: dict[str, list[tuple[list[Allowed], float]]] = defaultdict(list)
    runs = _runs(walk, lambda allowed: allowed.bound)
    held_s: dict[str, float] = defaultdict(float)
    for name, group, end_s in runs:
        held_s[name] += end_s - group[0].t_s
    shown_as = {name: name if duration_s >= BRIEF_S else BRIEF for name, duration_s in held_s.items()}
    for name, group, end_s in sorted(runs, key=lambda run: shown_as[run[0]] == BRIEF):
        stretches[shown_as[name]].append((group, end_s))
    colours = dict(zip(stretches, cycle(PALETTE), strict=False)) | {BRIEF: "#aab2bd"}
    traces = [_limit(name, each, colours[name]) for name, each in stretches.items()]
    stops = [
        shaded_column(group[0].t_s, end_s, colours[shown_as[name]])
        for (name, stop), group, end_s in _runs(walk, lambda allowed: (allowed.bound, allowed.stop))
        if stop
    ]
    speeds = [_speed("Estimated speed", walk.states, INK, width=1.6)] if walk.states else []
    if walk.truths:
        speeds.append(_speed("Simulator truth", walk.truths, MUTED, width=1.2, dash="dot"))
    shown = np.concatenate(
        [[0.2], [allowed.speed_mps for allowed in walk.allowed], *(each["y"] for each in speeds)]
    )
    shown = shown[np.isfinite(shown)]
    layout = {
        "yaxis": {"range": [min(shown.min(), 0) - 0.04 * shown.max(), 1.12 * shown.max()]},
        "shapes": stops,
    }
    caption = (
        f"Shaded columns are stops. Speed is the mean over a stride of {STRIDE_S} s, and braking takes time."
    )
    blocks: list[Block] = [
        walk.over_time("", "Forward speed (m/s)", traces + speeds, caption, layout=layout, height_px=300),
        _table(walk, stretches),
    ]
    return PageSection(
        "Speed", "The limit is the least of all the bounds, and has the colour of the one that binds.", blocks
    )


def _runs(walk: LoggedWalk, key: Callable[[Allowed], Any]) -> list[tuple[Any, list[Allowed], float]]:
    """Each stretch over which `key` is constant, and when it ends."""
    groups = [(value, list(group)) for value, group in groupby(walk.allowed, key)]
    ends_s = [*(group[0].t_s for _, group in groups[1:]), walk.end_s]
    return [(value, group, end_s) for (value, group), end_s in zip(groups, ends_s, strict=True)]


def _limit(name: str, stretches: Sequence[tuple[list[Allowed], float]], colour: str) -> Trace:
    parts = [
        held(name, [each.t_s for each in group], [each.speed_mps for each in group], end_s, colour)
        for group, end_s in stretches
    ]
    x, y = (np.concatenate([[*part[axis], math.nan] for part in parts]) for axis in "xy")
    return line(name, x, y, colour, width=4, shape="hv")


def _speed(name: str, bases: Sequence[BodyState | TrueBase], colour: str, **style: object) -> Trace:
    times = np.array([base.t_ns / NS_PER_S for base in bases])
    ahead = [
        np.dot(base.velocity_mps[:2], (np.cos(base.heading_rad), np.sin(base.heading_rad))) for base in bases
    ]
    return series(name, times, _stride_mean(times, ahead), colour, **style)


def _stride_mean(times_s: Array, values: Sequence[float]) -> Array:
    first, last = (np.searchsorted(times_s, times_s + side * STRIDE_S / 2, "right") for side in (-1, 1))
    sums, counts = (np.cumsum([0, *each]) for each in (np.nan_to_num(values), np.isfinite(values)))
    known = counts[last] - counts[first]
    return np.where(known > 0, (sums[last] - sums[first]) / np.maximum(known, 1), math.nan)


def _why(name: str, stretches: list[tuple[list[Allowed], float]], least: Allowed) -> str:
    """Its meaning, and each reason for which it began to bind, with the time that those stretches took."""
    reasons_s: dict[str, float] = defaultdict(float)
    for group, end_s in stretches:
        reasons_s[group[0].reason] += end_s - group[0].t_s
    longest = sorted(filter(None, reasons_s), key=reasons_s.__getitem__, reverse=True)[:MOST_REASONS]
    reasons = (
        [f"{reason} ({reasons_s[reason]:.1f} s)" for reason in longest] if longest[1:] else [least.reason]
    )
    return " ".join([explain(name).meaning.strip(), *reasons]).strip()


def _table(walk: LoggedWalk, stretches: dict[str, list[tuple[list[Allowed], float]]]) -> Table:
    rows = []
    for name, each in stretches.items():
        every = [allowed for group, _ in each for allowed in group]
        least = min(every, key=lambda allowed: allowed.speed_mps)
        most = max(allowed.speed_mps for allowed in every)
        span = dict.fromkeys([number(least.speed_mps), number(most)])
        duration_s = sum(end_s - group[0].t_s for group, end_s in each)
        names = ", ".join(dict.fromkeys(allowed.bound for allowed in every))
        why = names if name == BRIEF else _why(name, each, least)
        remedy = explain(name).remedy
        rows.append(
            [name, number(duration_s, 1), " to ".join(span), f"{why}\nRemedy: {remedy}" if remedy else why]
        )
    bound = {allowed.bound for allowed in walk.allowed}
    slack: dict[str, float] = {}
    for allowed in (each for each in walk.allowed if not each.stop and each.t_s >= walk.set_off_s):
        for name, speed_mps in allowed.bounds_mps.items():
            if name not in bound and not name.endswith(".hint") and speed_mps < slack.get(name, math.inf):
                slack[name] = speed_mps
    if slack:
        listing = ", ".join(f"{name} {number(slack[name])}" for name in sorted(slack, key=slack.__getitem__))
        rows.append(
            [
                "never binding",
                "",
                "",
                f"The least that each allowed, once the robot had set off: {listing} m/s.",
            ]
        )
    return Table(["Bound", "Bound for (s)", "Limit (m/s)", "What it is, and why it bound"], rows)
