"""Naming the slip of convention that would explain a refused recording. Nothing is repaired."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import scipy

from surefoot.analysis.weigh.wrist_track import WristTrack
from surefoot.core.units import Array

LEANING_DEG = 3.0


def diagnose(track: WristTrack, fits: Callable[[WristTrack], bool]) -> str | None:
    """`fits` says whether a load with some weight explains a track."""
    for other, finding in _readings_of(track):
        if fits(other):
            return finding
    return None


def _readings_of(track: WristTrack) -> Iterator[tuple[WristTrack, str]]:
    turns = track.world_from_sensor
    back = turns.swapaxes(2, 3)
    yield (
        replace(track, wrench=-track.wrench),
        "The wrench's sign is flipped: it must be what the load exerts on the sensor. Declare it with --map. "
        "If the sign is right, the arm's controller is subtracting a heavier payload: set that to zero.",
    )
    if np.abs(track.wrench[..., 3:]).max() > 3.0 * np.abs(track.wrench[..., :3]).max():
        in_metres = replace(track, wrench=track.wrench * np.repeat([1.0, 1e-3], 3))
        yield in_metres, "The moments are in N·mm. Declare their unit with --map."
    quaternions = scipy.spatial.transform.Rotation.from_matrix(turns.reshape(-1, 3, 3)).as_quat(
        scalar_first=True
    )
    yield (
        replace(
            track,
            world_from_sensor=scipy.spatial.transform.Rotation.from_quat(quaternions)
            .as_matrix()
            .reshape(turns.shape),
        ),
        "The quaternion is in the order x, y, z, w, but is labelled w, x, y, z. Declare that with --map.",
    )
    yield (
        replace(track, world_from_sensor=back),
        "The orientation is inverted: it must be world from sensor. Transpose it, or declare it with --map.",
    )
    halves = track.wrench.reshape(*turns.shape[:2], 2, 3)
    yield (
        replace(track, wrench=(halves @ turns).reshape(track.wrench.shape)),
        "The wrench is in the base frame, not the sensor's. Log it in the sensor's frame.",
    )
    if track.wrench.shape[1] > 1:
        return
    force, sensor = track.wrench[:, 0, :3], turns[:, 0]
    down = _gravity(force, sensor)
    if (lean := math.degrees(math.acos(np.clip(-down[2], -1.0, 1.0)))) > LEANING_DEG:
        upright = scipy.spatial.transform.Rotation.align_vectors([[0.0, 0.0, -1.0]], [down])[0].as_matrix()
        yield (
            replace(track, world_from_sensor=upright @ turns),
            "Gravity points along ({:.2f}, {:.2f}, {:.2f}) in this log's world, ".format(*down.round(2) + 0.0)
            + f"{lean:.0f}° from −z, as for an arm on a wall. Give orientations in a frame whose z is up.",
        )
    pull = sensor[:, 2].mean(axis=0) - sensor[:, 2]
    mounting = scipy.spatial.transform.Rotation.from_matrix(
        _nearest_rotation(pull.T @ (force - force.mean(axis=0)))
    )
    yield (
        replace(track, world_from_sensor=turns @ mounting.as_matrix()),
        f"The sensor's axes are turned {math.degrees(mounting.magnitude()):.0f}° from the frame whose "
        "orientation is logged. Give the sensor's own orientation.",
    )
    for axis, name in enumerate("xyz"):
        signs = np.where(np.arange(6) % 3 == axis, -1.0, 1.0)
        for moments in (1.0, -1.0):
            yield (
                replace(track, wrench=track.wrench * signs * np.repeat([1.0, moments], 3)),
                f"The sensor's {name} axis is reversed. Declare its sign with --map.",
            )


def _gravity(force: Array, world_from_sensor: Array) -> Array:
    """The direction of W in F = Rᵀ·W + bias."""
    back = world_from_sensor.swapaxes(1, 2)
    design = (back - back.mean(axis=0)).reshape(-1, 3)
    weight: Array = np.linalg.lstsq(design, (force - force.mean(axis=0)).ravel(), rcond=1e-3)[0]
    size = np.linalg.norm(weight)
    return weight / size if size > 0 else np.array([0.0, 0.0, -1.0])


def _nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    rotation: Array = (left * [1.0, 1.0, np.linalg.det(left @ right)]) @ right
    return rotation
