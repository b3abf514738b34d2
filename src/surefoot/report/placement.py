"""Puts what a log holds in the world frame onto its site, by the position that the guard had at each time."""

import cmath
from bisect import bisect_right
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.records.feet import Step
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.units import Array, to_ns
from surefoot.logs.run.reader import RunLog


class Placement:
    """A log with no position, as the first release wrote, has the two frames the same."""

    def __init__(self, log: RunLog) -> None:
        found = log.findings(SitePosition) or [(0, SitePosition())]
        self._times_ns = [t_ns for t_ns, _ in found]
        self._positions = [position for _, position in found]

    def at(self, t_ns: int) -> SitePosition:
        return self._positions[max(bisect_right(self._times_ns, t_ns) - 1, 0)]

    def points(self, t_ns: int, world_m: ArrayLike) -> Array:
        """A point or rows of points. Only x and y change."""
        position = self.at(t_ns)
        placed = np.array(world_m, dtype=float)
        level = (placed[..., 0] + 1j * placed[..., 1]) * cmath.rect(1.0, position.turn_rad)
        placed[..., 0] = level.real + position.offset_m[0]
        placed[..., 1] = level.imag + position.offset_m[1]
        return placed

    def base(self, state: BodyState) -> tuple[Array, Array]:
        """Its place, and its rotation matrix."""
        position = self.at(state.t_ns)
        turn = cmath.rect(1.0, position.turn_rad)
        site_from_world = np.array(
            [[turn.real, -turn.imag, 0.0], [turn.imag, turn.real, 0.0], [0.0, 0.0, 1.0]]
        )
        return site_from_world @ state.position_m + position.offset_m, site_from_world @ state.world_from_base

    def step(self, step: Step) -> Step:
        position = self.at(to_ns(step.t_start_s))
        x_m, y_m, z_m = step.position_m
        place_m = (*position.to_site(x_m, y_m), z_m)
        return replace(step, position_m=place_m, heading_rad=step.heading_rad + position.turn_rad)
