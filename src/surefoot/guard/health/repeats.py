"""Judges the samples of one stream that say nothing new: the last reading again, or all zeros."""

import math
from collections import deque
from enum import Enum, auto
from typing import Any

import numpy as np

from surefoot.core.health.holds import FEWEST_NOISE_ROWS, SUSPECT_CHANCE, is_frozen, repeat_chances
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.guard.health.kind import Kind

REMEASURE_NS = to_ns(0.04)
"""How long a measurement of the noise serves. A stream that is sent faster than it is renewed repeats all the time."""


class Repeat(Enum):
    RESTING = auto()
    SUSPECT = auto()
    """It is withheld, and the stream fails unless a new reading comes in time."""
    CONVICTED = auto()


class RepeatJudge:
    """`history` is the stream's latest new readings, which its watch keeps."""

    def __init__(self, kind: Kind, history: deque[Any]) -> None:
        self._kind = kind
        self._history = history
        self._held: Any = None
        """The sample whose reading is being repeated."""
        self._verdict = Repeat.RESTING
        self._moved_s = 0.0
        self._previous_ns = 0
        self._interval_ns = 1
        self._chance = 1.0
        self._measured_ns = -math.inf
        self._zero_when_idle: bool | None = None
        """Learnt from the first time that the sensor is idle."""
        self._idle_since_ns: int | None = None

    def repeated(self, stamp_ns: int) -> Repeat:
        history = self._history
        if self._begins(history[-1]):
            self._measure(stamp_ns)
            self._verdict = Repeat.SUSPECT if self._chance < SUSPECT_CHANCE else Repeat.RESTING
        if self._verdict is Repeat.RESTING:
            self._count_motion(stamp_ns, self._kind.must_change(history))
            repeats = (stamp_ns - history[-1].t_ns) / self._interval_ns
            if is_frozen(self._chance, repeats, self._moved_s):
                self._verdict = Repeat.CONVICTED
        return self._verdict

    def zero(self, sample: Any, first: bool) -> Repeat:
        """`first` says that the sample before was not zero."""
        rule = self._kind.zero
        if rule is None:
            return Repeat.SUSPECT
        if first:
            self._begins(sample)
            too_sudden = bool(self._history) and rule.rules_out(self._history[-1])
            self._verdict = Repeat.SUSPECT if too_sudden or self._zero_when_idle is False else Repeat.RESTING
            self._idle_since_ns = None
        if self._verdict is Repeat.RESTING:
            self._count_motion(sample.t_ns, rule.must_read())
            if is_frozen(1.0, 0.0, self._moved_s):
                self._verdict = Repeat.CONVICTED
            elif not self._moved_s and sample.t_ns - self._held.t_ns >= rule.idle_s * NS_PER_S / 2:
                self._zero_when_idle = True
        return self._verdict

    def learn(self, sample: Any) -> None:
        """From a reading that is not zero, whether this sensor shows noise when it has nothing to measure."""
        rule = self._kind.zero
        if rule is None or self._zero_when_idle is not None:
            return
        if not rule.is_idle(sample):
            self._idle_since_ns = None
        elif self._idle_since_ns is None:
            self._idle_since_ns = sample.t_ns
        elif sample.t_ns - self._idle_since_ns >= rule.idle_s * NS_PER_S:
            self._zero_when_idle = False

    def _begins(self, held: Any) -> bool:
        if held is self._held:
            return False
        self._held = held
        self._moved_s = 0.0
        self._previous_ns = held.t_ns
        return True

    def _count_motion(self, stamp_ns: int, moving: bool) -> None:
        """Rest undoes motion at the same rate, so that a long rest with a few jolts adds up to nothing."""
        elapsed_s = (stamp_ns - self._previous_ns) / NS_PER_S
        self._moved_s = max(0.0, self._moved_s + (elapsed_s if moving else -elapsed_s))
        self._previous_ns = stamp_ns

    def _measure(self, stamp_ns: int) -> None:
        """The chance of one repeat, and the longest that the stream has lately taken to renew itself."""
        kind = self._kind
        is_recent = 0 <= stamp_ns - self._measured_ns < REMEASURE_NS
        if is_recent and len(self._history) > FEWEST_NOISE_ROWS:
            return
        self._measured_ns = stamp_ns
        before = list(self._history)
        stamps = [sample.t_ns for sample in before]
        self._interval_ns = max(int(np.diff(stamps).max(initial=0)), stamp_ns - stamps[-1], 1)
        if kind.chance:
            self._chance = kind.chance(before)
        else:
            rows = np.array([kind.reading(sample) for sample in before], float)
            self._chance = float(repeat_chances(rows).prod())
