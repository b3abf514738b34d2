"""The samples that a log has native columns for: IMU, joints, wrenches and odometry."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import ImuSample, JointSample, OdometrySample, WrenchSample
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import FootForceTorque, Odometry, Sensor
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.logs.mapping import odometry
from surefoot.logs.mapping.columns import WRENCH, prefixed
from surefoot.logs.mapping.frames import IMU
from surefoot.logs.mapping.rotations import matrices
from surefoot.logs.mapping.stream import OdometryFrames

_LISTED = 6

Build = Callable[[int, Array], Any]
Put = Callable[[int, Array], Any]


class Assembly:
    """One field of `Frame`, whose columns may come on several topics.

    A sample is made when the topic with the `lead` column speaks. It takes the stamp of any other part that has
    gone stale, so that the guard finds it stale too.
    """

    def __init__(
        self,
        sensor: Sensor,
        columns: Sequence[str],
        needed: Sequence[str],
        lead: str,
        build: Build,
        slack_s: float,
    ) -> None:
        self.sensor, self.values = sensor, np.full(len(columns), np.nan)
        self._places = {name: place for place, name in enumerate(columns)}
        self._missing, self._lead, self._build = list(needed), lead, build
        self._stale_ns = to_ns(slack_s + sensor.latency_s + 1 / sensor.rate_hz)
        self._owners: dict[str, int] = {}
        self._stamps: dict[int, int] = {}

    def __contains__(self, column: str) -> bool:
        return column in self._places

    @property
    def lacking(self) -> str:
        """The columns that it still waits for, if some others have come."""
        more = f" and {len(self._missing) - _LISTED} more" if len(self._missing) > _LISTED else ""
        return f"{', '.join(self._missing[:_LISTED])}{more}" if self._owners else ""

    def part(self, stream: int, columns: Sequence[str]) -> Put | None:
        """Takes a stamp and the values of `columns`, and gives the sample if one is due."""
        rows = [row for row, name in enumerate(columns) if name in self._places]
        if not rows:
            return None
        for name in (columns[row] for row in rows):
            if self._owners.setdefault(name, stream) != stream:
                cause = f"{name} is given by streams[{self._owners[name]}] too"
                raise InputError(cause, "Keep one of them in the map.", place=f"streams[{stream}]")
        self._missing = [name for name in self._missing if name not in columns]
        taken, places = np.array(rows), np.array([self._places[columns[row]] for row in rows])
        key, leads = int(places.min()), self._lead in columns

        def put(t_ns: int, values: Array) -> Any:
            self.values[places], self._stamps[key] = values[taken], t_ns
            if self._missing or not leads:
                return None
            oldest_ns = min(self._stamps.values())
            return self._build(oldest_ns if t_ns - oldest_ns > self._stale_ns else t_ns, self.values.copy())

        return put

    def has(self, column: str) -> bool:
        return column in self._owners


class OdometryAssembly(Assembly):
    """Its sample is made from the twist, or from the poses of a source that gives none."""

    def __init__(self, sensor: Odometry, slack_s: float) -> None:
        super().__init__(sensor, odometry.COLUMNS, odometry.LINEAR, odometry.LINEAR[0], self._read, slack_s)
        self._least_sigma_mps = sensor.noise_mps
        self.reader = odometry.OdometryReader(OdometryFrames(), sensor.noise_mps)

    def expect(self, columns: Sequence[str], frames: OdometryFrames) -> None:
        """Call it with a stream's columns before `part`."""
        self.reader = odometry.OdometryReader(frames, self._least_sigma_mps)
        if odometry.POSE[0] in columns and odometry.LINEAR[0] not in columns:
            self._missing = list(odometry.POSE)
            self._lead = odometry.POSE[0]

    def _read(self, t_ns: int, values: Array) -> OdometrySample | None:
        return self.reader.read(t_ns, values)


def assemblies(
    robot: Robot, joints: Sequence[str], fixed: Sequence[str], at_sole: bool, slack_s: float
) -> dict[str, Assembly]:
    """For each such sensor that the robot has. `at_sole` says that foot wrenches come as native columns do."""
    sensors = robot.sensors

    def whole(sensor: Sensor, columns: Sequence[str], build: Build) -> Assembly:
        return Assembly(sensor, columns, columns, columns[0], build, slack_s)

    made = {
        "imu": whole(sensors.imu, IMU, lambda t_ns, values: ImuSample(t_ns, values[:3], values[3:])),
        "joints": _joints(robot, joints, fixed, slack_s),
    }
    for side in ("left", "right"):
        if sensors.feet:
            build = _at_sensor(sensors.feet) if at_sole else WrenchSample
            columns, vertical = prefixed(f"{side}_", WRENCH), f"{side}_fz"
            made[f"{side}_foot"] = Assembly(sensors.feet, columns, [vertical], vertical, build, slack_s)
        if sensors.wrists and getattr(sensors.wrists, side):
            made[f"{side}_wrist"] = whole(sensors.wrists, prefixed(f"{side}_wrist_", WRENCH), WrenchSample)
    if sensors.odometry:
        made["odometry"] = OdometryAssembly(sensors.odometry, slack_s)
    return made


def _joints(robot: Robot, joints: Sequence[str], fixed: Sequence[str], slack_s: float) -> Assembly:
    count = len(joints)
    q, dq, tau = ([f"{prefix}{joint.lower()}" for joint in joints] for prefix in ("q_", "dq_", "tau_"))
    still = np.array([any(fnmatchcase(joint, pattern) for pattern in fixed) for joint in joints])
    moving = [name for name, is_still in zip(q, still, strict=True) if not is_still]
    if not moving:
        raise InputError(
            "every joint is fixed", "List only those that no topic reports.", place="fixed_joints"
        )
    last: list[Any] = []

    def build(t_ns: int, values: Array) -> JointSample:
        angles, speeds, torques = values[:count], values[count : 2 * count], values[2 * count :]
        if np.isnan(speeds).any():
            absent = [not assembly.has(name) for name in dq]
            moved = last and t_ns > last[0]
            speeds[absent] = ((angles - last[1]) * NS_PER_S / (t_ns - last[0]))[absent] if moved else 0.0
        last[:] = t_ns, angles
        return JointSample(t_ns, angles, speeds, None if np.isnan(torques).all() else torques)

    # The legs' stamp matters most.
    lead = next((name for name in moving if "knee" in name), moving[0])
    assembly = Assembly(robot.sensors.encoders, [*q, *dq, *tau], moving, lead, build, slack_s)
    assembly.values[: 2 * count][np.tile(still, 2)] = 0.0
    return assembly


def _at_sensor(sensor: FootForceTorque) -> Build:
    """From the sole's frame into the sensor's, where the guard expects it: f = Rᵀf', m = Rᵀ(m' − p × f')."""
    if sensor.position_m == (0.0, 0.0, 0.0) and sensor.quat == (1.0, 0.0, 0.0, 0.0):
        return WrenchSample
    back = matrices(np.array([sensor.quat]))[0].T
    lever = np.cross(sensor.position_m, np.eye(3)).T
    moved = np.block([[back, np.zeros((3, 3))], [-back @ lever, back]])
    used = moved != 0
    return lambda t_ns, wrench: WrenchSample(t_ns, np.where(used, moved * wrench, 0.0).sum(axis=1))
