"""From steady strides to the loops that an asset plays."""

import math

import numpy as np

from surefoot.autonomy.walking.baked import Gaits, Loop
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.design.gaits.cycle import Cycle, gait_cycle
from surefoot.design.gaits.floor import pendulum_s
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES

SAMPLES = 64
WALK = 0.25
"""The speed of the walking loop, in units of √(g·z)."""
TURN = 0.2
"""Radians in one pendulum constant."""


def bake(robot: Robot, gravity_mps2: float, speed_mps: float | None = None) -> Gaits:
    body, constant_s = Body(robot, gravity_mps2), pendulum_s(robot, gravity_mps2)
    legs = [joint for sole in SOLES for joint in body.chain(sole)]
    speed_mps = speed_mps or round(WALK * math.sqrt(gravity_mps2 * robot.controller.com_height_m), 2)

    def loop(speed_mps: float, turn_radps: float) -> Loop:
        return _loop(gait_cycle(robot, gravity_mps2, speed_mps, turn_radps), legs)

    return Gaits(
        robot=robot.name,
        gravity_mps2=gravity_mps2,
        joint_names=tuple(body.joint_names[joint] for joint in legs),
        idle=loop(0.0, 0.0),
        walk=loop(speed_mps, 0.0),
        turn_left=loop(0.0, TURN / constant_s),
        turn_right=loop(0.0, -TURN / constant_s),
    )


def _loop(cycle: Cycle, legs: list[int]) -> Loop:
    count = len(cycle.q)
    ticks = np.arange(SAMPLES) * count / SAMPLES

    def at_samples(values: Array, decimals: int) -> list[list[float]]:
        columns = [np.interp(ticks, np.arange(count), column, period=count) for column in values.T]
        rows: list[list[float]] = (np.column_stack(columns).round(decimals) + 0.0).tolist()
        return rows

    def averaged(values: Array) -> Array:
        """Over one sample's time, so that an impact is neither missed nor stretched."""
        half = round(count / SAMPLES / 2)
        mean: Array = np.mean([np.roll(values, shift, axis=0) for shift in range(-half, half + 1)], axis=0)
        return mean

    return Loop.model_validate(
        {
            "period_s": round(cycle.period_s, 6),
            "speed_mps": round(cycle.speed_mps, 4) + 0.0,
            "turn_radps": round(cycle.turn_radps, 4) + 0.0,
            "gap_rad": round(cycle.gap_rad, 7),
            "q": at_samples(cycle.q[:, legs], 4),
            "dq": at_samples(averaged(cycle.dq[:, legs]), 3),
            "torque_nm": at_samples(averaged(cycle.torque_nm[:, legs]), 2),
            "base": at_samples(cycle.base, 4),
            "touching": at_samples(averaged(cycle.touching), 1),
        }
    )
