"""What the grids of a Nav2 map and its masks mean: walls, keep-out areas and speed limits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from surefoot.analysis.site_draft.nav2_map import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from surefoot.core.errors import InputError
from surefoot.core.site_map import Region, SiteMap, SpeedLimit

Warn = Callable[[str], None]
UNMAPPED = "unmapped"
SPECK_M2 = 0.02
"""An unknown patch up to this size with free floor all round it lay between a scanner's rays. It is floor."""


@dataclass(frozen=True, slots=True)
class SpeedFilter:
    """The settings of Nav2's speed filter, which no mask holds: limit = base + multiplier · value."""

    base: float
    multiplier: float
    full_speed_mps: float | None
    """What 100% is. None where the limit is in m/s."""


def site_map(
    grid: OccupancyGrid,
    keep_out_mask: OccupancyGrid | None,
    speed_mask: OccupancyGrid | None,
    speed_filter: SpeedFilter,
    warn: Warn,
) -> SiteMap:
    """Each mask keeps its own origin and resolution."""
    if not (grid.values == FREE).any():
        raise InputError("has no free cell", "Check 'negate', 'mode' and the two thresholds.", grid.path)
    for mask in (keep_out_mask, speed_mask):
        if mask and not shapely.intersects(mask.rectangle(), grid.rectangle()):
            remedy = "Correct its 'origin' and 'resolution'."
            raise InputError(f"lies wholly outside the map {grid.path.name}", remedy, mask.path)
    walls = grid.values == OCCUPIED
    if np.count_nonzero(walls) > np.count_nonzero(grid.values == FREE):
        warn(f"{grid.path.name} has more wall than floor. Check 'negate' in the picture.")
    if grid.unexplored_is_free:
        warn(
            f"{grid.path.name} reads the grey of unexplored cells as free floor, here and in Nav2. "
            "With 'free_thresh: 0.196' they are unmapped, and the robot stays out of them."
        )
    keep_out = _regions(UNMAPPED, grid, _unmapped(grid))
    if keep_out_mask:
        keep_out += _keep_out(keep_out_mask, warn)
    return SiteMap(
        walls=_regions("walls", grid, walls),
        keep_out=keep_out,
        speed_limits=_speed_limits(speed_mask, speed_filter, warn) if speed_mask else (),
    )


def _regions(name: str, grid: OccupancyGrid, marked: NDArray[np.bool_]) -> tuple[Region, ...]:
    return (Region(name=name, cells=grid.cells(marked)),) if marked.any() else ()


def _unmapped(grid: OccupancyGrid) -> NDArray[np.bool_]:
    """Nobody has seen floor in an unknown cell. A scale map's greys are costs to Nav2, and are floor."""
    unknown = grid.values == UNKNOWN
    patches, _ = ndimage.label(unknown | (grid.values == OCCUPIED))
    is_speck = np.bincount(patches.ravel()) * grid.resolution_m**2 <= SPECK_M2
    is_speck[patches[grid.values == OCCUPIED]] = False
    unmapped: NDArray[np.bool_] = unknown & ~is_speck[patches]
    return unmapped


def _keep_out(mask: OccupancyGrid, warn: Warn) -> tuple[Region, ...]:
    """Nav2's keep-out filter forbids only the occupied cells. Lower values are costs, and unknown is nothing."""
    forbidden = mask.values == OCCUPIED
    costly = (mask.values > FREE) & ~forbidden
    if costly.any():
        warn(
            f"{mask.path.name} only discourages {mask.area_m2(costly):.1f} m², which stay open to the robot."
        )
    if not forbidden.any():
        warn(f"{mask.path.name} forbids no cell. Check 'negate' and 'occupied_thresh'.")
    return _regions("keep-out mask", mask, forbidden)


def _speed_limits(mask: OccupancyGrid, settings: SpeedFilter, warn: Warn) -> tuple[SpeedLimit, ...]:
    """A value of 0 is no limit to Nav2, and so is a limit that comes to 0."""
    unknown = mask.values == UNKNOWN
    if unknown.any():
        warn(
            f"{mask.path.name} leaves {mask.area_m2(unknown):.1f} m² unknown, which get no speed limit. "
            "A speed mask needs 'mode: scale' and no transparency."
        )
    limits = []
    for value in np.unique(mask.values[mask.values > FREE]).tolist():
        marked = mask.values == value
        limit = round(settings.base + settings.multiplier * value, 9)
        if limit < 0 or (settings.full_speed_mps and limit > 100):
            unit = "%" if settings.full_speed_mps else " m/s"
            remedy = (
                "Give --speed-base and --speed-multiplier as they are in Nav2's costmap_filter_info_server."
            )
            raise InputError(f"its value {value} means a speed limit of {limit:g}{unit}", remedy, mask.path)
        if limit == 0:
            warn(
                f"{mask.path.name} gives {mask.area_m2(marked):.1f} m² a limit of 0, which Nav2 takes as no limit. "
                "Those are usually its walls. To close an area, put it in the keep-out mask."
            )
            continue
        speed_mps = round(limit * settings.full_speed_mps / 100, 9) if settings.full_speed_mps else limit
        limits.append(SpeedLimit(name=f"speed mask {value}", cells=mask.cells(marked), speed_mps=speed_mps))
    if not limits:
        warn(f"{mask.path.name} limits no cell.")
    return tuple(limits)
