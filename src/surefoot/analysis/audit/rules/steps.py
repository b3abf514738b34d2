"""Whether the robot stayed on its feet, and the controller kept to those limits on them that it says it accepts."""

import cmath
import math
from collections import deque

from surefoot.analysis.audit.moment import Breach, Judgement, Moment, RuleBook, over
from surefoot.analysis.audit.rules.record import BODY, extent, extent_text
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.core.kinds import SIDES
from surefoot.core.records.feet import GroundPatch
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.logs.run.header import RunHeader

PRESSURE_SLACK_M = 0.001
STEP_SLACK_M = 0.02
CATCH_STEP_S = 1.0
"""A shove of Δv moves the capture point by Δv/ω, which grows by e^(ω·T) in the T before the foot lands.
For a humanoid's ω and T, the step that catches it is longer by about Δv times this."""

rules = RuleBook()


class Loosest:
    """The largest value that each of some limits has had within a time."""

    def __init__(self, span_s: float) -> None:
        self._span_ns = to_ns(span_s)
        self._recent: deque[tuple[int, tuple[float, ...]]] = deque()

    def add(self, now: Moment, *values: float) -> None:
        t_ns = now.frame.t_ns
        recent = self._recent
        if now.is_resumed and not recent:
            recent.append((t_ns, (math.inf,) * len(values)))
        recent.append((t_ns, values))
        while len(recent) > 1 and t_ns - recent[1][0] > self._span_ns:
            recent.popleft()

    def values(self) -> list[float]:
        return [max(each) for each in zip(*(values for _, values in self._recent), strict=True)]


@rules.add("stayed_upright", *BODY)
def stayed_upright(now: Moment) -> Judgement:
    """The robot did not fall.

    Fails when the guard, as logged or as replayed, sees a fall begin, whatever caused it.
    """
    if now.replayed.limits.fall or now.logged.limits.fall:
        return Breach("The robot fell, or lost its balance beyond what any admitted step can catch.")
    return now.state.valid


@rules.add("centre_of_pressure_obeyed", "intent")
class CentreOfPressureObeyed:
    """The commanded centre of pressure kept inside its polygon.

    Fails when a controller that accepts this limit commands a point 1 mm outside every polygon of the last reaction
    time.
    """

    def __init__(self, header: RunHeader, upsets: Disturbances) -> None:
        self._accepts, self._upsets = "cop" in header.robot.controller.accepts, upsets
        self._loosest = Loosest(header.robot.controller.reaction_s)
        self._pendulum_s = math.sqrt(header.robot.controller.com_height_m / header.site.gravity_mps2)

    def __call__(self, now: Moment) -> Judgement:
        t_ns, limits, intent = now.frame.t_ns, now.logged.limits, now.frame.intent
        self._loosest.add(now, *extent(limits.cop_left), *extent(limits.cop_right))
        shove_mps = self._upsets.excused_mps(t_ns / NS_PER_S, math.inf)
        if not self._accepts or intent is None or shove_mps == math.inf:
            return False
        # Pressing Δv/ω farther out is what takes up a shove of Δv.
        slack_m = PRESSURE_SLACK_M + shove_mps * self._pendulum_s
        reach = self._loosest.values()
        for side, point, (along, across) in zip(
            ("left", "right"), intent.cop_m, (reach[:2], reach[2:]), strict=True
        ):
            if point and not (abs(point[0]) <= along + slack_m and abs(point[1]) <= across + slack_m):
                command = f"commanded to ({point[0] * 1e3:.1f}, {point[1] * 1e3:.1f}) mm"
                limit = extent_text((along, across))
                return Breach(f"The {side} foot's centre of pressure was {command}. The limit was {limit}.")
        return any(intent.cop_m)


@rules.add("step_size_obeyed", *BODY)
class StepSizeObeyed:
    """No step was longer or wider than its limit.

    Steps cannot shorten faster than the robot brakes, so a new limit gets the site's stopping time.

    Fails when a controller that accepts this limit takes a step 20 mm longer or wider than any limit of the last
    stopping time.
    """

    def __init__(self, header: RunHeader, upsets: Disturbances) -> None:
        self._accepts, self._upsets = "step" in header.robot.controller.accepts, upsets
        self._loosest = Loosest(header.site.stopping_time_s)
        self._stood: list[tuple[complex, float] | None] = [None, None]
        """Where each foot last bore the robot, and the heading then."""

    def __call__(self, now: Moment) -> Judgement:
        t_ns, limits, judged = now.frame.t_ns, now.logged.limits, False
        self._loosest.add(now, limits.step_length_m, limits.step_width_m)
        for patch in now.replayed.new(GroundPatch):
            foot = SIDES.index(patch.foot)
            x, y, _ = now.state.sole_positions_m[foot].tolist()
            self._stood[foot], other = (complex(x, y), now.state.heading_rad), self._stood[1 - foot]
            shove_mps = self._upsets.excused_mps(t_ns / NS_PER_S, math.inf)
            if not (self._accepts and other and now.state.valid) or shove_mps == math.inf:
                continue
            # The pelvis twists one way at each touchdown, and the other way at the next.
            facing = cmath.exp(1j * other[1]) + cmath.exp(1j * now.state.heading_rad)
            step, (length_m, width_m) = (
                (complex(x, y) - other[0]) * cmath.exp(-1j * cmath.phase(facing)),
                self._loosest.values(),
            )
            if over(
                max(abs(step.real) - length_m, abs(step.imag) - width_m),
                STEP_SLACK_M + shove_mps * CATCH_STEP_S,
            ):
                taken = f"A step was {abs(step.real):.2f} m long and {abs(step.imag):.2f} m wide"
                span = (patch.t_start_ns, patch.t_ns)
                return Breach(f"{taken}. The limits were {length_m:.2f} and {width_m:.2f} m.", span)
            judged = True
        return judged
