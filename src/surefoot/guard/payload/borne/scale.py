"""Weighs one stretch of readings against another, with a σ that follows from the described gearboxes.

Each channel reads

    value = design·φ + squeeze·λ + bias + friction + error

φ is the load's mass and first moment, and λ whatever one support exerts on the other. The bias cancels between the
two stretches. Friction cancels as far as a joint moved both ways. Every error that is left is in the covariance,
and only the white part of it shrinks with time.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy

from surefoot.core.robot.hold import Gearboxes, HoldKind
from surefoot.core.units import Array, Vec3
from surefoot.guard.payload.borne.gauge import Gauge, Stretch
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S
from surefoot.guard.payload.weighing.load_fit import FALSE_REFUSAL_SHARE
from surefoot.guard.payload.weighing.sources import TORQUE_DRIFT_NM

EVEN = 1 / math.sqrt(3)
"""The σ of a value that is evenly spread between ± a bound, over that bound."""
FRICTION_TOGETHER = 0.55
FRICTION_APART = 0.35
"""Of a joint's greatest friction: the part that all joints show together, and the part that is each one's own."""
UNCANCELLED = 0.05
"""The share of its friction that a joint keeps however evenly it moved, as its torque differs each way."""
LINK_ERROR = 0.05
"""The σ of what the empty links need, as a share of it. It cancels as far as the pose is the same."""
EDGES = 2.0
"""The scatter repeats with the gait or the sway, so only this many intervals of it, at the ends, do not cancel."""
LEAST_NM = 0.02
FEET_ERROR = 0.02
"""The least σ of the feet's force, as a share of the robot's weight."""
LEVER_ERROR = 0.01
"""The σ of a mass, as a share of it, from play and flex in the levers that it is read by."""
ANY_MASS_KG = 100.0
_RESTING_SQUEEZE = np.array((0.2, 0.3, 0.2, 0.003, 0.02, 0.02))
_HELD_SQUEEZE = np.array((3.0, 30.0, 1.0, 0.1, 0.1, 0.3))
"""The σ of λ over the load's weight, force then moment. Under a resting load, friction bounds it."""


class Weight(NamedTuple):
    load: Array
    """The mass, then the first moment."""
    covariance: Array
    is_consistent: bool
    """One rigid load on the supports explains every channel, within 3σ."""

    @property
    def mass_kg(self) -> float:
        return float(self.load[0])

    @property
    def sigma_kg(self) -> float:
        return math.sqrt(self.covariance[0, 0] + (LEVER_ERROR * self.mass_kg) ** 2)


class Change(NamedTuple):
    """As so many kilograms where the load is."""

    mass_kg: float
    sigma_kg: float


class Scale:
    def __init__(self, gauge: Gauge, container_m: Vec3, gearboxes: Gearboxes | None = None) -> None:
        body = gauge.arms.body
        robot = body.robot
        assert robot.hold is not None and robot.sensors.joint_torque is not None
        self._gearboxes = gearboxes or robot.hold.gearboxes
        drives = [robot.actuator(body.joint_names[joint]) for joint in gauge.arms.joints]
        described_nm = [drive.friction_nm if drive and not gearboxes else 0.0 for drive in drives]
        self._is_joint = np.append(np.ones(len(drives)), 0.0)
        self._friction_nm = np.append(np.maximum(described_nm, self._gearboxes.friction_nm), 0.0)
        self._least = np.append(
            np.full(len(drives), LEAST_NM), FEET_ERROR * body.empty_mass_kg * body.gravity_mps2
        )
        self._bias_nm = robot.sensors.joint_torque.bias_nm
        self._noise_nm2 = robot.sensors.joint_torque.noise_nm**2 / (robot.sensors.encoders.rate_hz * PERIOD_S)
        self._gravity_mps2 = body.gravity_mps2
        self._spread_m = np.array(container_m) / math.sqrt(12)
        self._squeeze = _RESTING_SQUEEZE if robot.hold.kind is HoldKind.FOREARMS else _HELD_SQUEEZE

    def weigh(self, loaded: Stretch, tare: Stretch | None) -> Weight:
        """Generalised least squares: φ = (AᵀC⁻¹A + P⁻¹)⁻¹·AᵀC⁻¹·y, where the container gives the prior P.

        The squeeze and that prior both grow with the mass, so it is solved again with each better guess.
        """
        value = loaded.value - (tare.value if tare else 0.0)
        errors = self._difference_covariance(loaded, tare)
        mass_kg = abs(self.change(loaded, tare, np.zeros(4)).mass_kg)
        for _ in range(3):
            mass_kg = max(mass_kg, 0.3)
            inverse = np.linalg.inv(errors + self._squeeze_covariance(loaded, mass_kg))
            prior = np.append(ANY_MASS_KG, mass_kg * self._spread_m) ** -2.0
            covariance = np.linalg.inv(loaded.design.T @ inverse @ loaded.design + np.diag(prior))
            load = covariance @ loaded.design.T @ inverse @ value
            mass_kg = abs(load[0]) + math.sqrt(covariance[0, 0])
        residual = value - loaded.design @ load
        chi2 = residual @ inverse @ residual + prior @ load**2
        return Weight(
            load, covariance, bool(chi2 <= scipy.special.chdtri(len(value) - 1, FALSE_REFUSAL_SHARE))
        )

    def change(self, now: Stretch, before: Stretch | None, load: Array) -> Change:
        """What has come or gone since `before`, in which `load` was borne. With None, it is against the bare model."""
        unexplained = now.value - now.design @ load
        if before:
            unexplained = unexplained - (before.value - before.design @ load)
        covariance = self._difference_covariance(now, before) + self._squeeze_covariance(now, load[0] + 1.0)
        gains, sigma_kg = _gains(now, load, covariance)
        return Change(float(gains @ unexplained), sigma_kg)

    def quick_gains(self, loaded: Stretch, load: Array) -> tuple[Array, float]:
        """The kilograms that one interval's value on each channel stands for, and the σ of their sum."""
        friction_nm = self._most_friction_nm(loaded)
        own = np.diag(loaded.scatter**2 + (EVEN * friction_nm) ** 2 + self._least**2 + loaded.doubt**2)
        return _gains(loaded, load, own + self._squeeze_covariance(loaded, load[0]))

    def squeeze_n(self, loaded: Stretch, tare: Stretch | None, load: Array) -> tuple[float, float]:
        """How hard each support presses the load toward the other, and its σ."""
        left = loaded.value - (tare.value if tare else 0.0) - loaded.design @ load
        back = loaded.squeeze.T @ np.linalg.inv(self._difference_covariance(loaded, tare))
        prior = (self._squeeze * max(load[0], 0.3) * self._gravity_mps2) ** -2.0
        covariance = np.linalg.inv(back @ loaded.squeeze + np.diag(prior))
        return float((covariance @ back @ left)[1]), math.sqrt(covariance[1, 1])

    def tare_variance(self, tare: Stretch, now: Stretch) -> float:
        """How much a stretch would add to the variance of a weighing now, as its tare, in (N·m)²."""
        variances = self._own_covariance(tare).diagonal() + self._aged_variances(now, tare)
        return float(variances @ self._is_joint)

    def _difference_covariance(self, now: Stretch, before: Stretch | None) -> Array:
        gain = EVEN * self._gearboxes.gain_error
        if before is None:
            unknown = (
                self._bias_nm**2 * self._is_joint + (LINK_ERROR * now.empty) ** 2 + (gain * now.torque) ** 2
            )
            unknown[-1] = (2.0 * self._least[-1]) ** 2
            total: Array = self._own_covariance(now) + np.diag(unknown)
            return total
        apart = self._aged_variances(now, before) + (gain * (now.torque - before.torque)) ** 2
        return self._own_covariance(now) + self._own_covariance(before) + np.diag(apart)

    def _aged_variances(self, now: Stretch, before: Stretch) -> Array:
        """The pose has changed between the two, and the bias has drifted, though never by more than its own size."""
        drift = min(TORQUE_DRIFT_NM**2 * abs(now.end_s - before.end_s), self._bias_nm**2)
        variances: Array = (LINK_ERROR * (now.empty - before.empty)) ** 2 + drift * self._is_joint
        return variances

    def _own_covariance(self, stretch: Stretch) -> Array:
        """A joint that turned lost its friction that way. Joints that rest after sagging all hold theirs against it."""
        friction_nm = self._most_friction_nm(stretch)
        turned = friction_nm * stretch.turning
        stuck = friction_nm * stretch.resting**2 * np.sign(stretch.torque)
        apart = FRICTION_APART**2 * (turned**2 + 2.0 * stuck**2) + (UNCANCELLED * friction_nm) ** 2
        white = (EDGES * stretch.scatter / stretch.count) ** 2 + self._noise_nm2 / stretch.count
        together = FRICTION_TOGETHER**2 * (np.outer(turned, turned) + np.outer(stuck, stuck))
        total: Array = together + np.diag(apart + white + self._least**2 + stretch.doubt**2)
        return total

    def _most_friction_nm(self, stretch: Stretch) -> Array:
        total: Array = self._friction_nm + self._gearboxes.friction_share * np.abs(stretch.torque)
        return total

    def _squeeze_covariance(self, stretch: Stretch, mass_kg: float) -> Array:
        root = stretch.squeeze * (self._squeeze * mass_kg * self._gravity_mps2)
        total: Array = root @ root.T
        return total


def _gains(stretch: Stretch, load: Array, covariance: Array) -> tuple[Array, float]:
    """w = C⁻¹·a/(aᵀC⁻¹a), with σ² = 1/(aᵀC⁻¹a), where a is what one kilogram at the load's centre reads."""
    per_kg = stretch.design @ load / load[0] if load[0] > 0.0 else stretch.design[:, 0]
    weighted = np.linalg.solve(covariance, per_kg)
    information = float(per_kg @ weighted)
    return weighted / information, information**-0.5
