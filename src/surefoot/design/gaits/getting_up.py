"""A shove that fells the robot, getting up, and walking on."""

import math
from dataclasses import dataclass, replace

import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.policy.people import FallPolicy
from surefoot.core.records.people import FallMode, FallPlan
from surefoot.core.robot import Robot
from surefoot.design.gaits.floor import NUDGE_AT_S, STILL, Floor, pendulum_s
from surefoot.guard.people.capture_exhaustion_detector import CaptureExhaustionDetector
from surefoot.guard.physics.model.body import Body
from surefoot.sim.controller.recovery.rising import Riser
from surefoot.sim.scenarios.people_script import Shove

FELLING = 1.2
WALKING_ON = 0.15
"""Speeds, in units of √(g·z)."""
FALLING, LYING, PROVING = 8.0, 3.0, 8.0
"""In pendulum constants."""


@dataclass(frozen=True, slots=True)
class Rise:
    seed: int
    direction_deg: float
    """Of the shove: 0 is forward."""
    lay: str
    """On its front, back or side. Empty if the shove did not fell it."""
    walked_on: bool
    duration_s: float
    """From lying to standing."""
    peak_torque_nm: dict[str, float]
    """By joint, while getting up."""


def get_up(robot: Robot, gravity_mps2: float, seed: int = 0, direction_deg: float = 0.0) -> Rise:
    constant_s, riser = pendulum_s(robot, gravity_mps2), Riser(robot, gravity_mps2)
    unit_mps = gravity_mps2 * constant_s
    impulse_ns = min(FELLING * unit_mps * Body(robot, gravity_mps2).mass_kg, 1000.0)
    shove = Shove(at_s=2.0 * NUDGE_AT_S, impulse=impulse_ns, direction_deg=direction_deg)
    floor = Floor(robot, gravity_mps2, seed, [shove])
    detector, world = CaptureExhaustionDetector(robot, gravity_mps2, FallPolicy()), floor.world

    def brace(floor: Floor) -> None:
        if floor.limits.fall is None and detector.update(floor.state, robot.soles.length_m / 2):
            direction_rad = math.atan2(*floor.state.com_velocity_mps[1::-1])
            ahead = math.cos(direction_rad - floor.state.heading_rad)
            mode = FallMode.FOREARMS if ahead > 0.7 else FallMode.SIT if ahead < -0.7 else FallMode.SIDE
            floor.limits = replace(floor.limits, fall=FallPlan(mode, direction_rad))

    if floor.run(shove.at_s + FALLING * constant_s, STILL, brace):
        return Rise(seed, direction_deg, "", False, math.nan, {})
    until_s = floor.t_s + LYING * constant_s
    while floor.t_s < until_s:
        floor.tick(STILL)
        brace(floor)
    chest, from_s, peak = world.data.xmat[world.base, 6], floor.t_s, np.zeros(len(world.joint_names))
    lay = "back" if chest > 0.7 else "front" if chest < -0.7 else "side"
    while not riser.done:
        world.advance(riser.step(Frame(t_ns=world.t_ns, **world.sense())))
        np.maximum(peak, np.abs(world.torque_nm), out=peak)
    duration_s, stood_at = floor.t_s - from_s, floor.com_m
    walked = False
    if riser.stood:
        floor.restart()
        up = floor.run(PROVING * constant_s, (WALKING_ON * unit_mps, 0.0, 0.0))
        walked = up and abs(floor.com_m - stood_at) > 0.5 * WALKING_ON * unit_mps * PROVING * constant_s
    return Rise(
        seed, direction_deg, lay, walked, duration_s, dict(zip(world.joint_names, peak.tolist(), strict=True))
    )
