"""How far one can see in the plane, past boxes and people."""

from collections.abc import Sequence

import numpy as np

from surefoot.core.units import Array
from surefoot.sim.people_script import Occluder

PERSON_RADIUS_M = 0.2


def free_range_m(
    eye: complex, bearings_rad: Array, boxes: Sequence[Occluder], people: Sequence[complex], range_m: float
) -> Array:
    """The distance along each bearing to the first thing that blocks it."""
    rays = np.exp(1j * bearings_rad)
    free = np.full(len(rays), range_m)
    for box in boxes:
        # A ray is in the box where it is between both pairs of its faces.
        enter, leave = np.zeros(len(rays)), np.full(len(rays), np.inf)
        for start, along, centre, size in zip(
            (eye.real, eye.imag), (rays.real, rays.imag), box.centre, box.size, strict=True
        ):
            along = np.where(along == 0.0, 1e-12, along)
            one, other = (centre - size / 2 - start) / along, (centre + size / 2 - start) / along
            enter, leave = (
                np.maximum(enter, np.minimum(one, other)),
                np.minimum(leave, np.maximum(one, other)),
            )
        free = np.where(enter <= leave, np.minimum(free, enter), free)
    for person in people:
        seen = (person - eye) / rays
        free = np.where(
            (seen.real > 0.0) & (np.abs(seen.imag) < PERSON_RADIUS_M), np.minimum(free, seen.real), free
        )
    return free


def in_sight(
    eye: complex, boxes: Sequence[Occluder], people: Sequence[complex], range_m: float
) -> list[bool]:
    """For each person, whether the line to their centre is free."""
    found = []
    for index, person in enumerate(people):
        others = [*people[:index], *people[index + 1 :]]
        free_m = range_m
        if boxes or others:
            free_m = free_range_m(eye, np.angle([person - eye]), boxes, others, range_m)[0]
        found.append(bool(abs(person - eye) <= free_m))
    return found
