"""The height map as a few flat rectangles, one after another along the robot's way.

The map is cut into rows across an axis. That is the heading on even ground, and otherwise the direction
in which the rows are most level, so that a curb or a stair met at an angle still falls between two rows.
"""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array, Vec2
from surefoot.guard.terrain.sight.height_map import RANGE_M, REFUSED, HeightMap
from surefoot.guard.terrain.sight.rows import (
    ACROSS,
    ALONG,
    BEHIND_M,
    FLAT,
    GAP_M,
    HALF_WIDTH_M,
    HEIGHT,
    LANE_M,
    LANES,
    ROUGH,
    STEEPEST,
    STRIP_M,
    TREAD,
    UNSEEN,
    VARIANCE,
    find_holes,
    gather,
    profile,
)


@dataclass(frozen=True, slots=True)
class Plane:
    """A rectangle, in a level frame at the robot whose x is the axis."""

    along_m: Vec2
    across_m: Vec2
    height_m: float
    """The plane's height at the frame's origin."""
    gradient: Vec2
    sigma_m: float
    open_behind: bool
    """Nothing at all has been seen behind it."""

    def height_at(self, along_m: float, across_m: float = 0.0) -> float:
        return self.height_m + self.gradient[0] * along_m + self.gradient[1] * across_m


def find_planes(
    heights: HeightMap, x: float, y: float, heading_rad: float, flatness_m: float
) -> tuple[float, list[Plane]]:
    """The axis, as an angle in the world, and the rectangles in order along it."""
    cell_m = heights.policy.cell_m
    points = gather(heights.cells, x, y, heading_rad, cell_m, heights.now_s - heights.policy.lifetime_s)
    turn = 0.0
    found = _rectangles(points, turn, cell_m, flatness_m)
    # Anything but one plane with no rough row may be an edge met at an angle.
    if len(found) != 1 or found[0, 8]:
        turn = _most_level(points, cell_m)
        if turn:
            found = _rectangles(points, turn, cell_m, flatness_m)
    planes = [
        Plane(
            (start, end), (right, left), height + heights.offset_m, (along, across), sigma, bool(open_behind)
        )
        for start, end, right, left, height, along, across, sigma, _, open_behind in found.tolist()
    ]
    return heading_rad + turn, planes


@kernel
def _unevenness(points: Array, turn: float, size: float) -> float:
    """The sum of squares of height within rows, a little dearer the farther the axis is from the heading."""
    cos = math.cos(turn)
    sin = math.sin(turn)
    rows = np.zeros((int(2 * (RANGE_M + 1.0) / size), 2))
    total = 0.0
    for k in range(0, len(points), 3):
        if not points[k, TREAD]:
            row = int((points[k, ALONG] * cos + points[k, ACROSS] * sin + RANGE_M + 1.0) / size)
            rows[row, 0] += 1
            rows[row, 1] += points[k, HEIGHT]
            total += points[k, HEIGHT] ** 2
    for row in range(len(rows)):
        total -= rows[row, 1] ** 2 / max(rows[row, 0], 1.0)
    return total * (1 + abs(turn)) + 1e-6 * len(points) * abs(turn)


@kernel
def _most_level(points: Array, size: float) -> float:
    """The turn from the heading that leaves the rows most level, by a halving search from the best of a few."""
    best = 0.0
    least = _unevenness(points, 0.0, size)
    stride = math.radians(24.0)
    for degrees in (-78.0, -62.0, 62.0, 78.0):
        cost = _unevenness(points, math.radians(degrees), size)
        if cost < least:
            best = math.radians(degrees)
            least = cost
            stride = math.radians(8.0)
    for _ in range(5):
        around = best
        for turn in (around - stride, around + stride):
            cost = _unevenness(points, turn, size)
            if cost < least:
                best = turn
                least = cost
        stride /= 2
    return best


@kernel
def _rectangles(points: Array, turn: float, size: float, flatness: float) -> Array:
    """Grow a line h = h₀ + slope·a along each run of FLAT rows, until a row leaves it or a gap is too long.

    Each row of the result holds start, end, right, left, height, the two gradients, σ, whether any row was rough
    (in the first alone), and `open_behind`.
    """
    cos = math.cos(turn)
    sin = math.sin(turn)
    holes = find_holes(points, cos, sin, size)
    rows = profile(points, holes, cos, sin, size, flatness)
    found = np.zeros((len(rows), 10))
    count = 0
    row = 0
    met_rough = False
    runs = 0
    while row < len(rows):
        if rows[row, 0] != FLAT:
            met_rough |= rows[row, 0] == ROUGH
            row += 1
            continue
        start = rows[row, 1]
        end = rows[row, 1]
        first = rows[row, 2]
        bridged = start
        n = sum_a = sum_h = sum_aa = sum_ah = sum_hh = tilt = variance = slope = 0.0
        while row < len(rows) and rows[row, 0] != ROUGH:
            state = rows[row, 0]
            along = rows[row, 1]
            height = rows[row, 2]
            if state != UNSEEN and along - bridged > GAP_M + size:
                break
            if state == FLAT:
                # The gate allows for a slope that the first few rows cannot yet show.
                gate = flatness + 3 * math.sqrt(rows[row, 4]) + (0.2 * (along - start) if n < 4 else 0.0)
                if n and abs(height - sum_h / n - slope * (along - sum_a / n)) > gate:
                    break
                # A gentle crease drags the fit with it, and shows at the other end.
                if n > 8 and abs(first - sum_h / n - slope * (start - sum_a / n)) > gate:
                    break
                n += 1
                sum_a += along
                sum_h += height
                sum_aa += along**2
                sum_ah += along * height
                sum_hh += height**2
                tilt += rows[row, 3]
                variance += rows[row, 4]
                slope = (sum_ah - sum_a * sum_h / n) / (sum_aa - sum_a**2 / n + 1e-3)
                end = along
            if state != UNSEEN:
                bridged = along
            row += 1
        if end - start >= 3 * size and n >= 3 and abs(slope) <= STEEPEST:
            scatter = (sum_hh - sum_h**2 / n - slope * (sum_ah - sum_a * sum_h / n)) / n
            found[count, 0] = start - size / 2
            found[count, 1] = end + size / 2
            found[count, 4] = (sum_h - slope * sum_a) / n
            found[count, 5] = slope
            found[count, 6] = tilt / n
            found[count, 7] = math.sqrt(max(scatter, 0.0) + variance / n)
            found[count, 9] = not (runs or met_rough)
            count += 1
        runs += 1
    _widen(points, rows, found[:count], cos, sin, size, flatness)
    # A hole beside the strip narrows the rectangle again.
    for r in range(count):
        for row in range(int((found[r, 0] + BEHIND_M) / size) + 1, int((found[r, 1] + BEHIND_M) / size)):
            for lane in range(round(STRIP_M / LANE_M), LANES):
                if holes[row, LANES - 1 - lane] == 1:
                    found[r, 2] = max(found[r, 2], -lane * LANE_M)
                if holes[row, LANES + lane] == 1:
                    found[r, 3] = min(found[r, 3], lane * LANE_M)
    found[0, 8] = met_rough
    return found[:count]


@kernel
def _widen(
    points: Array, rows: Array, found: Array, cos: float, sin: float, size: float, flatness: float
) -> None:
    """Widen each rectangle from the strip, up to a column with two cells off its plane or an unseen gap."""
    half = int(HALF_WIDTH_M / size)
    columns = np.zeros((len(found), 2, half, 2))
    for k in range(len(points)):
        along = points[k, ALONG] * cos + points[k, ACROSS] * sin
        across = points[k, ACROSS] * cos - points[k, ALONG] * sin
        column = int(abs(across) / size)
        side = int(across > 0)
        if column >= half or abs(across) < STRIP_M - GAP_M:
            continue
        for r in range(len(found)):
            if found[r, 0] + size < along < found[r, 1] - size:
                row = int((along + BEHIND_M) / size)
                middle = rows[row, 2] if rows[row, 0] == FLAT else found[r, 4] + found[r, 5] * along
                off = abs(points[k, HEIGHT] - middle - found[r, 6] * across)
                blocks = not points[k, TREAD] and off > 1.5 * flatness + 4 * math.sqrt(points[k, VARIANCE])
                columns[r, side, column, int(blocks or points[k, TREAD] == REFUSED)] += 1
    for r in range(len(found)):
        for side in range(2):
            reach = STRIP_M - GAP_M
            for column in range(int(reach / size), half):
                if columns[r, side, column, 1] >= 2 or column * size - reach > GAP_M:
                    break
                if columns[r, side, column, 0]:
                    reach = (column + 1) * size
            found[r, 2 + side] = reach if side else -reach
