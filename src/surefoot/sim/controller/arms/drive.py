"""The arms as one impedance: they move smoothly, squeeze, and learn the load's weight from their sag."""

import math

import mujoco
import numpy as np

from surefoot.core.frame import Frame, WrenchSample
from surefoot.core.records.payload import BodyShare
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import Array, Vec2
from surefoot.guard.physics.model.arms import PALMS, WRISTS, ArmGeometry
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body
from surefoot.sim.controller.arms import press
from surefoot.sim.controller.arms.command import upper_joints
from surefoot.sim.controller.arms.rest import stiff_gains

PATIENCE = 0.025
"""Of the robot's weight: the most that the legs are given before they have been told of it."""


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
        self.turning_radps = 0.0
        """How fast the left palm turned at the last `press`."""
        self._to_palm = np.array(body.chain(PALMS[0]))
        self._heard: tuple[WrenchSample, ...] = ()
        self._felt: tuple[WrenchSample, ...] = ()
        self._sag = np.zeros((2, 4))
        self._from = self._span = self.q
        self._elapsed_s = self._duration_s = 0.0
        self._lifts = np.zeros((2, len(upper)))
        self._shares: tuple[BodyShare, ...] = ()
        self._held = np.zeros((0, 6))
        data, palms = body.data, np.array([body.sites[palm] for palm in PALMS])
        moves = np.array([[joint in body.chain(palm) for joint in upper] for palm in PALMS])
        motion = (data.site_xpos, data.cdof, data.subtree_com[body.base])
        self._sagging = (palms, self._upper, moves, self._own, *motion, self._lifts)
        self._exerting = (palms, data.site_xpos, data.xpos, data.xmat)
        self._joints = data.qpos[BASE_COORDINATES:]

    @property
    def felt_n(self) -> Array:
        """The force on both palms together at the last `press`, up to a constant."""
        if not self._felt:
            upward_n = self.unborne_n + self.borne[:, 0].sum()
            return -np.array((self._sag[:, press.FORWARD].sum(), 0.0, upward_n))
        left, right = (
            self._body.rotation(name) @ sample.wrench[:3]
            for name, sample in zip(WRISTS, self._felt, strict=True)
        )
        total: Array = left + right
        return total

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
            self._heard = (frame.left_wrist, frame.right_wrist)

    def soften(self, stiffness_n_per_m: float) -> None:
        """Scale the arms' gains so that the palms give way this easily, up and down."""
        stiffest = sum(1.0 / (lifts**2 / self._stiff).sum() for lifts in self._lifts)
        share = np.where(self._own.any(axis=0), min(stiffness_n_per_m / stiffest, 1.0), 1.0)
        self.stiffness, self.damping = share * self._stiff, np.sqrt(share) * self._damped

    def press(self, state: BodyState, shares: tuple[BodyShare, ...], dt_s: float) -> None:
        """The palms exert the squeeze and what they bear, less the weight that the model already holds."""
        body, rotation = self._body, state.world_from_base.ravel()
        self._joints[:] = state.q
        mujoco.mj_kinematics(body.model, body.data)
        mujoco.mj_comPos(body.model, body.data)
        turning = state.dq[self._to_palm] @ body.data.cdof[BASE_DOFS + self._to_palm, :3]
        self.turning_radps = math.hypot(*(turning + state.angular_velocity_radps))
        servo = (self.q, self.dq, self.stiffness, self.damping)
        sag, across, self.half_width_m = press.sag(*self._sagging, rotation, state.q, state.dq, *servo)
        self._sag, self._felt = sag, self._heard
        left, right = sag.tolist()
        self.blocked_n = min(left[press.INWARD], right[press.INWARD])
        self.unborne_n = left[press.UP] + right[press.UP]
        if shares is not self._shares:
            self._shares, self._held = shares, np.array([*map(self._row, shares)]).reshape(-1, 6)
        learnt = min(self.learning_per_s * dt_s, 0.5)
        self.palm_wrenches = press.exerted(
            *self._exerting, self._held, self.borne, sag, learnt, self.squeeze_n, across, rotation
        )

    def _row(self, share: BodyShare) -> tuple[float, ...]:
        body = self._body
        link = body.model.body(share.body).id
        hand = link == body.model.site_bodyid[body.sites[PALMS[1]]]
        return (float(hand), link, share.mass_kg * body.gravity_mps2, *share.com_m)
