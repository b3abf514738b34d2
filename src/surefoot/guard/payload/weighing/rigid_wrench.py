"""The wrench of a rigid load, and how wrenches change frame. Every function takes stacks.

A wrench is force, then moment. A load's ten parameters φ are its mass m, its first moment h = m·c, and
its inertia about the frame's origin (xx, yy, zz, xy, xz, yz).
"""

import numpy as np

from surefoot.core.units import Array

_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)
INERTIA_INDEX = np.array([[0, 3, 4], [3, 1, 5], [4, 5, 2]])
"""Where each entry of the inertia tensor stands among the six."""
_INERTIA = np.eye(6)[INERTIA_INDEX].reshape(3, 18)


def skew(vector: Array) -> Array:
    """[v], with [v]·u = v × u."""
    return (vector @ _CROSS).reshape(*vector.shape, 3)


def regressor(accel_mps2: Array, omega_radps: Array, alpha_radps2: Array) -> Array:
    """Y in w = Y·φ, the wrench that the load exerts on what holds it.

    F = −(m·a + α × h + ω × (ω × h)) and M = −(h × a + I·α + ω × I·ω), where a is the specific force
    of the frame's origin, ω its angular velocity and α its angular acceleration.
    """
    lead = accel_mps2.shape[:-1]
    turning = skew(omega_radps)
    result = np.zeros((*lead, 6, 10))
    result[..., :3, 0] = -accel_mps2
    result[..., :3, 1:4] = -skew(alpha_radps2) - turning @ turning
    result[..., 3:, 1:4] = skew(accel_mps2)
    spun = turning @ (omega_radps @ _INERTIA).reshape(*lead, 3, 6)
    result[..., 3:, 4:] = -(alpha_radps2 @ _INERTIA).reshape(*lead, 3, 6) - spun
    return result


def sensor_from_grasp(position_m: Array, grasp_from_sensor: Array) -> Array:
    """The 6 × 6 map of a wrench in the grasp frame to a sensor that has this pose in it."""
    back = grasp_from_sensor.swapaxes(-1, -2)
    result = np.zeros((*position_m.shape[:-1], 6, 6))
    result[..., :3, :3] = result[..., 3:, 3:] = back
    result[..., 3:, :3] = -back @ skew(position_m)
    return result


def misplacement(wrench: Array) -> Array:
    """The error in a wrench whose sensor is off by a small shift δp, then turn δθ: 6 × 6.

    δF = δθ × F and δM = δθ × M + δp × F. This is how a hard squeeze leaks into the weight.
    """
    result = np.zeros((*wrench.shape, 6))
    result[..., :3, 3:] = result[..., 3:, :3] = -skew(wrench[..., :3])
    result[..., 3:, 3:] = -skew(wrench[..., 3:])
    return result
