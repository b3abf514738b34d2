"""The height map near the way, cut into rows across an axis. Each row is flat, rough, trodden or unseen."""

import math

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array
from surefoot.guard.terrain.sight import height_map
from surefoot.guard.terrain.sight.height_map import RANGE_M, REFUSED, SIZE

BEHIND_M = 0.65
HALF_WIDTH_M = 0.65
STRIP_M = 0.3
"""Half the width of the strip that must be flat. A rectangle then widens until it meets something."""
GAP_M = 0.11
"""An unseen gap narrower than this, with the same plane on both sides, cannot swallow a foot."""
STEEPEST = 0.6
"""A gradient beyond this (31°) is no foothold."""
LANE_M = 0.1
LANES = 7
"""The map is also cut into this many lanes on each side of the axis."""
HOLE_M = 0.2
"""An unseen stretch of a lane this long may be a hole or a puddle."""
UNDERFOOT_M = 0.3
"""Nearer than this, the legs hide the ground."""
LEAST_CELLS = (3, 8)
"""A row's height needs this many untrodden cells, or else this many in all that the camera has seen."""

ALONG, ACROSS, HEIGHT, VARIANCE, TREAD = range(5)
"""The columns of the points that `gather` takes from the map."""
UNSEEN, FLAT, ONLY_TRODDEN, ROUGH = range(4)
"""The states of a row across the strip. Ground that a foot refused counts as ROUGH."""


@kernel
def gather(cells: Array, x: float, y: float, heading: float, size: float, oldest: float) -> Array:
    """The fresh cells near the way, as points in the heading frame. A height that no camera saw is NaN."""
    cos = math.cos(heading)
    sin = math.sin(heading)
    forward = (RANGE_M + BEHIND_M) / 2
    sideways = HALF_WIDTH_M
    centre_x = x + (forward - BEHIND_M) * cos
    centre_y = y + (forward - BEHIND_M) * sin
    span_x = forward * abs(cos) + sideways * abs(sin)
    span_y = forward * abs(sin) + sideways * abs(cos)
    points = np.zeros((int((2 * forward / size + 3) * (2 * sideways / size + 3)), 5))
    count = 0
    for i in range(math.floor((centre_x - span_x) / size), math.floor((centre_x + span_x) / size) + 1):
        for j in range(math.floor((centre_y - span_y) / size), math.floor((centre_y + span_y) / size) + 1):
            dx = (i + 0.5) * size - x
            dy = (j + 0.5) * size - y
            along = dx * cos + dy * sin
            across = dy * cos - dx * sin
            if abs(across) > sideways or not -BEHIND_M <= along <= RANGE_M:
                continue
            u = i % SIZE
            v = j % SIZE
            if cells[u, v, height_map.KEY] != i * 2.0**26 + j:
                continue
            seen = (
                cells[u, v, height_map.SOURCE] == height_map.DEPTH and cells[u, v, height_map.STAMP] >= oldest
            )
            if cells[u, v, height_map.TREAD] or seen:
                points[count, ALONG] = along
                points[count, ACROSS] = across
                points[count, HEIGHT] = cells[u, v, height_map.HEIGHT] if seen else math.nan
                points[count, VARIANCE] = cells[u, v, height_map.VARIANCE]
                points[count, TREAD] = cells[u, v, height_map.TREAD]
                count += 1
    return points[:count]


@kernel
def find_holes(points: Array, cos: float, sin: float, size: float) -> Array:
    """By row and lane, right to left: 1 in an unseen stretch that ends again, 2 in one that does not."""
    rows = int((RANGE_M + BEHIND_M) / size) + 1
    seen = np.zeros((rows, 2 * LANES))
    holes = np.zeros((rows, 2 * LANES))
    for k in range(len(points)):
        row = math.floor((points[k, ALONG] * cos + points[k, ACROSS] * sin + BEHIND_M) / size)
        lane = math.floor((points[k, ACROSS] * cos - points[k, ALONG] * sin) / LANE_M) + LANES
        if 0 <= row < rows and 0 <= lane < 2 * LANES:
            seen[row, lane] = 1
    for lane in range(2 * LANES):
        since = int((UNDERFOOT_M + BEHIND_M) / size)
        for row in range(since, rows + 1):
            if row == rows or seen[row, lane]:
                if (row - since) * size >= HOLE_M:
                    # Where the view ends, it ends raggedly.
                    for unseen in range(since + int(GAP_M / size) * (row == rows), row):
                        holes[unseen, lane] = 1 + (row == rows)
                since = row + 1
    return holes


@kernel
def profile(points: Array, holes: Array, cos: float, sin: float, size: float, flatness: float) -> Array:
    """For each row of the strip: its state, place, height, sideways gradient and variance.

    A line is fitted across each row. The row is ROUGH if it is too steep, or scatters more than its noise
    explains. Trodden cells count only in a row that has too few others, and footprints never make it ROUGH.
    """
    # For each row, the sums of the eight `terms` below: over its untrodden cells, and over all that were seen.
    sums = np.zeros((len(holes), 2, 8))
    treads = np.zeros(len(holes))
    for k in range(len(points)):
        along = points[k, ALONG] * cos + points[k, ACROSS] * sin
        across = points[k, ACROSS] * cos - points[k, ALONG] * sin
        row = math.floor((along + BEHIND_M) / size)
        height = points[k, HEIGHT]
        if abs(across) > STRIP_M or not 0 <= row < len(sums):
            continue
        treads[row] = max(treads[row], points[k, TREAD])
        if math.isnan(height):
            continue
        terms = (
            1.0,
            along,
            across,
            height,
            across * across,
            across * height,
            height * height,
            points[k, VARIANCE],
        )
        for term in range(8):
            sums[row, 0, term] += 0.0 if points[k, TREAD] else terms[term]
            sums[row, 1, term] += terms[term]
    rows = np.zeros((len(sums), 5))
    for row in range(len(sums)):
        with_trodden = int(sums[row, 0, 0] < LEAST_CELLS[0])
        count, sum_a, sum_c, sum_h, sum_cc, sum_ch, sum_hh, sum_variance = sums[row, with_trodden]
        rows[row, 1] = (row + 0.5) * size - BEHIND_M
        hole = 0.0
        for lane in range(LANES - round(STRIP_M / LANE_M), LANES + round(STRIP_M / LANE_M)):
            hole = max(hole, holes[row, lane])
        if treads[row] == REFUSED or hole == 1:
            rows[row, 0] = ROUGH
        elif hole:
            continue
        elif count >= LEAST_CELLS[with_trodden]:
            across = sum_c / count
            height = sum_h / count
            variance = sum_variance / count
            covariance = sum_ch / count - across * height
            tilt = covariance / (sum_cc / count - across**2 + 1e-3)
            scatter = sum_hh / count - height**2 - tilt * covariance
            rough = scatter > (flatness / 2) ** 2 + 4 * variance or abs(tilt) > STEEPEST
            rows[row, 0] = (ONLY_TRODDEN if with_trodden else ROUGH) if rough else FLAT
            rows[row, 1] = sum_a / count
            rows[row, 2] = height - tilt * across
            rows[row, 3] = tilt
            rows[row, 4] = variance / count
        elif treads[row]:
            rows[row, 0] = ONLY_TRODDEN
    return rows
