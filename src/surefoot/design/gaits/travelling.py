"""Walking, running or bounding at one speed from several perturbed starts, measured by simulator truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import mujoco
import numpy as np

from surefoot.core.robot import Robot
from surefoot.design.gaits.floor import ACCELERATION, NUDGE_AT_S, STILL, TICK_S, Floor, pendulum_s
from surefoot.sim.controller.running import Gait

SPEEDING_UP, STOPPING, BOUNCE = 6.0, 14.0, 0.3
"""In pendulum constants. A foot that was up for less than the last has not stepped."""
STEPS = 6
"""How many are measured."""
KEPT_SHARE = 0.1
"""How near to the asked speed and step time a gait must come."""
TRACE_TICKS = 5


@dataclass(frozen=True, slots=True)
class Start:
    seed: int
    upright: bool
    """Through the whole of it, and the stop if there was one."""
    speed_mps: float = math.nan
    step_s: float = math.nan
    flight_share: float = math.nan
    """Of the time: from one foot's leaving the floor to the other's reaching it."""
    gained_mps: float = math.nan
    """The most speed that one step added, from one flight to the next."""
    stop_m: float = math.nan
    peak_torque_share: float = math.nan
    """Of a drive's limit."""
    peak_rate_radps: float = math.nan
    trace: tuple[tuple[float, ...], ...] = field(default=(), metadata={"json": False})
    """Time, speed and height of the centre of mass, and 1 in the air."""


@dataclass(frozen=True, slots=True)
class Travel:
    gait: Gait
    asked_mps: float
    asked_step_s: float | None
    kept: int
    """The starts that stayed up, within a tenth of what was asked, and in flight if that was asked."""
    starts: tuple[Start, ...]

    def span(self, name: str) -> tuple[float, float]:
        """The least and the most, over the starts that stayed up."""
        values = [
            value for start in self.starts if start.upright and math.isfinite(value := getattr(start, name))
        ]
        return min(values, default=math.nan), max(values, default=math.nan)


class _Steps:
    """Notes each touchdown, and the flight before it."""

    def __init__(self, floor: Floor, bounce_s: float) -> None:
        self._bounce_s = bounce_s
        self._touched_s = [0.0, 0.0]
        self.landings: list[tuple[float, complex, float, float]] = []
        """Time, place, the flight's duration and the forward speed."""
        self.trace: list[tuple[float, ...]] = []
        self.torque = np.zeros_like(floor.world.torque_nm)
        self.rate = np.zeros_like(self.torque)

    def __call__(self, floor: Floor) -> None:
        world, t_s, touching = floor.world, floor.t_s, floor.touching
        np.maximum(self.torque, np.abs(world.torque_nm), out=self.torque)
        np.maximum(self.rate, np.abs(world.data.qvel[world.joints]), out=self.rate)
        for foot in (0, 1):
            if touching[foot] and t_s - self._touched_s[foot] > self._bounce_s:
                flight_s = max(round((t_s - max(self._touched_s)) / TICK_S) - 1, 0) * TICK_S
                self.landings.append((t_s, floor.com_m, flight_s, _speed_mps(floor)))
            if touching[foot]:
                self._touched_s[foot] = t_s
        if round(t_s / TICK_S) % TRACE_TICKS == 0:
            height_m = world.data.subtree_com.item(world.base, 2)
            self.trace.append((t_s, _speed_mps(floor), height_m, float(not any(touching))))


def _speed_mps(floor: Floor) -> float:
    world = floor.world
    mujoco.mj_subtreeVel(world.model, world.data)
    return float(world.data.subtree_linvel[world.base, 0])


def travel(
    robot: Robot,
    gravity_mps2: float,
    seeds: Sequence[int],
    gait: Gait,
    speed_mps: float,
    step_s: float | None = None,
    stop: bool = True,
    outside: str | None = None,
) -> Travel:
    starts = tuple(
        _start(robot, gravity_mps2, seed, gait, speed_mps, step_s, stop, outside) for seed in seeds
    )
    kept = sum(
        start.upright
        and abs(start.speed_mps / speed_mps - 1.0) <= KEPT_SHARE
        and (step_s is None or abs(start.step_s / step_s - 1.0) <= KEPT_SHARE)
        and (gait is Gait.WALK or start.flight_share > KEPT_SHARE)
        for start in starts
    )
    return Travel(gait, speed_mps, step_s, kept, starts)


def _start(
    robot: Robot,
    gravity_mps2: float,
    seed: int,
    gait: Gait,
    speed_mps: float,
    step_s: float | None,
    stop: bool,
    outside: str | None,
) -> Start:
    constant_s, command = pendulum_s(robot, gravity_mps2), (speed_mps, 0.0, 0.0)
    floor = Floor(robot, gravity_mps2, seed, step_s=step_s, outside=outside)
    steps, controller = _Steps(floor, BOUNCE * constant_s), floor.controller
    floor.take_up(gait)
    floor.run(
        NUDGE_AT_S + SPEEDING_UP * constant_s + speed_mps / (ACCELERATION * gravity_mps2), command, steps
    )
    first = len(steps.landings)

    def measured(floor: Floor) -> bool:
        steps(floor)
        return len(steps.landings) > first + STEPS

    floor.run(4.0 * (STEPS + 1) * constant_s, command, measured)
    landings, from_m, farthest_m = steps.landings[: first + STEPS + 1], floor.com_m.real, 0.0

    def stood(floor: Floor) -> bool:
        nonlocal farthest_m
        steps(floor)
        farthest_m = max(farthest_m, floor.com_m.real - from_m)
        return controller.standing

    if stop:
        floor.take_up(Gait.WALK)
        floor.run(STOPPING * constant_s + speed_mps / (ACCELERATION * gravity_mps2), STILL, stood)
        floor.run(2.0 * constant_s, STILL, lambda floor: stood(floor) and False)
    if floor.fell or len(landings) <= first + STEPS or (stop and not controller.standing):
        return Start(seed, not floor.fell, trace=tuple(steps.trace))
    duration_s = landings[-1][0] - landings[first][0]
    flying = [speed for _, _, flight_s, speed in landings if flight_s > 10 * TICK_S]
    return Start(
        seed,
        upright=True,
        speed_mps=abs(landings[-1][1] - landings[first][1]) / duration_s,
        step_s=duration_s / STEPS,
        flight_share=sum(landing[2] for landing in landings[first + 1 :]) / duration_s,
        gained_mps=max(np.diff(flying).tolist(), default=math.nan),
        stop_m=farthest_m if stop else math.nan,
        peak_torque_share=float((steps.torque / floor.world.torque_limits_nm).max()),
        peak_rate_radps=float(steps.rate.max()),
        trace=tuple(steps.trace),
    )
