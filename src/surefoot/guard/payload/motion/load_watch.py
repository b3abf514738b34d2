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
REPLAYED_AT_ONCE = 12
ACCEL_NOISE_MPS2 = 0.03
"""In one interval, after the detector's smoothing."""


class LoadWatch:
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
        """From which `catch_up` has still to work out how large a residual to expect."""
        # The weighing's own moves may already have set a liquid ringing.
        blocks = joined(scales.blocks)
        gaps = np.flatnonzero(np.abs(blocks.span_s[1:, 0] - blocks.span_s[:-1, 1]) > 1e-4)
        blocks = blocks[gaps[-1] + 1 :] if len(gaps) else blocks
        self._expect(last)
        rows = zip(blocks.span_s[:, 1].tolist(), self._residuals(blocks), -blocks.pull_mps2, strict=True)
        self._queue = deque((t_s, residual, accel, False) for t_s, residual, accel in rows)

    def observe(self, interval: Interval) -> bool:
        """`arms` has been moved to this interval. True if the verdict may have changed."""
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
        """In two steps, each if it is granted. `arms` has not been moved since `observe`."""
        if isinstance(self.unexpected, Interval) and grant():
            self.unexpected = self._arms.readings(self._scales.source, self.unexpected)
        if isinstance(self.unexpected, Readings) and grant():
            self._expect(self.unexpected)
            self.unexpected = None

    def pause(self) -> None:
        """Finish with what came before, and watch nothing of this interval."""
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
        left = readings.value - self._bias - readings.sees @ readings.regressor @ self._parameters
        residuals: Array = (to_wrench(readings, self._scales.channels) @ left[:, :, None])[
            :, :, 0
        ] - self._offset
        return residuals

    def _expect(self, reading: Readings) -> None:
        channels = self._scales.channels
        sees = reading.sees[0]
        # Only gravity's turn matters here: the gait's accelerations do not last as long as a step.
        turned = (reading.regressor[0] - self._weighed)[:, :4] @ self._load_root
        drift = np.diag(channels.drift * np.sqrt(abs(reading.middle_s[0] - self._weighed_s)))
        unsure = np.hstack((sees @ turned, sees @ self._offset_root, drift))[None]
        maps = to_wrench(reading, channels)
        static, noise = expected_residual(reading, channels, maps, unsure)
        self.detector.expect(static[0], np.hypot(noise[0], ACCEL_NOISE_MPS2 * self._mass))
        renewed = math.sqrt(1 - math.exp(-SUDDEN_S / self._arms.body.robot.sensors.encoders.wander_s))
        each, _ = expected_residual(
            replace(reading, wander=renewed * reading.wander), channels, maps, unsure[:, :, :0]
        )
        self.detector.expect_sudden(math.sqrt(2) * each[0])
