"""Quick capture steps, with no double support to wait for, until the robot stands with its feet abreast.

A walking step scales with the pendulum constant. These take only as long as the leg needs, which under low
gravity is much less. Each lands where the capture point ξ will be: ξ(t) = p + (ξ − p)·exp(t/T).
"""

import math

from surefoot.core.limits import Limits
from surefoot.sim.controller.rhythm import LEAST_CLEARANCE, WIDTH, narrowest_m
from surefoot.sim.controller.step_plan import place
from surefoot.sim.controller.stride import LEG, Path, Stride, steer
from surefoot.sim.controller.support import PlantedFoot, nearest_share, offsets

CATCH_GAIN = 2.0
ESCAPED_M = 0.02
GATHERED_M = 0.1
SETTLED_M = 0.03
FOOT_MPS2 = 25.0
DURATIONS = (1.0, 1.15, 1.3, 1.5, 1.7, 2.0, 2.5, 3.0)
"""To try, in the robot's quickest steps."""
RETIMED_UNTIL_S = 0.1
CATCH_LANDING_MPS = 0.35
LOOK_AHEAD_STEPS = 3
LEAST_LIFT, MOST_LIFT = 0.4, 1.8
HEIGHT_PLAN_S = 0.3
SHORTEST_CATCH = 0.65
"""No limit holds a catching step to less than this share of the reach."""


class Catcher:
    def __init__(self, stride: Stride, stance: PlantedFoot | None, first_m: float = math.inf) -> None:
        """`stance` is the one foot that bears the robot, or None if both do. `first_m` limits the first step."""
        self._stride, self._traits = stride, stride.robot.controller
        self._longest_m = max(first_m, SHORTEST_CATCH * self._traits.reach_m)
        self._stance = stance or stride.feet[0]
        self._ground_m = self._stance.height_m
        self._facing = complex(math.cos(stride.heading_rad), math.sin(stride.heading_rad))
        self._path: Path | None = None
        self._elapsed_s = self._swing_s = 0.0
        self.next_step: complex | None = None
        self.done = False
        self._from = 0j
        if stance:
            self._lift_off(stance)

    def step(self, limits: Limits, step_s: float) -> list[float]:
        stride = self._stride
        self._elapsed_s += step_s
        swing = stride.other(self._stance)
        if self._path and self._elapsed_s > 0.7 * self._swing_s and stride.landed(swing):
            self._stance, self._path, self._elapsed_s, self.next_step = swing, None, 0.0, None
            self._longest_m = math.inf
        if self._path is None:
            self._on_both()
        if self._path:
            self._on_one(self._path, limits, step_s)
        # Staying up comes before the friction limit, as in the walk.
        return stride.task(self._lift(), self._facing, 0.0, max(limits.mu, self._traits.mu))

    def _on_both(self) -> None:
        stride, first = self._stride, self._stance
        second, capture = stride.other(first), stride.capture
        width = 1j * first.side * WIDTH * self._traits.com_height_m * self._facing
        gathered = abs(first.point - second.point - width) < GATHERED_M
        near = min(stride.feet, key=lambda foot: abs(foot.point - capture))
        goal = (first.point + second.point) / 2 if gathered else near.point
        cop = capture + CATCH_GAIN * (capture - goal)
        share = min(max(nearest_share(second, first, cop), 0.05), 0.95)
        behind, ahead = offsets(second, first, cop, share)
        stride.press(first, share, ahead)
        stride.press(second, 1.0 - share, behind)
        if self._elapsed_s < 0.02 and self._swing_s:
            return
        if self._escaped(capture, first.point, second.point) > ESCAPED_M:
            stance = min(
                stride.feet,
                key=lambda foot: self._left_over(foot, foot.point, stride.other(foot).point, capture),
            )
            self._lift_off(stance)
        elif gathered:
            self.done = abs(capture - goal) < SETTLED_M
        elif abs(capture - goal - near.within(capture - goal) / 2) < SETTLED_M:
            self._lift_off(near)

    def _lift_off(self, stance: PlantedFoot) -> None:
        self._stance, self._elapsed_s, self._from = stance, 0.0, self._stride.other(stance).point
        self._path = self._stride.path_of(self._stride.other(stance))

    def _on_one(self, path: Path, limits: Limits, step_s: float) -> None:
        stride, stance, capture = self._stride, self._stance, self._stride.capture
        if self._elapsed_s < RETIMED_UNTIL_S:
            # The shove may still be going on.
            ago = self._ahead(stance, stance.point, capture, -self._elapsed_s)
            self._swing_s = self._duration_s(stance, stance.point, self._from, ago)
        left_s = self._swing_s - self._elapsed_s
        offset = stance.within((1.0 + CATCH_GAIN) * (capture - stance.point))
        if self.next_step is None or left_s > 0.3 * self._swing_s:
            point = self._landing(stance, stance.point, self._ahead(stance, stance.point, capture, left_s))
            self.next_step = place(limits.footholds, point)[0]
        top_m = self._ground_m + LEAST_CLEARANCE * self._traits.com_height_m
        if self._elapsed_s < 0.45 * self._swing_s:
            up = steer(path.height_m, path.rise_mps, top_m, 0.0, 0.45 * self._swing_s - self._elapsed_s)
        else:
            up = steer(path.height_m, path.rise_mps, self._ground_m, -CATCH_LANDING_MPS, left_s)
        across = steer(path.point, path.velocity, self.next_step, 0j, left_s - 0.05 * self._swing_s)
        path.advance(across, up, step_s)
        path.turn(math.atan2(self._facing.imag, self._facing.real), left_s, step_s)
        stride.press(stance, 1.0, offset)
        stride.swing(stride.other(stance), path)

    def _ahead(self, foot: PlantedFoot, stance: complex, capture: complex, time_s: float) -> complex:
        """The capture point after this long on one foot, with the ankle doing all that it can."""
        cop = stance + foot.within(capture - stance)
        return cop + (capture - cop) * math.exp(time_s / self._stride.pendulum_s)

    def _landing(self, foot: PlantedFoot, stance: complex, capture: complex) -> complex:
        """Just outside the capture point, clear of the other foot and within reach."""
        robot, local = self._stride.robot, (capture - stance) / self._facing
        outward = max(-foot.side * local.imag + 0.4 * robot.soles.width_m, narrowest_m(robot) + 0.03)
        step = complex(min(local.real, self._longest_m), -foot.side * outward)
        return stance + step * min(self._traits.reach_m / abs(step), 1.0) * self._facing

    def _duration_s(self, foot: PlantedFoot, stance: complex, swing: complex, capture: complex) -> float:
        """Soon enough to reach the capture point, and no more violent than that needs."""

        def cost(time_s: float) -> float:
            ahead = self._ahead(foot, stance, capture, time_s)
            landing = self._landing(foot, stance, ahead)
            # A cubic over the distance d peaks at an acceleration of 6·d/t².
            violence = 6.0 * abs(landing - swing) / time_s**2 / FOOT_MPS2
            stretch = abs(ahead - stance) / (0.85 * self._traits.reach_m)
            return (self._escaped(ahead, stance, landing) / ESCAPED_M) ** 2 + violence**2 + stretch**6

        return min((share * self._traits.min_step_s for share in DURATIONS), key=cost)

    def _escaped(self, capture: complex, first: complex, second: complex) -> float:
        """How far the capture point is outside what feet at these two places can do."""
        along = min(max(((capture - first) / ((second - first) or 1.0)).real, 0.0), 1.0)
        gap = capture - first - along * (second - first)
        return abs(gap - self._stance.within(gap))

    def _left_over(
        self,
        foot: PlantedFoot,
        stance: complex,
        swing: complex,
        capture: complex,
        steps: int = LOOK_AHEAD_STEPS,
    ) -> float:
        """What escapes after each of the next steps, summed, if they begin on this foot."""
        capture = self._ahead(foot, stance, capture, self._duration_s(foot, stance, swing, capture))
        landing = self._landing(foot, stance, capture)
        escaped_m = self._escaped(capture, stance, landing)
        if steps == 1 or escaped_m == 0.0:
            return escaped_m + 0.01 * abs(landing - stance)
        return escaped_m + self._left_over(self._stride.other(foot), landing, stance, capture, steps - 1)

    def _lift(self) -> float:
        """Low enough for both legs to reach."""
        stride, height_m = self._stride, self._traits.com_height_m
        farthest_m = max(abs(foot.point - stride.com) for foot in stride.feet)
        if self.next_step is not None:
            farthest_m = max(farthest_m, 0.55 * abs(self.next_step - self._stance.point))
        height_m = min(
            height_m, math.sqrt(max((LEG * height_m) ** 2 - 1.3 * farthest_m**2, 0.3 * height_m**2))
        )
        up = steer(stride.com_m, stride.rise_mps, self._ground_m + height_m, 0.0, HEIGHT_PLAN_S)
        # A hard landing needs more than a step does, whatever the gravity.
        most = MOST_LIFT + min(stride.rise_mps, 0.0) ** 2 / (0.15 * height_m * stride.gravity_mps2)
        return min(max(1.0 + up / stride.gravity_mps2, LEAST_LIFT), most)
