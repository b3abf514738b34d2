"""Three-vectors as tuples, for kernels: they cost no allocation. A rotation is nine numbers, row by row."""

import math

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array, Vec3


@lean_kernel
def take(array: Array, at: int) -> Vec3:
    """The three numbers that start at index `at`."""
    return (array[at], array[at + 1], array[at + 2])


@lean_kernel
def put(array: Array, at: int, a: Vec3) -> None:
    """Write a vector into the array from index `at`."""
    array[at], array[at + 1], array[at + 2] = a


@lean_kernel
def add(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


@lean_kernel
def sub(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@lean_kernel
def scale(a: Vec3, factor: float) -> Vec3:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


@lean_kernel
def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@lean_kernel
def norm(a: Vec3) -> float:
    return math.sqrt(dot(a, a))


@lean_kernel
def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@lean_kernel
def rotate(rotation: Array, a: Vec3) -> Vec3:
    """R·a."""
    return (dot(take(rotation, 0), a), dot(take(rotation, 3), a), dot(take(rotation, 6), a))


@lean_kernel
def column(rotation: Array, axis: int) -> Vec3:
    return (rotation[axis], rotation[3 + axis], rotation[6 + axis])


@lean_kernel
def unrotate(rotation: Array, a: Vec3) -> Vec3:
    """Rᵀ·a, the inverse of `rotate`."""
    return (dot(column(rotation, 0), a), dot(column(rotation, 1), a), dot(column(rotation, 2), a))


@lean_kernel
def point_velocity(link_velocity: Array, origin: Vec3, point: Vec3) -> Vec3:
    """v + ω × (point − origin): the velocity of a point on a link, from its row (ω, v) of MuJoCo's `cvel`."""
    return add(take(link_velocity, 3), cross(take(link_velocity, 0), sub(point, origin)))
