"""Gets a fallen robot up: it rolls onto its front, pushes back into a squat, and stands.

It uses the encoders and the IMU alone, since a base estimate does not survive a fall. The guard has no limits
for a robot on the floor, so whoever starts it must first have seen that the floor around is clear.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import Frame
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body
from surefoot.guard.physics.model.stance import SOLES, standing_pose
from surefoot.sim.controller.arms.rest import DAMPING_PER_S, FASTEST_RADPS, STIFFNESS_PER_NM
from surefoot.sim.controller.recovery import rising_postures as postures

MOST_TRIES = 6
EFFORT = 0.4
"""The most torque that a joint is given, over m·g·z, so that a limb which meets the floor yields."""
LEVELLING_PER_S = 1.0
"""How fast the accelerometer corrects the gyro's idea of which way is up."""
FACING = 0.8
SQUATTING = 0.5
"""Cosines: of the chest to the vertical when lying, and of the trunk when on its feet."""
STANDING_UP = 6.0
"""In pendulum constants."""
UNFOLDING_POSES = 8
ANKLE_GAIN, SWAY_S = 0.5, 0.15
UPRIGHT_COSINE = 0.98


class Riser:
    """Call `step` until `done`. `stood` then says whether a walking controller can take over."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        if robot.model.humanoid is None:
            cause = "the postures for getting up fit only the built-in humanoid's joints"
            raise InputError(cause, "Describe the robot under 'model.humanoid'.", robot.name, "model")
        self._body = body = Body(robot, gravity_mps2)
        self._pendulum_s = math.sqrt(robot.controller.com_height_m / gravity_mps2)
        self._standing = standing_pose(robot, gravity_mps2)[BASE_COORDINATES:]
        self._base_from_imu = body.rotation("imu")
        inertia = 1.0 / body.model.dof_invweight0[BASE_DOFS:]
        self._stiffness = np.minimum(STIFFNESS_PER_NM * body.torque_limits_nm, FASTEST_RADPS**2 * inertia)
        self._damping = np.minimum(0.5 * DAMPING_PER_S * inertia, 0.1 * self._stiffness)
        self._ankles = [body.joint_names.index(f"{side}_ankle_pitch") for side in ("left", "right")]
        self._pitches = [
            body.joint_names.index(f"left_{name}") for name in ("hip_pitch", "knee", "ankle_pitch")
        ]
        self._most_nm = EFFORT * body.mass_kg * gravity_mps2 * robot.controller.com_height_m
        self._torque = np.zeros(len(body.joint_names))
        self._up: Array | None = None
        """In the base frame."""
        self._target: Array
        self._q: Array
        self._rate = np.zeros(len(body.joint_names))
        self._imu_ns = 0
        self._t_s = self._pitch_radps = self._level_rad = 0.0
        self._routine: Iterator[None] | None = None
        self._on_feet = self.done = self.stood = False
        self.stage = "lying"
        self.may_move = True
        """While it is false, no new move begins."""

    def step(self, frame: Frame) -> Array:
        """The joint torques. Those before stand on a tick with no new encoder sample."""
        if (imu := frame.imu) is not None:
            felt = self._base_from_imu @ imu.accel_mps2 / self._body.gravity_mps2
            step_s, self._imu_ns = (imu.t_ns - self._imu_ns) / NS_PER_S, imu.t_ns
            if self._up is None:
                self._up = felt
            else:
                (x, y, z), (p, q, r) = self._up.tolist(), (self._base_from_imu @ imu.gyro_radps).tolist()
                turning = np.array((y * r - z * q, z * p - x * r, x * q - y * p))
                # On its feet, the accelerometer would take a sway for a lean the other way, and feed it.
                levelling = 0.0 if self._on_feet else LEVELLING_PER_S
                self._up, self._pitch_radps = self._up + step_s * (turning + levelling * (felt - self._up)), q
        if frame.joints is None or self._up is None:
            return self._torque
        self._t_s, self._q = frame.t_ns / NS_PER_S, frame.joints.q
        if self._routine is None:
            self._target, self._routine = frame.joints.q.copy(), self._rise()
        next(self._routine, None)
        error = self._target - frame.joints.q
        if self._on_feet:
            swaying = self._pitch_radps + self._rate[self._pitches].sum()
            error[self._ankles] += ANKLE_GAIN * (
                self._lean(self._target) - self._level_rad + SWAY_S * swaying
            )
        limits = np.minimum(self._body.torque_limits_nm * frame.torque_scale, self._most_nm)
        wanted = self._stiffness * error + self._damping * (self._rate - frame.joints.dq)
        torque: Array = np.clip(wanted, -limits, limits)
        self._torque = torque
        return torque

    def _lean(self, q: Array) -> float:
        """How far the trunk leans beyond what these angles give. With flat soles, the leg's pitches add up."""
        assert self._up is not None
        return math.atan2(-self._up[0], self._up[2]) + float(q[self._pitches].sum())

    def _rise(self) -> Iterator[None]:
        yield from self._play("lying flat", postures.LIE_FLAT)
        for _ in range(MOST_TRIES):
            assert self._up is not None
            chest, left, _ = (self._up / np.linalg.norm(self._up)).tolist()
            if chest > FACING:
                yield from self._play("rolling", postures.ONTO_THE_SIDE, left > 0.0)
                yield from self._play("rolling", postures.ONTO_THE_FRONT, left > 0.0)
            elif chest > -FACING:
                yield from self._play("rolling", postures.ONTO_THE_FRONT, left > 0.0)
            else:
                yield from self._play("pushing up", postures.ONTO_THE_FEET)
                if self._up[2] > SQUATTING:
                    yield from self._stand()
                if self._up[2] > UPRIGHT_COSINE * np.linalg.norm(self._up):
                    self.stood = True
                    break
                self._on_feet = False
                yield from self._play("lying flat", postures.LIE_FLAT)
        self.done = True

    def _play(self, stage: str, moves: Sequence[postures.Move], left_is_up: bool = True) -> Iterator[None]:
        self.stage = stage
        for move in moves:
            goal = np.zeros_like(self._target)
            for index, name in enumerate(self._body.joint_names):
                side, _, joint = name.partition("_")
                angle = move.angles_rad.get(joint, 0.0)
                angle = angle[(side == "left") != left_is_up] if isinstance(angle, tuple) else angle
                goal[index] = -angle if side == "right" and joint.endswith(("roll", "yaw")) else angle
            yield from self._through([goal], move.duration)

    def _stand(self) -> Iterator[None]:
        self.stage, self._on_feet = "standing up", True
        self._level_rad = self._lean(self._q)
        shares = np.linspace(0.0, 1.0, UNFOLDING_POSES + 1)[1:]
        poses = [self._balanced(self._target + share * (self._standing - self._target)) for share in shares]
        yield from self._through(poses, STANDING_UP)
        yield from self._through(poses[-1:], 2.0)

    def _balanced(self, q: Array) -> Array:
        """With the ankles turned so that the centre of mass is over the soles' centre."""
        body = self._body
        for _ in range(4):
            body.data.qpos[BASE_COORDINATES:] = q
            body.place()
            ahead, _, up = (body.data.subtree_com[body.base] - body.position(SOLES[0])) @ body.rotation(
                SOLES[0]
            )
            q[self._ankles] += math.atan2(ahead, up)
        return q

    def _through(self, poses: Sequence[Array], duration: float) -> Iterator[None]:
        """From rest to rest, along straight lines between the poses."""
        while not self.may_move:
            yield
        way, from_s, whole_s = [self._target, *poses], self._t_s, duration * self._pendulum_s
        while (share := (self._t_s - from_s) / whole_s) < 1.0:
            index, along = divmod(len(poses) * share**2 * (3.0 - 2.0 * share), 1.0)
            start, end = way[min(int(index), len(poses) - 1) :][:2]
            self._target = start + along * (end - start)
            self._rate = (end - start) * (len(poses) * 6.0 * share * (1.0 - share) / whole_s)
            yield
        self._target, self._rate = poses[-1], np.zeros_like(self._rate)
