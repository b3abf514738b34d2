"""The IMU, encoders, joint torques, foot force sensors and odometry, each with its errors."""

import math
from collections import deque
from typing import Any

import mujoco
import numpy as np

from surefoot.core.frame import ImuSample, JointSample, OdometrySample, WrenchSample
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, point_velocity, put, scale, sub, take, unrotate
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import FootForceTorque, Odometry
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.missions.channel import Noise, SensorChannel
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import TICK_NS, World


def _period_s(rate_hz: float) -> float:
    return max(1.0 / rate_hz, TICK_NS / NS_PER_S)


class ImuSensor(WorldPart):
    def start(self, world: World) -> None:
        imu, data, random = world.robot.sensors.imu, world.data, world.random("imu")
        self._channel: SensorChannel[ImuSample] = SensorChannel(imu)
        self._noise = Noise(random, 12)
        self._last_ns = -TICK_NS
        late = round(world.built.imu_delay_s / _period_s(imu.rate_hz)) if world.built else 0
        self._readings: deque[tuple[Array, Array]] = deque(maxlen=late + 1)
        root_s = math.sqrt(_period_s(imu.rate_hz))
        white = np.repeat([imu.accel_noise_density, imu.gyro_noise_density], 3) / root_s
        walk = np.repeat([imu.accel_bias_walk, imu.gyro_bias_walk], 3) * root_s
        bias = np.repeat([imu.accel_bias_mps2, imu.gyro_bias_radps], 3) * random.standard_normal(6)
        site = world.sites["imu"]
        link = world.model.site_bodyid[site]
        motion = (data.site_xpos[site], data.site_xmat[site], data.cvel[link], data.subtree_com[world.base])
        self._inputs = (*motion, np.zeros(6), np.array([white, walk, bias]), world.gravity_mps2)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self._channel.due(t_ns):
            accel, gyro = np.empty(3), np.empty(3)
            _inertial(*self._inputs, (t_ns - self._last_ns) / NS_PER_S, self._noise.draw(), accel, gyro)
            self._last_ns = t_ns
            self._readings.append((accel, gyro))
            self._channel.post(t_ns, ImuSample(t_ns, *self._readings[0]))
        samples["imu"] = self._channel.arrived(t_ns)


@lean_kernel
def _inertial(
    position: Array,
    rotation: Array,
    link_velocity: Array,
    origin: Array,
    last: Array,
    errors: Array,
    gravity_mps2: float,
    elapsed_s: float,
    noise: Array,
    accel: Array,
    gyro: Array,
) -> None:
    """The mean specific force and turn rate since the last sample, as an integrating IMU gives them."""
    velocity, turning = (
        point_velocity(link_velocity, take(origin, 0), take(position, 0)),
        take(link_velocity, 0),
    )
    force = add(scale(sub(velocity, take(last, 0)), 1.0 / elapsed_s), (0.0, 0.0, gravity_mps2))
    put(accel, 0, unrotate(rotation, force))
    put(gyro, 0, unrotate(rotation, scale(add(turning, take(last, 3)), 0.5)))
    put(last, 0, velocity)
    put(last, 3, turning)
    for axis in range(6):
        errors[2, axis] += errors[1, axis] * noise[6 + axis]
        reading = accel if axis < 3 else gyro
        reading[axis % 3] += errors[2, axis] + errors[0, axis] * noise[axis]


class JointSensors(WorldPart):
    def start(self, world: World) -> None:
        sensors, random, count = world.robot.sensors, world.random("joints"), len(world.joint_names)
        encoders, torque = sensors.encoders, sensors.joint_torque
        self._channel: SensorChannel[JointSample] = SensorChannel(encoders)
        self._noise = Noise(random, 4 * count)
        self._count, self._has_torque = count, torque is not None
        keep = math.exp(-_period_s(encoders.rate_hz) / encoders.wander_s)
        sizes = (encoders.noise_rad, encoders.velocity_noise_radps, torque.noise_nm if torque else 0.0)
        wander = (keep, encoders.wander_rad * math.sqrt(1.0 - keep**2))
        offsets = random.standard_normal((2, count)) * [
            [encoders.wander_rad],
            [torque.bias_nm if torque else 0.0],
        ]
        truth = (world.drives.angles_rad, world.drives.rates_radps, world.torque_nm)
        self._inputs = (*truth, offsets, np.array(sizes + wander))

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self._channel.due(t_ns):
            q, dq, torque = np.empty(self._count), np.empty(self._count), np.empty(self._count)
            _joints(*self._inputs, self._noise.draw(), q, dq, torque)
            self._channel.post(t_ns, JointSample(t_ns, q, dq, torque if self._has_torque else None))
        samples["joints"] = self._channel.arrived(t_ns)


@lean_kernel
def _joints(
    q: Array,
    dq: Array,
    torque: Array,
    offsets: Array,
    sizes: Array,
    noise: Array,
    read_q: Array,
    read_dq: Array,
    read_torque: Array,
) -> None:
    for joint in range(len(q)):
        draws = noise[4 * joint :]
        offsets[0, joint] = sizes[3] * offsets[0, joint] + sizes[4] * draws[3]
        read_q[joint] = q[joint] + offsets[0, joint] + sizes[0] * draws[0]
        read_dq[joint] = dq[joint] + sizes[1] * draws[1]
        read_torque[joint] = torque[joint] + offsets[1, joint] + sizes[2] * draws[2]


class FootSensors(WorldPart):
    def __init__(self, sensor: FootForceTorque) -> None:
        self._sensor = sensor
        self._channel: SensorChannel[tuple[WrenchSample, WrenchSample]] = SensorChannel(sensor)

    def start(self, world: World) -> None:
        sensor, random = self._sensor, world.random("feet")
        self._noise = Noise(random, 24)
        sizes = np.repeat(
            [
                (sensor.force_noise_n, sensor.moment_noise_nm),
                np.multiply(
                    (sensor.force_drift_n, sensor.moment_drift_nm), math.sqrt(_period_s(sensor.rate_hz))
                ),
                (sensor.force_range_n, sensor.moment_range_nm),
            ],
            3,
            axis=1,
        )
        biases = np.repeat((sensor.force_bias_n, sensor.moment_bias_nm), 3) * random.standard_normal((2, 6))
        gains = 1.0 + sensor.gain_error * random.standard_normal((2, 6))
        mount = np.array([*np.zeros(9), *sensor.position_m])
        mujoco.mju_quat2Mat(mount[:9], np.array(sensor.quat) / np.linalg.norm(sensor.quat))
        left, right = (world.data.site_xmat[world.sites[sole]] for sole in SOLES)
        self._inputs = (world.soles, left, right, mount, sizes, biases, gains)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self._channel.due(t_ns):
            left, right = np.empty(6), np.empty(6)
            _wrenches(*self._inputs, self._noise.draw(), left, right)
            self._channel.post(t_ns, (WrenchSample(t_ns, left), WrenchSample(t_ns, right)))
        if pair := self._channel.arrived(t_ns):
            samples["left_foot"], samples["right_foot"] = pair


@lean_kernel
def _wrenches(
    totals: Array,
    left: Array,
    right: Array,
    mount: Array,
    sizes: Array,
    biases: Array,
    gains: Array,
    noise: Array,
    left_reading: Array,
    right_reading: Array,
) -> None:
    for foot in range(2):
        rotation, reading = (right, right_reading) if foot else (left, left_reading)
        force, moment = unrotate(rotation, take(totals[foot], 0)), unrotate(rotation, take(totals[foot], 3))
        put(reading, 0, unrotate(mount, force))
        put(reading, 3, unrotate(mount, sub(moment, cross(take(mount, 9), force))))
        for axis in range(6):
            biases[foot, axis] += sizes[1, axis] * noise[12 * foot + 6 + axis]
            value = gains[foot, axis] * reading[axis] + biases[foot, axis]
            value += sizes[0, axis] * noise[12 * foot + axis]
            reading[axis] = min(max(value, -sizes[2, axis]), sizes[2, axis])


class OdometrySensor(WorldPart):
    def __init__(self, sensor: Odometry) -> None:
        self._sensor = sensor
        self._channel: SensorChannel[OdometrySample] = SensorChannel(sensor)

    def start(self, world: World) -> None:
        self._random = world.random("odometry")
        self._bias_mps = self._sensor.bias_mps * self._random.standard_normal(3)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self._channel.due(t_ns):
            sigma = self._sensor.noise_mps * world.odometry_degradation
            velocity = world.data.qvel[:3] @ world.data.xmat[world.base].reshape(3, 3)
            velocity += self._bias_mps + sigma * self._random.standard_normal(3)
            self._channel.post(t_ns, OdometrySample(t_ns, velocity, sigma))
        samples["odometry"] = self._channel.arrived(t_ns)
        self.idle_until_ns = self._channel.wake_ns()


def body_sensors(robot: Robot) -> list[WorldPart]:
    sensors = robot.sensors
    parts: list[WorldPart] = [ImuSensor(), JointSensors()]
    if sensors.feet:
        parts.append(FootSensors(sensors.feet))
    if sensors.odometry:
        parts.append(OdometrySensor(sensors.odometry))
    return parts
