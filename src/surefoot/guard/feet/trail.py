"""Two stores of fixed size for sole rows, so that memory does not grow however long a swing or a stance lasts."""

import numpy as np

from surefoot.core.units import Array
from surefoot.guard.feet.sole_rows import WIDTH


class LatestRows:
    """Keeps the last `capacity` rows."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._rows = np.zeros((2 * capacity, WIDTH))
        self._count = 0

    def add(self, rows: Array) -> None:
        if self._count + len(rows) > len(self._rows):
            rows = np.concatenate((self.rows, rows[-self._capacity :]))[-self._capacity :]
            self._count = 0
        self._rows[self._count : self._count + len(rows)] = rows
        self._count += len(rows)

    def clear(self) -> None:
        self._count = 0

    @property
    def rows(self) -> Array:
        return self._rows[max(0, self._count - self._capacity) : self._count]


class ThinnedRows:
    """Keeps rows from the whole span, evenly spaced. Each time it is full, it drops every second row."""

    def __init__(self, capacity: int) -> None:
        self._rows = np.zeros((capacity, WIDTH))
        self._count = 0
        self._offered = 0
        self._stride = 1

    def add(self, rows: Array) -> None:
        offered = self._offered + len(rows)
        while offered > self._stride * len(self._rows):
            kept = self.rows[::2].copy()
            self._rows[: len(kept)] = kept
            self._count = len(kept)
            self._stride *= 2
        # Keep the rows whose number, counted from the first one ever offered, is a multiple of the stride.
        rows = rows[-self._offered % self._stride :: self._stride]
        self._rows[self._count : self._count + len(rows)] = rows
        self._count += len(rows)
        self._offered = offered

    def clear(self) -> None:
        self._count = 0
        self._offered = 0
        self._stride = 1

    @property
    def rows(self) -> Array:
        return self._rows[: self._count]
