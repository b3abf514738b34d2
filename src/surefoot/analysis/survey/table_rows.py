"""Rows from a foot's own columns, with the σ that their calibration earns."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from surefoot.analysis.survey.calibration import FOOT_COLUMNS, Calibration, Reference
from surefoot.analysis.survey.foot_imu import fill_stance
from surefoot.analysis.survey.pose_noise import PoseNoise, wobble_sigma
from surefoot.analysis.survey.whole_stances import between_stances, runs
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.feet import sole_rows as column
from surefoot.logs.mapping.columns import ACCELERATION, GYRO, POSITION, QUATERNION, VELOCITY, WRENCH, prefixed
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.samples import MappedSamples

LEAST_SIGMA_M = 2e-4
VELOCITY_BIAS_MPS = 0.002
"""Assumed of a logged velocity. Its scatter cannot show it."""
RESOLVING_S = 0.25
"""Poses alone give a speed as well as they give a displacement over this long."""


class TableRows:
    def __init__(
        self, calibration: Calibration, policy: FeetPolicy, weight_n: float, gravity_mps2: float
    ) -> None:
        self._found, self._policy = calibration, policy
        self._touching_n = policy.contact.off_share * weight_n
        self._loaded_n, self._gravity_mps2 = policy.contact.loaded_share * weight_n, gravity_mps2
        self._last_s = self._clear_s = math.nan
        self._travelled = np.zeros(3)

    def read(self, log: Log) -> Iterator[Array]:
        """The whole log, a bounded piece at a time, in seconds from the calibration's `start_ns`."""
        found = self._found
        names = prefixed(found.prefix, (name for name in FOOT_COLUMNS if name in found.usable))
        force = found.prefix + "fz"
        for part in between_stances(log.chunks(names, force), force, found.zero_n + self._touching_n):
            if found.clipped:
                part = replace(part, columns={**part.columns, **self._unclipped(part)})
            with np.errstate(all="ignore"):
                rows = self._rows(part)
                if found.planar is Reference.IMU:
                    self._add_inertial(rows, part.stack(prefixed(found.prefix, ACCELERATION + GYRO)))
                elif found.planar is Reference.POSE:
                    self._add_wobble(rows)
            yield rows

    def _unclipped(self, part: MappedSamples) -> dict[str, Array]:
        return {
            name: np.where((part[name] > low) & (part[name] < high), part[name], np.nan)
            for name, (low, high) in self._found.clipped.items()
            if name in part
        }

    def _add_inertial(self, rows: Array, inertial: Array) -> None:
        rows[:, column.X : column.Y + 1] = np.nan
        down = (rows[:, column.FZ] > self._touching_n) & (np.abs(inertial) < 1e4).all(axis=1)
        for run in runs(rows[:, column.T], down, self._policy.contact.max_gap_s):
            fill_stance(rows, run, inertial, self._gravity_mps2, self._loaded_n)

    def _add_wobble(self, rows: Array) -> None:
        """A stance in which the reference is worse than usual gets the σ that it shows."""
        loaded = (rows[:, column.FZ] >= self._loaded_n) & np.isfinite(rows[:, column.X] + rows[:, column.Y])
        for run in runs(rows[:, column.T], loaded, self._policy.contact.max_gap_s):
            sigma = wobble_sigma(rows[run, column.X : column.Y + 1], self._found.period_s)
            rows[run, column.SIGMA_X] = np.maximum(rows[run, column.SIGMA_X], sigma)

    def _rows(self, part: MappedSamples) -> Array:
        found, rows = self._found, column.blank_rows(len(part))
        rows[:, column.T] = t = (part.t_ns - found.start_ns) / NS_PER_S
        for index, name in enumerate(WRENCH + POSITION + VELOCITY + QUATERNION, column.FX):
            if (name := found.prefix + name) in part:
                rows[:, index] = part[name]
        rows[:, column.FX : column.TZ + 1] -= found.zero.wrench
        if found.usable.issuperset(QUATERNION):
            quaternions = rows[:, column.QW : column.QZ + 1]
            size = np.sqrt(np.einsum("ij,ij->i", quaternions, quaternions))
            quaternions /= np.where(np.abs(size - 1) < 0.1, size, np.nan)[:, None]
        if Reference.VELOCITY in (found.planar, found.height):
            self._integrate(rows, t)
        self._add_sigmas(rows, self._since_contact(t, rows[:, column.FZ]))
        return rows

    def _integrate(self, rows: Array, t: Array) -> None:
        """Across a gap the position is wrong, but the estimators use none across one."""
        found, velocity = self._found, rows[:, column.VX : column.VZ + 1]
        steps_s = np.diff(t, prepend=self._last_s)
        steps_s[~((steps_s > 0) & (steps_s <= self._policy.contact.max_gap_s))] = 0.0
        moves = np.where(np.isfinite(velocity), velocity, 0.0) * steps_s[:, None]
        ends = self._travelled + np.cumsum(moves, axis=0)
        self._travelled, self._last_s = ends[-1], float(t[-1])
        for axis, reference in enumerate((found.planar, found.planar, found.height)):
            if reference is Reference.VELOCITY:
                rows[:, column.X + axis] = ends[:, axis] - moves[:, axis] / 2 + 0 * velocity[:, axis]

    def _since_contact(self, t: Array, force_n: Array) -> Array:
        clear = np.maximum.accumulate(np.where(force_n < self._touching_n, np.arange(len(t)), -1))
        before_s = t[0] if math.isnan(self._clear_s) else self._clear_s
        clear_s = np.where(clear >= 0, t[clear], before_s)
        self._clear_s = float(clear_s[-1])
        return np.abs(t - clear_s)

    def _add_sigmas(self, rows: Array, since_s: Array) -> None:
        found, slip = self._found, self._policy.slip
        # The slip observer averages a position over about 10 ms; first contact rests on a sample or two.
        averaged = max(1.0, 0.01 / found.period_s)

        def sigma(noise: PoseNoise, reference: Reference, white_share: float, span_s: Array) -> Array:
            bias = VELOCITY_BIAS_MPS if reference is Reference.VELOCITY else 0.0
            fixed = LEAST_SIGMA_M**2 + white_share * noise.white_m**2
            return np.sqrt(fixed + noise.walk_m2_per_s * span_s + (bias * span_s) ** 2)

        rows[:, column.SIGMA_Z] = sigma(found.height_noise, found.height, 0.5 + 0.5 / averaged, since_s)
        if found.planar is Reference.NONE:
            return
        planar = sigma(found.planar_noise, found.planar, 2 / averaged, since_s)
        rows[:, column.SIGMA_X] = rows[:, column.SIGMA_Y] = planar
        sigma_v = math.hypot(found.velocity_noise_mps, VELOCITY_BIAS_MPS)
        sharp = found.usable.issuperset(VELOCITY[:2]) and slip.v_k_sigma * sigma_v <= slip.blind_speed_mps
        if found.planar is Reference.POSE and not sharp:
            rows[:, column.VX : column.VY + 1] = np.nan
            sigma_v = (
                float(sigma(found.planar_noise, found.planar, 2 / averaged, np.array(RESOLVING_S)))
                / RESOLVING_S
            )
        rows[:, column.SIGMA_V] = sigma_v
