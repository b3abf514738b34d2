"""One stride of a steady gait, with the torques and rates that it takes."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.design.gaits.floor import ACCELERATION, STILL, TICK_S, Floor, pendulum_s
from surefoot.guard.physics.model.arms import PALMS

SETTLING = 8.0
IDLE_PERIOD = 3.0
STRIDE_AT_MOST = 8.0
"""In pendulum constants."""
SWING = 0.4
"""A foot that has been up for this many pendulum constants has stepped. One that bounces has not."""
RECURS_RAD = 5e-4
MOST_STRIDES = 12


class NoCycle(InputError):
    """The robot cannot keep up this gait."""


@dataclass(frozen=True, slots=True)
class Cycle:
    """Simulator truth. Rows are evenly spaced over one period, and the first is the left foot's touchdown."""

    joint_names: tuple[str, ...]
    period_s: float
    speed_mps: float
    """As achieved, like the turn rate."""
    turn_radps: float
    q: Array
    dq: Array
    torque_nm: Array
    """What each drive gives at its joint."""
    hand_acceleration_mps2: Array
    """By sample, hand and world axis, without gravity."""
    base: Array
    """x, y, z, roll, pitch and yaw, from a frame on the floor that moves steadily with the centre of mass."""
    touching: Array
    """1 where the left, then the right, sole bears load."""
    gap_rad: float
    """The most by which a joint missed its own start after one period. That is spread over `q` to close it."""

    @property
    def step_s(self) -> float:
        return self.period_s / len(self.q)


class _Tape:
    """Records every tick, and where the left foot lands."""

    def __init__(self, floor: Floor, swing_s: float) -> None:
        world = floor.world
        self._palms = [world.sites[palm] for palm in PALMS if palm in world.sites]
        self._swing_s, self._up_s = swing_s, 0.0
        self.rows: list[tuple[Array, ...]] = []
        self.landings: list[int] = []

    def __call__(self, floor: Floor) -> bool:
        world, touching = floor.world, floor.touching
        data, turn = world.data, world.data.xmat[world.base]
        tilt = (math.atan2(turn[7], turn[8]), -math.asin(turn[6]), floor.heading_rad)
        self.rows.append(
            (
                data.qpos[1:][world.joints].copy(),
                data.qvel[world.joints].copy(),
                world.torque_nm.copy(),
                data.site_xpos[self._palms],
                np.array((*data.qpos[:3], *tilt, floor.com_m.real, floor.com_m.imag)),
                np.array(touching, dtype=float),
            )
        )
        landed = touching[0] and self._up_s > self._swing_s
        self._up_s = 0.0 if touching[0] else self._up_s + TICK_S
        if landed:
            self.landings.append(len(self.rows) - 1)
        return landed

    def channel(self, index: int, start: int, end: int) -> Array:
        return np.array([row[index] for row in self.rows[start:end]])

    def recurrence(self) -> tuple[float, int, int]:
        """Where the last two strides come closest to repeating: the gap, the first tick and the period."""
        first, middle, last = self.landings[-3:]
        q, period = self.channel(0, first, last + 1), last - middle
        gaps = np.abs(q[period:] - q[:-period]).max(axis=1)[1:-1]
        return float(gaps.min()), first + 1 + int(gaps.argmin()), period


def gait_cycle(robot: Robot, gravity_mps2: float, speed_mps: float = 0.0, turn_radps: float = 0.0) -> Cycle:
    """Walk with exact sensors until a stride repeats itself. With no speed and no turn, stand."""
    constant_s, command = pendulum_s(robot, gravity_mps2), (speed_mps, 0.0, turn_radps)
    floor = Floor(robot, gravity_mps2, seed=None)
    tape = _Tape(floor, SWING * constant_s)
    floor.run(SETTLING * constant_s + abs(speed_mps) / (ACCELERATION * gravity_mps2), command)
    best = (math.inf, 0, 0)
    if command == STILL:
        if floor.run(IDLE_PERIOD * constant_s, command, tape) and not tape.landings:
            best = (float(np.abs(tape.rows[-2][0] - tape.rows[1][0]).max()), 1, len(tape.rows) - 3)
    else:
        for _ in range(MOST_STRIDES):
            if not floor.run(STRIDE_AT_MOST * constant_s, command, tape):
                break
            if len(tape.landings) >= 3 and (best := min(best, tape.recurrence()))[0] < RECURS_RAD:
                break
    if floor.fell or not best[2]:
        what = "standing" if command == STILL else f"at {speed_mps:g} m/s and {turn_radps:g} rad/s"
        cause = f"{'falls' if floor.fell else 'finds no steady gait'} {what} under {gravity_mps2:g} m/s²"
        raise NoCycle(cause, "Ask for less speed, or check the drives' torque limits.", robot.name)
    return _cut(tape, floor.world.joint_names, *best)


def _cut(tape: _Tape, joint_names: tuple[str, ...], gap_rad: float, start: int, period: int) -> Cycle:
    end = start + period
    q, dq, torque, _, pose, touching = (tape.channel(index, start, end + 1) for index in range(6))
    hands = np.diff(tape.channel(3, start - 1, end + 2), n=2, axis=0) / TICK_S**2
    base, speed_mps, turn_radps = _steady(pose, period * TICK_S)
    landing = next((tick - start for tick in tape.landings if start <= tick < end), 0)

    def looped(values: Array) -> Array:
        return np.roll(values[:-1], -landing, axis=0)

    motion = map(looped, (_closed(q), dq, torque, hands, _closed(base), touching))
    q, dq, torque, hands, base, touching = motion
    return Cycle(
        joint_names, period * TICK_S, speed_mps, turn_radps, q, dq, torque, hands, base, touching, gap_rad
    )


def _closed(values: Array) -> Array:
    share = np.linspace(0.0, 1.0, len(values))[:, None]
    closed: Array = values - share**2 * (3.0 - 2.0 * share) * (values[-1] - values[0])
    return closed


def _steady(pose: Array, period_s: float) -> tuple[Array, float, float]:
    """The base, seen from a frame with a constant speed and turn rate; then those two."""
    t_s, yaw = np.linspace(0.0, period_s, len(pose)), np.unwrap(pose[:, 5])
    turn_radps = float(yaw[-1] - yaw[0]) / period_s
    heading = turn_radps * t_s + np.mean(yaw - turn_radps * t_s)
    facing, com = np.exp(1j * heading), pose[:, 6] + 1j * pose[:, 7]
    way = np.concatenate(([0.0], np.cumsum(facing[1:] + facing[:-1]) * t_s[1] / 2))
    # The frame starts at p and moves at u: c − p − u·way has no mean, and is the same at both ends in the frame.
    ends = np.array((1.0 / facing[-1], -1.0 / facing[0]))
    matrix = ((np.mean(1.0 / facing), np.mean(way / facing)), (ends.sum(), ends @ way[[-1, 0]]))
    origin, velocity = np.linalg.solve(matrix, (np.mean(com / facing), ends @ com[[-1, 0]]))
    offset = (pose[:, 0] + 1j * pose[:, 1] - origin - velocity * way) / facing
    base = np.column_stack((offset.real, offset.imag, pose[:, 2:5], yaw - heading))
    return base, float(velocity.real), turn_radps
