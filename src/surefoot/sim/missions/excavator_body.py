"""The excavator's links, masses and drives, in MuJoCo. Every figure is assumed, for a machine of 2.7 t."""

import cmath
import math
from typing import Any

import mujoco
import numpy as np

from surefoot.autonomy.machines.dig_cycle import BOOM_FOOT_M, BUCKET_WIDTH_M, LINKS_M
from surefoot.autonomy.machines.excavator import HALF_SIZE_M
from surefoot.core.units import Array, Vec2

STEP_S = 0.004
LINK_KG = (170.0, 100.0, 70.0)
RELIEF_NM = (5e3, 25e3, 14e3, 9e3)
"""The torque at which each joint's relief valve opens: swing, boom, stick and bucket."""
RELIEF_RAD = 0.04
"""The error at which a joint reaches that torque."""
LAG_S = 0.12
TRACK_FRICTION = 0.8
GRIP_N_PER_M = 2e5
"""The stiffness of the tracks on the ground, and of the teeth in it, before either slides."""
GRIP_DAMPING_S = 0.03
BASE = 3
"""The base's coordinates are x, y and heading. The joints' follow."""


def excavator_model(gravity_mps2: float = 0.0) -> Any:
    spec = mujoco.MjSpec()
    spec.option.gravity = (0.0, 0.0, -gravity_mps2)
    spec.option.timestep = STEP_S
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.disableflags = mujoco.mjtDisableBit.mjDSBL_CONTACT
    half_x, half_y = HALF_SIZE_M

    def box(body: Any, half_m: tuple[float, ...], centre_m: tuple[float, ...], mass_kg: float) -> None:
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=half_m, pos=centre_m, mass=mass_kg)

    link = spec.worldbody.add_body(name="tracks")
    for axis in ((1, 0, 0), (0, 1, 0)):
        link.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis)
    link.add_joint(axis=(0, 0, 1))
    for side in (-1, 1):
        box(link, (half_x, 0.17, 0.22), (0.0, side * (half_y - 0.17), 0.22), 450.0)
    link = link.add_body()
    joints = [link.add_joint(name="0", axis=(0, 0, 1))]
    box(link, (0.8, 0.65, 0.25), (-0.35, 0.0, 0.72), 1310.0)
    box(link, (0.4, 0.25, 0.45), (0.1, 0.4, 1.4), 150.0)
    foot_m = (BOOM_FOOT_M.real, 0.0, BOOM_FOOT_M.imag)
    for length_m, half_width_m, mass_kg in zip(
        LINKS_M, (0.1, 0.08, BUCKET_WIDTH_M / 2), LINK_KG, strict=True
    ):
        link = link.add_body(pos=foot_m)
        joints.append(link.add_joint(name=str(len(joints)), axis=(0, -1, 0)))
        box(link, (length_m / 2, half_width_m, 0.1), (length_m / 2, 0.0, 0.0), mass_kg)
        foot_m = (length_m, 0.0, 0.0)
    link.add_site(pos=foot_m)
    # τ = K·(command − q − lag·q̇). `ExcavatorBody` keeps the command within the relief torque.
    stiffnesses = np.array(RELIEF_NM) / RELIEF_RAD
    for joint, stiffness in zip(joints, stiffnesses, strict=True):
        spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=stiffness)
    model = spec.compile()
    model.dof_damping[BASE:] = stiffnesses * LAG_S
    return model


class ExcavatorBody:
    """The base moves in the plane, and its tracks slide beyond their friction. Places are x + iy."""

    def __init__(self, gravity_mps2: float, q: Array) -> None:
        self._model = model = excavator_model(gravity_mps2)
        self._data = data = mujoco.MjData(model)
        data.qpos[BASE:] = q
        mujoco.mj_forward(model, data)
        self._bucket = model.nbody - 1
        self._traction_n = TRACK_FRICTION * gravity_mps2 * float(model.body_mass.sum())
        self._tracks = _Grip()
        self._turning = _Grip()
        self._teeth = _Grip()
        self._commanded = np.zeros(2)
        self.force_n = 0.0
        """Of the soil on the teeth, along the ground."""

    @property
    def q(self) -> Array:
        return np.array(self._data.qpos[BASE:])

    @property
    def place_m(self) -> complex:
        return complex(*self._data.qpos[:2])

    @property
    def heading_rad(self) -> float:
        return float(self._data.qpos[2])

    @property
    def rates(self) -> Array:
        """Of the base's coordinates, then of the joints."""
        return np.array(self._data.qvel)

    def advance(self, span_s: float, q: Array, tracks: Vec2, resistance_n: complex, load_kg: float) -> None:
        """`resistance_n` is the most that the soil gives along the ground, plus i times its pull upward with that."""
        model = self._model
        data = self._data
        reach_rad = RELIEF_RAD + LAG_S * np.abs(data.qvel[BASE:])
        for _ in range(round(span_s / STEP_S)):
            data.ctrl[:] = np.clip(q, data.qpos[BASE:] - reach_rad, data.qpos[BASE:] + reach_rad)
            self._commanded += (tracks - self._commanded) * STEP_S / LAG_S
            speed_mps, turn_radps = self._commanded.tolist()
            slip_mps = complex(*data.qvel[:2]) - cmath.rect(speed_mps, self.heading_rad)
            traction_n = self._tracks.force_n(slip_mps, self._traction_n)
            lever_m = HALF_SIZE_M[1]
            turning_n = self._turning.force_n((data.qvel[2] - turn_radps) * lever_m, self._traction_n)
            data.qfrc_applied[:BASE] = (traction_n.real, traction_n.imag, turning_n.real * lever_m)
            self._press_bucket(resistance_n, load_kg)
            mujoco.mj_step(model, data)

    def tipping_share(self) -> float:
        """How far the centre of pressure lies toward the edge of the tracks. Beyond 1 the machine would tip."""
        data = self._data
        mujoco.mj_rnePostConstraint(self._model, data)
        moment, force = np.split(data.cfrc_int[1], 2)
        moment = moment + np.cross(data.subtree_com[1] - data.xpos[1], force)
        centre_m = complex(-moment[1], moment[0]) / max(force[2], 1.0) * cmath.rect(1.0, -self.heading_rad)
        return max(abs(centre_m.real) / HALF_SIZE_M[0], abs(centre_m.imag) / HALF_SIZE_M[1])

    def _press_bucket(self, resistance_n: complex, load_kg: float) -> None:
        model = self._model
        data = self._data
        velocity = np.zeros(6)
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_SITE, 0, velocity, 0)
        cutting_n = self._teeth.force_n(complex(*velocity[3:5]), resistance_n.real)
        self.force_n = abs(cutting_n)
        lift_n = resistance_n.imag * self.force_n / (resistance_n.real or math.inf)
        force = np.array([cutting_n.real, cutting_n.imag, lift_n])
        moment = np.cross(data.site_xpos[0] - data.xipos[self._bucket], force)
        data.xfrc_applied[self._bucket] = (*(force + load_kg * model.opt.gravity), *moment)


class _Grip:
    """Friction as a spring whose anchor slides once the force passes its limit."""

    def __init__(self) -> None:
        self._stretch_m = 0j

    def force_n(self, slip_mps: complex, most_n: float) -> complex:
        self._stretch_m = _within(self._stretch_m + slip_mps * STEP_S, most_n / GRIP_N_PER_M)
        return -_within(GRIP_N_PER_M * (self._stretch_m + GRIP_DAMPING_S * slip_mps), most_n)


def _within(value: complex, most: float) -> complex:
    return value if abs(value) <= most else value * most / abs(value)
