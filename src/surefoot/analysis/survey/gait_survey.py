"""Measures how a controller walks, stride by stride, from the guard's own estimates of a log."""

import cmath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from surefoot.analysis.survey.body_survey import survey_body
from surefoot.core.frame import Frame
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.state import BodyState
from surefoot.core.robot.gait import Pace
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.feet.contact_point import rotated
from surefoot.guard.setup import Setup

BAND_MPS = 0.2
"""Strides are pooled to the nearest multiple of this."""
LEAST_STRIDES = 5
WORSE_END = 0.9
LONGEST_STRIDE_S = 4.0
SUSTAINED_S, LOADED_SHARE = 0.05, 0.25
PEEL_M = 0.02
"""A foot is lifting off until it is this far up."""

Stride = dict[str, float]


def strides_in(setup: Setup, frames: Iterable[Frame]) -> list[Stride]:
    """Each runs from a foot's touchdown to its next. One with a slip in it shows the ground, not the gait."""
    rows: list[list[float]] = []
    half_m = setup.robot.soles.length_m / 2

    def watch(state: BodyState) -> None:
        if not state.valid:
            return
        rows.append([state.t_ns / NS_PER_S])
        for sole, height_m in zip(state.soles, state.sole_positions_m[:, 2].tolist(), strict=True):
            w, x, y, z = sole.world_from_sole
            # The height is that of the toe or the heel, whichever is lower.
            rows[-1] += (*rotated(w, x, y, z, *sole.force_n), height_m - half_m * abs(2 * (x * z - w * y)))

    steps = sorted(survey_body(setup, frames, watch=watch).steps, key=lambda step: step.t_start_s)
    track = np.array(rows).reshape(-1, 9)
    return list(_strides(steps, track[:, 0], {"L": track[:, 1:5], "R": track[:, 5:]}))


def _friction_used(t_s: Array, force_n: Array) -> float:
    """The most that a loaded foot needs for `SUSTAINED_S`. A shorter peak only makes it scuff."""
    impulse = np.cumsum(force_n * np.gradient(t_s)[:, None], axis=0)
    ends = np.searchsorted(t_s, t_s + SUSTAINED_S)
    whole = np.flatnonzero(ends < len(t_s))
    x, y, z = (impulse[ends[whole]] - impulse[whole]).T
    loaded = z > LOADED_SHARE * z.max(initial=0.0)
    return float((np.hypot(x, y)[loaded] / z[loaded]).max()) if loaded.any() else np.nan


def _strides(steps: Sequence[Step], times_s: Array, soles: dict[str, Array]) -> Iterator[Stride]:
    for first, other, again in zip(steps, steps[1:], steps[2:], strict=False):
        span_s, three = again.t_start_s - first.t_start_s, (first, other, again)
        in_turn = first.foot is again.foot is not other.foot and first.landed
        if not (in_turn and span_s < LONGEST_STRIDE_S) or any(s.slip.verdict is Grip.SLIP for s in three):
            continue
        down, lifted, landed = np.searchsorted(times_s, (first.t_start_s, first.t_end_s, again.t_start_s))
        if min(lifted - down, landed - lifted) < 3:
            continue
        t_s, sole = times_s[lifted:landed], soles[first.foot]
        risen_m = sole[lifted:landed, 3] - first.position_m[2]
        clear = max(int(np.argmax(risen_m >= min(risen_m[0] + PEEL_M, risen_m.max()))), 1)
        start, between, end = (complex(*step.position_m[:2]) for step in three)
        facing = cmath.exp(1j * cmath.phase(sum(cmath.exp(1j * step.heading_rad) for step in three[:2])))
        stride = {
            "speed_mps": abs(end - start) / span_s,
            "mu": _friction_used(times_s[down:lifted], sole[down:lifted, :3]),
            "step_length_m": abs(((end - between) / facing).real),
            "step_width_m": abs((((start + end) / 2 - between) / facing).imag),
            "cadence_hz": 2 / span_s,
            "double_support_s": max(first.t_end_s - other.t_start_s, 0.0),
            "clearance_m": max(float(risen_m.max()), 0.0),
            "liftoff_mps": max(float((risen_m[clear] - risen_m[0]) / (t_s[clear] - t_s[0])), 0.0),
        }
        if np.isfinite(list(stride.values())).all():
            yield stride


def paces_of(strides: Iterable[Stride]) -> tuple[Pace, ...]:
    """Slowest first, for each speed that has enough strides."""
    pools: dict[int, list[Stride]] = defaultdict(list)
    for stride in strides:
        pools[round(stride["speed_mps"] / BAND_MPS)].append(stride)
    shares = {
        "speed_mps": 0.5,
        "cadence_hz": 0.5,
        "double_support_s": 1 - WORSE_END,
        "clearance_m": 1 - WORSE_END,
    }
    paces = []
    for _, pool in sorted(pools.items()):
        if len(pool) >= LEAST_STRIDES:
            figures = {
                name: round(float(np.quantile([each[name] for each in pool], shares.get(name, WORSE_END))), 3)
                for name in pool[0]
            }
            paces.append(Pace(strides=len(pool), **figures))
    return tuple(paces)
