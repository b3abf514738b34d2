"""Where and when the swing foot lands. The ankle corrects first, then the step's place, then its time."""

import math
from dataclasses import dataclass

from surefoot.core.numerics.quick import quick
from surefoot.core.numerics.scalars import clamp
from surefoot.core.robot import Robot
from surefoot.sim.controller.rhythm import Rhythm, narrowest_m
from surefoot.sim.controller.step_plan import StepPlan, nearest_in
from surefoot.sim.controller.support import PlantedFoot

COMMITTED_S = 0.05
"""This near touchdown, the foot can no longer be sent elsewhere."""
OVERDUE_S = 0.02
SHORTEST_ANKLE_S = 0.12
ABREAST_M = 0.05
SWING_MPS = 3.5
TIMINGS = (-0.2, -0.12, -0.06, -0.03, 0.03, 0.06, 0.12, 0.2)
"""Changes of the swing's duration to try, as shares of it."""
RESCUE_TIMINGS = (-0.42, -0.3)
"""A swing that is hurried this much snatches the foot up and jolts a held load, so only a rescue may use it."""
METRES_PER_SECOND_OF_CHANGE = 0.15
SOFT_REST, SOFT_AHEAD_M = 0.85, 0.004
"""On soft ground the last foot sinks as it takes the load, which throws the body toward it and backward. The
ankles have too little reach to undo that, so the step is wider and shorter."""
LEAST_MENDED = 0.45
RESCUE_M = 0.03
"""Where no step within the limit on width comes this near to what balance needs, a wider one is taken."""


@quick
@dataclass(frozen=True, slots=True)
class PlannedLanding:
    point: complex
    at_s: float
    """From lift-off."""
    cop_offset: complex
    """From the stance sole's centre, in the world."""
    last: bool
    """The step is placed for the robot to stand after it."""


def choose_landing(
    robot: Robot,
    stance: PlantedFoot,
    capture: complex,
    omega: float,
    plan: StepPlan,
    rhythm: Rhythm,
    widest_m: float,
    halting: bool,
    elapsed_s: float,
    before: PlannedLanding,
    swing: complex,
    probing: bool = False,
) -> PlannedLanding:
    inward = -1j * stance.side * rhythm.inward_m * stance.facing
    pressed = stance.point + inward
    committed = before.at_s - elapsed_s < COMMITTED_S
    # A robot stands only on feet that are nearly abreast, from which it can set off either way.
    closing = (
        (capture - pressed) / stance.facing * math.exp(omega * max(before.at_s - elapsed_s, 0.0)) / plan.rest
    )
    abreast = (
        abs(closing.real) < ABREAST_M + 1.5 * stance.reach.real and abs(closing.imag) < 2.0 * rhythm.width_m
    )
    last = before.last if committed else halting and abreast
    share, later = (plan.rest, 0j) if last else (plan.alpha, plan.later)
    if last and stance.soft:
        share, later = SOFT_REST * share, SOFT_AHEAD_M * stance.facing
    # A long double support can be hurried or drawn out, which mends more than a longer stride would.
    mended = share if last else max(share, LEAST_MENDED)

    def outcome(at_s: float, aim: complex) -> tuple[complex, complex]:
        """The ankle's offset, and the step that the capture point then needs."""
        growth = math.exp(omega * max(at_s - elapsed_s, 0.0))
        miss = (capture - pressed) * growth - share * (aim - inward - pressed) - later
        offset = stance.within(inward + miss / max(growth - 1.0, omega * SHORTEST_ANKLE_S))
        return offset, aim + (miss - (offset - inward) * (growth - 1.0)) / mended

    if committed:
        offset, needed = outcome(before.at_s, before.point)
        outward = -1j * stance.side * stance.facing
        # While a probing foot feels for ground that is lower than it looked, the body goes on falling its way.
        short_m = ((needed - before.point) / outward).real * (probing and elapsed_s > before.at_s + OVERDUE_S)
        point = before.point + outward * short_m
        point = _reachable(robot, stance, plan, point, math.inf) if short_m > 0.0 else before.point
        return PlannedLanding(point, before.at_s, offset, last)

    def attempt(at_s: float, width_m: float) -> tuple[float, PlannedLanding]:
        offset, needed = outcome(at_s, plan.point)
        point = _reachable(robot, stance, plan, needed, width_m)
        # The foot needs time to get there.
        far_m = abs(point - swing) - SWING_MPS * (at_s - elapsed_s)
        late_m = METRES_PER_SECOND_OF_CHANGE * (at_s - rhythm.single_s)
        return abs(needed - point) ** 2 + max(far_m, 0.0) ** 2 + late_m**2, PlannedLanding(
            point, at_s, offset, last
        )

    earliest_s = elapsed_s + min(COMMITTED_S * 2.0, before.at_s - elapsed_s)
    for width_m, is_rescue in ((widest_m, False), (math.inf, True)):
        changes = TIMINGS + RESCUE_TIMINGS if is_rescue else TIMINGS
        cost, best = attempt(max(rhythm.single_s, earliest_s), width_m)
        if cost > 0.002**2:
            times = {max(rhythm.single_s * (1.0 + change), earliest_s) for change in changes}
            others = (attempt(at_s, width_m) for at_s in sorted(times))
            cost, best = min([(cost, best), *others], key=lambda tried: tried[0])
        if cost < RESCUE_M**2:
            break
    return best


def _reachable(robot: Robot, stance: PlantedFoot, plan: StepPlan, point: complex, widest_m: float) -> complex:
    """Inside the foothold and the limit on width, clear of the other foot, and within the leg's reach."""
    traits = robot.controller
    if plan.region:
        point = nearest_in(plan.region, point)
    local = (point - stance.point) / stance.facing
    across = clamp(min(-stance.side * local.imag, widest_m), narrowest_m(robot), traits.reach_m)
    longest_m = math.sqrt(traits.reach_m**2 - 0.6 * across**2)
    ahead = clamp(local.real, -0.85 * longest_m, longest_m)
    return stance.point + complex(ahead, -stance.side * across) * stance.facing
