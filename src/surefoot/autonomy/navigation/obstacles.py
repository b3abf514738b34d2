"""What has been seen standing on the floor nearby, remembered until it is passed or seen to be gone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from surefoot.autonomy.perception.hazards import Mask, Places

CELL_M = 0.15
SURE, MOST = 2, 4
"""Sightings: how many make an obstacle, and how many are kept count of."""
FORGET_AFTER_M = 9.0
"""Of the machine's own travel. Time forgets nothing, so waiting beside an obstacle does not erase it."""


@dataclass(slots=True)
class _Cell:
    sightings: int
    travelled_m: float


class ObstacleMap:
    """One sensor's. Another sensor's open floor is no proof that what this one saw has gone."""

    def __init__(self) -> None:
        self._cells: dict[complex, _Cell] = {}
        self.places_m: Places = np.zeros(0, complex)

    def update(self, hits_m: Places, gone: Callable[[Places], Mask], travelled_m: float) -> None:
        cells = self._cells
        hit = set((np.round(hits_m[np.isfinite(hits_m)] / CELL_M) * CELL_M).tolist())
        known = list(cells)
        for place, free in zip(known, gone(np.array(known, complex)).tolist(), strict=True):
            cell = cells[place]
            cell.sightings -= free and place not in hit
            if cell.sightings <= 0 or travelled_m - cell.travelled_m > FORGET_AFTER_M:
                del cells[place]
        for place in hit:
            cells[place] = _Cell(min(cells[place].sightings + 1, MOST) if place in cells else 1, travelled_m)
        self.places_m = np.array([place for place, cell in cells.items() if cell.sightings >= SURE], complex)


def with_depth(feet_m: Places, eye_m: complex, depth_m: float) -> Places:
    """A sensor sees only an obstacle's near face, so each is taken to be this deep."""
    return np.concatenate([feet_m, feet_m + depth_m * (feet_m - eye_m) / np.abs(feet_m - eye_m)])


def apart_from(places_m: Places, others_m: Places, radius_m: float) -> Places:
    if not (len(places_m) and len(others_m)):
        return places_m
    return np.asarray(places_m[np.abs(places_m[:, None] - others_m).min(axis=1) > radius_m])
