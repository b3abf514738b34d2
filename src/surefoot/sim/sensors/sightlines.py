"""How far one can see in the plane, past boxes, walls and people."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array
from surefoot.sim.scenarios.people_script import Occluder
from surefoot.sim.world.terrain import edges_near, next_crossing

PERSON_RADIUS_M = 0.2


def free_range_m(
    eye: complex,
    bearings_rad: Array,
    boxes: Sequence[Occluder],
    walls: Array,
    people: Sequence[complex],
    range_m: float,
) -> Array:
    """The distance along each bearing to the first thing that blocks it. `walls` are a terrain's `wall_faces`."""
    corners = np.array([(*box.centre, *box.size) for box in boxes], dtype=float).reshape(-1, 4)
    if len(walls):
        walls = edges_near(walls, (eye.real, eye.imag), range_m)
    return _free_m(
        complex(eye), bearings_rad, corners, walls, np.array(people, dtype=complex), float(range_m)
    )


@kernel
def _free_m(
    eye: complex, bearings_rad: Array, boxes: Array, walls: Array, people: Any, range_m: float
) -> Array:
    free = np.full(len(bearings_rad), range_m)
    for i in range(len(free)):
        ray = complex(math.cos(bearings_rad[i]), math.sin(bearings_rad[i]))
        free[i] = min(free[i], next_crossing(walls, (eye.real, eye.imag), (ray.real, ray.imag), 0.0))
        for box in boxes:
            # A ray is in the box where it is between both pairs of its faces.
            enter, leave = 0.0, math.inf
            for axis in range(2):
                start, along = (eye.imag, ray.imag) if axis else (eye.real, ray.real)
                along = along if along != 0.0 else 1e-12
                one = (box[axis] - box[2 + axis] / 2 - start) / along
                other = (box[axis] + box[2 + axis] / 2 - start) / along
                enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
            if enter <= leave:
                free[i] = min(free[i], enter)
        for person in people:
            seen = (person - eye) / ray
            if seen.real > 0.0 and abs(seen.imag) < PERSON_RADIUS_M:
                free[i] = min(free[i], seen.real)
    return free


def in_sight(
    eye: complex, boxes: Sequence[Occluder], walls: Array, people: Sequence[complex], range_m: float
) -> list[bool]:
    """For each person, whether the line to their centre is free."""
    found = []
    for index, person in enumerate(people):
        others = [*people[:index], *people[index + 1 :]]
        free_m = range_m
        if boxes or others or len(walls):
            free_m = free_range_m(eye, np.angle([person - eye]), boxes, walls, others, range_m)[0]
        found.append(bool(abs(person - eye) <= free_m))
    return found
