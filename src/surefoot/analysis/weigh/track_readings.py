"""From a wrist track to readings: one for each still pose, or one for each short interval."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from surefoot.analysis.weigh.wrist_track import WristTrack
from surefoot.core.robot.sensors import ForceTorque
from surefoot.core.units import Array
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S
from surefoot.guard.payload.weighing.readings import Channels, Readings, joined
from surefoot.guard.payload.weighing.rigid_wrench import regressor, sensor_from_grasp
from surefoot.guard.payload.weighing.wrists import grasp_axes, wrist_maps, wrist_wander

SIGMA_TURN_RAD = 0.002
SIGMA_PLACE_M = 0.001
"""What an arm's kinematics are taken to be good to."""
GAIN_ERROR = 0.005
SLOWEST_STREAM_S = 0.15
JUMP_RAD = 0.2
"""Rows that are farther apart than either of these are separate poses, not a motion."""
SUBSTEPS = 5
SMOOTHING_S = 0.025
"""A Gaussian of this σ passes 3 Hz at 90%, and keeps an arm's vibration from aliasing."""


@dataclass(frozen=True, slots=True)
class Recording:
    readings: Readings
    channels: Channels
    continuous: bool
    """The readings are short intervals of a motion, not poses."""
    accel_known: bool
    described: bool = False
    """The noise is the robot description's, so the residual may not widen it."""


def track_recording(track: WristTrack, gravity_mps2: float, sensor: ForceTorque | None = None) -> Recording:
    wrists = track.wrench.shape[1]
    stated = sensor or ForceTorque()
    noise = np.tile(np.repeat([stated.force_noise_n, stated.moment_noise_nm], 3), wrists)
    drift = np.tile(np.repeat([stated.force_drift_n, stated.moment_drift_nm], 3), wrists)
    placed = track.position_m is not None
    if parts := _motions(track, gravity_mps2):
        return Recording(joined(parts), Channels(noise / 2, drift, GAIN_ERROR), True, placed)
    poses = _merge_repeats(_still_rows(track, gravity_mps2))
    return Recording(poses, Channels(noise, drift, GAIN_ERROR), False, placed)


def _still_rows(track: WristTrack, gravity_mps2: float) -> Readings:
    count, wrists = track.wrench.shape[:2]
    t_s = np.zeros(count) if track.t_s is None else track.t_s
    positions = np.zeros((count, wrists, 3)) if track.position_m is None else track.position_m
    axes = grasp_axes(track.world_from_sensor[:, 0], track.world_from_sensor[:, -1])
    still = np.zeros((count, 3))
    motion = regressor(gravity_mps2 * axes[:, 2], still, still)
    span = np.column_stack((t_s, t_s))
    return _readings(span, track.wrench, axes, track.world_from_sensor, positions, motion, still[:, 0])


def _merge_repeats(rows: Readings) -> Readings:
    """Five or more rows in a row at one orientation are samples of one pose."""
    moved = np.linalg.norm(np.diff(rows.down, axis=0), axis=1) > 0.01
    runs = np.split(np.arange(len(rows)), np.flatnonzero(moved) + 1)
    if all(len(run) < 5 for run in runs):
        return rows
    poses = []
    for run in runs:
        if len(run) < 5:
            poses.append(rows[run])
            continue
        # A slow sweep has no step between rows, and must not collapse into one pose.
        swept = np.linalg.norm(rows.down[run] - rows.down[run[0]], axis=1) // 0.05
        for piece in (run[swept == band] for band in np.unique(swept)):
            pose = rows[piece].mean()
            poses.append(replace(pose, covariance=np.diag(rows.value[piece].var(axis=0))[None] / len(piece)))
    return joined(poses)


def _motions(track: WristTrack, gravity_mps2: float) -> list[Readings]:
    """The intervals of each unbroken stretch; none if the rows are separate poses."""
    if track.t_s is None:
        return []
    steps = np.diff(track.t_s)
    jumps = np.linalg.norm(np.diff(track.world_from_sensor, axis=0), axis=(2, 3)).max(axis=1) / np.sqrt(2)
    cuts = track.breaks[1:] | (steps <= 0) | (steps > SLOWEST_STREAM_S) | (jumps > JUMP_RAD)
    stretches = np.split(np.arange(len(track.t_s)), np.flatnonzero(cuts) + 1)
    long = [rows for rows in stretches if track.t_s[rows[-1]] - track.t_s[rows[0]] >= 8 * PERIOD_S]
    if sum(map(len, long)) < 0.75 * len(track.t_s):
        return []
    return [_intervals(track, track.t_s, slice(rows[0], rows[-1] + 1), gravity_mps2) for rows in long]


def _intervals(track: WristTrack, stamps_s: Array, rows: slice, gravity_mps2: float) -> Readings:
    t_s = stamps_s[rows] - stamps_s[rows][0]
    count, step_s = int(t_s[-1] / PERIOD_S + 1e-6), PERIOD_S / SUBSTEPS
    edges = np.arange(count * SUBSTEPS + 1) * step_s

    def smooth(values: Array) -> Array:
        # Differences of the integral give each substep's mean, at any sample rate.
        flat = values[rows].reshape(len(t_s), -1)
        areas = (flat[1:] + flat[:-1] - 2 * flat[0]) / 2 * np.diff(t_s)[:, None]
        integral = np.vstack((0 * flat[0], np.cumsum(areas, axis=0)))
        means = np.diff([np.interp(edges, t_s, column) for column in integral.T]).T / step_s + flat[0]
        even: Array = scipy.ndimage.gaussian_filter1d(means, SMOOTHING_S / step_s, axis=0, mode="nearest")
        return even.reshape(-1, *values.shape[1:])

    def rate(values: Array) -> Array:
        return np.asarray(np.gradient(values, step_s, axis=0))

    def mean(values: Array) -> Array:
        means: Array = values.reshape(count, SUBSTEPS, *values.shape[1:]).mean(axis=1)
        return means

    sensors = smooth(track.world_from_sensor)
    axes = grasp_axes(sensors[:, 0], sensors[:, -1])
    places = np.zeros(sensors.shape[:3]) if track.position_m is None else smooth(track.position_m)
    omega = (axes.swapaxes(1, 2) @ rate(axes))[:, (2, 0, 1), (1, 2, 0)]
    world_accel = rate(rate(places.mean(axis=1))) + np.array([0.0, 0.0, gravity_mps2])
    motion = mean(regressor((world_accel[:, None] @ axes)[:, 0], omega, rate(omega)))
    span = stamps_s[rows][0] + PERIOD_S * (np.arange(count)[:, None] + np.array([0.0, 1.0]))
    middle = slice(SUBSTEPS // 2, None, SUBSTEPS)
    turn = np.linalg.norm(mean(omega), axis=1)
    wrench = mean(smooth(track.wrench))
    intervals = _readings(span, wrench, axes[middle], sensors[middle], places[middle], motion, turn)
    # The filter has nothing beyond the ends to work with, which spoils the derivatives there.
    return intervals[1:-1] if turn[[0, -1]].max() < 0.02 and track.position_m is None else intervals[2:-2]


def _readings(
    span_s: Array, wrench: Array, axes: Array, sensors: Array, places_m: Array, motion: Array, turn: Array
) -> Readings:
    count, wrists = wrench.shape[:2]
    offsets = (places_m - places_m.mean(axis=1, keepdims=True)) @ axes
    sees, squeeze = wrist_maps(sensor_from_grasp(offsets, axes.swapaxes(1, 2)[:, None] @ sensors))
    sigmas = np.tile(np.repeat([SIGMA_PLACE_M * (wrists - 1), SIGMA_TURN_RAD], 3), wrists)
    wander = wrist_wander(wrench, np.diag(sigmas).reshape(wrists, 6, -1), ForceTorque().gain_error)
    noiseless = np.zeros((count, 6 * wrists, 6 * wrists))
    return Readings(span_s, wrench.reshape(count, -1), noiseless, sees, squeeze, motion, wander, turn)
