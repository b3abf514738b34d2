"""The commanded velocity, ramped at the admitted acceleration. A velocity is forward + i·leftward."""

from surefoot.core.limits import Limits
from surefoot.core.units import Vec3

PLANNED_STEPS = 3
PROBE_MPS = 0.15
"""Up to this speed, even a probing step takes all the admitted acceleration."""
WARY_S, WARY_SHARE = 0.8, 0.6
"""After a probe the speed builds gently for two steps, since either may still find the ground to be different."""
HALTING_MPS = 0.12
LEAST_BRAKING_MPS2 = 0.1
"""Where no acceleration at all is admitted, the robot must still come to rest."""
TURN_RADPS2 = 1.5


def _approach(value: complex, goal: complex, most: float) -> complex:
    gap = goal - value
    return goal if abs(gap) <= most else value + gap * most / abs(gap)


class SpeedRamp:
    def __init__(self) -> None:
        self.wanted = False
        """Whether the robot is asked to move at all."""
        self.turn_radps = 0.0
        self._velocity = self._goal = 0j
        self._acceleration_mps2 = self._wary_s = 0.0

    @property
    def speed_mps(self) -> float:
        return abs(self._velocity)

    @property
    def halting(self) -> bool:
        return not self.wanted and abs(self._velocity) < HALTING_MPS

    def follow(
        self, command: Vec3, limits: Limits, standing: bool, fastest_mps: float, step_s: float
    ) -> None:
        """`command` is already inside the limits. `fastest_mps` is what the step under way allows."""
        goal = _approach(0j, complex(command[0], command[1]), fastest_mps)
        self._goal = goal
        self.wanted = abs(goal) + abs(command[2]) > 1e-3
        # Braking that began under a higher limit keeps it: a new limit must not lengthen a stop.
        slowing = abs(self._goal) < abs(self._velocity) - 0.05
        self._wary_s = WARY_S if limits.probe else self._wary_s - step_s
        wary = self._wary_s > 0.0 and abs(self._goal) > max(abs(self._velocity), PROBE_MPS + 0.01)
        admitted_mps2 = limits.acceleration_mps2 * (WARY_SHARE if wary else 1.0)
        self._acceleration_mps2 = max(admitted_mps2, LEAST_BRAKING_MPS2, self._acceleration_mps2 * slowing)
        self._velocity = (
            0j if standing else _approach(self._velocity, self._goal, self._acceleration_mps2 * step_s)
        )
        self.turn_radps = _approach(self.turn_radps, command[2], TURN_RADPS2 * step_s).real

    def ahead(self, first_s: float, step_s: float, limits: Limits) -> list[complex]:
        """The velocity at each coming touchdown, no faster than steps of the admitted length give."""
        most = max(limits.step_length_m / step_s, abs(self._velocity) - self._acceleration_mps2 * first_s)
        goal = _approach(0j, self._goal, most)
        times = (first_s + index * step_s for index in range(PLANNED_STEPS))
        return [_approach(self._velocity, goal, self._acceleration_mps2 * time_s) for time_s in times]
