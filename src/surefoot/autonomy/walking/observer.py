"""Builds a learned policy's input from the robot's sensors: the terms, their scales and their history."""

import math
from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from surefoot.core.control import Sensed
from surefoot.core.robot.learned import History, LearnedPolicy, Observation, Phase
from surefoot.core.units import NS_PER_S, Array, Vec3


class Terms:
    """The present value of each term, unscaled. `order` is the model's index of each of the network's joints."""

    def __init__(self, policy: LearnedPolicy, order: Sequence[int], rest_rad: Array) -> None:
        self._phase = policy.phase or Phase(period_s=1.0)
        self._stands_below = policy.stands_below
        self._order = np.array(order)
        self._rest_rad = rest_rad[self._order]
        self._phase_from_ns: int | None = None

    def widths(self, actions: int, arm_joints: int) -> dict[str, int]:
        vectors = ("gyro", "gravity", "accelerometer", "roll_pitch_yaw", "base_velocity", "command")
        return {
            **dict.fromkeys(vectors, 3),
            **dict.fromkeys(("joint_offsets", "joint_angles", "joint_velocities"), len(self._order)),
            **dict.fromkeys(("phase_sin", "phase_cos"), len(self._phase.offsets)),
            "walking": 1,
            "last_action": actions,
            "arm_targets": arm_joints,
        }

    def now(self, sensed: Sensed, velocity: Vec3, action: Array, arms_rad: Array) -> dict[str, Array]:
        turn = sensed.world_from_base
        walking = max(math.hypot(*velocity[:2]), abs(velocity[2])) >= self._stands_below
        sines, cosines = self._clock(sensed.t_ns, walking)
        angles_rad = sensed.joints.q[self._order]
        roll_rad = math.atan2(turn[2, 1], turn[2, 2])
        pitch_rad = math.atan2(-turn[2, 0], math.hypot(turn[2, 1], turn[2, 2]))
        return {
            "gyro": sensed.imu.gyro_radps,
            "gravity": -turn[2],
            "accelerometer": sensed.imu.accel_mps2,
            "roll_pitch_yaw": np.array([roll_rad, pitch_rad, math.atan2(turn[1, 0], turn[0, 0])]),
            "base_velocity": np.asarray(sensed.velocity_mps) @ turn,
            "command": np.array(velocity),
            "walking": np.array([float(walking)]),
            "joint_offsets": angles_rad - self._rest_rad,
            "joint_angles": angles_rad,
            "joint_velocities": sensed.joints.dq[self._order],
            "last_action": action,
            "phase_sin": sines,
            "phase_cos": cosines,
            "arm_targets": arms_rad,
        }

    def _clock(self, t_ns: int, walking: bool) -> tuple[Array, Array]:
        """The sines and cosines of the gait's phases."""
        phase = self._phase
        if self._phase_from_ns is None:
            self._phase_from_ns = t_ns
        turns = np.add(phase.offsets, (t_ns - self._phase_from_ns) / NS_PER_S / phase.period_s)
        if not walking and phase.standing is not None:
            if phase.standing == "zeros":
                return np.zeros(len(turns)), np.zeros(len(turns))
            turns = np.resize(phase.standing, len(turns))
            self._phase_from_ns = None
        return np.sin(math.tau * turns), np.cos(math.tau * turns)


class InputLayout:
    """One input of the network, from its terms and their past."""

    def __init__(self, observations: Sequence[Observation], history: History) -> None:
        self._observations = observations
        self._history = history
        self._pasts = [deque[Array](maxlen=each.history or history.frames) for each in observations]

    def push(self, terms: Mapping[str, Array]) -> Array:
        """Add this instant, and return the whole input."""
        for observation, past in zip(self._observations, self._pasts, strict=True):
            value = terms[observation.term] if observation.value is None else np.array(observation.value)
            if observation.pick:
                value = value[list(observation.pick)]
            if observation.clip:
                value = value.clip(-observation.clip, observation.clip)
            value = value * observation.scale
            if not past:
                past.extend([value if self._history.start == "first" else 0.0 * value] * (past.maxlen or 1))
            past.append(value)
        pasts = [list(reversed(past) if self._history.newest_first else past) for past in self._pasts]
        groups = pasts if self._history.by == "term" else zip(*pasts, strict=True)
        return np.concatenate([value for group in groups for value in group])
