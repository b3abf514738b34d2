"""The arms as one impedance: they move smoothly, squeeze, and learn the load's weight from their sag."""

import mujoco
import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.records.payload import BodyShare
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import Array, Vec2
from surefoot.locomotion.arm_command import upper_joints
from surefoot.locomotion.arms_rest import stiff_gains
from surefoot.model.arms import PALMS, ArmGeometry
from surefoot.model.body import BASE_COORDINATES, BASE_DOFS, Body

PATIENCE = 0.025
"""Of the robot's weight: the most that the legs are given before they have been told of it."""
WRISTS = ("left_wrist", "right_wrist")


class ArmDrive:
    """Joint arrays follow `upper_joints`. Vectors are in the base frame."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self.geometry = geometry = ArmGeometry(robot, gravity_mps2)
        self._body = body = Body(robot, gravity_mps2)
        body.data.qpos[:BASE_COORDINATES] = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
        upper = upper_joints(body)
        self._upper, self._arms = np.array(upper), np.array([upper.index(j) for j in geometry.joints])
        self._own = np.array([[joint in chain for joint in upper] for chain in geometry.chains])
        self._stiff, self._damped = stiff_gains(body)
        self.stiffness, self.damping = self._stiff, self._damped
        self.q = body.data.qpos[BASE_COORDINATES + self._upper]
        self.q[self._arms] = geometry.open_q
        self.dq, self.palm_wrenches = np.zeros(len(upper)), np.zeros((2, 6))
        self.squeeze_n = 0.0
        self.learning_per_s = 0.0
        """How fast sag is turned into `borne`. Zero while the load rests on something else."""
        self.borne = np.zeros((2, 2))
        """What each palm is taken to bear: weight in N, and a moment about the pitch axis in N·m."""
        self.half_width_m = geometry.open_half_width_m
        self.unborne_n = 0.0
        """The weight that still shows as sag."""
        self._patience_n = PATIENCE * body.empty_mass_kg * gravity_mps2
        self.patient = False
        """A move waits while weight shows as sag, so that the legs are given it gradually."""
        self.blocked_n = 0.0
        """How hard both palms are kept from closing, beyond the squeeze."""
        self.felt_n = np.zeros(3)
        """The force on both palms together, up to a constant."""
        self._wrists: dict[str, Array] = {}
        self._from = self._span = self.q
        self._elapsed_s = self._duration_s = 0.0
        self._rows = np.zeros((2, 6, len(upper)))

    @property
    def moving(self) -> bool:
        return self._elapsed_s < self._duration_s

    def move(self, palms_m: Vec2, half_width_m: float, pitch_rad: float, duration_s: float) -> None:
        goal = self.q.copy()
        goal[self._arms] = self.geometry.solve(self.q[self._arms], palms_m, half_width_m, pitch_rad)
        self._from, self._span, self._elapsed_s, self._duration_s = self.q, goal - self.q, 0.0, duration_s

    def halt(self) -> None:
        self._duration_s, self.dq = 0.0, np.zeros_like(self.q)

    def aim(self) -> tuple[Vec2, float]:
        """Where the targets put the palms, and half their distance apart."""
        left, right = self.geometry.palms(self.q[self._arms])
        return ((left[0] + right[0]) / 2, (left[2] + right[2]) / 2), (left[1] - right[1]) / 2

    def follow(self, dt_s: float) -> None:
        """Along the minimum-jerk path."""
        pace = max(1.0 - abs(self.unborne_n) / self._patience_n, 0.0) if self.patient else 1.0
        self._elapsed_s += pace * dt_s
        x = min(self._elapsed_s / self._duration_s, 1.0)
        self.q = self._from + x**3 * (10.0 - 15.0 * x + 6.0 * x * x) * self._span
        # A speed that followed the pace would chatter through the damping.
        self.dq = (not self.patient) * 30.0 * (x * (1.0 - x)) ** 2 / self._duration_s * self._span

    def listen(self, frame: Frame) -> None:
        if frame.left_wrist and frame.right_wrist:
            self._wrists = {WRISTS[0]: frame.left_wrist.wrench, WRISTS[1]: frame.right_wrist.wrench}

    def soften(self, stiffness_n_per_m: float) -> None:
        """Scale the arms' gains so that the palms give way this easily, up and down."""
        stiffest = sum(1.0 / (rows[2] ** 2 / self._stiff).sum() for rows in self._rows)
        share = np.where(self._own.any(axis=0), min(stiffness_n_per_m / stiffest, 1.0), 1.0)
        self.stiffness, self.damping = share * self._stiff, np.sqrt(share) * self._damped

    def press(self, state: BodyState, shares: tuple[BodyShare, ...], dt_s: float) -> None:
        """The palms exert the squeeze and what they bear, less the weight that the model already holds."""
        body, up = self._body, state.world_from_base[2]
        model, data = body.model, body.data
        data.qpos[BASE_COORDINATES:] = state.q
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        rows = self._rows = np.array([body.jacobian(palm)[:, BASE_DOFS + self._upper] for palm in PALMS])
        across = body.position(PALMS[0]) - body.position(PALMS[1])
        self.half_width_m = float(np.linalg.norm(across)) / 2
        across /= 2 * self.half_width_m
        # Each palm's up, pitch, inward and forward directions, as joint torques.
        basis = np.stack((up @ rows[:, :3], across @ rows[:, 3:], -across @ rows[:, :3], rows[:, 0]), axis=1)
        basis[1, 2] *= -1.0
        own = basis * self._own[:, None]
        # The palm force that explains the servo's torque K·e: (B·K⁻¹·Bᵀ)⁻¹·B·e.
        error = (
            self.q - state.q[self._upper] + self.damping / self.stiffness * (self.dq - state.dq[self._upper])
        )
        compliance = own / self.stiffness @ own.transpose(0, 2, 1) + 1e-9 * np.eye(4)
        sag = np.linalg.solve(compliance, (own @ error)[..., None])[..., 0]
        # The load ties the palms together in pitch. Learning each alone would wind one up against the other.
        sag[:, 1] = sag[:, 1].mean()
        self.blocked_n = float(sag[:, 2].min())
        self.borne += min(self.learning_per_s * dt_s, 0.5) * sag[:, :2]
        self.unborne_n = float(sag[:, 0].sum())
        force = np.outer(self.borne[:, 0], up) + np.outer((-self.squeeze_n, self.squeeze_n), across)
        wrenches = np.stack((force, np.outer(self.borne[:, 1], across)), axis=1)
        for share in shares:
            link = model.body(share.body).id
            point = data.xpos[link] + data.xmat[link].reshape(3, 3) @ share.com_m
            hand = int(link == model.site_bodyid[body.sites[PALMS[1]]])
            held, moment = share.mass_kg * body.gravity_mps2 * up, np.empty(3)
            mujoco.mju_cross(moment, point - body.position(PALMS[hand]), held)
            wrenches[hand] -= (held, moment)
        self.palm_wrenches = (wrenches @ state.world_from_base.T).reshape(2, 6)
        if self._wrists:
            self.felt_n = np.add(*(body.rotation(name) @ wrench[:3] for name, wrench in self._wrists.items()))
        else:
            self.felt_n = -np.array((sag[:, 3].sum(), 0.0, self.unborne_n + self.borne[:, 0].sum()))
