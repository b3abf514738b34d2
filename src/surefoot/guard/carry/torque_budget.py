"""Whether a carry fits inside the torque that the drives are allowed."""

import numpy as np

from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body
from surefoot.guard.physics.model.stance import SOLES


def stance_use(body: Body, peak_factor: float) -> Array:
    """The share of each joint's limit that one leg needs to bear the loaded body in this pose.

    The torque is τ = Jᵀ·m·g, with J the sole's vertical Jacobian, times `peak_factor` for walking.
    """
    torque_nm = np.zeros(len(body.joint_names))
    for sole in SOLES:
        chain = np.array(body.chain(sole))
        torque_nm[chain] = body.jacobian(sole)[2, BASE_DOFS + chain] * body.mass_kg * body.gravity_mps2
    use: Array = peak_factor * np.abs(torque_nm) / body.torque_limits_nm
    return use


def overdrawn_joint(use: Array, derate: Array, torque_scale: float) -> int | None:
    """The joint that is furthest over what its derate and the torque scale leave it, or None if all fit.

    A scale over 1 grants nothing more, and one that is NaN grants nothing.
    """
    spare = (min(torque_scale, 1.0) if torque_scale > 0.0 else 0.0) * derate - use
    return None if (spare >= 0.0).all() else int(np.nan_to_num(spare, nan=-np.inf).argmin())
