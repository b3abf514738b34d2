"""A sensor's timing and its noise."""

from collections import deque
from collections.abc import Callable
from itertools import chain, count
from typing import Generic, TypeVar

import numpy as np

from surefoot.core.robot.sensors import Sensor
from surefoot.core.units import NS_PER_S, Array, to_ns

T = TypeVar("T")

BLOCK = 256


class SensorChannel(Generic[T]):
    """Samples are taken at the sensor's rate, and arrive after its latency."""

    def __init__(self, sensor: Sensor) -> None:
        self._period_ns = NS_PER_S / sensor.rate_hz
        self._latency_ns = to_ns(sensor.latency_s)
        self._next_ns = 0.0
        self._in_flight: deque[tuple[int, T]] = deque()

    def due(self, t_ns: int) -> bool:
        return t_ns >= self._next_ns

    def post(self, t_ns: int, sample: T) -> None:
        # The robot stood still before the run, so the first sample stands for one that is arriving now.
        self._in_flight.append((t_ns + (self._latency_ns if self._next_ns else 0), sample))
        self._next_ns += self._period_ns

    def wake_ns(self) -> float:
        """When a sample is next due, or arrives."""
        return min(self._next_ns, self._in_flight[0][0]) if self._in_flight else self._next_ns

    def arrived(self, t_ns: int) -> T | None:
        if self._in_flight and self._in_flight[0][0] <= t_ns:
            return self._in_flight.popleft()[1]
        return None


class Noise:
    """Rows of standard normal numbers, drawn a block at a time."""

    def __init__(self, random: np.random.Generator, width: int) -> None:
        blocks = (random.standard_normal((BLOCK, width))[::-1] for _ in count())
        self.draw: Callable[[], Array] = chain.from_iterable(blocks).__next__
