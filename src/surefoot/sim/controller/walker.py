"""The gait: stands, starts, steps and stops by the capture point, inside the limits."""

import cmath
import math
from enum import Enum, auto

from surefoot.core.limits import Limits
from surefoot.core.numerics.scalars import clamp
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import Vec2, Vec3
from surefoot.sim.controller.capture_point import STANDING_BIAS_PER_S, WALKING_BIAS_PER_S, CapturePoint
from surefoot.sim.controller.heights import BodyHeight, touch_height
from surefoot.sim.controller.landing import PlannedLanding, choose_landing
from surefoot.sim.controller.pace import SpeedRamp
from surefoot.sim.controller.rhythm import Rhythm, choose_rhythm
from surefoot.sim.controller.step_plan import StepPlan, height_in, plan_steps
from surefoot.sim.controller.support import PlantedFoot, across, nearest_share, offsets, tried
from surefoot.sim.controller.swing import Swing

REPLAN_S = 0.04
STEER_S = 0.008
STANDING_GAIN = 2.0
TOUCHDOWN_SHARE = 0.12
"""Of the robot's weight."""
STAIR_SPEED_SHARE = 0.75
"""A stride across an edge is longer than those around it, and must still keep the limit."""
STAIR_STRIDE_SOLES = 1.0
OFF_BALANCE_M = 0.012
"""A standing robot steps once its capture point is this far outside what its feet can do."""
TILT_RAD = 0.04
HURRY_M = 0.025
LEAN_M = 0.02
MOST_OWED_M = 0.25
_NO_REFERENCE = (0.0,) * 10


class WalkPhase(Enum):
    STAND = auto()
    LEAN = auto()
    """Pushing the capture point toward the foot that will bear the first step."""
    DOUBLE = auto()
    SINGLE = auto()


class Walker:
    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self._robot, self._gravity_mps2 = robot, gravity_mps2
        self._feet = (PlantedFoot(1.0), PlantedFoot(-1.0))
        self._stance, self._other = self._feet
        self.phase = WalkPhase.STAND
        self.cop_m: tuple[Vec2 | None, Vec2 | None] = ((0.0, 0.0), (0.0, 0.0))
        self.next_step: complex | None = None
        self._pace = SpeedRamp()
        self._elapsed_s = self._planned_s = self._steered_s = 0.0
        self._capture = CapturePoint(gravity_mps2)
        self._cop = self._owed = 0j
        self._share = self._first_share = 0.5
        """The stance foot's part of the load: now, and when double support began."""
        self._offsets = (0j, 0j)
        self._height = BodyHeight(robot.controller.com_height_m, gravity_mps2)
        self._touch_m: float | None = None
        self._crossing_m = self._double_s = 0.0
        self._fastest_mps = math.inf
        """Of the rhythm, or of the one that the last landing was placed for."""
        self._rhythm: Rhythm
        self._plan: StepPlan
        self._landing: PlannedLanding
        self._swing: Swing

    def step(
        self,
        state: BodyState,
        limits: Limits,
        command: Vec3,
        momentum: Vec3,
        load: Vec3,
        step_s: float,
    ) -> list[float]:
        """The task for the whole-body controller. `momentum` and `load` are from `WholeBody.pose`."""
        left, right = self._feet
        weight_n = state.mass_kg * self._gravity_mps2
        soles = state.sole_positions_m.tolist()
        left.update(soles[0], state.soles[0], limits.cop_left, weight_n, step_s)
        right.update(soles[1], state.soles[1], limits.cop_right, weight_n, step_s)
        capture, stance, other = self._capture, self._stance, self._other
        capture.measure(
            state, other.height_m + self._share * (stance.height_m - other.height_m), momentum, load
        )
        tilt_rad = math.sqrt(max(2.0 - 2.0 * state.world_from_base.item(2, 2), 0.0))
        learning = STANDING_BIAS_PER_S if self.phase is WalkPhase.STAND else WALKING_BIAS_PER_S
        capture.correct(self._cop, stance.facing, learning * (state.valid and tilt_rad < TILT_RAD), step_s)
        standing = self.phase is WalkPhase.STAND
        self._pace.follow(command, limits, standing, math.inf if standing else self._fastest_mps, step_s)
        self._elapsed_s += step_s
        self._steered_s += step_s
        if self.phase is WalkPhase.SINGLE:
            self._single(limits, weight_n, step_s)
        if self.phase is WalkPhase.STAND:
            self._stand(limits)
        if self.phase is WalkPhase.LEAN:
            self._lean(limits)
        if self.phase is WalkPhase.DOUBLE:
            self._double(step_s)
        stance, other, share = self._stance, self._other, self._share
        behind = other.point + self._offsets[1]
        self._cop = behind + share * (stance.point + self._offsets[0] - behind)
        # Friction above the limit is asked for only while the body already leans further than it allows, or to
        # stop a tilting trunk, which would otherwise fell the robot.
        lean = abs((capture.com - self._cop) / capture.height_m + stance.gradient)
        mu = max(limits.mu, 1.15 * lean, 0.02) + 3.0 * max(tilt_rad - TILT_RAD, 0.0)
        lift = self._lift(state, step_s) + load[2] / weight_n
        heading = cmath.phase(stance.facing + other.facing)
        rest = (lift, heading, self._pace.turn_radps, 0.3 * self._robot.soles.length_m, weight_n)
        return self._foot_tasks(mu) + list(rest)

    def _stand(self, limits: Limits) -> None:
        stance, other = self._stance, self._other
        middle = (stance.point + other.point) / 2
        # Just after a landing the new foot takes its load gradually, as in any step.
        most = min(self._first_share + self._elapsed_s / 0.1, 0.97) if self._first_share < 0.5 else 0.97
        cop = self._capture.point + STANDING_GAIN * (self._capture.point - middle)
        self._press(cop, clamp(nearest_share(other, stance, cop), 0.03, most))
        if self._elapsed_s > 0.15:
            self._offsets = tried(stance, other, self._offsets, self._share, self._elapsed_s)
        outside = self._outside()
        off_balance = abs(outside) > OFF_BALANCE_M and self._elapsed_s > 0.12
        if not (self._pace.wanted or off_balance):
            return
        sideways = across(other, stance, self._capture.point)
        toppling = not 0.0 < sideways < 1.0
        if toppling:
            # Past a foot, it is that foot which must step out.
            swap = sideways > 0.5
        else:
            # Bear on the foot that lies the way the robot is going, and swing the other after it.
            lead = ((other.point - stance.point) / stance.facing).real
            backward = off_balance and (outside / stance.facing).real < 0.0
            # Feet that cannot bring the capture point up to the front one must start from the other.
            backward |= not off_balance and abs(lead) > 2.0 * min(stance.reach.real, other.reach.real)
            swap = (-lead if backward else lead) > 0.03
        if swap:
            self._stance, self._other, self._share = other, stance, 1.0 - self._share
        self._owed = 0j
        self._begin(WalkPhase.DOUBLE if toppling else WalkPhase.LEAN, limits)

    def _outside(self) -> complex:
        """From the nearest centre of pressure that two feet can give, to the capture point."""
        stance, other = self._stance, self._other
        share = clamp(nearest_share(other, stance, self._capture.point), 0.0, 1.0)
        first, second = offsets(other, stance, self._capture.point, share)
        return self._capture.point - share * (stance.point + second) - (1.0 - share) * (other.point + first)

    def _lean(self, limits: Limits) -> None:
        stance, other = self._stance, self._other
        self._replan(limits)
        toward = 1j * stance.side * stance.facing
        ready = (self._miss(self._cop, self._rhythm.double_s) / toward).real >= 0.0
        if ready or self._elapsed_s > 1.0 or abs(self._outside()) > 4.0 * OFF_BALANCE_M:
            self._begin(WalkPhase.DOUBLE, limits)
            return
        lengthwise = ((self._capture.point - (stance.point + other.point) / 2) / toward).imag
        lean_m = clamp(0.5 * limits.mu * self._robot.controller.com_height_m, LEAN_M, 3.0 * LEAN_M)
        cop = self._capture.point + toward * (1j * STANDING_GAIN * lengthwise - lean_m)
        self._press(cop, clamp(across(other, stance, cop), 0.03, 0.97))

    def _goal_of_double(self) -> complex:
        """The capture point at lift-off from which the planned step follows."""
        stance, plan = self._pressed(), self._plan
        stride = plan.point - stance + 1j * self._stance.side * self._rhythm.inward_m * self._stance.facing
        return stance + (plan.alpha * stride + plan.later) * math.exp(
            -self._capture.omega * self._rhythm.single_s
        )

    def _miss(self, cop: complex, left_s: float) -> complex:
        """How far from that the capture point ends if double support runs its course from this pressure."""
        return self._capture.after_shift(cop, self._pressed(), left_s) - self._goal_of_double()

    def _pressed(self) -> complex:
        stance = self._stance
        return stance.point - 1j * stance.side * self._rhythm.inward_m * stance.facing

    def _double(self, step_s: float) -> None:
        rhythm, stance, other = self._rhythm, self._stance, self._other
        left_s = self._double_s - self._elapsed_s
        if left_s <= 0.0:
            self._swing = Swing(other.point, other.height_m, other.yaw_rad, rhythm.clearance_m, rhythm.peel_s)
            self._landing = PlannedLanding(self._plan.point, rhythm.single_s, self._offsets[0], last=False)
            self._fastest_mps = rhythm.fastest_mps
            self.phase, self._elapsed_s, self._planned_s, self._share = WalkPhase.SINGLE, 0.0, 0.0, 1.0
            return
        share = self._first_share + (1.0 - self._first_share) * self._elapsed_s / self._double_s
        behind = other.point - 1j * other.side * rhythm.inward_m * other.facing
        cop = share * self._pressed() + (1.0 - share) * behind
        error = self._miss(cop, left_s) * math.exp(-self._capture.omega * left_s)
        # After a late landing the load crosses faster, and after an early one it waits.
        line = stance.point - other.point
        ahead_m = (error / line).real * abs(line) if line else 0.0
        self._elapsed_s += (clamp(math.exp(min(ahead_m / HURRY_M, 2.0)), 0.4, 3.0) - 1.0) * step_s
        slack = 0.6 * min(share, 1.0 - share)
        cop += (1.0 + STANDING_GAIN) * error
        self._press(cop, clamp(across(other, stance, cop), share - slack, share + slack))

    def _single(self, limits: Limits, weight_n: float, step_s: float) -> None:
        stance, other, landing = self._stance, self._other, self._landing
        self._replan(limits)
        if self._steered_s >= STEER_S - 1e-6:
            self._steered_s = 0.0
            self._landing = landing = choose_landing(
                self._robot,
                stance,
                self._capture.point,
                self._capture.omega,
                self._plan,
                self._rhythm,
                max(limits.step_width_m, self._rhythm.width_m),
                self._pace.halting,
                self._elapsed_s,
                landing,
                self._swing.across[0],
                limits.probe,
            )
        self._offsets, self.next_step = (stance.within(landing.cop_offset), 0j), landing.point
        region = self._plan.region
        other.gradient = complex(*region.gradient) if region else 0j
        target_m = touch_height(self._plan, landing.point, self._touch_m, stance.height_m)
        self._swing.advance(
            landing.point, target_m, self._plan.yaw_rad, landing.at_s - self._elapsed_s, step_s
        )
        if other.load_n > TOUCHDOWN_SHARE * weight_n and self._elapsed_s > 0.6 * landing.at_s:
            self._touch_m = other.height_m
            self._touch_down(limits)

    def _touch_down(self, limits: Limits) -> None:
        self._stance, self._other = stance, other = self._other, self._stance
        owed = self._plan.owed
        self._owed = owed * min(1.0, MOST_OWED_M / (abs(owed) or 1.0)) if self._pace.wanted else 0j
        stance.grip.mu = math.inf
        self._share, self.next_step = TOUCHDOWN_SHARE, None
        stands = (
            self._landing.last
            and self._pace.halting
            and abs(self._outside()) < 0.3 * OFF_BALANCE_M
            and across(other, stance, self._capture.point) < (0.8 if stance.soft else 0.9)
        )
        self._begin(WalkPhase.STAND if stands else WalkPhase.DOUBLE, limits)

    def _begin(self, phase: WalkPhase, limits: Limits) -> None:
        # A landing is placed for its double support. A shorter one would leave the body behind the new foot.
        placed_for_s = self._rhythm.double_s if self.phase is WalkPhase.SINGLE else 0.0
        self.phase, self._elapsed_s, self._first_share = phase, 0.0, self._share
        self._rhythm = choose_rhythm(
            self._robot, self._gravity_mps2, limits, self._crossing_m, self._pace.speed_mps
        )
        self._fastest_mps = min(self._rhythm.fastest_mps, self._fastest_mps if placed_for_s else math.inf)
        self._double_s, self._planned_s = max(self._rhythm.double_s, placed_for_s), -math.inf
        self._replan(limits)
        self._crossing_m = self._plan.crossing_m

    def _replan(self, limits: Limits) -> None:
        """Late in a swing the plan stands: the foot could not get to another region."""
        rhythm, stance = self._rhythm, self._stance
        late = self.phase is WalkPhase.SINGLE and self._elapsed_s > 0.6 * rhythm.single_s
        if late or self._elapsed_s - self._planned_s < REPLAN_S:
            return
        self._planned_s = self._elapsed_s
        left_s = rhythm.single_s - self._elapsed_s if self.phase is WalkPhase.SINGLE else rhythm.step_s
        velocities = self._pace.ahead(left_s, rhythm.step_s, limits)
        if self._crossing_m:
            # A limit that rises in the middle of a slow step must not stretch it.
            most_mps = STAIR_STRIDE_SOLES * self._robot.soles.length_m / rhythm.step_s
            velocities = [min(STAIR_SPEED_SHARE, most_mps / (abs(each) or 1.0)) * each for each in velocities]
        turn_rad = self._pace.turn_radps * rhythm.step_s
        self._plan = plan_steps(
            stance.point,
            stance.yaw_rad,
            -stance.side,
            self._owed,
            velocities,
            turn_rad,
            rhythm,
            self._capture.omega,
            limits.footholds,
            self._plan.point if self.phase is WalkPhase.SINGLE else None,
        )

    def _press(self, cop: complex, share: float) -> None:
        behind, ahead = offsets(self._other, self._stance, cop, share)
        self._share, self._offsets = share, (ahead, behind)

    def _lift(self, state: BodyState, step_s: float) -> float:
        """The body is carried over the lower of the stance foot and the other, or where that one will land."""
        stance, point, ground_m = self._stance, self._other.point, self._other.height_m
        if self.phase is WalkPhase.SINGLE:
            point, region = self._landing.point, self._plan.region
            ground_m = height_in(region, point) if region else stance.height_m
        motion = (state.com_m.item(2), state.com_velocity_mps.item(2))
        ground_m = min(ground_m, stance.height_m)
        if crouch_m := self._robot.controller.crouch_m:
            ground_m -= crouch_m * self._height.haste(self._pace.speed_mps)
        return self._height.lift(*motion, ground_m, abs(point - stance.point), step_s)

    def _foot_tasks(self, mu: float) -> list[float]:
        tasks: list[float] = []
        cops: list[Vec2 | None] = []
        for foot in self._feet:
            bears = foot is self._stance
            if bears or self.phase is not WalkPhase.SINGLE:
                cop = foot.within(self._offsets[not bears]) / foot.facing
                share = self._share if bears else 1.0 - self._share
                tasks += (share, cop.real, cop.imag, foot.reach.real, foot.reach.imag, *_NO_REFERENCE)
                cops.append((cop.real, cop.imag))
            else:
                tasks += (-1.0, 0.0, 0.0, 0.0, 0.0)
                (point, rate, gain), up = self._swing.across, self._swing.up
                tasks += (point.real, point.imag, up[0], rate.real, rate.imag, up[1])
                tasks += (gain.real, gain.imag, up[2], self._swing.yaw_rad)
                cops.append(None)
            tasks += (foot.gradient.real, foot.gradient.imag, min(mu, foot.grip.mu))
        self.cop_m = (cops[0], cops[1])
        return tasks
