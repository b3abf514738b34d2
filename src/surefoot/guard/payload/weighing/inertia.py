"""A load's own inertia: from excitation where that gives a physical one, else the container's bound."""

from dataclasses import replace

import numpy as np

from surefoot.core.records.payload import Inertia, PayloadIdentity
from surefoot.core.units import SIGMAS, Array, Vec3
from surefoot.guard.payload.weighing.centre_of_mass import as_vector
from surefoot.guard.payload.weighing.load_fit import fit_load
from surefoot.guard.payload.weighing.readings import Channels, Readings
from surefoot.guard.payload.weighing.rigid_wrench import INERTIA_INDEX

ENTRIES = ((0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2))
"""The rows and columns of a tensor's six entries: xx, yy, zz, xy, xz, yz."""
SEEN_WITHIN = 0.25
"""An entry is unseen if its σ exceeds this share of the mean principal moment."""
MOTION_ERROR = 0.03
"""Filtering and differencing leave angular acceleration this uncertain, however long the excitation."""
ALPHA_SEEN_RADPS2 = 1.0
"""The least angular acceleration about every axis. Less than this may be noise, which fakes excitation."""


def bounding_inertia(mass_kg: float, bbox_m: Vec3) -> Vec3:
    """The most inertia that a container of size (x, y, z) allows, with all its mass in the corners.

    I_xx = m·(y² + z²)/4
    """
    squares = np.square(bbox_m)
    return as_vector(max(mass_kg, 0.0) * (squares.sum() - squares) / 4)


def is_physical(inertia: Array) -> bool:
    """Some distribution of mass has this tensor: no principal moment exceeds the sum of the others."""
    moments = np.linalg.eigvalsh(inertia)
    return bool(moments[0] > 0 and moments[2] <= moments[0] + moments[1])


def excited_inertia(motion: Readings, channels: Channels, shared: Array) -> tuple[Inertia, Inertia] | None:
    """The inertia about the centre of mass, and its σ, from a fit of all ten parameters."""
    alpha = motion.regressor[:, (3, 4, 5), (4, 5, 6)]
    if len(motion) < 10 or np.linalg.eigvalsh(alpha.T @ alpha / len(motion))[0] < ALPHA_SEEN_RADPS2**2:
        return None
    moving = np.abs(motion.value - motion.value.mean(axis=0)).mean(axis=0)
    fit = fit_load(motion, replace(channels, floor=np.hypot(channels.floor, MOTION_ERROR * moving)), shared)
    mass = fit.parameters[0]
    if not (fit.explained and mass > SIGMAS * np.sqrt(fit.covariance[0, 0])):
        return None
    inertia = _about_centre(fit.parameters)
    # The fit's covariance is carried through the parallel-axis theorem by finite differences.
    slopes = np.array([_about_centre(fit.parameters + step) - inertia for step in 1e-6 * np.eye(10)]) / 1e-6
    size = inertia[:3].mean()
    sigma = np.sqrt(np.diag(slopes.T @ fit.covariance @ slopes) + (MOTION_ERROR * size) ** 2)
    if not (is_physical(inertia[INERTIA_INDEX]) and sigma.max() < SEEN_WITHIN * size):
        return None
    return tuple(inertia.tolist()), tuple(sigma.tolist())


def _about_centre(parameters: Array) -> Array:
    """The inertia about the centre of mass, I_c = I − (h·h·1 − h·hᵀ)/m, from mass m and first moment h."""
    mass = parameters[0]
    first = parameters[1:4]
    result: Array = parameters[4:] - ((first @ first * np.eye(3) - np.outer(first, first)) / mass)[ENTRIES]
    return result


def own_inertia(identity: PayloadIdentity) -> Array:
    """The best guess, about the centre of mass: the measured six, else those of a container filled evenly."""
    if identity.inertia_kgm2:
        return np.array(identity.inertia_kgm2)
    # An evenly filled box has a third of the inertia of one with its mass in the corners.
    evenly = bounding_inertia(identity.mass_kg / 3, identity.bbox_m or (0.0, 0.0, 0.0))
    return np.array([*evenly, 0.0, 0.0, 0.0])


def load_parameters(identity: PayloadIdentity) -> tuple[Array, Array]:
    """The ten parameters of an identified load, and the root of the first four's covariance."""
    mass = identity.mass_kg
    centre = np.nan_to_num(identity.com_m)
    moved = mass * (centre @ centre * np.eye(3) - np.outer(centre, centre))[ENTRIES]
    root = np.zeros((4, 4))
    root[:, 0] = identity.sigma_mass * np.array([1.0, *centre])
    root[1:, 1:] = mass * np.linalg.cholesky(np.nan_to_num(identity.com_covariance) + 1e-12 * np.eye(3))
    return np.array([mass, *(mass * centre), *(own_inertia(identity) + moved)]), root
