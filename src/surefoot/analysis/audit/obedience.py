"""Whether the robot kept to its speed limits. It looks ahead, so it is judged at the end."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from surefoot.analysis.audit.moment import Breach, Judgement, Moment
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.core.units import NS_PER_S, STRIDE_S, Array, to_ns
from surefoot.logs.run.header import RunHeader

PERIOD_NS = to_ns(0.02)
TURN_SLACK_RADPS = 0.1
TURN_ARM_M = 1.0
"""Turns the admitted braking into one for the turn rate."""
ARMS_M = np.array([1.0, 1.0, 1.0, TURN_ARM_M])
SHOVE_GROWTH = 2.0
"""A pushed biped goes on gaining speed until a foot lands to catch it: up to this many times what it was given."""
AXES = (("forward", "m/s"), ("backward", "m/s"), ("sideways", "m/s"), ("turning", "rad/s"))


@dataclass(frozen=True, slots=True)
class Pacing:
    """Each has a row for each time and a column for each of `AXES`."""

    t_s: Array
    speed: Array
    """Over a stride: the lesser of the centre of mass's, which sways, and that of the point between the feet,
    which moves in bursts. A robot that is too fast is so by both."""
    limit: Array
    ceiling: Array
    """The limit, with the time to react and brake after each drop, averaged likewise."""


_SAMPLE = np.dtype(
    [
        ("t_s", float),
        ("feet_m", complex),
        ("centre_m", complex),
        ("heading_rad", float),
        ("braking_mps2", float),
        ("limits", float, len(AXES)),
    ]
)
"""Samples are kept packed, since eight hours give 1.4 million of them."""


def _whole(pacing: Pacing) -> NDArray[np.bool_]:
    """At either end of the log, part of a stride would be taken for a whole one."""
    t_s = pacing.t_s
    whole: NDArray[np.bool_] = (t_s >= t_s[0] + STRIDE_S / 2) & (t_s <= t_s[-1] - STRIDE_S / 2)
    return whole


class Obedience:
    """The limit is the tighter of the logged one and the replayed one."""

    def __init__(self, header: RunHeader, is_resumed: bool = False) -> None:
        self._is_resumed = is_resumed
        rules = header.policy.people.separation
        self._reaction_s = header.robot.controller.reaction_s + rules.finish_step_s
        self._slack = np.array([rules.moving_mps] * 3 + [TURN_SLACK_RADPS])
        self._samples = bytearray()
        self._sampled_ns: int | None = None
        self._braking_mps2 = header.policy.guard.commissioning_braking_mps2

    def see(self, now: Moment) -> None:
        state, t_ns, both = now.state, now.frame.t_ns, (now.logged.limits, now.replayed.limits)
        if not state.valid or (self._sampled_ns is not None and t_ns - self._sampled_ns < PERIOD_NS):
            return
        self._sampled_ns = t_ns
        # Where no braking at all is admitted, the robot must still stop as well as it last could.
        self._braking_mps2 = min(each.acceleration_mps2 for each in both) or self._braking_mps2
        names = ("forward_mps", "backward_mps", "sideways_mps", "yaw_radps")
        limits = [min(0.0 if each.stop else getattr(each, name) for each in both) for name in names]
        (left, right), centre = state.sole_positions_m.tolist(), state.com_m.tolist()
        feet_m, centre_m = complex(left[0] + right[0], left[1] + right[1]) / 2, complex(*centre[:2])
        sample = (t_ns / NS_PER_S, feet_m, centre_m, state.heading_rad, self._braking_mps2, limits)
        self._samples += np.array(sample, _SAMPLE).tobytes()

    def pacing(self, upsets: Disturbances) -> Pacing | None:
        samples = np.frombuffer(self._samples, _SAMPLE)
        if len(samples) < 2:
            return None
        t_s, feet_m, centre_m, heading, braking_mps2, limit = (
            samples[name].copy() for name in _SAMPLE.names or ()
        )
        heading, step_s = np.unwrap(heading), np.diff(t_s, prepend=t_s[0])
        before, after = np.maximum(t_s - STRIDE_S / 2, t_s[0]), np.minimum(t_s + STRIDE_S / 2, t_s[-1])

        def rate(values: Array) -> Array:
            mean: Array = (np.interp(after, t_s, values) - np.interp(before, t_s, values)) / (after - before)
            return mean

        # The pelvis twists with each step, so the heading is a stride's mean too.
        facing = np.exp(1j * rate(np.cumsum(heading * step_s)))
        velocities = np.array([rate(feet_m), rate(centre_m)]) / facing
        along = [velocities.real, -velocities.real, np.abs(velocities.imag)]
        speed = np.column_stack([*(each.min(axis=0) for each in along), np.abs(rate(heading))])
        ceiling = self._ceiling(t_s, speed, limit, braking_mps2, upsets)
        return Pacing(
            t_s, speed, limit, np.column_stack([rate(np.cumsum(each * step_s)) for each in ceiling.T])
        )

    def too_fast(self, pacing: Pacing | None, upsets: Disturbances) -> Iterator[tuple[int, int]]:
        """Each row and axis that breaks the limits, in order of time."""
        if pacing is not None:
            over = ~(pacing.speed <= pacing.ceiling + self._slack) & _whole(pacing)[:, None]
            for row, axis in np.argwhere(over).tolist():
                excused_mps = upsets.excused_mps(
                    pacing.t_s[row] - STRIDE_S / 2, pacing.t_s[row] + STRIDE_S / 2
                )
                excess = pacing.speed[row, axis] - pacing.ceiling[row, axis] - self._slack[axis]
                if not (excused_mps == math.inf or excess <= SHOVE_GROWTH * excused_mps / ARMS_M[axis]):
                    yield row, axis

    def judge(self, pacing: Pacing | None, upsets: Disturbances) -> Judgement:
        if pacing is None:
            return False
        for row, axis in self.too_fast(pacing, upsets):
            t_s, (name, unit) = float(pacing.t_s[row]), AXES[axis]
            speed, limit, ceiling = (each[row, axis] for each in (pacing.speed, pacing.limit, pacing.ceiling))
            braking = f", or {ceiling:.2f} with time to react and brake" if ceiling > limit + 0.005 else ""
            braking = f", and {ceiling:.2f} over that stride" if ceiling < limit - 0.005 else braking
            detail = f"The robot's {name} speed was {speed:.2f} {unit}. The limit was {limit:.2f}{braking}."
            return Breach(detail, (to_ns(t_s - STRIDE_S / 2), to_ns(t_s + STRIDE_S / 2)), to_ns(t_s))
        return bool(_whole(pacing).any())

    def _ceiling(
        self, t_s: Array, speed: Array, limit: Array, braking_mps2: Array, upsets: Disturbances
    ) -> Array:
        """Braking starts from the speed that the robot had, not from the limit that it had."""
        ceiling, recent = limit.copy(), np.searchsorted(t_s, t_s - self._reaction_s)
        stride = np.searchsorted(t_s, t_s - STRIDE_S / 2)
        # A limit may have dropped just before a segment began.
        reacted_s = t_s[0] + self._reaction_s if self._is_resumed else -math.inf
        for row in range(1, len(t_s)):
            had = speed[stride[row] : row + 1].max(axis=0)
            if t_s[row] <= reacted_s or upsets.excused_mps(t_s[row], t_s[row]) == math.inf:
                braked = had
            else:
                shed = braking_mps2[row] * (t_s[row] - t_s[row - 1]) / ARMS_M
                braked = np.minimum(ceiling[row - 1] - shed, had)
            ceiling[row] = np.maximum(limit[recent[row] : row + 1].max(axis=0), braked)
        return ceiling
