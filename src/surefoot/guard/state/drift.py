"""What nothing observes: the place on the ground, the height and the heading.

A filter that keeps their variance comes to believe, through its linearisation, that it has measured them. It then
turns its heading on noise. It also moves its height by centimetres when a turn reveals the accelerometer's bias,
and the height map is left behind. So once a second their variance is taken out of the covariance, and that of
the place and the heading is summed here.
"""

import cmath
import math

import numpy as np

from surefoot.core.robot.sensors import Sensors
from surefoot.core.units import Array
from surefoot.guard.state import kalman
from surefoot.guard.state.doubt import Doubt
from surefoot.guard.state.kalman import ANCHORS, ATTITUDE, GYRO_BIAS, POSITION, ROTATION, VELOCITY

PERIOD_S = 1.0
TWISTED_SIGMAS = 4.0
"""Standing feet that seem to turn by more than this have really turned."""
_YAW = ATTITUDE + 2
_PLACES = (POSITION, ANCHORS, ANCHORS + 3)
STRIDE_ERROR = 0.01
LEAST_TURN_RADPS = 0.0015
"""With joint torques alone, gearbox play and scuffs misjudge this share of the way, and this much of the turn."""


class Drift:
    def __init__(self, sensors: Sensors, start_m: complex, doubt: Doubt) -> None:
        encoders = sensors.encoders
        self._yaw_variance = 2.0 * encoders.wander_rad**2 * (1.0 - math.exp(-PERIOD_S / encoders.wander_s))
        self._odometry_bias_mps = sensors.odometry.bias_mps if sensors.odometry else 0.0
        self._by_legs_alone = sensors.odometry is None and sensors.feet is None
        self.doubt = doubt
        """Of the place and the heading, beyond what the filter still holds."""
        self.variance_m2 = doubt.variance_m2
        self._elapsed_s = 0.0
        self._place = start_m
        self._soles = 0j
        """The way that they faced when the robot last came to stand."""
        self._twist_rad = 0.0
        """How far they have turned since then, by the gyro."""
        self._doubted_twist_rad = 0.0

    def is_due(self, step_s: float) -> bool:
        self._elapsed_s += step_s
        return self._elapsed_s >= PERIOD_S

    def collect(self, state: Array, covariance: Array, sole_quats: Array, stood_s: float) -> None:
        """`stood_s` is how long both feet have borne the robot."""
        elapsed_s = self._elapsed_s
        self._elapsed_s = 0.0
        w, x, y, z = sole_quats.T
        soles = complex(np.sum(1 - 2 * (y * y + z * z) + 2j * (w * z + x * y)))
        stood = bool(self._soles) and stood_s > elapsed_s
        turn_rad = cmath.phase(self._soles * soles.conjugate())
        held = stood and self._hold(state, covariance, turn_rad)
        place = complex(*state[POSITION : POSITION + 2])
        scatter_m2 = float(kalman.level_variance(covariance, POSITION))
        if held:
            self.add(scatter_m2=scatter_m2, heading_rad=self._doubt_twist(turn_rad))
        else:
            self._twist_rad = 0.0
            self._doubted_twist_rad = 0.0
            self._soles = soles
            # The gyro's bias is the same from second to second, so its turns add up in full.
            up = state[ROTATION + 6 : ROTATION + 9]
            bias_radps = math.sqrt(up @ covariance[GYRO_BIAS:ANCHORS, GYRO_BIAS:ANCHORS] @ up)
            moved_m = place - self._place
            bias_m = self._odometry_bias_mps * elapsed_s
            if self._by_legs_alone:
                # A policy twists its soles as it stands, so a bias that was learnt from them may be wholly false.
                bias_radps = max(bias_radps, LEAST_TURN_RADPS, abs(float(up @ state[GYRO_BIAS:ANCHORS])))
                bias_m = STRIDE_ERROR * abs(moved_m)
            self.add(moved_m, scatter_m2, bias_m, elapsed_s * bias_radps)
        self._place = place
        forget_pose(state, covariance)

    def add(
        self, moved_m: complex = 0j, scatter_m2: float = 0.0, bias_m: float = 0.0, heading_rad: float = 0.0
    ) -> None:
        """The errors of one move, as in `Doubt`."""
        self.doubt = self.doubt.grown(moved_m, scatter_m2, bias_m, heading_rad)
        self.variance_m2 = self.doubt.variance_m2

    def _doubt_twist(self, turn_rad: float) -> float:
        """With no sensor in the soles, either they or the gyro may have turned, so the heading is less sure."""
        self._twist_rad += turn_rad
        grown_rad = max(abs(self._twist_rad) - self._doubted_twist_rad, 0.0)
        self._doubted_twist_rad += grown_rad
        return grown_rad if self._by_legs_alone else 0.0

    def _hold(self, state: Array, covariance: Array, turn_rad: float) -> bool:
        """Standing feet do not turn. Turn the estimate back by `turn_rad`, and learn the gyro's bias from it."""
        variance = covariance[_YAW, _YAW] + self._yaw_variance
        if not turn_rad**2 < TWISTED_SIGMAS**2 * variance:
            return False
        shared = covariance[_YAW].copy()
        error = shared * turn_rad / variance
        covariance -= np.outer(shared, shared) / variance
        error += (turn_rad - error[_YAW]) * _turning(state)
        state[: kalman.ERRORS] += error
        x, y, z = error[ATTITUDE : ATTITUDE + 3].tolist()
        kalman.turn(state, (x, y, z))
        return True


def forget_pose(state: Array, covariance: Array) -> None:
    """Take the present place, height and heading as exact, and keep every doubt that is relative to them."""
    relative = np.eye(kalman.ERRORS)
    relative[:, _YAW] -= _turning(state)
    for first in _PLACES:
        relative[first : first + 3, POSITION : POSITION + 3] -= np.eye(3)
    left = relative @ covariance @ relative.T
    covariance[:] = (left + left.T) / 2


def _turning(state: Array) -> Array:
    """The error that a turn of the whole estimate by one radian makes, about the vertical through the IMU."""
    error = np.zeros(kalman.ERRORS)
    error[_YAW] = 1.0
    error[VELOCITY : VELOCITY + 2] = (-state[VELOCITY + 1], state[VELOCITY])
    for first in _PLACES:
        x, y = state[first : first + 2] - state[POSITION : POSITION + 2]
        error[first : first + 2] = (-y, x)
    return error
