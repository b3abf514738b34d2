"""The residual of an identified load on a running robot, fed to the ShiftingLoadDetector."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from surefoot.core.policy.payload import MotionPolicy
from surefoot.core.records.payload import PayloadIdentity, WeighingSource
from surefoot.core.units import Array
from surefoot.guard.payload.motion.residual import expected_residual
from surefoot.guard.payload.motion.shifting_load_detector import SUDDEN_S, ShiftingLoadDetector
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.inertia import load_parameters
from surefoot.guard.payload.weighing.intervals import Interval
from surefoot.guard.payload.weighing.load_fit import ANY_BIAS, to_wrench, unknown_columns
from surefoot.guard.payload.weighing.readings import Readings, joined
from surefoot.guard.payload.weighing.routine import WeighingRoutine

EXPECT_EVERY = 20
"""The residual's expected size is worked out again once in this many intervals."""
REPLAYED_AT_ONCE = 12
"""The most intervals of the weighing that one tick feeds to the detector."""
ACCEL_NOISE_MPS2 = 0.03
"""The noise in one interval's acceleration, after the detector's smoothing."""


class LoadWatch:
    """Works out r = w − Y·φ, the measured wrench less the identified load's, and how large r may be by error alone."""

    def __init__(
        self, arms: ArmModel, routine: WeighingRoutine, identity: PayloadIdentity, policy: MotionPolicy
    ) -> None:
        assert routine.weighing is not None
        weighing = routine.weighing
        scales = routine.scales[0]
        self._arms = arms
        self._scales = scales
        self._mass = identity.mass_kg
        self.detector = ShiftingLoadDetector(policy, identity.mass_kg, arms.body.gravity_mps2)
        load, self._load_root = load_parameters(identity)
        self._parameters = load + scales.tare.unknowns[:10]
        self._bias = ANY_BIAS * scales.tare.unknowns[10:]
        # The residual starts from zero at the last pose, so only what changes after that can be a step.
        fit = routine.identifier.fit(weighing)
        last = weighing.poses[-1:]
        maps = to_wrench(last, scales.channels)[0]
        design = unknown_columns(last, weighing.shared[-1:])[0]
        self._offset = maps @ (design @ fit.unknowns - last.sees[0] @ last.regressor[0] @ load)
        self._offset_root = maps @ np.hstack((design @ fit.root, last.wander[0]))
        self._weighed = last.regressor[0]
        self._weighed_s = last.middle_s[0]
        self._count = -1
        self.unexpected: Interval | Readings | None = None
        """An interval for which `catch_up` has still to work out the residual's expected size."""
        # The weighing's own moves may already have set a liquid ringing.
        blocks = joined(scales.blocks)
        gaps = np.flatnonzero(np.abs(blocks.span_s[1:, 0] - blocks.span_s[:-1, 1]) > 1e-4)
        blocks = blocks[gaps[-1] + 1 :] if len(gaps) else blocks
        self._expect(last)
        rows = zip(blocks.span_s[:, 1].tolist(), self._residuals(blocks), -blocks.pull_mps2, strict=True)
        self._queue = deque((t_s, residual, accel, False) for t_s, residual, accel in rows)

    def observe(self, interval: Interval) -> bool:
        """Take the interval that `arms` was last moved to. Returns whether the verdict may have changed."""
        residual = self._residual(interval) if interval.motion else None
        if residual is None:
            self._queue.clear()
            self.detector.interrupt(
                "A wrist sensor is saturated." if interval.saturated else "A sensor is silent."
            )
            return True
        self._queue.append((interval.end_s, residual, -self._arms.regressor[:3, 0], True))
        rows = [self._queue.popleft() for _ in range(min(len(self._queue), REPLAYED_AT_ONCE))]
        return sum(self.detector.observe(*row) for row in rows) > 0

    def catch_up(self, grant: Callable[[], bool]) -> None:
        """Update the residual's expected size, in two slow steps that each wait for `grant`.

        `arms` must not have been moved since `observe`.
        """
        if isinstance(self.unexpected, Interval) and grant():
            self.unexpected = self._arms.readings(self._scales.source, self.unexpected)
        if isinstance(self.unexpected, Readings) and grant():
            self._expect(self.unexpected)
            self.unexpected = None

    def pause(self) -> None:
        """Pass on the intervals still queued, and skip this one, in which the load is meant to touch something."""
        while self._queue:
            self.detector.observe(*self._queue.popleft())
        self.detector.pause()

    def _residual(self, interval: Interval) -> Array | None:
        arms = self._arms
        source = self._scales.source
        self._count += 1
        if source is WeighingSource.WRIST_FT and interval.wrenches is not None:
            if self._count % EXPECT_EVERY == 0:
                self.unexpected = interval
            residual: Array = arms.unexplained(interval.wrenches, self._bias, self._parameters) - self._offset
            return residual
        if (reading := arms.readings(source, interval)) is None:
            return None
        if self._count % EXPECT_EVERY == 0:
            self.unexpected = reading
        return np.asarray(self._residuals(reading)[0])

    def _residuals(self, readings: Readings) -> Array:
        unexplained = readings.value - self._bias - readings.sees @ readings.regressor @ self._parameters
        wrenches = to_wrench(readings, self._scales.channels) @ unexplained[:, :, None]
        residuals: Array = wrenches[:, :, 0] - self._offset
        return residuals

    def _expect(self, reading: Readings) -> None:
        """Tell the detector the σ of a rigid load's residual in this pose."""
        channels = self._scales.channels
        sees = reading.sees[0]
        # Only gravity's turn matters here: the gait's accelerations do not last as long as a step.
        turned = (reading.regressor[0] - self._weighed)[:, :4] @ self._load_root
        drift = np.diag(channels.drift * np.sqrt(abs(reading.middle_s[0] - self._weighed_s)))
        unsure = np.hstack((sees @ turned, sees @ self._offset_root, drift))[None]
        maps = to_wrench(reading, channels)
        static, noise = expected_residual(reading, channels, maps, unsure)
        self.detector.expect(static[0], np.hypot(noise[0], ACCEL_NOISE_MPS2 * self._mass))
        # A slow error with time constant T renews 1 − e^(−t/T) of its variance in a time t.
        renewed = math.sqrt(1 - math.exp(-SUDDEN_S / self._arms.body.robot.sensors.encoders.wander_s))
        each, _ = expected_residual(
            replace(reading, wander=renewed * reading.wander), channels, maps, unsure[:, :, :0]
        )
        self.detector.expect_sudden(math.sqrt(2) * each[0])
