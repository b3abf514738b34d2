"""An arms-only simulation of a weighing and a carry, cheap enough to run by the thousand.

The robot's motion is prescribed: it sways as it stands, and is shaken as if it walked. Wrenches come from
differences of world positions, so they share no code with the estimator. Each sensor has the noise, bias,
drift, gain error and flex of the description; the hands' mass is off by 5%, and the joints have hysteresis.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cache

import mujoco
import numpy as np
from scipy.signal import lfilter, lsim
from scipy.spatial.transform import Rotation

from bench._staged import Given, Subject
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Frame, Grasp, Hints, ImuSample, Intent, JointSample, WrenchSample
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.records.state import BodyState, SoleObservation
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.guard.physics.model.arms import PALMS, ArmGeometry
from surefoot.guard.physics.model.body import Body
from surefoot.guard.setup import Setup

DT = 0.004
CLOSE_S, HOLD_S, WEIGHED_S, WALK_S = 0.6, 1.6, 5.3, 6.0
MOVES = ((2.15, 0.45, 20.0), (3.15, 0.6, -20.0), (4.3, 0.45, 0.0))
"""Each tilt's start, length and angle in degrees, as the reference controller takes them."""
CADENCE_HZ = 2.3


@cache
def robot_with(wrists=True, torques=True):
    robot = load_robot("porter")
    sensors = robot.sensors
    slower = {"rate_hz": 1 / DT}
    changed = {
        "imu": sensors.imu.model_copy(update=slower),
        "encoders": sensors.encoders.model_copy(update=slower),
        "wrists": sensors.wrists if wrists else None,
        "joint_torque": sensors.joint_torque if torques else None,
    }
    return robot.model_copy(update={"sensors": sensors.model_copy(update=changed)})


def ramp(t, start, length):
    x = np.clip((t - start) / length, 0.0, 1.0)
    return x**3 * (10 - 15 * x + 6 * x**2)


def rate(values):
    return np.gradient(values, DT, axis=0)


def turned(rotations, vectors):
    return (rotations @ vectors[..., None])[..., 0]


def spin(rotations):
    """Angular velocity in the world."""
    return (rate(rotations) @ rotations.swapaxes(-1, -2))[..., (2, 0, 1), (1, 2, 0)]


def wrench_of(mass, centre, inertia, rotations, about, gravity):
    """What a body with that path exerts on whatever carries it, about a point, in the world."""
    force = -mass * (rate(rate(centre)) + np.array([0.0, 0.0, gravity]))
    momentum = turned(rotations @ inertia @ rotations.swapaxes(1, 2), spin(rotations))
    return np.hstack((force, np.cross(centre - about, force) - rate(momentum)))


def shifted(wrench, old, new):
    return np.hstack((wrench[:, :3], wrench[:, 3:] + np.cross(old - new, wrench[:, :3])))


@dataclass(frozen=True)
class Path:
    """The empty robot's motion. Lists hold the left hand, then the right."""

    t: np.ndarray
    q: np.ndarray
    torque: np.ndarray
    accel: np.ndarray
    gyro: np.ndarray
    palms: list
    wrists: list
    rotations: list
    jacobians: list
    hands: list


@cache
def path(seconds, tilts, again_s, gravity):
    robot = robot_with()
    body, arms = Body(robot, gravity), ArmGeometry(robot, gravity)
    model, data = body.model, body.data
    t = np.arange(round(seconds / DT)) * DT
    q = np.zeros((len(t), len(body.joint_names)))
    q[:, arms.joints] = last = arms.solve(arms.open_q, arms.pick_m, 0.18)
    moves = [*MOVES, *((start - HOLD_S + again_s, *rest) for start, *rest in MOVES if again_s)]
    for start, length, degrees in moves if tilts else ():
        goal = arms.solve(last, arms.pick_m, 0.18, math.radians(degrees))
        q[:, arms.joints] += np.outer(ramp(t, start, length), goal - last)
        last = goal
    sway = np.sin(np.outer(t, [3.1, 2.3, 4.7]))
    walking = ramp(t, WALK_S, 0.6) * (1 - ramp(t, again_s - 1.0, 0.6) if again_s else 1.0)
    phase = math.tau * CADENCE_HZ * np.outer(t, [1.0, 0.5, 1.0])
    gait = walking[:, None] * (np.sin(phase + np.array([0.0, 0.0, 1.0])) + 0.04 * np.sin(3 * phase))
    place = sway * [0.004, 0.004, 0.0005] + gait * [0.005, 0.02, 0.006]
    place[:, 0] += 0.6 * DT * np.cumsum(walking)
    base = Rotation.from_rotvec(0.004 * sway + 0.01 * gait)
    gyro = turned(base.inv().as_matrix(), spin(base.as_matrix()))
    qpos, qvel = (
        np.hstack((place, base.as_quat(scalar_first=True), q)),
        np.hstack((rate(place), gyro, rate(q))),
    )
    rows = []
    for data.qpos[:], data.qvel[:], data.qacc[:] in zip(qpos, qvel, rate(qvel), strict=True):
        mujoco.mj_inverse(model, data)
        poses = (data.site_xpos, data.site_xmat, data.xipos, data.ximat, data.qfrc_inverse[6:])
        rows.append([*(each.copy() for each in poses), [body.jacobian(palm)[:, 6:] for palm in PALMS]])
    places, turns, centres, axes, torque, jacobians = map(np.array, zip(*rows, strict=True))
    turns, axes = turns.reshape(len(t), -1, 3, 3), axes.reshape(len(t), -1, 3, 3)
    wrists, imu = [body.sites[name] for name in ("left_wrist", "right_wrist")], body.sites["imu"]
    hands = [
        wrench_of(
            model.body_mass[link],
            centres[:, link],
            np.diag(model.body_inertia[link]),
            axes[:, link],
            at,
            gravity,
        )
        for link, at in ((model.site_bodyid[site], places[:, site]) for site in wrists)
    ]
    accel = turned(turns[:, imu].swapaxes(1, 2), rate(rate(places[:, imu])) + np.array([0.0, 0.0, gravity]))
    palms = [places[:, body.sites[palm]] for palm in PALMS]
    at_wrists = [places[:, site] for site in wrists], [turns[:, site] for site in wrists]
    return Path(t, q, torque, accel, gyro, palms, *at_wrists, list(jacobians.swapaxes(0, 1)), hands)


@dataclass(frozen=True)
class Carry:
    """One load, and what happens to it. Times are from the start of the tare."""

    mass_kg: float = 5.0
    com_m: tuple = (0.0, 0.0, 0.0)
    shift_m: tuple = (0.0, 0.0, 0.0)
    shift_s: float = math.inf
    liquid_kg: float = 0.0
    """The part of the mass that sloshes."""
    slosh_hz: float = 1.5
    seconds: float = WEIGHED_S
    tilts: bool = True
    again_s: float = 0.0
    """When the robot, having stopped, takes the poses again."""
    gone_s: float = math.inf
    squeeze_n: float = 200.0
    gravity: float = 9.81
    robot: object = field(default_factory=robot_with)
    seed: int = 0


def load_wrenches(carry, way):
    """About each palm, in the world."""
    grasp = (way.palms[0] + way.palms[1]) / 2
    left, _, right = np.linalg.svd(way.rotations[0] + way.rotations[1])
    axes = left @ right
    local = carry.com_m + np.outer(ramp(way.t, min(carry.shift_s, 1e6), 0.15), carry.shift_m)
    inertia = carry.mass_kg * np.diag([0.016, 0.013, 0.018])
    total = wrench_of(carry.mass_kg, grasp + turned(axes, local), inertia, axes, grasp, carry.gravity)
    if carry.liquid_kg:
        omega = math.tau * carry.slosh_hz
        push = turned(axes.swapaxes(1, 2), rate(rate(grasp)) + np.array([0.0, 0.0, carry.gravity]))
        extra = np.zeros_like(push)
        for axis in (0, 1):
            mode = ([1.0, 0.0, 0.0], [1.0, 0.04 * omega, omega**2])
            extra[:, axis] = carry.liquid_kg * lsim(mode, push[:, axis] * ramp(way.t, 0.0, 1.5), way.t)[1]
        total[:, :3] += turned(axes, extra)
    held = (ramp(way.t, CLOSE_S + 0.3, 0.5) - ramp(way.t, min(carry.gone_s, 1e6), 0.1))[:, None]
    squeeze = np.hstack((carry.squeeze_n * axes[:, :, 1], np.tile([0.3, 0.5, -0.4], (len(axes), 1))))
    return [
        held * shifted(total / 2 + sign * squeeze, grasp, palm)
        for sign, palm in zip((1, -1), way.palms, strict=True)
    ]


def frames(carry):
    way, random = (
        path(carry.seconds, carry.tilts, carry.again_s, carry.gravity),
        np.random.default_rng(carry.seed),
    )
    sensors, count = carry.robot.sensors, len(way.t)

    def noisy(values, white, bias=0.0, walk=0.0):
        drift = np.cumsum(random.normal(size=values.shape), axis=0) * walk * math.sqrt(DT)
        return (
            values
            + white * random.normal(size=values.shape)
            + bias * random.normal(size=values.shape[1])
            + drift
        )

    imu, encoders, loads = sensors.imu, sensors.encoders, load_wrenches(carry, way)
    accel = noisy(
        way.accel, imu.accel_noise_density / math.sqrt(DT), imu.accel_bias_mps2, imu.accel_bias_walk
    )
    gyro = noisy(way.gyro, imu.gyro_noise_density / math.sqrt(DT), imu.gyro_bias_radps)
    keep, kicks = math.exp(-DT / encoders.wander_s), random.normal(size=way.q.shape)
    kicks[1:] *= math.sqrt(1 - keep**2)
    q = noisy(way.q + encoders.wander_rad * lfilter([1.0], [1.0, -keep], kicks, axis=0), encoders.noise_rad)
    dq = noisy(rate(way.q), encoders.velocity_noise_radps)
    tau, wrists = [None] * count, [[None] * count] * 2
    if torque := sensors.joint_torque:
        borne = sum(
            turned(jacobian.swapaxes(1, 2), load) for jacobian, load in zip(way.jacobians, loads, strict=True)
        )
        last_move = np.maximum.accumulate(np.where(np.abs(rate(way.q)) > 0.02, np.arange(count)[:, None], 0))
        hysteresis = 0.5 * torque.bias_nm * np.sign(np.take_along_axis(rate(way.q), last_move, axis=0))
        tau = noisy(way.torque - borne + hysteresis, torque.noise_nm, torque.bias_nm)
    if sensor := sensors.wrists:
        sizes = [(sensor.force_noise_n, sensor.moment_noise_nm), (sensor.force_bias_n, sensor.moment_bias_nm)]
        sizes = np.repeat([*sizes, (sensor.force_drift_n, sensor.moment_drift_nm)], 3, axis=1)
        ranges, wrists = np.repeat([sensor.force_range_n, sensor.moment_range_nm], 3), []
        for load, palm, wrist, turn, hand in zip(
            loads, way.palms, way.wrists, way.rotations, way.hands, strict=True
        ):
            world = shifted(load, palm, wrist) + hand * random.normal(1.0, 0.05)
            own = (world.reshape(-1, 2, 3) @ turn).reshape(-1, 6) * random.normal(1.0, sensor.gain_error, 6)
            wrists.append(np.clip(noisy(own, *sizes), -ranges, ranges))
    for row in range(2, count - 2):
        t, t_ns = way.t[row], row * round(DT * 1e9)
        grasp = Grasp.TARE if t < CLOSE_S else Grasp.CLOSE if t < HOLD_S else Grasp.HOLD
        left, right = (None if side[row] is None else WrenchSample(t_ns, side[row]) for side in wrists)
        yield Frame(
            t_ns=t_ns,
            imu=ImuSample(t_ns, accel[row], gyro[row]),
            joints=JointSample(t_ns, q[row], dq[row], tau[row]),
            left_wrist=left,
            right_wrist=right,
            intent=INTENTS[grasp],
        )


INTENTS = {grasp: Intent(grasp=grasp) for grasp in Grasp}


def standing(t_ns, force_n, speed_mps=0.0, mass_kg=0.0):
    zero, flat = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0, 0.0)
    sole = SoleObservation(t_ns, (0.0, 0.0, force_n / 2), zero, zero, zero, flat, zero, 0.0, 0)
    rest, velocity = np.zeros(3), np.array([speed_mps, 0.0, 0.0])
    motion = (rest, np.eye(3), 0.0, velocity, rest, rest, 0.0, 0.0, rest, rest, mass_kg, rest, velocity)
    return BodyState(t_ns, True, *motion, np.zeros((2, 3)), (True, True), (sole, sole))


class Rig:
    """The guard's payload stage alone. `findings` and `ticks` hold (seconds, ...) rows."""

    def __init__(self, carry, manifest=None, policy=None):
        site = load_site("yard").model_copy(update={"gravity_mps2": carry.gravity})
        body = _body(carry.robot, carry.gravity)
        admitted = AdmittedSet.empty(carry.robot, site)
        self.setup = Setup(carry.robot, site, policy or Policy(), admitted, Mode.SERVICE, body)
        self.carry, self.stage = carry, Subject("payload", self.setup)
        self.now = Given(standing(0, 0.0), hints=Hints(manifest=manifest))
        self.robot_kg, self.speed_mps = body.empty_mass_kg, 0.0
        self.findings, self.ticks = [], []

    def run(self, change=lambda rig, t, frame: frame):
        """`change` may damage each frame, or alter the situation."""
        carry, now = self.carry, self.now
        for tick, original in enumerate(frames(carry)):
            t = original.t_ns / 1e9
            frame = change(self, t, original)
            if tick % 5 == 0:
                held_kg = carry.mass_kg if CLOSE_S + 0.5 < t < carry.gone_s else 0.0
                borne_n = (self.robot_kg + held_kg) * carry.gravity
                now.state = standing(frame.t_ns, borne_n, self.speed_mps, self.robot_kg)
            now.intent, now.findings = frame.intent, []
            self.ticks.append((t, self.stage.step(frame, now), now.payload))
            self.findings += [(t, finding) for finding in now.findings]
        return self

    def found(self, kind):
        return [finding for _, finding in self.findings if isinstance(finding, kind)]


_body = cache(Body)


def intending(frame, grasp):
    return replace(frame, intent=INTENTS[grasp])
