"""A sole's motion in stance, from an IMU on the foot.

An accelerometer cannot tell rest from steady sliding, so each stance is integrated outward from its
stillest moment. Another quiet moment counts as rest only if the velocity arrives there near zero.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.contact_point import rotated

SMOOTHING_S, STILL_S = 0.03, 0.08
QUIET_MPS2, QUIET_RADPS = 0.05, 0.1
BIAS_MPS2, REST_MPS = 0.01, 0.003
LEVER_M = 0.02
"""The σ of the IMU's distance from the point that the foot turns about."""
SWINGING_RADPS, SWINGING_MPS = 3.0, 0.3
"""A foot that turns or rises this fast is not on the ground, whatever the force says."""
WIND_UP_S = 0.07
"""How long a swing takes to come to that."""


@kernel
def _steadied(steps_s: Array, accel: Array, gyro: Array) -> Array:
    """The specific force in the frame that the IMU had at the first sample."""
    out = np.empty_like(accel)
    w, x, y, z = 1.0, 0.0, 0.0, 0.0
    for i in range(len(accel)):
        a, b, c = gyro[i, 0] * steps_s[i] / 2, gyro[i, 1] * steps_s[i] / 2, gyro[i, 2] * steps_s[i] / 2
        w, x, y, z = (
            w - x * a - y * b - z * c,
            x + w * a + y * c - z * b,
            y + w * b + z * a - x * c,
            z + w * c + x * b - y * a,
        )
        size = math.sqrt(w * w + x * x + y * y + z * z)
        w, x, y, z = w / size, x / size, y / size, z / size
        out[i, 0], out[i, 1], out[i, 2] = rotated(w, x, y, z, accel[i, 0], accel[i, 1], accel[i, 2])
    return out


@kernel
def _outward(given: Array, start: int, way: int, bias_mps2: float, out: Array) -> None:
    """`given`: time, the integral of acceleration, the variance that it gains, turn rate, and whether quiet.

    `out`: velocity, its σ, and whether the foot is at rest. The σ is inf where the foot is off the ground.
    """
    rest, variance, lost = start, 0.0, False
    for i in range(start, len(given) if way > 0 else -1, way):
        x, y, z = given[i, 1] - given[rest, 1], given[i, 2] - given[rest, 2], given[i, 3] - given[rest, 3]
        variance += given[i, 4]
        sigma = math.sqrt(REST_MPS**2 + variance + (bias_mps2 * (given[i, 0] - given[rest, 0])) ** 2)
        lost = lost or given[i, 5] > SWINGING_RADPS or abs(z) > SWINGING_MPS + 3 * sigma
        resting = given[i, 6] > 0 and (lost or math.hypot(x, y) < 3 * sigma)
        if resting:
            rest, variance, lost, x, y, sigma = i, 0.0, False, 0.0, 0.0, REST_MPS
        out[i, 0], out[i, 1] = (0.0, 0.0) if lost else (x, y)
        out[i, 2], out[i, 3] = math.inf if lost else math.hypot(sigma, LEVER_M * given[i, 5]), resting


def _level(gravity: Array, gravity_mps2: float) -> Array:
    """Rows: two level axes and up. Where gravity has been taken out of the signal, z is taken as up."""
    size = float(np.linalg.norm(gravity))
    up = gravity / size if size > gravity_mps2 / 2 else np.array([0.0, 0.0, 1.0])
    first = np.eye(3)[0 if abs(up[0]) < 0.8 else 1]
    first = (first - up * (first @ up)) / math.sqrt(1 - (first @ up) ** 2)
    return np.array([first, np.cross(up, first), up])


def _motion(t: Array, accel: Array, gyro: Array, gravity_mps2: float) -> Array:
    """The `out` of `_outward`, for one stance."""
    steps_s, period_s = np.diff(t, prepend=t[0]), float(t[-1] - t[0]) / (len(t) - 1)
    short, long = (min(max(2, round(span / period_s)), len(t)) for span in (SMOOTHING_S, STILL_S))

    def mean(values: Array, count: int) -> Array:
        smooth: Array = uniform_filter1d(values, count, axis=0, mode="reflect")
        return smooth

    if np.linalg.norm(offset := np.median(gyro, axis=0)) < QUIET_RADPS / 3:
        gyro = gyro - offset
    force = _steadied(steps_s, accel, gyro)
    force, gravity = force - (usual := np.median(force, axis=0)), usual
    anchor = int(np.argmin(mean((force**2).sum(axis=1), long)))
    window = force[max(anchor - long // 2, 0) : anchor + long // 2 + 1]
    noise_mps2 = float(window.std(axis=0).max())
    turning = np.linalg.norm(mean(gyro, short), axis=1)
    threshold = max(QUIET_MPS2, min(4 * noise_mps2 / math.sqrt(short), 0.5))
    unrest = np.linalg.norm(mean(force, short) - window.mean(axis=0), axis=1)
    quiet = mean(((unrest > threshold) | (turning > QUIET_RADPS)).astype(float), short) < 1e-9
    calm = force[quiet] if np.count_nonzero(quiet) >= long else window
    # A signal that is held between updates has fewer samples than rows.
    jumps = (np.diff(accel, axis=0, prepend=accel[:1]) ** 2).sum(axis=1) / 3
    held = len(t) / max(int(np.count_nonzero(jumps)), 1)
    held = held if held <= 8 else 1.0
    bias_mps2 = math.hypot(BIAS_MPS2, noise_mps2 * math.sqrt(held / len(calm)))
    level = (force - calm.mean(axis=0)) @ _level(gravity, gravity_mps2).T
    # Jumps between fresh samples are noise. Those of a held signal came at an unknown time in the hold.
    gained = jumps * (held * period_s) ** 2 / (2 if held < 2 else 12)
    given = np.column_stack((t, np.cumsum(level * steps_s[:, None], axis=0), gained, turning, quiet))
    out = np.empty((len(t), 4))
    for way in (1, -1):
        _outward(given, anchor, way, bias_mps2, out)
    return out


def fill_stance(
    rows: Array, run: NDArray[np.intp], inertial: Array, gravity_mps2: float, bearing_n: float
) -> None:
    """Writes the motion of the rows in `run`. `inertial` is specific force, then angular rate."""
    t = rows[run, column.T]
    out = _motion(t, inertial[run, :3], inertial[run, 3:], gravity_mps2)
    start_m = np.nan_to_num(rows[max(run[0] - 1, 0), column.X : column.Y + 1])
    steps_s, lost, resting = np.diff(t, prepend=t[0]), np.isinf(out[:, 2]), out[:, 3] > 0
    # A swing under load means that the two clocks disagree, and the motion beside it is that swing's too.
    reach = 2 * round(WIND_UP_S * (len(t) - 1) / (t[-1] - t[0])) + 1
    lost |= maximum_filter1d(lost & (rows[run, column.FZ] > bearing_n), reach) & ~resting
    out[lost, :2] = 0.0
    sigma_mps = np.where(lost, 0.0, out[:, 2])
    path = np.cumsum(out[:, :2] * steps_s[:, None], axis=0)
    # Each rest starts a reference, once it has lasted long enough for the slide before it to be judged.
    index = np.arange(len(t))
    rested_s = t - t[np.maximum.accumulate(np.where(resting, 0, index))]
    renewed = np.diff(rested_s >= 2 * SMOOTHING_S, prepend=False) & resting
    began = np.maximum.accumulate(np.where(renewed, index, 0))
    drift_m = np.cumsum(np.where(resting, 0.0, sigma_mps) * steps_s)
    rows[run, column.X : column.Y + 1] = start_m + path
    rows[run, column.VX : column.VY + 1] = out[:, :2]
    rows[run, column.SIGMA_X] = rows[run, column.SIGMA_Y] = np.hypot(drift_m - drift_m[began], 2e-4)
    rows[run, column.SIGMA_V], rows[run, column.DISPUTED] = sigma_mps, lost
    rows[run, column.REFERENCE] = t[began]
