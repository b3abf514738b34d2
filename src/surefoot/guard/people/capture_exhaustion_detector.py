"""Tells when no step can catch the robot any more."""

import math

from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import SIGMAS, to_ns
from surefoot.guard.physics.capture import pendulum_frequency

OUTRUN = "The capture point has outrun the longest, quickest steps."
COLLAPSE = "The feet no longer bear the body."
TIPPED = "The trunk has pitched over."

IMPACT_HEIGHT = 0.45
"""The share of its walking height that the centre of mass has left when a knee or a hand lands."""
_UPRIGHT_COSINE = 0.95
_TIPPING_SHARE = 0.3
"""A trunk that is far over is tipping if it turns faster than this share of the pendulum's ω."""
LEAP_MPS = 0.1
LANDING_S = 0.2
"""A body that rose this fast with both feet off the ground has leapt, and has this long to stop its descent."""


def capturable_m(omega_radps: float, reach_m: float, step_s: float) -> float:
    """How far the capture point may be from a new stance foot, if any number of steps may follow.

    Each step of the longest reach l in the shortest time T takes d to d·e^(ωT) − l. That shrinks only
    while d < l / (e^(ωT) − 1).
    """
    return reach_m / math.expm1(omega_radps * step_s)


class CaptureExhaustionDetector:
    """Fires on any of three causes, once it has held for the policy's confirming time.

    OUTRUN: the capture point is beyond what the longest, quickest steps can overtake, from either foot.
    COLLAPSE: the body is going down, so the feet no longer bear it: they have slid away, or landed where
    the ground cannot push back along the leg.
    TIPPED: the trunk is far over and still turning, as when the feet slide out and it is thrown to save them.
    """

    def __init__(self, robot: Robot, gravity_mps2: float, policy: FallPolicy) -> None:
        traits = robot.controller
        self._gravity_mps2 = gravity_mps2
        self._height_m = traits.com_height_m
        self._omega = pendulum_frequency(gravity_mps2, traits.com_height_m)
        self.capturable_m = capturable_m(self._omega, traits.reach_m, traits.min_step_s)
        self._half_sole_m = robot.soles.length_m / 2.0
        self._lowest_m = (1.0 - policy.collapse_share) * traits.com_height_m
        self._sinking_mps = policy.sinking_share * self._omega * traits.com_height_m
        self._tipped_cosine = math.cos(math.radians(policy.tipped_deg))
        self._confirm_ns = to_ns(policy.confirm_s)
        self.since_ns: int | None = None
        self._leap_mps = 0.0
        self._leap_ns = 0

    def update(self, state: BodyState, authority_m: float, stair_m: float = 0.0) -> str:
        """The cause of a fall, or "". An invalid state gives none, since a false alarm would itself fell the robot.

        `authority_m` is how far the centre of pressure may move, and `stair_m` the highest step nearby.
        """
        cause = self._cause(state, authority_m, stair_m) if state.valid else ""
        if not cause:
            self.since_ns = None
        elif self.since_ns is None or self.since_ns > state.t_ns:
            self.since_ns = state.t_ns
        return cause if self.since_ns is not None and state.t_ns - self.since_ns >= self._confirm_ns else ""

    def capture_point(self, state: BodyState) -> complex:
        """ξ = x + ẋ/ω, from the centre of mass x. Places in the plane are complex numbers."""
        return complex(*(state.com_m[:2] + state.com_velocity_mps[:2] / self._omega))

    def time_left_s(self, state: BodyState) -> float:
        """The time until the first impact, in free fall from now on."""
        drop_m = state.com_m[2] - state.sole_positions_m[:, 2].min() - IMPACT_HEIGHT * self._height_m
        rise_mps = float(state.com_velocity_mps[2])
        gravity = self._gravity_mps2
        return max((rise_mps + math.sqrt(rise_mps**2 + 2.0 * gravity * max(drop_m, 0.0))) / gravity, 0.0)

    def upright(self, state: BodyState) -> bool:
        """Whether the robot stands level, at about its height, with a foot on the ground."""
        height_m = state.com_m[2] - state.sole_positions_m[:, 2].min()
        level = state.world_from_base[2, 2] > _UPRIGHT_COSINE
        return bool(state.valid and level and height_m > self._lowest_m and any(state.contact))

    def _cause(self, state: BodyState, authority_m: float, stair_m: float) -> str:
        x, y, z = state.com_m.tolist()
        vx, vy, vz = state.com_velocity_mps.tolist()
        (left_x, left_y, left_z), (right_x, right_y, right_z) = state.sole_positions_m.tolist()
        # `outside_m` is the capture point's distance from the segment between the soles, less its 3σ.
        from_left = complex(x + vx / self._omega - left_x, y + vy / self._omega - left_y)
        span = complex(right_x - left_x, right_y - left_y)
        along = min(max((from_left / span).real, 0.0), 1.0) if span else 0.0
        # The foot in swing counts as if it could land at once.
        doubt_mps = SIGMAS * state.sigma_velocity_mps
        outside_m = abs(from_left - along * span) - doubt_mps / self._omega
        height_m = z - min(left_z, right_z)
        if not math.isfinite(outside_m + left_z + right_z + height_m + vz + state.heading_rad):
            return ""
        if outside_m > self.capturable_m + authority_m:
            return OUTRUN
        vz += self._leap_allowance_mps(state, vz)
        # A robot that squats goes down too, but over its feet, with both on the ground, and not as fast.
        over_its_feet = 3.0 if all(state.contact) else 1.5
        sinking_mps = self._sinking_mps * (1.0 if outside_m > self._half_sole_m else over_its_feet)
        if -vz - doubt_mps > sinking_mps and height_m + vz / self._omega < self._lowest_m - stair_m:
            return COLLAPSE
        if state.world_from_base.item(2, 2) < self._tipped_cosine:
            # The base's up axis sinks at (ω × z)·up. A robot that bends over on purpose does so slowly.
            up_x, up_y, _ = state.world_from_base[2].tolist()
            roll, pitch, _ = state.angular_velocity_radps.tolist()
            if roll * up_y - pitch * up_x > _TIPPING_SHARE * self._omega:
                return TIPPED
        return ""

    def _leap_allowance_mps(self, state: BodyState, rise_mps: float) -> float:
        """How much of a descent a take-off explains: a runner comes down as fast as it went up."""
        lasts_ns = to_ns(2.0 * self._leap_mps / self._gravity_mps2 + LANDING_S) if self._leap_mps else 0
        if not 0 <= state.t_ns - self._leap_ns <= lasts_ns:
            self._leap_mps = 0.0
        if rise_mps > max(LEAP_MPS, 0.9 * self._leap_mps) and not any(state.contact):
            self._leap_mps = min(max(rise_mps, self._leap_mps), self._omega * self._height_m)
            self._leap_ns = state.t_ns
        return self._leap_mps
