"""The two arms of any described humanoid: their joints, their size, and their inverse kinematics."""

import itertools

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.robot import Robot
from surefoot.core.units import Array, Vec2
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body

PALMS = ("left_palm", "right_palm")
WRISTS = ("left_wrist", "right_wrist")

# Shares of the arm's length.
PICK_AHEAD = 0.56
PICK_BELOW_SHOULDER = 0.48
CLOSEST_AHEAD = 0.29
CARRY_BELOW_SHOULDER = 0.55
OFFER_AHEAD = 0.68

TURN_WEIGHTS_M = np.array((0.002, 0.3, 0.002))
"""What a radian of roll, pitch and yaw counts for. An arm with four joints can only choose its pitch."""
SQUEEZE_SHARE = 0.85
"""The share of a drive's torque that may squeeze. The rest is for the weight, and for holding the pose."""
DAMPING = 1e-4
LIMIT_MARGIN_RAD = 0.03


class ArmGeometry:
    """Positions are in the base frame, with any waist joints at zero."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        if robot.hands is None:
            raise InputError("this robot has no hands to carry with", "Describe 'hands'.", robot.name)
        self._body = body = Body(robot, gravity_mps2)
        model = body.model
        data = body.data
        data.qpos[:BASE_COORDINATES] = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
        body.place()
        # An arm is the joints on the way to one palm alone. Those on the way to both are the waist.
        left, right = (body.chain(palm) for palm in PALMS)
        self.chains = ([j for j in left if j not in right], [j for j in right if j not in left])
        if min(map(len, self.chains)) < 4:
            cause = "each arm needs four joints or more to hold a load level"
            raise InputError(cause, "Check the links that 'hands' names.", robot.name, "hands")
        self.joints = np.array(self.chains[0] + self.chains[1])
        self.trunk: int = model.body_parentid[model.jnt_bodyid[self.chains[0][0] + 1]]
        self.has_waist = any(abs(data.xaxis[j + 1, 2]) > 0.9 for j in left if j in right)
        self.sprung_kg = float(model.body_subtreemass[model.jnt_bodyid[self.chains[0][0] + 1]])
        """Half of both arms: what moves with the palms when they give way."""
        points = np.array([*data.xanchor[np.array(self.chains[0]) + 1], body.position(PALMS[0])])
        self.length_m = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
        self.shoulder_height_m = float(points[0, 2])
        self.open_half_width_m = float(points[:, 1].max()) + 0.02 * self.length_m
        self.trunk_front_m = self._front_m()
        self.pick_m = self._place(PICK_AHEAD, PICK_BELOW_SHOULDER)
        """Where a load is taken, weighed and set down: ahead, then above."""
        self.closest_m = self._place(CLOSEST_AHEAD, CARRY_BELOW_SHOULDER)
        """As close and low as the palms come with the load clear of the thighs."""
        self.offer_m = self._place(OFFER_AHEAD, PICK_BELOW_SHOULDER)
        self._level = [body.rotation(palm) for palm in PALMS]
        limited = model.jnt_limited[self.joints + 1, None].astype(bool)
        inset = model.jnt_range[self.joints + 1] + (LIMIT_MARGIN_RAD, -LIMIT_MARGIN_RAD)
        self._range = np.where(limited, inset, (-np.inf, np.inf)).T
        self.open_q = self.solve(
            data.qpos[BASE_COORDINATES + self.joints], self.pick_m, self.open_half_width_m
        )
        self._pose(self.open_q)
        # A squeeze F needs the torque lever·F of each joint, so the weakest joint sets the limit.
        levers_m = np.abs(np.add(*(body.jacobian(palm)[1] for palm in PALMS))[BASE_DOFS + self.joints])
        strongest_n = float((body.torque_limits_nm[self.joints] / np.maximum(levers_m, 1e-6)).min())
        self.grip_limit_n = min(robot.hands.grip_limit_n, SQUEEZE_SHARE * strongest_n)
        """The hands' own, or what the arms' drives can press if that is less."""

    def solve(
        self, q: Array, palms_m: Vec2, half_width_m: float, pitch_rad: float = 0.0, steps: int = 30
    ) -> Array:
        """Joint angles near `q` that bring the palms to a place (ahead, above), this far either side of the middle.

        A positive pitch tips the palms down. Each step is damped least squares, Δq = (JᵀJ + λ·1)⁻¹·Jᵀ·e, on the
        error e in position and weighted turn, and is cut to 0.3 rad.
        """
        body = self._body
        cos = np.cos(pitch_rad)
        sin = np.sin(pitch_rad)
        pitched = np.array(((cos, 0.0, sin), (0.0, 1.0, 0.0), (-sin, 0.0, cos)))
        weights = np.tile(np.concatenate((np.ones(3), TURN_WEIGHTS_M)), 2)
        for _ in range(steps):
            self._pose(q)
            errors = []
            for palm, level, sign in zip(PALMS, self._level, (1.0, -1.0), strict=True):
                turn = pitched @ level @ body.rotation(palm).T
                errors.append(np.array((palms_m[0], sign * half_width_m, palms_m[1])) - body.position(palm))
                # The skew part of a rotation matrix is its axis times the sine of its angle.
                errors.append(0.5 * (turn - turn.T)[(2, 0, 1), (1, 2, 0)])
            rows = np.vstack([body.jacobian(palm) for palm in PALMS])[:, BASE_DOFS + self.joints]
            rows *= weights[:, None]
            normal = rows.T @ rows + DAMPING * np.eye(len(q))
            step = np.linalg.solve(normal, rows.T @ (weights * np.concatenate(errors)))
            size = np.abs(step).max()
            q = np.clip(q + step * (0.3 / max(size, 0.3)), *self._range)
            if size < 1e-4:
                break
        return q

    def palms(self, q: Array) -> tuple[Array, Array]:
        """The left and right palms' positions at these arm angles."""
        self._pose(q)
        return self._body.position(PALMS[0]), self._body.position(PALMS[1])

    def _pose(self, q: Array) -> None:
        body = self._body
        body.data.qpos[BASE_COORDINATES + self.joints] = q
        mujoco.mj_kinematics(body.model, body.data)
        mujoco.mj_comPos(body.model, body.data)

    def _place(self, ahead: float, below: float) -> Vec2:
        """A place given in shares of the arm's length, ahead and below the shoulder, as metres ahead and above the
        base.
        """
        return (ahead * self.length_m, self.shoulder_height_m - below * self.length_m)

    def _front_m(self) -> float:
        """The foremost point of the trunk's shapes, or a fifth of the arm where it has none."""
        model = self._body.model
        data = self._body.data
        signs = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
        fronts = [
            data.geom_xpos[geom, 0] + ((box[:3] + signs * box[3:]) @ data.geom_xmat[geom, :3]).max()
            for geom, box in enumerate(model.geom_aabb)
            if model.geom_bodyid[geom] == self.trunk
        ]
        return float(max(fronts, default=0.2 * self.length_m))
