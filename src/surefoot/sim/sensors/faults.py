"""Spoils the samples of a frame, as a scenario's `faults` say. The controller hears the same lies as the guard."""

import math
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.health.streams import FEET, TORQUE, described_streams
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Sensor
from surefoot.core.units import to_ns
from surefoot.guard.physics.model.body import Body
from surefoot.sim.scenarios.fault_script import Fault, FaultKind, streams_of

DROPOUT_EVERY = 5
SLOW_EVERY = 10
LOST_SIGMA = math.sqrt(9999.0)
BURST_S = 0.06
BURST_PERIODS = 7
"""A bursty stream loses samples for the longer of these, and for 0.25 s unless it is a fast one. Then it speaks."""
STUCK_CHANNELS = {"imu": ("gyro_radps", 1), "joints": ("q", 3), "odometry": ("velocity_mps", 0)}
"""For a wrench it is the force along z."""


class FaultInjector:
    def __init__(self, faults: Sequence[Fault], robot: Robot, gravity_mps2: float) -> None:
        weight_n = Body(robot, gravity_mps2).mass_kg * gravity_mps2 if faults else 0.0
        sensors = described_streams(robot)
        self._spoilers = [
            _Spoiler(fault, stream, sensors[stream], weight_n, gravity_mps2)
            for fault in faults
            for stream in streams_of(fault, robot)
        ]

    def spoil(self, frame: Frame) -> Frame:
        for spoiler in self._spoilers:
            frame = spoiler.spoil(frame)
        return frame


class _Spoiler:
    def __init__(
        self, fault: Fault, stream: str, sensor: Sensor, weight_n: float, gravity_mps2: float
    ) -> None:
        self._kind = fault.kind
        self._stream = stream
        self._field = "joints" if stream == TORQUE else stream
        self._start_ns = to_ns(fault.start)
        self._end_ns = to_ns(fault.start + fault.length) if fault.length else math.inf
        self._period_s = 1.0 / sensor.rate_hz
        self._weight_n = weight_n
        self._gravity_mps2 = gravity_mps2
        self._before: Any = None
        """The last sample before the fault, or else its first."""
        self._count = 0

    def spoil(self, frame: Frame) -> Frame:
        sample = getattr(frame, self._field)
        if sample is None or frame.t_ns >= self._end_ns:
            return frame
        if frame.t_ns < self._start_ns or self._before is None:
            self._before = sample
        if frame.t_ns < self._start_ns:
            return frame
        self._count += 1
        spoilt = self._spoilt(sample, frame.t_ns - self._start_ns)
        if spoilt is None and self._stream == TORQUE:
            spoilt = replace(sample, tau=None)
        changes: dict[str, Any] = {self._field: spoilt}
        return replace(frame, **changes)

    def _spoilt(self, sample: Any, elapsed_ns: int) -> Any:
        match self._kind:
            case FaultKind.SILENT:
                return None
            case FaultKind.FROZEN:
                return self._with_readings(sample, lambda name, _: getattr(self._before, name))
            case FaultKind.ZEROS:
                return self._filled(sample, 0.0)
            case FaultKind.DROPOUTS:
                return self._filled(sample, 0.0) if self._count % DROPOUT_EVERY == 1 else sample
            case FaultKind.NAN:
                return self._filled(sample, math.nan)
            case FaultKind.FLAGGED:
                return replace(
                    sample, **{"sigma_mps" if self._stream == "odometry" else "sigma_m": LOST_SIGMA}
                )
            case FaultKind.SLOW:
                return None if self._count % SLOW_EVERY else sample
            case FaultKind.BURSTY:
                shortest_s = BURST_S if self._period_s < 0.003 else 0.25
                lost_ns = to_ns(max(shortest_s, BURST_PERIODS * self._period_s))
                return None if elapsed_ns % (lost_ns * 3 // 2) < lost_ns else sample
            case FaultKind.LATE:
                return replace(sample, t_ns=sample.t_ns - to_ns(1.0 + 3 * self._period_s))
            case FaultKind.STUCK_AXIS:
                name, index = STUCK_CHANNELS.get(self._stream, ("wrench", 2))
                values = getattr(sample, name).copy()
                values[index] = getattr(self._before, name)[index]
                return replace(sample, **{name: values})
            case FaultKind.CONTRADICTED:
                return self._contradicted(sample)

    def _contradicted(self, sample: Any) -> Any:
        if self._stream in FEET:
            return replace(sample, wrench=sample.wrench - (0.0, 0.0, self._weight_n / 2, 0.0, 0.0, 0.0))
        if self._stream == "imu":
            return replace(sample, accel_mps2=sample.accel_mps2 / self._gravity_mps2)
        x, y, z = sample.velocity_mps.tolist()
        return replace(sample, velocity_mps=np.array((-y, x, z)))

    def _filled(self, sample: Any, filler: float) -> Any:
        def fill(name: str, value: Any) -> Any:
            if name.startswith("sigma") or isinstance(value, str):
                return value
            if isinstance(value, np.ndarray):
                return np.full_like(value, filler)
            if isinstance(value, tuple):
                return tuple(fill(name, part) for part in value)
            return False if isinstance(value, bool | np.bool_) else None if value is None else filler

        return self._with_readings(sample, fill)

    def _with_readings(self, sample: Any, reading: Callable[[str, Any], Any]) -> Any:
        names = ["tau"] if self._stream == TORQUE else [each.name for each in fields(sample)][1:]
        return replace(sample, **{name: reading(name, getattr(sample, name)) for name in names})
