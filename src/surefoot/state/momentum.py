"""The momentum observer: the generalised force from outside, found without joint accelerations."""

import math

import mujoco
import numpy as np

from surefoot.core.units import NS_PER_S, Array
from surefoot.model.body import BASE_DOFS, Body

LONGEST_GAP_S = 0.1


class MomentumObserver:
    """r follows τ_outside with the bandwidth K (De Luca and Mattone, 2003), on the model of the empty robot.

    Over each interval, the momentum gained is M·Δv = ∫(τ + τ_outside − bias)·dt, where bias holds gravity,
    the Coriolis terms and the joints' damping. A load is therefore part of τ_outside.
    """

    def __init__(self, empty: Body, bandwidth_radps: float) -> None:
        self.body = empty
        self._bandwidth_radps = bandwidth_radps
        self.residual: Array = np.zeros(empty.model.nv)
        self.share = 0.0
        """The weight that the last interval was given, for whoever filters a known force alike."""
        self._t_ns: int | None = None
        self._velocity, self._needed = np.zeros((2, empty.model.nv))

    def update(self, t_ns: int, qpos: Array, qvel: Array, mean_torque_nm: Array) -> bool:
        """False, with the residual left as it was, on the first call, after a gap, and on bad input."""
        model, data = self.body.model, self.body.data
        dt_s = math.inf if self._t_ns is None else (t_ns - self._t_ns) / NS_PER_S
        if not math.isfinite(qpos.sum() + qvel.sum() + mean_torque_nm.sum()):
            self._t_ns = None
            return False
        before, self._velocity, self._t_ns = self._velocity, qvel.copy(), t_ns
        if not 0.0 < dt_s <= LONGEST_GAP_S:
            return False
        data.qpos[:], data.qvel[:], data.qacc[:] = qpos, (qvel + before) / 2, (qvel - before) / dt_s
        self.body.place()
        mujoco.mj_rne(model, data, 1, self._needed)
        outside = self._needed + model.dof_armature * data.qacc + model.dof_damping * data.qvel
        outside[BASE_DOFS:] -= mean_torque_nm
        self.share = 1.0 - math.exp(-self._bandwidth_radps * dt_s)
        self.residual += self.share * (outside - self.residual)
        return True
