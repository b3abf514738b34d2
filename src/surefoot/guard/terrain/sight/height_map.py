"""The ground's height, fused from depth and contact. Each cell has a σ, a source and an age."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.numerics.compiled import kernel, lean_kernel
from surefoot.core.policy.terrain import MapPolicy
from surefoot.core.records.feet import GroundPatch
from surefoot.core.records.terrain import CellSource, HeightCells
from surefoot.core.units import NS_PER_S, Array, Vec2, Vec3
from surefoot.guard.physics.cells import cells_in_rectangle

SIZE = 256
"""Cells a side. The grid wraps around, so it follows the robot without being moved."""
RANGE_M = 2.4
"""Nothing farther from the camera is kept."""
KEY, HEIGHT, VARIANCE, STAMP, SOURCE, SEEN_AT, TREAD, TOUCHDOWN, TRODDEN_AT = range(9)
"""A cell's fields. KEY is i·2²⁶ + j of the world cell that the slot holds, SEEN_AT the depth at which the camera saw
it, TREAD is zero, TRODDEN or REFUSED, and TRODDEN_AT the time of the last step on it or beside it.
"""
FIELDS = TRODDEN_AT + 1
DEPTH, CONTACT, DYNAMIC = (float(s) for s in (CellSource.DEPTH, CellSource.CONTACT, CellSource.DYNAMIC))
TRODDEN = 1.0
REFUSED = 2.0
RIM_M = 0.06
"""How far around a sole a footprint may disturb the surface."""
HEADROOM_M = 0.3
"""A return less than this below the camera is a load, a hand or a raindrop."""


@dataclass(frozen=True, slots=True)
class Cell:
    height_m: float
    sigma_m: float
    source: CellSource
    age_s: float
    patch: GroundPatch | None
    """What a foot measured on this very cell. Its neighbours inherit nothing."""


@dataclass(frozen=True, slots=True)
class Seen:
    """The camera's view of the ground under a sole."""

    height_m: float
    sigma_m: float
    unevenness_m: float
    depth_m: float
    by_footprint: bool
    """An earlier step may have moved the ground since it was seen."""


class HeightMap:
    """A grid about the robot. The camera updates a cell by a Kalman step, and does not overrule what a foot felt.

    A footprint lasts for a cell's lifetime, and is then seen afresh. Ground that a foot refused stays refused.
    """

    def __init__(self, policy: MapPolicy, tilt_sigma_rad: float = 0.0) -> None:
        """`tilt_sigma_rad` is the σ of the base estimate's tilt, which tips the whole map about the robot."""
        self.policy = policy
        self._tilt_sigma_rad = tilt_sigma_rad
        self._base_m: Vec2 = (0.0, 0.0)
        self.cells = np.zeros((SIZE, SIZE, FIELDS))
        self.cells[..., KEY] = np.nan
        self.offset_m = 0.0
        """Added to every height. It follows the drift of the base estimate, which each image reveals."""
        self.now_s = 0.0
        self._origin_ns: int | None = None
        self._patches: deque[GroundPatch] = deque(maxlen=64)

    def _advance(self, t_ns: int) -> None:
        if self._origin_ns is None:
            self._origin_ns = t_ns
        self.now_s = (t_ns - self._origin_ns) / NS_PER_S

    def fuse(
        self,
        t_ns: int,
        depth_m: NDArray[np.float32],
        world_rays: Array,
        camera_m: Array,
        legs_m: Array,
        inverse_sigma: float,
        r_max_m: float,
    ) -> None:
        """Add an image whose 1/z is good to `inverse_sigma`. `legs_m` is the base, then each sole."""
        self._advance(t_ns)
        self._base_m = (legs_m.item(0, 0), legs_m.item(0, 1))
        policy = self.policy
        points = _ground_points(depth_m, world_rays, camera_m, legs_m, inverse_sigma, min(r_max_m, RANGE_M))
        ageing = (policy.drift_m_per_root_s**2, policy.lifetime_s)
        self.offset_m = _fuse(self.cells, points, self.offset_m, self.now_s, policy.cell_m, *ageing)

    def tread(
        self,
        patch: GroundPatch,
        sole_m: Vec3,
        heading_rad: float,
        size_m: Vec2,
        sigma_m: float,
        refused: bool,
    ) -> None:
        """Record where a sole bore the robot, and what it found there."""
        self._advance(patch.t_ns)
        self._patches.append(patch)
        x, y, z = sole_m
        cell_m = self.policy.cell_m
        rim = cells_in_rectangle(x, y, heading_rad, size_m[0] + 2 * RIM_M, size_m[1] + 2 * RIM_M, cell_m)
        under = cells_in_rectangle(x, y, heading_rad, *size_m, cell_m)
        tread = REFUSED if refused else TRODDEN
        now_s = self.now_s
        felt = (z - self.offset_m, sigma_m**2, now_s, CONTACT, 0.0, tread, float(patch.touchdown_id), now_s)
        _tread(self.cells, rim, under, np.array(felt))

    def untread(self, since_ns: int) -> None:
        """Forget what the soles have felt since this time. The camera may fill those cells again."""
        cells = self.cells
        since_s = (since_ns - (self._origin_ns or 0)) / NS_PER_S
        cells[(cells[..., SOURCE] == CONTACT) & (cells[..., STAMP] > since_s), KEY] = math.nan

    def seen(self, x: float, y: float, heading_rad: float, size_m: Vec2) -> Seen | None:
        """The camera's mean height under a sole at this pose. None where it has seen under a quarter of the cells."""
        under = cells_in_rectangle(x, y, heading_rad, *size_m, self.policy.cell_m)
        rows = self.cells[under[:, 0] % SIZE, under[:, 1] % SIZE]
        here = rows[:, KEY] == under[:, 0] * 2.0**26 + under[:, 1]
        trodden = bool(rows[here, TREAD].any())
        rows = rows[
            here & (rows[:, SOURCE] == DEPTH) & (self.now_s - rows[:, STAMP] <= self.policy.lifetime_s)
        ]
        if len(rows) < max(1, len(under) // 4):
            return None
        mean = rows.mean(axis=0).tolist()
        drift = self.policy.drift_m_per_root_s**2 * max(0.0, self.now_s - mean[STAMP])
        sigma = math.sqrt(mean[VARIANCE] / len(rows) + drift)
        return Seen(mean[HEIGHT] + self.offset_m, sigma, float(rows[:, HEIGHT].std()), mean[SEEN_AT], trodden)

    def cell(self, x: float, y: float) -> Cell | None:
        """The cell at a point of the world. None if it is unknown or too old."""
        if not abs(x) + abs(y) < 1e8:
            return None
        i = math.floor(x / self.policy.cell_m)
        j = math.floor(y / self.policy.cell_m)
        row = self.cells[i % SIZE, j % SIZE].tolist()
        age = max(0.0, self.now_s - row[STAMP])
        if row[KEY] != i * 2.0**26 + j or not row[SOURCE] or age > self.policy.lifetime_s:
            return None
        touchdown = row[TOUCHDOWN] if row[SOURCE] == CONTACT else None
        patch = next((patch for patch in self._patches if patch.touchdown_id == touchdown), None)
        sigma = math.sqrt(row[VARIANCE] + self.policy.drift_m_per_root_s**2 * age + self._tilt_variance(x, y))
        return Cell(row[HEIGHT] + self.offset_m, sigma, CellSource(int(row[SOURCE])), age, patch)

    def around(self, t_ns: int, x: float, y: float, radius_m: float) -> HeightCells:
        """Every other cell in a square, for the log."""
        cell_m = self.policy.cell_m
        span = np.arange(-int(radius_m / cell_m / 2), int(radius_m / cell_m / 2) + 1)
        i, j = (2 * (math.floor(centre / cell_m / 2) + span) for centre in (x, y))
        rows = self.cells[(i % SIZE)[:, None], j % SIZE]
        at_i, at_j = np.nonzero((rows[..., KEY] == i[:, None] * 2.0**26 + j) & (rows[..., SOURCE] > 0))
        rows = rows[at_i, at_j]
        x_m = (i[at_i] + 0.5) * cell_m
        y_m = (j[at_j] + 0.5) * cell_m
        return HeightCells(
            t_ns=t_ns,
            cell_m=2 * cell_m,
            x_m=x_m,
            y_m=y_m,
            height_m=rows[:, HEIGHT] + self.offset_m,
            sigma_m=np.sqrt(rows[:, VARIANCE] + self._tilt_variance(x_m, y_m)),
            source=rows[:, SOURCE].copy(),
        )

    def _tilt_variance(self, x_m: Any, y_m: Any) -> Any:
        """(σ_tilt·r)², at a distance r from the base. No number of images averages it out."""
        return self._tilt_sigma_rad**2 * ((x_m - self._base_m[0]) ** 2 + (y_m - self._base_m[1]) ** 2)


@lean_kernel
def _on_leg(x: float, y: float, z: float, legs: Array, sole: int) -> bool:
    """Whether a point lies by the line from a sole to the base, which bulges at the knee."""
    px = x - legs[sole, 0]
    py = y - legs[sole, 1]
    pz = z - legs[sole, 2]
    dx = legs[0, 0] - legs[sole, 0]
    dy = legs[0, 1] - legs[sole, 1]
    dz = legs[0, 2] - legs[sole, 2]
    length2 = dx * dx + dy * dy + dz * dz
    up = min(1.0, max(0.0, (px * dx + py * dy + pz * dz) / length2))
    return bool(
        (px - up * dx) ** 2 + (py - up * dy) ** 2 + (pz - up * dz) ** 2
        < length2 * (0.17 + 0.5 * up * (1 - up)) ** 2
    )


@kernel
def _ground_points(
    depth: NDArray[np.float32], rays: Array, camera: Array, legs: Array, inverse_sigma: float, reach: float
) -> Array:
    """Rows of x, y, z, the variance of z, and depth. A return that no two neighbours share is speckle."""
    rows, columns = depth.shape
    points = np.zeros((rows * columns, 5))
    count = 0
    for row in range(rows):
        for column in range(columns):
            d = float(depth[row, column])
            x = d * rays[row, column, 0]
            y = d * rays[row, column, 1]
            z = d * rays[row, column, 2]
            if not (d > 0 and x * x + y * y <= reach * reach and z < -HEADROOM_M):
                continue
            gate = (0.04 + 6 * inverse_sigma) * d * d
            shared = int(row > 0 and abs(depth[row - 1, column] - d) < gate)
            shared += int(row < rows - 1 and abs(depth[row + 1, column] - d) < gate)
            shared += int(column > 0 and abs(depth[row, column - 1] - d) < gate)
            shared += int(column < columns - 1 and abs(depth[row, column + 1] - d) < gate)
            variance = (inverse_sigma * d * z) ** 2
            x = x + camera[0]
            y = y + camera[1]
            z = z + camera[2]
            if shared >= 2 and not (_on_leg(x, y, z, legs, 1) or _on_leg(x, y, z, legs, 2)):
                points[count, 0] = x
                points[count, 1] = y
                points[count, 2] = z
                points[count, 3] = variance
                points[count, 4] = d
                count += 1
    return points[:count]


@lean_kernel
def _claim(cells: Array, i: int, j: int) -> None:
    """Clear a slot of the grid that still holds a cell from elsewhere."""
    if cells[i % SIZE, j % SIZE, KEY] != i * 2.0**26 + j:
        for field in range(FIELDS):
            cells[i % SIZE, j % SIZE, field] = 0.0
        cells[i % SIZE, j % SIZE, KEY] = i * 2.0**26 + j


@lean_kernel
def _fuse(
    cells: Array, points: Array, offset: float, now: float, size: float, drift: float, lifetime: float
) -> float:
    """Add the points to the grid, and return the new offset.

    The mean difference of all the points from the map is drift of the base estimate, so it goes into the offset
    first. Each cell's variance grows by `drift` for each second since it was last seen.
    """
    total = 0.0
    count = 0
    for k in range(len(points)):
        i = math.floor(points[k, 0] / size)
        j = math.floor(points[k, 1] / size)
        is_trodden = cells[i % SIZE, j % SIZE, TREAD] == TRODDEN
        if is_trodden and now - cells[i % SIZE, j % SIZE, TRODDEN_AT] > lifetime:
            cells[i % SIZE, j % SIZE, KEY] = math.nan
        _claim(cells, i, j)
        innovation = points[k, 2] - offset - cells[i % SIZE, j % SIZE, HEIGHT]
        if cells[i % SIZE, j % SIZE, SOURCE] == DEPTH and abs(innovation) < 0.04:
            total += innovation
            count += 1
    if count > len(points) // 10:
        offset += total / count
    for k in range(len(points)):
        i = math.floor(points[k, 0] / size) % SIZE
        j = math.floor(points[k, 1] / size) % SIZE
        source = cells[i, j, SOURCE]
        height = points[k, 2] - offset
        noise = points[k, 3]
        if source == CONTACT:
            continue
        variance = cells[i, j, VARIANCE] + drift * max(0.0, now - cells[i, j, STAMP])
        innovation = height - cells[i, j, HEIGHT]
        agrees = source > 0 and abs(innovation) <= 4 * math.sqrt(variance + noise) + 0.01
        if agrees:
            gain = variance / (variance + noise)
            cells[i, j, HEIGHT] += gain * innovation
            cells[i, j, VARIANCE] = gain * noise
        elif source != DEPTH:
            # One odd return only tags a cell. A second replaces its height, and a third confirms that.
            cells[i, j, HEIGHT] = height
            cells[i, j, VARIANCE] = noise
        cells[i, j, SOURCE] = DEPTH if agrees or source == 0 else DYNAMIC
        cells[i, j, STAMP] = now
        cells[i, j, SEEN_AT] = points[k, 4]
    return offset


@lean_kernel
def _tread(cells: Array, rim: NDArray[np.int64], under: NDArray[np.int64], felt: Array) -> None:
    """Mark the rim's cells as disturbed, and write `felt` (every field but the key) into those under the sole."""
    for k in range(len(rim)):
        _claim(cells, rim[k, 0], rim[k, 1])
        i = rim[k, 0] % SIZE
        j = rim[k, 1] % SIZE
        cells[i, j, TREAD] = max(cells[i, j, TREAD], TRODDEN)
        cells[i, j, TRODDEN_AT] = felt[TRODDEN_AT - HEIGHT]
    for k in range(len(under)):
        for field in range(len(felt)):
            cells[under[k, 0] % SIZE, under[k, 1] % SIZE, HEIGHT + field] = felt[field]
