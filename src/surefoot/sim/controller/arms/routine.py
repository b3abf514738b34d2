"""The arms' routine: take a load, show it to the scale, carry it, and part with it when the limits say so."""

import math
from collections.abc import Generator, Iterator

from surefoot.core.frame import Frame, Grasp
from surefoot.core.limits import Limits
from surefoot.core.records.carry import HEAT_BOUND
from surefoot.core.records.payload import ModelStatus
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array, Vec2
from surefoot.sim.controller.arms.command import ArmCommand
from surefoot.sim.controller.arms.drive import ArmDrive

Steps = Iterator[None]
"""A part of the routine. It yields once for each tick that it takes."""

BEARING = (Grasp.HOLD, Grasp.DRAW_IN, Grasp.HAND_OVER)
BUSY_PERIOD_S = 0.01
CARRYING_PERIOD_S = 0.04
TARE_S = 0.6
STILL_S = 0.26
STILL_RADPS = 0.08
"""A pose lasts until the hands have turned more slowly than this for `STILL_S`. A heavy load rings for longer."""
LONGEST_POSE_S = 0.8
LEVEL_WEIGHING_S = 2.5
TILT_RAD = math.radians(24.0)
TILT_S = 0.28
TILT_S_PER_NM2 = 0.006
SLOWEST_TILT_S = 0.55
"""A load that already twists in the palms is tilted more slowly, or it would turn out of them."""
MOST_WEIGHINGS = 3
HELD_WELL_S = 15.0
"""A load that slides is grasped again if it was held for this long before this slide, or before the last one."""
LIFT_M = 0.03
LIFT_S = 0.4
LIFTING_PER_S = 5.5
HOLDING_PER_S = 1.0
"""Learning the weight takes damping from the arms, so it is quick only while the weight changes hands."""
AMPLE_AUTHORITY_M = 0.02
FLUNG_M = 0.12
"""How much wider the hands go in a fall, so as not to strike the load."""
NARROWEST_HALF_M = 0.04
WEIGHING_GRIP = 0.8
"""Of the grip limit, since the weight is not known yet."""
GRIP_N_PER_S = (150.0, 4000.0)
"""Loosening, and tightening."""
BLOCKED_N = 15.0
DRAWING_MPS = 0.12
CONTACT_N = 12.0
TRUNK_GAP_M = 0.025
STANDING_MPS = 0.06
STANDING_S = 0.3
PULL_N = 15.0
PULL_S = 0.3
BORNE_SHARE = 0.6
"""A person has the load once they have pulled for that long, and bear this share of its weight."""


class Arms:
    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self._drive = ArmDrive(robot, gravity_mps2)
        self._geometry, self._grip_limit_n = self._drive.geometry, self._drive.geometry.grip_limit_n
        self._grasp, self._may_walk, self._busy = Grasp.NONE, False, True
        self._grip_n = self._standing_s = self._unpressed_s = self._dt_s = 0.0
        self._t_ns: int | None = None
        self._modelled = self._falling = False
        self._routine = self._errand()
        self._command = self._commanded()
        self.start_q: Array = self._command.q
        """For each of `upper_joints`: the hands open, where the load will be."""

    def step(self, frame: Frame, state: BodyState, limits: Limits) -> ArmCommand:
        drive, command = self._drive, self._command
        self._dt_s = dt_s = 0.0 if self._t_ns is None else (frame.t_ns - self._t_ns) / NS_PER_S
        self._t_ns, self._state, self._limits = frame.t_ns, state, limits
        self._unpressed_s += dt_s
        drive.listen(frame)
        self._interrupt()
        next(self._routine, None)
        if drive.moving:
            drive.follow(dt_s)
        model = limits.loaded_model
        settled = not self._busy and drive.squeeze_n == self._grip_n and (model is None or model.blend >= 1.0)
        if self._unpressed_s > (CARRYING_PERIOD_S if settled else BUSY_PERIOD_S) - 1e-6:
            loosen, tighten = (rate * self._unpressed_s for rate in GRIP_N_PER_S)
            drive.squeeze_n = min(max(self._grip_n, drive.squeeze_n - loosen), drive.squeeze_n + tighten)
            drive.press(state, model.shares if model else (), self._unpressed_s)
            slow = all(state.contact) and math.hypot(*state.com_velocity_mps) < STANDING_MPS
            self._standing_s = self._standing_s + self._unpressed_s if slow else 0.0
            self._unpressed_s = 0.0
        flags = (self._grasp, self._may_walk, self._busy)
        if (
            not self._unpressed_s
            or drive.q is not command.q
            or flags != (command.grasp, command.may_walk, command.busy)
        ):
            self._command = self._commanded()
        return self._command

    def _commanded(self) -> ArmCommand:
        drive = self._drive
        gains = (drive.stiffness, drive.damping)
        return ArmCommand(
            drive.q, drive.dq, *gains, drive.palm_wrenches, self._grasp, self._may_walk, self._busy
        )

    def _interrupt(self) -> None:
        """A fall or a lost load ends whatever the hands were doing, and a slip tightens them."""
        limits, model = self._limits, self._limits.loaded_model
        was_modelled, self._modelled = (
            self._modelled,
            model is not None and model.status is not ModelStatus.EMPTY,
        )
        if limits.fall and not self._falling:
            self._falling = True
            self._routine = self._fall()
        elif was_modelled and not self._modelled and self._grasp in BEARING:
            self._routine = self._finish(may_walk=False)
        elif self._grasp in BEARING and self._busy and limits.carry_posture:
            self._grip_n = min(max(self._grip_n, limits.carry_posture.grip_n), self._grip_limit_n)

    def _errand(self) -> Steps:
        while not (self._state.valid and self._standing_s > 0.1):
            yield
        held_well_before = False
        held_ns = 0
        while (yield from self._pick()):
            picked_ns = self._state.t_ns
            yield from self._weigh()
            if (yield from self._carry()):
                yield from self._finish(may_walk=True)
                return
            cause = self._limits.binding.get("set_down")
            resting = cause == HEAT_BOUND
            held_ns += self._state.t_ns - picked_ns
            held_well = held_ns > HELD_WELL_S * NS_PER_S
            was_jolted = cause == "grasp" and (held_well or held_well_before)
            if was_jolted:
                held_well_before = held_well
                held_ns = 0
            yield from self._set_down()
            if not (resting or was_jolted):
                break
            while resting and self._limits.set_down:
                yield
        yield from self._finish(may_walk=False)

    def _pick(self) -> Generator[None, None, bool]:
        """Close until the hands lag their targets, which needs no touch sensor. False if nothing is there."""
        drive, (ahead_m, above_m) = self._drive, self._geometry.pick_m
        self._grasp = Grasp.TARE
        yield from self._wait(TARE_S)
        self._grasp = Grasp.CLOSE
        drive.move((ahead_m, above_m), NARROWEST_HALF_M, 0.0, 1.2)
        while drive.blocked_n < BLOCKED_N:
            if not drive.moving:
                return False
            yield
        self._grip_n = WEIGHING_GRIP * self._grip_limit_n
        yield from self._move((ahead_m, above_m), 0.12)
        self._shift_weight(above_m + LIFT_M, LIFT_S)
        while drive.moving:
            yield
        drive.learning_per_s = HOLDING_PER_S
        drive.patient = False
        self._grasp = Grasp.HOLD
        return True

    def _weigh(self) -> Steps:
        """Two tilts, then the first pose again: a load that slid in between cannot fit all four."""
        ahead_m, above_m = self._geometry.pick_m
        for _ in range(MOST_WEIGHINGS):
            posture = self._limits.carry_posture
            tilt_rad = min(TILT_RAD, posture.max_tilt_rad) if posture else TILT_RAD
            yield from self._hold_still() if tilt_rad else self._wait(LEVEL_WEIGHING_S)
            tilt_s = TILT_S + TILT_S_PER_NM2 * self._drive.borne[:, 1].sum() ** 2
            for pitch, slowness in ((1.0, 1.0), (-1.0, 1.3), (0.0, 1.0)) if tilt_rad else ():
                yield from self._move(
                    (ahead_m, above_m + LIFT_M), slowness * min(tilt_s, SLOWEST_TILT_S), pitch * tilt_rad
                )
                yield from self._hold_still()
            until_ns = self._state.t_ns + NS_PER_S
            while self._limits.identify_again and self._state.t_ns < until_ns:
                yield
            if self._limits.set_down or not self._limits.identify_again:
                return

    def _carry(self) -> Generator[None, None, bool]:
        """Until the load must be set down, or (True) a person has taken it."""
        drive, drawn_in = self._drive, False
        while True:
            limits = self._limits
            asked = limits.set_down or limits.identify_again or limits.hand_over
            self._may_walk, self._busy = drawn_in and not asked, asked or not drawn_in
            if self._may_walk and (posture := limits.carry_posture):
                self._grip_n = min(posture.grip_n, self._grip_limit_n)
            if not (asked or drawn_in):
                self._may_walk = True
                yield from self._draw_in()
                drawn_in = True
            elif asked and self._standing_s > STANDING_S:
                drive.soften(math.inf)
                drawn_in = False
                self._grip_n = max(self._grip_n, WEIGHING_GRIP * self._grip_limit_n)
                if not (limits.set_down or limits.identify_again):
                    if (yield from self._offer()):
                        return True
                    continue
                yield from self._move((self._geometry.pick_m[0], self._geometry.pick_m[1] + LIFT_M), 0.7)
                if limits.set_down:
                    return False
                yield from self._weigh()
                if self._limits.identify_again:
                    return False
            yield

    def _draw_in(self) -> Steps:
        """To the carry posture. The load's size is not known, so the trunk is found by feel."""
        drive, posture = self._drive, self._limits.carry_posture
        goal_m = posture.palms_m if posture else (drive.aim()[0][0], self._geometry.closest_m[1])
        drive.move(goal_m, drive.half_width_m, 0.0, max(math.dist(goal_m, drive.aim()[0]) / DRAWING_MPS, 0.5))
        self._grasp = Grasp.DRAW_IN if posture and posture.hugged else Grasp.HOLD
        touching_n = drive.felt_n[0] + CONTACT_N + 0.1 * drive.borne[:, 0].sum()
        while drive.moving and drive.felt_n[0] < touching_n:
            yield
        if drive.moving:
            yield from self._move((drive.aim()[0][0] + TRUNK_GAP_M, goal_m[1]), 0.45)
        self._grasp = Grasp.HOLD
        drive.soften(posture.stiffness_n_per_m if posture else math.inf)

    def _offer(self) -> Generator[None, None, bool]:
        """A knock is too brief to pass, and a tug from someone who does not bear the weight is not enough."""
        drive = self._drive
        yield from self._move(self._geometry.offer_m, 0.9)
        yield from self._wait(0.3)
        self._grasp, pulled_s = Grasp.HAND_OVER, 0.0
        alone_n, weight_n = drive.felt_n, drive.borne[:, 0].sum()
        while self._limits.hand_over and pulled_s < PULL_S:
            forward_n, _, upward_n = drive.felt_n - alone_n
            pulling = forward_n > PULL_N and upward_n > BORNE_SHARE * weight_n - 3.0
            pulled_s = pulled_s + self._dt_s if pulling else 0.0
            yield
        self._grasp = Grasp.RELEASE if pulled_s >= PULL_S else Grasp.HOLD
        return pulled_s >= PULL_S

    def _set_down(self) -> Steps:
        """Lower until the surface bears the load, and only then open."""
        drive, (ahead_m, above_m) = self._drive, self._geometry.pick_m
        self._grasp = Grasp.SET_DOWN
        self._shift_weight(above_m - LIFT_M, 1.0)
        weight_n = drive.borne[:, 0].sum()
        while drive.moving and drive.borne[:, 0].sum() + drive.unborne_n > min(
            0.1 * weight_n, weight_n - 8.0
        ):
            yield
        self._grasp = Grasp.RELEASE
        yield from self._open(0.4)
        yield from self._move((ahead_m, above_m), 0.4, half_width_m=self._geometry.open_half_width_m)
        self._grasp = Grasp.NONE

    def _fall(self) -> Steps:
        """Let go only if that is admitted as the fall begins. Otherwise hold the load hard, where it is."""
        release, plan, self._may_walk = self._limits.release, self._limits.fall, False
        if self._grasp is Grasp.HOLD and release and release.admitted and plan and not plan.keeps_load:
            self._grasp = Grasp.RELEASE
            yield from self._open(0.15, wider_m=FLUNG_M)
            self._grasp = Grasp.NONE
        elif self._grip_n:
            self._drive.halt()
            self._grip_n = self._drive.squeeze_n = self._grip_limit_n
            self._drive.learning_per_s, self._unpressed_s = 0.0, CARRYING_PERIOD_S
        self._busy = False

    def _finish(self, may_walk: bool) -> Steps:
        self._may_walk, self._busy = False, True
        yield from self._open(0.4)
        self._grasp, self._may_walk, self._busy = Grasp.NONE, may_walk, False

    def _shift_weight(self, above_m: float, duration_s: float) -> None:
        """Start a lift or a lowering, slower where the feet have less authority to balance it with."""
        drive, authority_m = self._drive, max((x for x, _ in self._limits.cop_left), default=0.0)
        drive.learning_per_s = LIFTING_PER_S * min(max(authority_m / AMPLE_AUTHORITY_M, 0.4), 1.0)
        drive.patient = True
        drive.move((self._geometry.pick_m[0], above_m), drive.half_width_m, 0.0, duration_s)

    def _open(self, duration_s: float, wider_m: float = 0.02) -> Steps:
        drive = self._drive
        self._grip_n = drive.squeeze_n = drive.learning_per_s = 0.0
        drive.borne[:], drive.patient, self._unpressed_s = 0.0, False, CARRYING_PERIOD_S
        yield from self._move(
            drive.aim()[0], duration_s, half_width_m=self._geometry.open_half_width_m + wider_m
        )

    def _move(
        self, palms_m: Vec2, duration_s: float, pitch_rad: float = 0.0, half_width_m: float = 0.0
    ) -> Steps:
        self._drive.move(palms_m, half_width_m or self._drive.half_width_m, pitch_rad, duration_s)
        while self._drive.moving:
            yield

    def _hold_still(self) -> Steps:
        still_s = 0.0
        for _ in self._wait(LONGEST_POSE_S):
            still_s = still_s + self._dt_s if self._drive.turning_radps < STILL_RADPS else 0.0
            if still_s >= STILL_S:
                return
            yield

    def _wait(self, duration_s: float) -> Steps:
        while duration_s > 0.0:
            duration_s -= self._dt_s
            yield
