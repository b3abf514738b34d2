"""Fits a load together with a fixed arm's friction, so that the one is not taken for the other.

Each joint's drive reports

    effort = c·(needed + design·φ) + f·sign(q̇) + s·|needed + design·φ|·sign(q̇) + b·q̇ + I·q̈ + offset

φ is the load's mass and first moment. The scale c is near 1 for a torque, and unknown for a current. The empty log
shares every constant with the loaded one, apart from a small change in the friction and the offset.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from surefoot.analysis.weigh.fixed_arm import ArmBlocks
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity, WeighingSource
from surefoot.core.units import SIGMAS, Array, to_ns
from surefoot.guard.payload.weighing.centre_of_mass import as_axis, as_vector, centre_of_mass

LOAD = slice(0, 4)
TOOL = slice(4, 8)
"""The unknowns start with the load's four, and four for what the model's tool lacks. Each joint's follow."""
SCALE, FRICTION, SHARE, DAMPING, INERTIA, OFFSET, WARMED, DRIFTED = range(8)
ANY_LOAD = np.array((100.0, 10.0, 10.0, 10.0))
MODEL_ERROR = 0.03
"""The σ of a reported torque's scale, and of the model's masses, which are the standard for a current."""
WARMING = 0.1
"""The σ of the change in friction from the empty log to the loaded one, as a share of it."""
LASTING_S = 1.0
"""What the fit leaves unexplained is taken to last this long at least, so a denser log gives no smaller σ."""
MISFIT = 3.0
"""A load that leaves this many times the empty arm's misfit did not ride rigidly."""
ROUNDS = 8


class _Fit(NamedTuple):
    unknowns: Array
    covariance: Array
    misfits: list[Array]
    """For each log, each joint's root mean square while it moved."""


def weigh_fixed_arm(
    loaded: ArmBlocks, empty: ArmBlocks | None, tool: str, most_sigma_kg: float
) -> PayloadIdentity:
    fit = _fit([loaded, empty] if empty else [loaded])
    load = fit.unknowns[LOAD]
    mass_kg = load.item(0)
    sigma_kg = math.hypot(math.sqrt(fit.covariance[0, 0]), MODEL_ERROR * mass_kg * loaded.is_current)
    known = {"source": WeighingSource.JOINT_TORQUE, "com_frame": tool, "t_end_ns": to_ns(loaded.t_s[-1])}

    def refusal(verdict: IdentityVerdict, reason: str) -> PayloadIdentity:
        return PayloadIdentity(verdict=verdict, reason=reason, **known)  # type: ignore[arg-type]

    scales = np.abs(fit.unknowns[TOOL.stop :].reshape(-1, 8)[:, SCALE])
    explained = MODEL_ERROR * scales * np.sqrt(np.mean((loaded.design @ load) ** 2, axis=0))
    if empty and np.median(fit.misfits[0] / (MISFIT * fit.misfits[1] + explained + 1e-9)) > 1.0:
        reason = "No rigid load explains the loaded log. The load moved, or the arm touched something."
        return refusal(IdentityVerdict.INCONSISTENT, reason)
    if mass_kg < -4.0 * sigma_kg:
        reason = f"The load pulls upward ({mass_kg:.2f} kg): the logs are swapped, or the arm's base is not upright."
        return refusal(IdentityVerdict.INCONSISTENT, reason)
    if not sigma_kg <= max(most_sigma_kg, SIGMAS * MODEL_ERROR * mass_kg):
        reason = (
            f"Friction hides the mass: σ is {sigma_kg:.1f} kg. Move the shoulder and the elbow both ways, "
            "and give --empty with the same moves."
        )
        return refusal(IdentityVerdict.UNKNOWN, reason)
    centre = centre_of_mass(load, fit.covariance[LOAD, LOAD], None)
    x, y, z = map(as_vector, centre.covariance)
    reason = "A rigid load and the joints' friction explain the log."
    placed = {
        "com_m": as_vector(centre.position_m),
        "sigma_com": as_vector(np.sqrt(centre.covariance.diagonal())),
        "com_covariance": (x, y, z),
    }
    if len(centre.unseen):
        reason += " Its centre of mass is not resolved: it is too light, or the wrist was not turned."
        placed = {"unseen_axis": as_axis(centre.unseen[-1])}
    return PayloadIdentity(
        verdict=IdentityVerdict.IDENTIFIED,
        reason=reason,
        mass_kg=max(mass_kg, 0.0),
        sigma_mass=sigma_kg,
        **known,  # type: ignore[arg-type]
        **placed,  # type: ignore[arg-type]
    )


def _fit(logs: Sequence[ArmBlocks]) -> _Fit:
    """Gauss-Newton with priors. Each round takes its weights from the last one's misfit and friction."""
    loaded = logs[0]
    joints = loaded.effort.shape[1]
    size = np.sqrt(np.mean(np.vstack([log.effort for log in logs]) ** 2, axis=0)) + 1e-9
    first = np.zeros((joints, 8))
    first[:, SCALE] = 1.0
    if loaded.is_current:
        first[:, SCALE] = _first_scales(logs[-1])
    expected = np.concatenate((np.zeros(TOOL.stop), first.ravel()))
    unknowns = expected
    misfits = [0.1 * size for _ in logs]
    friction = 0.1 * size
    for _ in range(ROUNDS):
        prior = np.tile(10.0 * size[:, None], 8)
        prior[:, SCALE] = 3.0 * np.abs(first[:, SCALE]).max() if loaded.is_current else MODEL_ERROR
        prior[:, SHARE] = 0.1 * np.abs(first[:, SCALE]).max()
        prior[:, OFFSET] = 0.1 * size + friction
        prior[:, WARMED] = WARMING * friction
        prior[:, DRIFTED] = WARMING * friction + 0.5 * misfits[-1]
        tool = ANY_LOAD * (0.02 if len(logs) == 2 else 1e-9)
        information = np.diag(np.concatenate((ANY_LOAD, tool, prior.ravel())) ** -2.0)
        pull = information @ (expected - unknowns)
        for index, log in enumerate(logs):
            residual, slopes = _linearised(log, unknowns, is_loaded=index == 0)
            weights = _weights(log, misfits[index], friction, unknowns)
            information += np.einsum("nj,nja,njb->ab", weights, slopes, slopes, optimize=True)
            pull += np.einsum("nj,nja->a", weights * residual, slopes)
        covariance = np.linalg.inv(information)
        unknowns = unknowns + covariance @ pull
        for index, log in enumerate(logs):
            residual, _ = _linearised(log, unknowns, is_loaded=index == 0)
            moving = 1.0 - log.resting + 1e-3
            misfits[index] = np.sqrt((moving * residual**2).sum(axis=0) / moving.sum(axis=0)) + 1e-3 * size
        # A joint that never moved has not shown its friction, so the doubt of that counts as friction.
        own = np.s_[TOOL.stop + FRICTION :: 8]
        friction = np.abs(unknowns[own]) + np.minimum(np.sqrt(covariance.diagonal()[own]), 0.2 * size)
    return _Fit(unknowns, covariance, misfits)


def _first_scales(empty: ArmBlocks) -> Array:
    """Amperes for each N·m. A joint that bears no weight starts from the others'."""
    power = (empty.needed_nm**2).sum(axis=0)
    own = (empty.effort * empty.needed_nm).sum(axis=0) / (power + 1e-9)
    scales: Array = np.where(power > 0.01 * power.max(), own, own[power.argmax()])
    return scales


def _linearised(log: ArmBlocks, unknowns: Array, is_loaded: bool) -> tuple[Array, Array]:
    """What is left of each effort, and its slope against each unknown."""
    count, joints = log.effort.shape
    constants = unknowns[TOOL.stop :].reshape(joints, 8)
    torque_nm = log.needed_nm + log.design @ (unknowns[TOOL] + is_loaded * unknowns[LOAD])
    ones = np.ones_like(torque_nm)
    rubbing = (log.turning, np.abs(torque_nm) * log.turning, log.rate_radps, log.acceleration_radps2, ones)
    terms = np.stack((torque_nm, *rubbing, is_loaded * log.turning, is_loaded * ones), axis=2)
    by_torque = constants[:, SCALE] + constants[:, SHARE] * np.sign(torque_nm) * log.turning
    by_load = by_torque[:, :, None] * log.design
    own = (terms[:, :, None, :] * np.eye(joints)[:, :, None]).reshape(count, joints, -1)
    slopes = np.concatenate((is_loaded * by_load, by_load, own), axis=2)
    return log.effort - (terms * constants).sum(axis=2), slopes


def _weights(log: ArmBlocks, misfit: Array, friction: Array, unknowns: Array) -> Array:
    """1/variance. A resting joint holds an unknown part of its friction for the whole rest, which so counts once."""
    share = np.abs(unknowns[TOOL.stop + SHARE :: 8])
    held = (friction + share * np.abs(log.needed_nm)) * log.resting
    blocks_alike = max(LASTING_S / float(np.median(np.diff(log.t_s))), 1.0)
    weights: Array = 1.0 / (blocks_alike * misfit**2 + log.resting.sum(axis=0) * held**2)
    return weights
