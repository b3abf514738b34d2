"""Unitree's walking policy for the 12-joint G1 (unitree_rl_gym, motion.pt), run in NumPy.

    surefoot simulate floor.yaml --controller unitree_policy:make

The weights are the .npz among the robot description's `controller.files`.
"""

import numpy as np

from surefoot import JointCommand

LEG = ("hip_pitch", "hip_roll", "hip_yaw", "knee", "ankle_pitch", "ankle_roll")
JOINTS = tuple(f"{side}_{joint}_joint" for side in ("left", "right") for joint in LEG)
REST = np.tile([-0.1, 0.0, 0.0, 0.3, -0.2, 0.0], 2)
STIFFNESS = np.tile([100.0, 100.0, 100.0, 150.0, 40.0, 40.0], 2)
DAMPING = np.tile([2.0, 2.0, 2.0, 4.0, 2.0, 2.0], 2)
COMMAND_SCALE = np.array([2.0, 2.0, 0.25])
PERIOD_NS, STRIDE_NS = 20_000_000, 800_000_000


def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(0.5 * x)


class Policy:
    def __init__(self, weights):
        self.weights = weights
        self.hidden, self.cell, self.action = np.zeros(64), np.zeros(64), np.zeros(12)
        self.due_ns = 0

    def step(self, sensed, velocity):
        if sensed.t_ns >= self.due_ns:
            self.due_ns = sensed.t_ns + PERIOD_NS
            self.action = self.network(self.observation(sensed, velocity))
        return JointCommand(q=REST + 0.25 * self.action, kp=STIFFNESS, kd=DAMPING)

    def observation(self, sensed, velocity):
        phase = 2 * np.pi * (sensed.t_ns % STRIDE_NS) / STRIDE_NS
        down = -sensed.world_from_base[2]
        body = (0.25 * sensed.imu.gyro_radps, down, COMMAND_SCALE * velocity)
        joints = (sensed.joints.q - REST, 0.05 * sensed.joints.dq, self.action)
        return np.concatenate([*body, *joints, (np.sin(phase), np.cos(phase))])

    def network(self, observation):
        """One LSTM layer, a hidden layer with ELU, and a linear output."""
        w = self.weights
        gates = w["lstm_input_weight"] @ observation + w["lstm_input_bias"]
        gates += w["lstm_state_weight"] @ self.hidden + w["lstm_state_bias"]
        enter, forget, fresh, leave = gates.reshape(4, -1)
        self.cell = sigmoid(forget) * self.cell + sigmoid(enter) * np.tanh(fresh)
        self.hidden = sigmoid(leave) * np.tanh(self.cell)
        layer = w["hidden_weight"] @ self.hidden + w["hidden_bias"]
        layer = np.where(layer > 0, layer, np.expm1(np.minimum(layer, 0)))
        return w["output_weight"] @ layer + w["output_bias"]


def make(setup):
    if setup.joint_names != JOINTS:
        raise ValueError("this policy drives the 12-joint G1. Set model.file to g1_12dof.xml")
    files = [file for file in setup.files if file.suffix == ".npz"]
    if len(files) != 1:
        raise ValueError("list one .npz of weights in the robot description's controller.files")
    with np.load(files[0]) as weights:
        return Policy({name: weights[name].astype(float) for name in weights})
