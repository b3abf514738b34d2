"""What the load does to each palm, from the wrists' force sensors or from the arms' joint torques."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.core.frame import WrenchSample
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.quick import quick
from surefoot.core.numerics.vectors import add, cross, dot, norm, put, rotate, scale, sub, take, unrotate
from surefoot.core.robot.sensors import WristForceTorque
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.arms import PALMS, WRISTS
from surefoot.guard.physics.model.body import BASE_DOFS, Body

HAND_MPS2 = 1.5
"""The hands' acceleration in walking, as a σ. Their own inertia is not taken off the readings."""
TARE_SAMPLES = 30


@quick
@dataclass(frozen=True, slots=True)
class PalmLoads:
    """Pairs are left, then right. The grip axis runs through both palms."""

    t_ns: int
    normal_n: tuple[float, float]
    shear_n: tuple[float, float]
    twist_nm: tuple[float, float]
    """The size of the moment about the grip axis."""
    sigma_n: float
    sigma_nm: float


class WristPalmLoads:
    """Takes the bias and the hands' own weight off the wrist sensors, and resolves the rest along the grip axis."""

    def __init__(self, body: Body, sensor: WristForceTorque) -> None:
        self._sensor = sensor
        model = body.model
        data = body.data
        sites = np.array([[body.sites[name] for name in names] for names in (WRISTS, PALMS)])
        links = model.site_bodyid[sites[0]]
        # The body may be carrying a payload by now, and a fresh one is not.
        empty = Body(body.robot, body.gravity_mps2).model
        hands = np.column_stack((empty.body_ipos[links], empty.body_mass[links] * body.gravity_mps2))
        self._inertial_n = float(empty.body_mass[links].max()) * HAND_MPS2
        self.bias = np.zeros((2, 6))
        self.tared_ns: int | None = None
        self.wrenches = np.zeros((2, 6))
        """On each palm, about its centre, in the world."""
        self._tares = 0
        limits = (sensor.force_range_n, sensor.moment_range_nm)
        poses = (data.site_xpos, data.site_xmat, data.xpos, data.xmat)
        self._inputs = (np.vstack((sites, links)), hands, *limits, *poses, self.bias, self.wrenches)

    def read(self, left: WrenchSample, right: WrenchSample, empty: bool) -> PalmLoads | None:
        """The palms' loads, or None if a sample is saturated or not finite. `empty` hands also update the tare."""
        t_ns = min(left.t_ns, right.t_ns)
        sensor = self._sensor
        self._tares = min(self._tares + 1, TARE_SAMPLES) if empty else 0
        if left.wrench.shape != (6,) or right.wrench.shape != (6,):
            return None
        loads = _resolve(left.wrench, right.wrench, 1.0 / self._tares if empty else 0.0, *self._inputs)
        if math.isnan(loads[0]):
            return None
        if empty:
            self.tared_ns = t_ns
        if self.tared_ns is None:
            offset_n = sensor.force_bias_n
            offset_nm = sensor.moment_bias_nm
        else:
            root_s = math.sqrt(abs(t_ns - self.tared_ns) / NS_PER_S)
            offset_n = sensor.force_drift_n * root_s
            offset_nm = sensor.moment_drift_nm * root_s
        sigma_n = math.hypot(sensor.force_noise_n, offset_n, self._inertial_n)
        sigma_nm = math.hypot(
            sensor.moment_noise_nm, offset_nm, loads[6] * math.hypot(sensor.force_noise_n, offset_n)
        )
        return PalmLoads(t_ns, loads[0:2], loads[2:4], loads[4:6], sigma_n, sigma_nm)


@lean_kernel
def _resolve(
    left: Array,
    right: Array,
    tare_share: float,
    ids: Array,
    hands: Array,
    force_range: float,
    moment_range: float,
    site_xpos: Array,
    site_xmat: Array,
    xpos: Array,
    xmat: Array,
    bias: Array,
    wrenches: Array,
) -> tuple[float, float, float, float, float, float, float]:
    """Returns both normal forces, both shears, both twists, and the lever from a sensor to its palm.

    The rows of `ids` are the wrists' sites, the palms' sites and the hands' links. Each row of `hands` is a
    hand's centre of mass and weight. `bias` and `wrenches` are updated in place.
    """
    apart = sub(take(site_xpos[ids[1, 0]], 0), take(site_xpos[ids[1, 1]], 0))
    axis = scale(apart, 1.0 / norm(apart))
    lever = 0.0
    good = norm(apart) > 0.0
    for channel in range(6):
        limit = 0.999 * (force_range if channel < 3 else moment_range)
        good = good and abs(left[channel]) < limit and abs(right[channel]) < limit
    if not good:
        return (math.nan, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    for hand in range(2):
        raw = right if hand else left
        turn = site_xmat[ids[0, hand]]
        link = ids[2, hand]
        at = take(site_xpos[ids[0, hand]], 0)
        weight = (0.0, 0.0, -hands[hand, 3])
        centre = add(take(xpos[link], 0), rotate(xmat[link], take(hands[hand], 0)))
        force = sub(sub(take(raw, 0), take(bias[hand], 0)), unrotate(turn, weight))
        moment = sub(sub(take(raw, 3), take(bias[hand], 3)), unrotate(turn, cross(sub(centre, at), weight)))
        put(bias[hand], 0, add(take(bias[hand], 0), scale(force, tare_share)))
        put(bias[hand], 3, add(take(bias[hand], 3), scale(moment, tare_share)))
        force = rotate(turn, force)
        arm = sub(take(site_xpos[ids[1, hand]], 0), at)
        put(wrenches[hand], 0, force)
        put(wrenches[hand], 3, sub(rotate(turn, moment), cross(arm, force)))
        lever = norm(arm)
    on_left = take(wrenches[0], 0)
    on_right = take(wrenches[1], 0)
    normals = (dot(on_left, axis), -dot(on_right, axis))
    shears = (norm(cross(on_left, axis)), norm(cross(on_right, axis)))
    twists = (abs(dot(take(wrenches[0], 3), axis)), abs(dot(take(wrenches[1], 3), axis)))
    return normals[0], normals[1], shears[0], shears[1], twists[0], twists[1], lever


def joint_palm_loads(
    t_ns: int, body: Body, chains: tuple[list[int], list[int]], residual: Array, sigma_nm: float
) -> PalmLoads:
    """The palms' loads for a robot without wrist sensors, from each arm's external torque τ (`residual`).

    The force and twist w solve Jᵀ·w = τ by least squares, w = (J·Jᵀ)⁻¹·J·τ. Their covariance is σ²·(J·Jᵀ)⁻¹,
    where σ is `sigma_nm`, the error of one joint.
    """
    axis = body.position(PALMS[0]) - body.position(PALMS[1])
    axis /= np.linalg.norm(axis) + 1e-9
    loads = []
    variances = []
    for palm, chain, sign in zip(PALMS, chains, (1.0, -1.0), strict=True):
        dofs = BASE_DOFS + np.array(chain)
        jacobian = body.jacobian(palm)[:, dofs]
        rows = np.vstack((jacobian[:3], axis @ jacobian[3:]))
        inverse = np.linalg.inv(rows @ rows.T + 1e-9 * np.eye(4))
        found = inverse @ rows @ residual[dofs]
        along = float(found[:3] @ axis)
        loads.append((sign * along, float(np.linalg.norm(found[:3] - along * axis)), abs(float(found[3]))))
        variances.append(inverse.diagonal())
    sigma = sigma_nm * np.sqrt(np.max(variances, axis=0))
    normal, shear, twist = zip(*loads, strict=True)
    return PalmLoads(t_ns, normal, shear, twist, float(sigma[:3].max()), float(sigma[3]))
