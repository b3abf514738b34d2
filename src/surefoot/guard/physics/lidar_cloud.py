"""The points of an ordinary LiDAR, reduced to how far each sector round the robot is clear."""

import math

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import LidarSample
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.robot.sensors import LidarScan
from surefoot.core.units import Array

Points = NDArray[np.float32]
"""Three rows: x, y and z."""


def sector_bearings_rad(scan: LidarScan) -> Array:
    """The middle of each sector, counter-clockwise from straight ahead."""
    return ((np.arange(scan.sectors) + 0.5) / scan.sectors - 0.5) * math.radians(scan.field_of_view_deg)


def sector_sample(
    t_ns: int, scan: LidarScan, points_m: Points, level_from_sensor: Array, says_no_echo: bool = False
) -> LidarSample:
    """`level_from_sensor` is 3 by 4, into the heading frame with its origin on the ground under the base.

    A sector is clear up to its nearest obstacle. With none, it is clear as far as a beam was seen to go.
    `says_no_echo` is true of a scan that marks beams as having had no echo, and so is not just empty.
    """
    nearest_m = np.full(scan.sectors, math.inf)
    farthest_m = np.zeros(scan.sectors)
    shadowed = np.zeros(scan.sectors, np.bool_)
    _sort_into_sectors(
        np.array(points_m, np.float32, order="C", copy=None),
        np.ascontiguousarray(level_from_sensor),
        math.radians(scan.field_of_view_deg),
        float(scan.own_radius_m),
        float(scan.lowest_m),
        math.tan(math.radians(scan.ground_slope_deg)),
        float(scan.highest_m),
        nearest_m,
        farthest_m,
        shadowed,
    )
    if says_no_echo or farthest_m.any():
        farthest_m[~shadowed] = np.maximum(farthest_m[~shadowed], scan.clear_without_echo_m)
    clear_m = np.minimum(np.minimum(nearest_m, farthest_m), scan.range_m)
    seen = clear_m > 0.0
    range_m = np.where(seen, clear_m, math.nan)
    sigma_m = np.where(seen, scan.sigma_m, math.nan)
    return LidarSample(t_ns, range_m, sigma_m, tuple((shadowed & ~seen).tolist()))


@lean_kernel
def _sort_into_sectors(
    points_m: Points,
    level_from_sensor: Array,
    field_rad: float,
    own_radius_m: float,
    lowest_m: float,
    ground_rise: float,
    highest_m: float,
    nearest_m: Array,
    farthest_m: Array,
    shadowed: NDArray[np.bool_],
) -> None:
    """A point at level range r and height z is an obstacle if lowest + rise·r < z < highest."""
    m = level_from_sensor
    sectors = len(nearest_m)
    for index in range(points_m.shape[1]):
        px = points_m[0, index]
        py = points_m[1, index]
        pz = points_m[2, index]
        z = m[2, 0] * px + m[2, 1] * py + m[2, 2] * pz + m[2, 3]
        # Drivers mark a beam with no echo by NaN, or by the origin.
        if not (math.isfinite(px + py + pz) and z < highest_m) or (px == 0.0 and py == 0.0 and pz == 0.0):
            continue
        x = m[0, 0] * px + m[0, 1] * py + m[0, 2] * pz + m[0, 3]
        y = m[1, 0] * px + m[1, 1] * py + m[1, 2] * pz + m[1, 3]
        share = math.atan2(y, x) / field_rad + 0.5
        if not 0.0 <= share <= 1.0:
            continue
        sector = min(int(share * sectors), sectors - 1)
        range_m = math.sqrt(x * x + y * y)
        if range_m < own_radius_m:
            shadowed[sector] = True
            continue
        farthest_m[sector] = max(farthest_m[sector], range_m)
        if z > lowest_m + ground_rise * range_m:
            nearest_m[sector] = min(nearest_m[sector], range_m)
