"""Whether a stream's new readings come often enough, and evenly enough."""

import math
from collections import deque
from itertools import pairwise
from typing import Any

import numpy as np

from surefoot.core.health.holds import rate_hz
from surefoot.core.health.streams import SUSTAINED_S, is_slow, too_slow
from surefoot.core.records.health import SensorStatus
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.guard.health.kind import Flaw

WINDOW_S = 0.12
FEWEST_INTERVALS = 4
"""The rate is taken over the longer of these two, and again over `SUSTAINED_S`."""
BURSTS = 3
BURST_WINDOW_NS = to_ns(1.0)
"""This many gaps within this time make a stream bursty."""
BURSTY: Flaw = (SensorStatus.BURSTY, "loses its samples in bursts")


class PaceWatch:
    """`gap_s` is the longest interval that leaves a verdict whole. `history` is the stream's latest new readings."""

    def __init__(self, least_hz: float, gap_s: float, history: deque[Any]) -> None:
        self._least_hz = least_hz
        self._gap_ns = to_ns(gap_s)
        self._history = history
        self._windows = [max(FEWEST_INTERVALS, math.ceil(s * least_hz)) for s in (WINDOW_S, SUSTAINED_S)]
        self._gaps: deque[int] = deque(maxlen=BURSTS)
        self.counted_from_ns: float = -math.inf
        """Intervals up to this stamp were a silence or a rest, and say nothing of the rate."""
        self.since_ns = 0
        """The start of the stretch that the last flaw is about."""

    def look(self) -> Flaw | None:
        """Needed only for a reading that came later than the least rate allows."""
        stamps = [sample.t_ns for sample in reversed(self._history) if sample.t_ns > self.counted_from_ns]
        intervals_ns = [later - earlier for later, earlier in pairwise(stamps)]
        for count in self._windows:
            if count <= len(intervals_ns):
                found_hz = float(rate_hz(np.array(intervals_ns[:count])))
                if is_slow(found_hz, count / found_hz, self._least_hz):
                    self.since_ns = stamps[count]
                    return SensorStatus.SLOW, too_slow(NS_PER_S / intervals_ns[0], self._least_hz)
        if intervals_ns and intervals_ns[0] > self._gap_ns:
            gaps = self._gaps
            gaps.append(stamps[1])
            if len(gaps) == BURSTS and 0 <= gaps[-1] - gaps[0] <= BURST_WINDOW_NS:
                self.since_ns = gaps[-1]
                return BURSTY
        return None
