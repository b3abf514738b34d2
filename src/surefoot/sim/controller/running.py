"""Running and bounding over level ground, by Raibert's three laws.

1. Thrust sets the hop. Through a stance of T_s the leg pushes so as to leave at v₀ = g·T_f / 2.
2. The foot's place sets the speed. With ω² = g·(T_s + T_f) / (z·T_s), a foot that lands

       v·tanh(ω·T_s/2) / ω + (v − v′) / (ω·sinh(ω·T_s))

   ahead of the centre of mass turns the velocity v into v′. The first term is the neutral point, near v·T_s/2.
3. The hip holds the attitude. Nothing can change the angular momentum in flight, so each stance levels the
   trunk and then leaves with just the momentum that takes out what tilt remains.

The free leg mirrors the other, so that their swings cancel and the trunk does not pitch in flight.
"""

import cmath
import math
from dataclasses import dataclass, replace
from enum import StrEnum

from surefoot.core.limits import Limits
from surefoot.core.units import Vec3
from surefoot.sim.controller.rhythm import narrowest_m
from surefoot.sim.controller.stride import Path, Stride, steer
from surefoot.sim.controller.support import PlantedFoot


class Gait(StrEnum):
    WALK = "walk"
    RUN = "run"
    BOUND = "bound"


STANCE = {Gait.RUN: 0.62, Gait.BOUND: 0.48}
"""In pendulum constants."""
AIRBORNE = {Gait.RUN: 0.33, Gait.BOUND: 0.76}
"""The share of the time that is wanted in flight, if the knees can give it."""
KNEE_LEVER = 0.25
TAKE_OFF_HEIGHT = 1.0
TUCK = 0.07
"""In walking heights."""
HOP_GROWTH = 0.35
"""How much longer a flight may be than the one before, in pendulum constants."""
FRICTION_SHARE = 0.3
CATCHABLE = 0.48
"""A speed, in units of √(g·z)."""
MIRRORED = 0.7
REACHING_S = 0.14
TRUNK_INERTIA = (0.07, 0.07, 0.025)
"""Of the body above the legs about its own axes, over m·z²."""
LEAVING_S = 0.1
FEET_GAP_M = 0.015


@dataclass(frozen=True, slots=True)
class Hop:
    stance_s: float
    flight_s: float

    @property
    def step_s(self) -> float:
        return self.stance_s + self.flight_s


def full_hop(stride: Stride, gait: Gait, knee_nm: float) -> Hop:
    """One leg must push with the weight over the share of the time that it is down."""
    traits = stride.robot.controller
    stance_s = max(STANCE[gait] * stride.pendulum_s, traits.min_step_s)
    down = max(1.0 - AIRBORNE[gait], stride.weight_n * KNEE_LEVER * traits.com_height_m / knee_nm)
    return Hop(stance_s, stance_s * max(1.0 / down - 1.0, 0.0))


class RunningController:
    """Begins on one foot, with the other just lifted."""

    def __init__(self, stride: Stride, stance: PlantedFoot, gait: Gait, knee_nm: float) -> None:
        self._stride, self._knee_nm, self._gait = stride, knee_nm, gait
        self._height_m = TAKE_OFF_HEIGHT * stride.robot.controller.com_height_m
        self._apart_m = narrowest_m(stride.robot) + FEET_GAP_M
        self.foot = stance
        """The one that is down, or that will land next."""
        self.flying = self.done = False
        self.spin_radps2 = [math.nan] * 3
        self.next_step: complex | None = None
        self._ground_m, self._heading_rad = stance.height_m, stride.heading_rad
        self._hop = Hop(0.0, 0.0)
        self._hop = self._next_hop()
        self._elapsed_s, self._turn_radps, self._cop = 0.0, 0.0, stance.point
        self._pace = self._next_pace = (stride.drift / self._facing).real + 0j
        """The mean velocity to leave the foot with, and the foot after it, in the heading's frame."""
        self._balance = 0j
        self._most_lift = 0.0
        self._nod_rad = 0.0
        """How far the trunk has been found to pitch in flight, as the legs fold and reach."""
        self._paths = {
            stance.side: self._from_body(stance),
            -stance.side: self._from_body(stride.other(stance)),
        }

    @property
    def _facing(self) -> complex:
        return cmath.rect(1.0, self._heading_rad)

    def step(self, gait: Gait, limits: Limits, command: Vec3, step_s: float) -> list[float]:
        """With `Gait.WALK` the pace drops to zero, and `done` is set as soon as a foot can take the robot."""
        stride, ending = self._stride, gait is Gait.WALK
        self._gait = Gait.RUN if ending else gait
        self._elapsed_s += step_s
        turn_radps = 0.0 if ending else command[2]
        self._heading_rad += turn_radps * step_s
        self._turn_radps = turn_radps
        if self.flying and self._elapsed_s > 0.5 * self._hop.flight_s and stride.landed(self.foot):
            self.flying, self._elapsed_s, self.next_step = False, 0.0, None
            self._ground_m, self._hop = self.foot.height_m, self._next_hop()
            self._nod_rad -= 0.7 * stride.state.world_from_base.item(2, 0)
        elif not self.flying and self._elapsed_s >= self._hop.stance_s:
            self._paths[self.foot.side] = self._from_body(self.foot)
            self.foot, self.flying, self._elapsed_s = stride.other(self.foot), True, 0.0
            self._pace = self._next_pace
            self._balance = sum(path.point for path in self._paths.values())
        if ending:
            self._pace = self._next_pace = 0j
            if not self.flying and self._elapsed_s < 0.6 * self._hop.stance_s:
                # From a speed that steps cannot catch, one low hop puts a foot where it can brake.
                self.done = abs(stride.drift) < CATCHABLE * stride.gravity_mps2 * stride.pendulum_s
                self._hop = replace(self._hop, flight_s=min(self._hop.flight_s, self._hop.stance_s / 2))
        elif not self.flying:
            most = min(limits.acceleration_mps2, FRICTION_SHARE * limits.mu * stride.gravity_mps2)
            change = complex(command[0], command[1]) - self._pace
            self._next_pace = self._pace + change * min(most * self._hop.step_s / (abs(change) or 1.0), 1.0)
        lift = 0.0 if self.flying else self._push(limits)
        self._swing(lift, step_s)
        # A leg that leans needs this much friction merely to push along itself.
        lean = 1.15 * abs(stride.com - self._cop) / self._height_m
        return stride.task(lift, self._facing, turn_radps, max(limits.mu, lean))

    def _next_hop(self) -> Hop:
        hop = full_hop(self._stride, self._gait, self._knee_nm)
        return replace(
            hop, flight_s=min(hop.flight_s, self._hop.flight_s + HOP_GROWTH * self._stride.pendulum_s)
        )

    @property
    def _omega(self) -> float:
        return math.sqrt(self._stride.gravity_mps2 * self._hop.step_s / (self._hop.stance_s * self._height_m))

    def _leaving(self, foot: PlantedFoot) -> complex:
        """The velocity wanted at this foot's lift-off: the pace, and the sway that keeps the feet apart."""
        omega, hop = self._omega, self._hop
        sway_mps = self._apart_m / 2 * omega * math.tanh(omega * hop.stance_s / 2)
        # In stance the body is slower than in flight.
        stance_s = 2.0 * math.tanh(omega * hop.stance_s / 2) / omega
        pace = (self._pace if foot is self.foot else self._next_pace) * hop.step_s / (stance_s + hop.flight_s)
        return (pace - 1j * foot.side * sway_mps) * self._facing

    def _placed(self, foot: PlantedFoot, velocity: complex) -> complex:
        """The second law: from the centre of mass to where this foot should land."""
        omega, stance_s = self._omega, self._hop.stance_s
        ahead = velocity * math.tanh(omega * stance_s / 2) / omega
        ahead += (velocity - self._leaving(foot)) / (omega * math.sinh(omega * stance_s))
        return ahead * min(0.8 * self._stride.mu * self._height_m / (abs(ahead) or 1.0), 1.0)

    def _push(self, limits: Limits) -> float:
        """The first law, with the ankle trimming the second. Returns the lift."""
        stride, foot, hop, omega = self._stride, self.foot, self._hop, self._omega
        left_s, gravity = hop.stance_s - self._elapsed_s, stride.gravity_mps2
        turned = omega * max(left_s, 0.1)
        leaving = stride.drift * math.cosh(omega * left_s)
        leaving += (stride.com - foot.point) * omega * math.sinh(omega * left_s)
        offset = 0.6 * foot.within((leaving - self._leaving(foot)) / (omega * math.sinh(turned)) / 0.6)
        self._cop = foot.point + offset
        stride.press(foot, 1.0, offset)
        self.spin_radps2 = self._level(left_s)
        rise_mps = gravity * hop.flight_s / 2
        if left_s > 0.3 * hop.stance_s:
            up = steer(stride.com_m, stride.rise_mps, self._ground_m + self._height_m, rise_mps, left_s)
        else:
            up = (rise_mps - stride.rise_mps) / max(left_s, 0.02)
        self._most_lift = max(self._most_lift, 1.3 * hop.step_s / hop.stance_s)
        return min(max(1.0 + up / gravity, 0.5), self._most_lift)

    def _level(self, left_s: float) -> list[float]:
        """The third law: the trunk's angular acceleration about each of its axes."""
        state, hop = self._stride.state, self._hop
        up_x, up_y, _ = state.world_from_base[2].tolist()
        angles = (up_y, -up_x, math.remainder(state.heading_rad - self._heading_rad, math.tau))
        rates, momenta = state.angular_velocity_radps.tolist(), self._stride.momentum @ state.world_from_base
        spin, wanted = [], (0.0, -self._nod_rad / hop.step_s, self._turn_radps)
        for axis, (angle, rate, momentum) in enumerate(zip(angles, rates, momenta.tolist(), strict=True)):
            share, turning = TRUNK_INERTIA[axis], self._turn_radps * (axis == 2)
            excess = momentum / (share * state.mass_kg * self._height_m**2) - wanted[axis]
            excess += angle / (hop.flight_s + hop.stance_s)
            if left_s > LEAVING_S:
                spin.append(steer(angle, rate - turning, 0.0, rate - turning - excess, left_s))
            else:
                spin.append(-1.5 * excess / max(left_s, 0.03))
        return spin

    def _from_body(self, foot: PlantedFoot) -> Path:
        stride, path = self._stride, self._stride.path_of(foot)
        path.point, path.velocity = path.point - stride.com, path.velocity - stride.velocity
        path.height_m, path.rise_mps = path.height_m - stride.com_m, path.rise_mps - stride.rise_mps
        return path

    def _swing(self, lift: float, step_s: float) -> None:
        """Free feet are steered relative to the centre of mass."""
        stride, hop, gravity = self._stride, self._hop, self._stride.gravity_mps2
        # The body sinks by v₀·T_s/4 in stance, and the free foot with it.
        sunk = gravity * hop.flight_s * hop.stance_s / 8 / self._height_m
        tucked_m = (max(TUCK, sunk + TUCK / 2) - 1.0) * self._height_m
        apart = 1j * self._apart_m * self._facing
        sweep = MIRRORED * (stride.velocity / self._facing).real * self._facing
        other = stride.other(self.foot)
        if self.flying:
            above_m = stride.com_m - self._ground_m - self._height_m
            left_s = (
                stride.rise_mps + math.sqrt(max(stride.rise_mps**2 + 2 * gravity * above_m, 0.0))
            ) / gravity
            ahead = self._placed(self.foot, stride.drift)
            self.next_step = stride.com + stride.velocity * max(left_s, 0.0) + ahead
            behind = ahead + ((self._balance - 2.0 * ahead) / self._facing).real * self._facing
            behind += other.side * apart
            self._move(self.foot, ahead, -sweep, -self._height_m, max(left_s, 0.0), REACHING_S, lift, step_s)
            self._move(other, behind, sweep, tucked_m, left_s, REACHING_S, lift, step_s)
        else:
            left_s, ahead = hop.stance_s - self._elapsed_s, self._placed(other, self._leaving(self.foot))
            beside = ((self.foot.point - stride.com + other.side * apart) / self._facing).imag
            local = ahead / self._facing
            ahead = complex(local.real, other.side * max(other.side * local.imag, other.side * beside))
            self._move(other, ahead * self._facing, sweep, tucked_m, left_s, math.inf, lift, step_s)

    def _move(
        self,
        foot: PlantedFoot,
        point: complex,
        rate: complex,
        height_m: float,
        left_s: float,
        within_s: float,
        lift: float,
        step_s: float,
    ) -> None:
        """The foot waits near its goal, and meets it at `rate` over the last `within_s`."""
        stride, path = self._stride, self._paths[foot.side]
        if left_s > within_s:
            across = steer(path.point, path.velocity, point - rate * within_s / 2, 0j, within_s)
        else:
            across = steer(path.point, path.velocity, point, rate, max(left_s, 0.0))
        landing = foot is self.foot
        plan_s = min(left_s, 2.0 * REACHING_S) if landing else 0.6 * REACHING_S
        path.advance(across, steer(path.height_m, path.rise_mps, height_m, 0.0, plan_s), step_s)
        path.turn(self._heading_rad, left_s, step_s)
        falling = (stride.com - self._cop) / self._height_m * lift * stride.gravity_mps2
        world = Path(
            stride.com + path.point,
            stride.com_m + path.height_m,
            path.yaw_rad,
            stride.velocity + path.velocity,
            stride.rise_mps + path.rise_mps,
            falling + path.across_mps2,
            (lift - 1.0) * stride.gravity_mps2 + path.up_mps2,
        )
        stride.swing(foot, world)
