"""Holds a robot that marks time near the place where it halted."""

import cmath
import math

from surefoot.core.units import Vec3

SETTLE_S = 0.8
"""A stop is over by this long after the command fell to zero. The place is taken then."""
SMOOTHING_S = 0.4
"""Takes the sway of each step out of the error."""
TOLERATED_M = 0.04
"""A robot that stays this near is sent nothing, since any command would set a still robot stepping."""
GAIN_PER_S = 0.7
INTEGRAL_GAIN_PER_S2 = 0.2
JUMP_M = 0.1
"""No robot moves this far between two calls. The estimate has jumped, and the place moves with it."""


class StationKeeper:
    """v = −(k_p·e + k_i·∫e dt), with e the way from the place to the robot. Planar vectors are complex numbers."""

    def __init__(self) -> None:
        self.release()

    def release(self) -> None:
        """The robot has been told to go, or may not be held."""
        self._still_s = 0.0
        self._place: complex | None = None
        self._last = 0j
        self._error = 0j
        self._integral = 0j
        self.is_holding = False

    def step(self, pose: Vec3, most_mps: float, step_s: float) -> Vec3:
        """The command (forward, leftward, no turn) for a robot at this x, y and heading."""
        here = complex(pose[0], pose[1])
        if not math.isfinite(sum(pose)):
            self.release()
            return (0.0, 0.0, 0.0)
        self._still_s += step_s
        if self._place is None or self._still_s < SETTLE_S:
            self._place = here
        elif abs(here - self._last) > JUMP_M:
            self._place += here - self._last
        self._last = here
        self._error += (here - self._place - self._error) * step_s / (step_s + SMOOTHING_S)
        if not (self.is_holding or abs(self._error) > TOLERATED_M):
            return (0.0, 0.0, 0.0)
        # The drift is the gait's, so it turns with the robot. The integral is kept in the robot's own frame.
        error = self._error * cmath.rect(1.0, -pose[2])
        if not self.is_holding:
            # It starts from the drift that has been seen, so that the robot need not stray any farther.
            self._integral = error / max(self._still_s - SETTLE_S - SMOOTHING_S, SMOOTHING_S)
            self.is_holding = True
        self._integral = _at_most(self._integral + INTEGRAL_GAIN_PER_S2 * error * step_s, most_mps)
        command = _at_most(-GAIN_PER_S * error - self._integral, most_mps)
        return (command.real, command.imag, 0.0)


def _at_most(vector: complex, size: float) -> complex:
    return vector * (size / abs(vector)) if abs(vector) > size else vector
