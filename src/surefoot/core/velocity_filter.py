"""The command for a controller that takes only a velocity."""

import math
from collections.abc import Sequence

from surefoot.core.limits import Limits, is_step_back
from surefoot.core.speed_governor import SpeedGovernor
from surefoot.core.station_keeper import StationKeeper
from surefoot.core.units import NS_PER_S, Vec3

LONGEST_STEP_S = 0.1
"""A caller that has been away for longer is not owed the speed that it could have gained meanwhile."""


class VelocityFilter:
    """`Limits.clamp`, and a command that gains speed no faster than the admitted acceleration.

    The result is never outside the limits, so a limit that drops takes effect at once. The yaw rate is
    scaled with the speed, so that the robot keeps to the arc that was asked for. Planar velocities are complex numbers.
    """

    def __init__(self) -> None:
        self._last: tuple[int, complex] | None = None
        self._limits: Limits | None = None
        self._keeper = StationKeeper()
        self._governor = SpeedGovernor()
        self._age_unknown = False
        """The clock has stepped back since `_limits` were made. They stay void when it passes their time again."""

    @property
    def is_holding(self) -> bool:
        """The last command was only to hold the robot's place."""
        return self._keeper.is_holding

    def step(self, limits: Limits, velocity: Sequence[float], t_ns: int, pose: Vec3 | None = None) -> Vec3:
        """The command (forward, leftward, yaw rate) to send at `t_ns`.

        Given the robot's x, y and heading as `pose`, a command of zero holds its place, at up to `limits.hold_mps`,
        and a robot that outruns its command is told that much less than the limit.
        """
        last_ns, last = self._last or (t_ns, 0j)
        if self._limits is not None and limits.t_ns == self._limits.t_ns:
            self._age_unknown |= is_step_back(limits, last_ns, t_ns)
        else:
            self._age_unknown = is_step_back(limits, limits.t_ns, t_ns)
        self._limits = limits
        if limits.identify_again:
            self._governor.expect_excess()
        forward, left, yaw = (0.0, 0.0, 0.0) if self._age_unknown else limits.clamp(velocity, t_ns)
        wanted = complex(forward, left)
        step_s = min(max((t_ns - last_ns) / NS_PER_S, 0.0), LONGEST_STEP_S)
        in_force = not self._age_unknown and t_ns <= limits.valid_until_ns
        if pose and in_force and limits.hold_mps > 0.0 and not (wanted or yaw):
            self._last = (t_ns, 0j)
            return self._keeper.step(pose, limits.hold_mps, step_s)
        self._keeper.release()
        # The part of the last command that points the way of this one is kept; the rest is shed at once.
        had_mps = max((last * wanted.conjugate()).real / abs(wanted), 0.0) if wanted else 0.0
        most_mps = had_mps + limits.acceleration_mps2 * step_s
        share = most_mps / abs(wanted) if abs(wanted) > most_mps else 1.0
        if pose and forward > 0.0:
            share = min(share, self._governor.most_mps(limits.forward_mps) / forward)
            self._governor.see(t_ns, pose, share * forward)
        wanted *= share
        yaw *= share
        self._last = (t_ns, wanted)
        return (wanted.real, wanted.imag, yaw) if math.isfinite(most_mps) else (0.0, 0.0, 0.0)
