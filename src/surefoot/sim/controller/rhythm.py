"""The gait's timing and width, chosen inside the limits. Times scale with the pendulum constant √(z/g)."""

import math
from dataclasses import dataclass

from surefoot.core.limits import Limits
from surefoot.core.robot import Robot

SINGLE_SUPPORT = 1.1
QUICKEST_SINGLE_SUPPORT = 0.8
SHUFFLE_SINGLE_SUPPORT = 1.0
DOUBLE_SUPPORT = 0.27
STAIR_SINGLE_SUPPORT = 1.7
STAIR_DOUBLE_SUPPORT = 0.5
"""In pendulum constants."""
WIDTH = 0.18
LEAST_CLEARANCE = 0.05
QUICK_CLEARANCE = 0.055
LONGEST_STEP = 0.33
"""In heights of the centre of mass."""
CROSSING_SHARE = 0.85
"""How much of a stride across an edge the body covers in that one step."""
LONGEST_DOUBLE_S = 1.5
SOLE_GAP_M = 0.02
PEEL_M = 0.02
"""A lift-off speed limit applies over this much lift."""


@dataclass(frozen=True, slots=True)
class Rhythm:
    single_s: float
    double_s: float
    width_m: float
    inward_m: float
    """How far the centre of pressure sits toward the other foot, so that less sideways friction is needed."""
    clearance_m: float
    peel_s: float
    fastest_mps: float = math.inf
    """A shuffle stays slow until the step ends: a limit that rises meanwhile would stretch it to a lunge."""

    @property
    def step_s(self) -> float:
        return self.single_s + self.double_s


def narrowest_m(robot: Robot) -> float:
    return robot.soles.width_m + SOLE_GAP_M


def choose_rhythm(
    robot: Robot, gravity_mps2: float, limits: Limits, crossing_m: float, speed_mps: float
) -> Rhythm:
    """`crossing_m` is the longest stride that is planned across a stair's edge, and zero on the level."""
    height_m, stairs = robot.controller.com_height_m, crossing_m > 0.0
    pendulum_s = math.sqrt(height_m / gravity_mps2)
    peel_s = min(PEEL_M / limits.liftoff_mps, 0.2) if 0.0 < limits.liftoff_mps < 0.4 else 0.0
    clearance_m = min(max(limits.swing_clearance_m, LEAST_CLEARANCE * height_m), 0.3 * height_m)
    double_s = max(
        (STAIR_DOUBLE_SUPPORT if stairs else DOUBLE_SUPPORT) * pendulum_s,
        min(limits.double_support_s, LONGEST_DOUBLE_S),
    )
    quickest_s = QUICKEST_SINGLE_SUPPORT * pendulum_s + peel_s
    is_shuffle = double_s > STAIR_DOUBLE_SUPPORT * pendulum_s
    if is_shuffle:
        # A quicker swing than the shuffle's jolts a held load. Out of soft ground it takes longer by √height.
        lifting_s = quickest_s * math.sqrt(clearance_m / (QUICK_CLEARANCE * height_m))
        quickest_s = max(SHUFFLE_SINGLE_SUPPORT * pendulum_s + peel_s, lifting_s)
    step_s = ((STAIR_SINGLE_SUPPORT if stairs else SINGLE_SUPPORT) + DOUBLE_SUPPORT) * pendulum_s + peel_s
    if stairs:
        # Both feet must cross an edge, however low the speed limit, so they take their time over it.
        crossing_s = CROSSING_SHARE * crossing_m / max(limits.forward_mps, 0.1)
        step_s = max(step_s + double_s - DOUBLE_SUPPORT * pendulum_s, crossing_s * (limits.forward_mps > 0.0))
    slowest_hz, fastest_hz = limits.cadence_hz
    if 0.0 < slowest_hz <= fastest_hz:
        step_s = min(max(step_s, 1.0 / fastest_hz), 1.0 / slowest_hz)
    # A body that is still moving fast cannot take a slower gait yet: its steps would outgrow its legs.
    slowest_s = max(
        LONGEST_STEP * height_m / max(speed_mps, 1e-3), (SINGLE_SUPPORT + DOUBLE_SUPPORT) * pendulum_s
    )
    haste = min(slowest_s / max(step_s, quickest_s + double_s), 1.0)
    step_s, double_s = min(step_s, slowest_s), max(haste**2 * double_s, DOUBLE_SUPPORT * pendulum_s)
    # A slow cadence is spent on two feet, where errors do not grow unchecked.
    single_s = min(max(step_s - double_s, quickest_s), STAIR_SINGLE_SUPPORT * pendulum_s + peel_s)
    double_s = max(double_s, step_s - single_s)
    # Swaying between feet w apart needs a friction of about w / 2z. Half of what is admitted goes to that.
    sway_m = limits.mu * height_m
    width_m = max(min(WIDTH * height_m, sway_m, limits.step_width_m), narrowest_m(robot) + 0.005)
    authority_m = min(polygon[2][1] if polygon else 0.0 for polygon in (limits.cop_left, limits.cop_right))
    inward_m = min(max((width_m - sway_m) / 2, 0.0), 0.7 * authority_m)
    fastest_mps = limits.step_length_m / (single_s + double_s) if is_shuffle else math.inf
    return Rhythm(single_s, double_s, width_m, inward_m, clearance_m, peel_s, fastest_mps)
