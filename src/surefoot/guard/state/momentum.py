"""The momentum observer: the generalised force from outside, found without joint accelerations."""

import math

import mujoco
import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body

LONGEST_GAP_S = 0.1


class MomentumObserver:
    """Estimates the external force on the empty robot's model, low-pass filtered (De Luca and Mattone, 2003).

    Over each interval, the momentum gained is M·Δv = ∫(τ + τ_outside − bias)·dt, where bias holds gravity,
    the Coriolis terms and the joints' damping. A load is therefore part of τ_outside.
    """

    def __init__(self, empty: Body, bandwidth_radps: float) -> None:
        self.body = empty
        self._bandwidth_radps = bandwidth_radps
        self.residual: Array = np.zeros(empty.model.nv)
        """The estimate of τ_outside, with an entry for each velocity of the model."""
        self.share = 0.0
        """The filter's gain in the last interval, so that a known force can be filtered in the same way."""
        self._t_ns: int | None = None
        self._velocity, self._needed = np.zeros((2, empty.model.nv))
        self._motion = (empty.data.qpos, empty.data.qvel, empty.data.qacc)
        self._joints = (empty.model.dof_armature, empty.model.dof_damping, *self._motion[1:], self._needed)

    def update(self, t_ns: int, qpos: Array, qvel: Array, mean_torque_nm: Array) -> bool:
        """Take the next interval. Returns False, and changes no estimate, at the start, after a gap or on bad input."""
        dt_s = math.inf if self._t_ns is None else (t_ns - self._t_ns) / NS_PER_S
        sound = _set_mean_motion(qpos, qvel, mean_torque_nm, dt_s, self._velocity, *self._motion)
        self._t_ns = t_ns if sound else None
        if not (sound and 0.0 < dt_s <= LONGEST_GAP_S):
            return False
        self.body.place()
        mujoco.mj_rne(self.body.model, self.body.data, 1, self._needed)
        self.share = 1.0 - math.exp(-self._bandwidth_radps * dt_s)
        _filter_residual(*self._joints, mean_torque_nm, self.share, self.residual)
        return True


@lean_kernel
def _set_mean_motion(
    q: Array, dq: Array, torque: Array, dt_s: float, before: Array, qpos: Array, qvel: Array, qacc: Array
) -> bool:
    """Give the model the interval's mean motion, and keep `dq` as `before`. False if any input is not finite."""
    if not math.isfinite(q.sum() + dq.sum() + torque.sum()):
        return False
    for i in range(len(q)):
        qpos[i] = q[i]
    for i in range(len(dq)):
        qvel[i] = (dq[i] + before[i]) / 2
        qacc[i] = (dq[i] - before[i]) / dt_s
        before[i] = dq[i]
    return True


@lean_kernel
def _filter_residual(
    armature: Array,
    damping: Array,
    qvel: Array,
    qacc: Array,
    needed: Array,
    torque: Array,
    share: float,
    residual: Array,
) -> None:
    for dof in range(len(residual)):
        outside = needed[dof] + armature[dof] * qacc[dof] + damping[dof] * qvel[dof]
        if dof >= BASE_DOFS:
            outside -= torque[dof - BASE_DOFS]
        residual[dof] += share * (outside - residual[dof])
