"""`Limits`: what the robot may do until the next tick."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from surefoot.core.numerics.quick import quick
from surefoot.core.records.carry import CarryPosture, ReleaseOption
from surefoot.core.records.health import SensorHealth
from surefoot.core.records.payload import LoadedModel
from surefoot.core.records.people import FallPlan
from surefoot.core.records.terrain import Foothold
from surefoot.core.units import NS_PER_S, Polygon, Vec2, Vec3

PLANNER_NOISE = 0.02
"""In m/s or rad/s. This little of a command along a closed direction is dropped, and does not halt the rest."""


@quick
@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """The intersection of every bound. Speeds are in the heading frame, averaged over a stride."""

    t_ns: int
    """The time of the frame that they answer."""
    valid_until_ns: int
    """When they expire."""

    forward_mps: float
    """The most speed forward."""
    backward_mps: float
    """The most speed backward."""
    sideways_mps: float
    """The most speed to either side."""
    yaw_radps: float
    """The fastest turn."""
    acceleration_mps2: float
    """The hardest speeding up or braking."""
    step_length_m: float
    """The longest step."""
    step_width_m: float
    """The widest step."""
    mu: float
    """The most friction that a foot may use."""
    liftoff_mps: float
    """The fastest lift of a foot."""

    swing_clearance_m: float
    """The least height of a swing, from where the foot lifts."""
    double_support_s: float
    """The least time on both feet in each step."""
    cadence_hz: Vec2
    """The fewest and the most steps in a second."""

    cop_left: Polygon
    """Where the left foot's centre of pressure may be, in the sole's frame. Empty means that only steps can
    balance.
    """
    cop_right: Polygon
    """Where the right foot's centre of pressure may be."""
    footholds: tuple[Foothold, ...] | None = None
    """Where a sole's centre may land. None where the robot has no sensor to say."""
    capture_regions: tuple[Polygon, ...] = ()
    """In the world: where a step stops the robot in one step, in two, and so on."""

    stop: bool = False
    """A controlled stop: finish the step and stand. Never torque off."""
    probe: bool = False
    """Take the next step slowly, so that the foot can measure the ground before it bears the robot."""
    set_down: bool = False
    """Set the load down, once the robot stands."""
    identify_again: bool = False
    """Stand, and show the load to the scale."""
    hand_over: bool = False
    """Someone stands ready to take the load, and the stance is stable."""

    loaded_model: LoadedModel | None = None
    """The load as a part of the robot's model."""
    carry_posture: CarryPosture | None = None
    """Where to hold the load, and how hard."""
    release: ReleaseOption | None = None
    """Whether the load may be let go in a fall, and where it would land."""
    fall: FallPlan | None = None
    """No step can catch the robot: the mode and the direction in which to land."""

    binding: Mapping[str, str]
    """For each limit and each request that is set, by field name, the name of the bound behind it."""
    speed_bounds: Mapping[str, float]
    """The forward speed that each bound allows."""
    reason: str = ""
    """Why the robot must stop, or why the forward speed is what it is."""
    sensor_faults: tuple[SensorHealth, ...] = ()
    """Each sensor that has failed and not yet recovered, whether or not it binds a limit."""
    hold_mps: float = 0.0
    """The fastest command with which `VelocityFilter` may hold the robot's place against drift, in a stop too."""
    runaway: bool = False
    """The robot did not keep a stop. Make the description's `controller.stronger_stop`."""

    def clamp(self, velocity: Sequence[float], t_ns: int | None = None) -> Vec3:
        """The command (forward, leftward, yaw rate), slowed along its own path until it is inside the limits.

        All three parts are scaled by one factor, so an arc keeps its radius. A command that needs a direction
        whose limit is zero gives zero, and so does one that is not finite. Pass the present time as `t_ns`:
        once the limits expire, the result ramps to zero at the admitted deceleration. If the clock has stepped
        back since they were made, their age is unknown and the result is zero.
        """
        forward, left, yaw = velocity
        if self.stop or not math.isfinite(forward + left + yaw):
            return (0.0, 0.0, 0.0)
        if t_ns is not None and is_step_back(self, self.t_ns, t_ns):
            return (0.0, 0.0, 0.0)
        forward, forward_use = _use_of(forward, self.forward_mps if forward >= 0 else self.backward_mps)
        left, left_use = _use_of(left, self.sideways_mps)
        yaw, yaw_use = _use_of(yaw, self.yaw_radps)
        # The two level axes share one budget, so a diagonal command stays inside their ellipse.
        use = max(math.hypot(forward_use, left_use), yaw_use)
        if use == math.inf:
            return (0.0, 0.0, 0.0)
        if use > 1.0:
            # Rounding must not leave a part a hair over its limit.
            forward = min(max(forward / use, -self.backward_mps), self.forward_mps)
            left = min(max(left / use, -self.sideways_mps), self.sideways_mps)
            yaw = min(max(yaw / use, -self.yaw_radps), self.yaw_radps)
        if t_ns is None or t_ns <= self.valid_until_ns:
            return (forward, left, yaw)
        fastest = max(self.forward_mps, self.backward_mps, self.sideways_mps)
        shed = self.acceleration_mps2 * (t_ns - self.valid_until_ns) / NS_PER_S
        share = 1.0 - shed / fastest if 0.0 < shed < fastest else 0.0
        return (forward * share, left * share, yaw * share)


def is_step_back(limits: Limits, before_ns: int, t_ns: int) -> bool:
    """Whether the clock fell from `before_ns` by more than the limits last. Less is jitter between threads."""
    return before_ns - t_ns > limits.valid_until_ns - limits.t_ns


def _use_of(asked: float, limit: float) -> tuple[float, float]:
    """One part of a command, and how many times its limit it is."""
    if limit > 0.0:
        return asked, abs(asked) / limit
    return 0.0, (0.0 if abs(asked) <= PLANNER_NOISE else math.inf)
