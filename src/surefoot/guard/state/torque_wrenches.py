"""What the ground exerts on each sole, from the leg's joint torques."""

import math
from typing import Any

import mujoco
import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import point_velocity, put, sub, take, unrotate
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state import leg_model
from surefoot.guard.state.leg_model import TERMS, DriveFit, direction, learn, link_torque, torque_variance

SMOOTHING_S = 0.005
"""Accelerations come from differences, so what rests on them is low-passed twice with this time constant.

The filter is linear on purpose. A motor that crosses its gearbox's play seems to throw the whole leg one way and
then back, which reads as hundreds of newtons, and only a linear filter lets the two cancel.
"""
CLEAR_M = 0.012
SWINGING_MPS = 0.1
LIGHT_SHARE = 0.25
"""A foot is in the air when it is `CLEAR_M` above the other, moves this fast, and bears under this share."""
AIRBORNE_S = 0.03
"""It must have been so for this long, by when the filter has forgotten its stance."""

_RESIDUAL = TERMS
"""A joint's filtered signals are the terms of `leg_model`, then its residual."""


class TorqueWrenches:
    """Solves Jᵀ·w = M·q̈ + h − τ for the ground's wrench w, over each leg's joints.

    J is the sole's Jacobian, M the mass matrix, h gravity and the Coriolis terms, and τ the torque that reaches the
    links. The base's acceleration comes from the filter. `wrenches` has a row for each sole, in its frame.
    """

    def __init__(self, body: Body) -> None:
        self.wrenches = np.full((2, 6), math.nan)
        self.sigma_support_n = 0.0
        self._body = body
        self._sites = [body.sites[sole] for sole in SOLES]
        self._last_ns: int | None = None
        self._last_qvel = np.zeros(body.model.nv)
        self._needed = np.zeros(body.model.nv)
        self._jacobians = np.zeros((2, 6, body.model.nv))
        self._rows = [(each[:3], each[3:]) for each in self._jacobians]
        self._legs = legs = np.array([body.chain(sole) for sole in SOLES])
        self._signals = np.full((*legs.shape, 2, TERMS + 1), math.nan)
        sigmas = leg_model.first_sigmas(body)
        errors = np.zeros((*legs.shape, TERMS))
        covariances = np.tile(np.diag(sigmas**2), (*legs.shape, 1, 1))
        data = body.data
        imu = body.sites["imu"]
        carried = (data.site_xpos[imu], data.cvel[body.model.site_bodyid[imu]], data.subtree_com[body.base])
        self._base = (*carried, np.zeros(3), body.gravity_mps2, data.qvel, data.qacc)
        self._filtering = (
            legs,
            leg_model.drive_constants(body),
            self._needed,
            data.qvel,
            data.qacc,
            self._signals,
        )
        soles = (self._jacobians, np.array(self._sites))
        self._solving = (
            legs,
            self._signals,
            errors,
            covariances,
            *soles,
            data.site_xmat,
            np.zeros((6, 8)),
            self.wrenches,
        )
        motion = (*soles, data.site_xpos, data.qvel, self.wrenches)
        self._learning = (self._signals, errors, covariances, sigmas, *motion, np.zeros(2))

    def fits(self) -> tuple[DriveFit, ...]:
        """A residual of θ·sign(q̇) means that the model's friction is θ too high, and likewise for the rest."""
        _, errors, covariances, *_ = self._learning
        constants = leg_model.drive_constants(self._body)
        fits = []
        for (foot, place), joint in np.ndenumerate(self._legs):
            values = constants[:, joint] - errors[foot, place, 1:]
            sigmas = np.sqrt(covariances[foot, place].diagonal()[1:3])
            fits.append(DriveFit(self._body.joint_names[joint], *values.tolist(), *sigmas.tolist()))
        return tuple(fits)

    def update(self, t_ns: int, torque_nm: Array | None, specific_force: Array) -> None:
        """Call with the body posed in the world. `specific_force` is the IMU's, in the world."""
        body = self._body
        model = body.model
        data = body.data
        step_s = (t_ns - self._last_ns) / NS_PER_S if self._last_ns is not None else math.inf
        if step_s <= 0.0:
            return
        data.qacc[:] = (data.qvel - self._last_qvel) / step_s
        self._last_ns = t_ns
        self._last_qvel[:] = data.qvel
        _accelerate_base(*self._base, specific_force, step_s)
        if torque_nm is None:
            self.wrenches[:] = math.nan
            self._signals[:] = math.nan
            return
        mujoco.mj_rne(model, data, 1, self._needed)
        for rows, site in zip(self._rows, self._sites, strict=True):
            mujoco.mj_jacSite(model, data, *rows, site)
        _filter(*self._filtering, torque_nm, step_s)
        self.sigma_support_n = _solve(*self._solving)
        _learn_in_the_air(*self._learning, body.mass_kg * body.gravity_mps2, step_s)


@lean_kernel
def _accelerate_base(
    imu: Array,
    link_velocity: Array,
    origin: Array,
    before: Array,
    gravity: float,
    qvel: Array,
    qacc: Array,
    specific_force: Array,
    step_s: float,
) -> None:
    """The base's acceleration is the IMU's, less the change in the IMU's velocity about the base."""
    about = sub(point_velocity(link_velocity, take(origin, 0), take(imu, 0)), take(qvel, 0))
    for axis in range(3):
        qacc[axis] = specific_force[axis] - (about[axis] - before[axis]) / step_s
    qacc[2] -= gravity
    put(before, 0, about)


@lean_kernel
def _filter(
    legs: Any,
    drives: Array,
    needed: Array,
    qvel: Array,
    qacc: Array,
    signals: Array,
    torque: Array,
    step_s: float,
) -> None:
    """Low-pass each leg joint's residual, which is the ground's doing, and the terms of its model error alike."""
    for foot in range(2):
        for place in range(legs.shape[1]):
            joint = legs[foot, place]
            rate = qvel[BASE_DOFS + joint]
            acceleration = qacc[BASE_DOFS + joint]
            residual = needed[BASE_DOFS + joint] - link_torque(
                drives, joint, torque[joint], rate, acceleration
            )
            raw = (1.0, direction(rate), acceleration, rate, residual)
            stages = signals[foot, place]
            goes_on = math.isfinite(stages[1, _RESIDUAL] + step_s)
            share = step_s / (step_s + SMOOTHING_S)
            for term in range(TERMS + 1):
                first = stages[0, term] + share * (raw[term] - stages[0, term]) if goes_on else raw[term]
                stages[1, term] = stages[1, term] + share * (first - stages[1, term]) if goes_on else first
                stages[0, term] = first


@lean_kernel
def _unexplained_nm(signals: Array, errors: Array) -> float:
    """One joint's filtered residual, less the model error that has been learnt."""
    left = signals[_RESIDUAL]
    for term in range(TERMS):
        left -= errors[term] * signals[term]
    return float(left)


@lean_kernel
def _solve(
    legs: Any,
    signals: Array,
    errors: Array,
    covariances: Array,
    jacobians: Array,
    sites: Any,
    site_xmat: Array,
    system: Array,
    out: Array,
) -> float:
    """(J·Jᵀ + λ)·w = J·residual, for each foot.

    Returns the σ of ΣF_z from each joint's σ_τ: √Σ(σ_τ·∂F_z/∂τ)², with ∂F_z/∂τ = Jᵀ·(J·Jᵀ + λ)⁻¹·ẑ.
    """
    variance = 0.0
    for foot in range(2):
        jacobian = jacobians[foot]
        system[:] = 0.0
        system[2, 7] = 1.0
        for place in range(legs.shape[1]):
            dof = BASE_DOFS + legs[foot, place]
            residual = _unexplained_nm(signals[foot, place, 1], errors[foot, place])
            for i in range(6):
                for j in range(7):
                    system[i, j] += jacobian[i, dof] * (jacobian[j, dof] if j < 6 else residual)
        for i in range(6):
            # A straight knee cannot feel force along the leg; λ keeps that from blowing up.
            system[i, i] += 1e-6
        # Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero.
        for pivot in range(6):
            for i in range(6):
                factor = system[i, pivot] / system[pivot, pivot] if i != pivot else 0.0
                for j in range(pivot, 8):
                    system[i, j] -= factor * system[pivot, j]
        wrench = out[foot]
        for i in range(6):
            wrench[i] = system[i, 6] / system[i, i]
        put(wrench, 0, unrotate(site_xmat[sites[foot]], take(wrench, 0)))
        put(wrench, 3, unrotate(site_xmat[sites[foot]], take(wrench, 3)))
        for place in range(legs.shape[1]):
            slope = 0.0
            for i in range(6):
                slope += jacobian[i, BASE_DOFS + legs[foot, place]] * system[i, 7] / system[i, i]
            variance += slope**2 * torque_variance(covariances[foot, place], signals[foot, place, 1, 1])
    return math.sqrt(variance)


@lean_kernel
def _learn_in_the_air(
    signals: Array,
    errors: Array,
    covariances: Array,
    sigmas: Array,
    jacobians: Array,
    sites: Any,
    site_xpos: Array,
    qvel: Array,
    wrenches: Array,
    airborne_s: Array,
    weight_n: float,
    step_s: float,
) -> None:
    for foot in range(2):
        speed_squared = 0.0
        for axis in range(3):
            velocity = 0.0
            for dof in range(len(qvel)):
                velocity += jacobians[foot, axis, dof] * qvel[dof]
            speed_squared += velocity**2
        clear = site_xpos[sites[foot], 2] - site_xpos[sites[1 - foot], 2] > CLEAR_M
        light = abs(wrenches[foot, 2]) < LIGHT_SHARE * weight_n
        in_the_air = clear and light and speed_squared > SWINGING_MPS**2 and step_s < AIRBORNE_S * 4
        airborne_s[foot] = airborne_s[foot] + step_s if in_the_air else 0.0
        if airborne_s[foot] > AIRBORNE_S:
            for place in range(signals.shape[1]):
                terms = signals[foot, place, 1]
                unexplained_nm = _unexplained_nm(terms, errors[foot, place])
                learn(errors[foot, place], covariances[foot, place], terms, unexplained_nm, sigmas, step_s)
