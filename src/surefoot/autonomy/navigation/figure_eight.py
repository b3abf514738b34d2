"""The patrol's path, and how far round it the robot has come."""

import math

import numpy as np

from surefoot.core.units import Vec2

SPACING_M = 0.05
LOOK_AHEAD_M = 1.5
_SEARCH_M = 3.0
"""Progress is sought only this far on, so that the crossing is never taken for the other loop."""


class FigureEight:
    """Gerono's lemniscate, x = −a·cos θ and y = b·sin 2θ about its centre, which starts at its least x."""

    def __init__(self, centre_m: Vec2, length_m: float, width_m: float) -> None:
        angles = np.linspace(0.0, math.tau, 2001)
        curve = complex(*centre_m) - length_m / 2 * np.cos(angles) + 1j * width_m / 2 * np.sin(2 * angles)
        along_m = np.append(0.0, np.cumsum(np.abs(np.diff(curve))))
        self.lap_m = float(along_m[-1])
        count = round(self.lap_m / SPACING_M)
        self.places_m = np.interp(np.arange(count) * self.lap_m / count, along_m, curve)
        self._index = 0

    def follow(self, here_m: complex, look_ahead_m: float = LOOK_AHEAD_M) -> complex:
        """The place to head for. Progress never runs backward."""
        ahead = self.places_m.take(self._index + np.arange(round(_SEARCH_M / SPACING_M)), mode="wrap")
        self._index += int(np.argmin(np.abs(ahead - here_m)))
        return complex(self.places_m[(self._index + round(look_ahead_m / SPACING_M)) % len(self.places_m)])
