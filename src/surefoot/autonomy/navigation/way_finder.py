"""The quickest way through a row of points, over ground of known speeds. SciPy's Dijkstra does the search."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from surefoot.autonomy.navigation.route_follower import SHARP_RAD
from surefoot.core.map_geometry import rasterise
from surefoot.core.units import Array, Vec2

CELL_M = 0.1
MOST_CELLS = 1_000_000
"""A larger search uses larger cells."""
FIRST_MARGIN_M = 15.0
"""The search looks this far round the points. If it finds no way, it looks four times as far, and so on."""
CLEARANCE_M = 0.5
"""From the base to anything closed: half a body, and 3σ of a good position fix. Slow ground is felt as far."""
COMFORT_M = 1.2
CROWDING_COST = 3.0
"""A metre at `CLEARANCE_M` costs this much more than one at `COMFORT_M` or farther."""
ESCAPE_M = 1.0
ESCAPE_COST = 20.0
"""Within `ESCAPE_M` of a given point there may be less clearance, at this many times the cost."""
ROUNDING_M = 0.7
"""A sharp corner is cut this far from its point, where there is room, so that the robot can walk through it."""
Places = NDArray[np.complexfloating]

_NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (1, -2), (2, 1), (2, -1))


@dataclass(frozen=True, slots=True)
class SpeedMap:
    ground: Sequence[tuple[shapely.Geometry, float]]
    """Where the robot may walk, and how fast. Where two overlap the lower speed holds, and zero closes it."""
    limits: Sequence[tuple[shapely.Geometry, float]] = ()
    """These only lower the speed of that ground."""


def find_way(speeds: SpeedMap, start_m: Vec2, goals_m: Sequence[Vec2]) -> list[list[Vec2]]:
    """For each goal in turn, the corners of the way there from the one before.

    The list ends before the first goal that cannot be reached.
    """
    points_m = np.array([start_m, *goals_m], dtype=float)
    bounds_m = shapely.total_bounds([shape for shape, _ in speeds.ground]).reshape(2, 2)
    site_low_m = np.fmin(bounds_m[0], points_m.min(axis=0)) - 2 * CELL_M
    site_high_m = np.fmax(bounds_m[1], points_m.max(axis=0)) + 2 * CELL_M
    margin_m = FIRST_MARGIN_M
    while True:
        low_m = np.maximum(points_m.min(axis=0) - margin_m, site_low_m)
        high_m = np.minimum(points_m.max(axis=0) + margin_m, site_high_m)
        legs = _CostGrid(speeds, low_m, high_m, points_m).legs(points_m)
        whole_site = (low_m == site_low_m).all() and (high_m == site_high_m).all()
        if len(legs) == len(goals_m) or whole_site:
            return legs
        margin_m *= 4.0


class _CostGrid:
    """The seconds that a metre costs in each cell. Rows run along y, and places are complex numbers, x + iy."""

    def __init__(self, speeds: SpeedMap, low_m: Array, high_m: Array, points_m: Array) -> None:
        self._corner = complex(*low_m)
        self._cell_m = cell_m = max(CELL_M, math.sqrt(np.prod(high_m - low_m) / MOST_CELLS))
        columns, rows = (np.ceil((high_m - low_m) / cell_m).astype(int) + 1).tolist()
        self._shape = (rows, columns)
        speed_mps = np.full(self._shape, math.inf)
        for shape, allowed_mps in speeds.ground:
            self._lower(speed_mps, shape, allowed_mps)
        speed_mps[np.isinf(speed_mps)] = 0.0
        for shape, allowed_mps in speeds.limits:
            self._lower(speed_mps, shape, allowed_mps)
        is_open = speed_mps > 0.0
        self._clearance_m = cell_m * ndimage.distance_transform_edt(np.pad(is_open, 1))[1:-1, 1:-1]
        slowness = np.divide(1.0, speed_mps, out=np.zeros_like(speed_mps), where=is_open)
        slowness = ndimage.maximum_filter(slowness, size=2 * round(CLEARANCE_M / cell_m) + 1)
        crowding = np.maximum(COMFORT_M - self._clearance_m, 0.0) / (COMFORT_M - CLEARANCE_M)
        cost = slowness * (1.0 + CROWDING_COST * crowding**2)
        near_a_point = np.zeros_like(is_open)
        near_a_point[self._cells(points_m @ (1, 1j))] = True
        near_a_point = ndimage.maximum_filter(near_a_point, size=2 * round(ESCAPE_M / cell_m) + 1)
        tight = self._clearance_m < CLEARANCE_M
        cost[tight] *= ESCAPE_COST
        cost[~is_open | (tight & ~near_a_point)] = math.inf
        self._cost: Array = cost

    def legs(self, points_m: Array) -> list[list[Vec2]]:
        graph = self._graph()
        points = points_m @ (1, 1j)
        rows, columns = self._cells(points)
        nodes = (rows * self._shape[1] + columns).tolist()
        legs: list[list[complex]] = []
        for index, (source, target) in enumerate(pairwise(nodes)):
            # Searching from the target makes each predecessor the next cell on the way.
            seconds, onward = dijkstra(graph, directed=False, indices=target, return_predecessors=True)
            if math.isinf(seconds[source]):
                break
            path = [source]
            while path[-1] != target:
                path.append(onward[path[-1]])
            rows, columns = np.divmod(path[1:-1] or path[:1], self._shape[1])
            centres = self._corner + self._cell_m * (columns + 0.5 + 1j * (rows + 0.5))
            legs.append(self._straightened(np.array([points[index], *centres, points[index + 1]])))
        return self._rounded(complex(points[0]), legs)

    def _lower(self, speed_mps: Array, shape: shapely.Geometry, allowed_mps: float) -> None:
        """A closed shape is grown, so that a wall thinner than a cell cannot fall between two centres."""
        if shape.is_empty:
            return
        grown_m = 0.71 * self._cell_m if allowed_mps <= 0.0 else 0.0
        left, bottom, right, top = shape.bounds
        ends = np.array([complex(left, bottom), complex(right, top)]) + (grown_m + 1e-9) * np.array(
            [-1 - 1j, 1 + 1j]
        )
        (low, high), (first, last) = self._cells(ends)
        window = speed_mps[low : high + 1, first : last + 1]
        corner = self._corner + self._cell_m * complex(first, low)
        if grown_m:
            shape = shape.buffer(grown_m, quad_segs=2)
        inside = rasterise(shape, (corner.real, corner.imag), self._cell_m, window.shape)
        window[inside] = np.minimum(window[inside], allowed_mps)

    def _cells(self, points: Places) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The row and the column of the cell nearest to each point."""
        scaled = (points - self._corner) / self._cell_m
        rows = np.clip(np.floor(scaled.imag), 0, self._shape[0] - 1)
        columns = np.clip(np.floor(scaled.real), 0, self._shape[1] - 1)
        return rows.astype(np.int64), columns.astype(np.int64)

    def _graph(self) -> sparse.csr_array:
        """Each open cell is joined to its neighbours in sixteen directions, by the seconds between their centres."""
        rows, columns = np.nonzero(np.isfinite(self._cost))
        padded = np.pad(self._cost, 2, constant_values=math.inf)
        roomy = self._clearance_m[rows, columns] > 2.5 * self._cell_m
        nodes = rows * self._shape[1] + columns
        sources = []
        targets = []
        seconds = []
        for up, along in _NEIGHBOURS:
            mean_cost = (self._cost[rows, columns] + padded[rows + 2 + up, columns + 2 + along]) / 2
            # Beside a thin wall, a move of two cells could jump it.
            joined = np.isfinite(mean_cost) & (roomy | (max(up, abs(along)) == 1))
            sources.append(nodes[joined])
            targets.append(nodes[joined] + up * self._shape[1] + along)
            seconds.append(mean_cost[joined] * self._cell_m * math.hypot(up, along))
        ends = (np.concatenate(sources), np.concatenate(targets))
        return sparse.csr_array((np.concatenate(seconds), ends), shape=(self._cost.size,) * 2)

    def _line(self, start: complex, end: complex) -> Places:
        return np.linspace(start, end, 2 + int(2.0 * abs(end - start) / self._cell_m))

    def _straightened(self, path: Places) -> list[complex]:
        """The corners after the first point. A straight line replaces a stretch that is no quicker or roomier."""
        start = complex(path[0])
        end = complex(path[-1])
        costs = self._cost[self._cells(path)]
        seconds = np.abs(np.diff(path)) @ (costs[:-1] + costs[1:]) / 2
        line_costs = self._cost[self._cells(self._line(start, end))]
        as_quick = line_costs.mean() * abs(end - start) <= 1.01 * seconds
        as_roomy = line_costs.max() <= 1.15 * costs.max()
        aside_m = np.abs(((path - start) * (end - start).conjugate()).imag) / (abs(end - start) or 1.0)
        if (as_quick and as_roomy) or aside_m.max() < self._cell_m:
            return [end]
        split = int(np.argmax(aside_m))
        return self._straightened(path[: split + 1]) + self._straightened(path[split:])

    def _rounded(self, start: complex, legs: list[list[complex]]) -> list[list[Vec2]]:
        """With each sharp corner cut into two gentle ones, where that leaves the robot its room."""
        corners = [start, *(corner for leg in legs for corner in leg)]
        rounded: list[list[Vec2]] = []
        index = 0
        for leg in legs:
            points: list[complex] = []
            for _ in leg:
                index += 1
                points += (
                    self._cut(*corners[index - 1 : index + 2]) if index + 1 < len(corners) else corners[-1:]
                )
            rounded.append([(point.real, point.imag) for point in points])
        return rounded

    def _cut(self, before: complex, corner: complex, after: complex) -> list[complex]:
        back = before - corner
        onward = after - corner
        if not (back and onward and SHARP_RAD < abs(cmath.phase(onward / -back)) < 2.0 * SHARP_RAD):
            return [corner]
        cut_m = min(ROUNDING_M, 0.45 * abs(back), 0.45 * abs(onward))
        ends = [corner + cut_m * way / abs(way) for way in (back, onward)]
        cells = self._cells(self._line(ends[0], ends[1]))
        roomy = self._clearance_m[cells].min() >= (CLEARANCE_M + COMFORT_M) / 2
        return ends if roomy else [corner]
