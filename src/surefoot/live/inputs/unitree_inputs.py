"""What a `LowState` holds besides its samples: which robot it is, and the remote's sticks."""

import math
import struct
from collections.abc import Callable, Sequence
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.robot import Robot
from surefoot.core.units import Vec3
from surefoot.live.decoding.layout import Flat
from surefoot.live.decoding.messages import MalformedError
from surefoot.logs.formats.low_state import MOTOR_ANGLES, check_machine, check_motor_order

SIMULATED_VERSION = struct.unpack("<2I", b"surefoot")
"""The `version` by which the simulator's `LowState` is known."""
DEAD_ZONE = 0.05
"""A stick this near its centre, of its whole travel, asks for nothing."""

_sticks = struct.Struct("<4xff8xf").unpack
"""Of the remote's first 24 bytes: the left stick to the right, the right stick to the right, the left stick up."""


def low_state_check(
    robot: Robot, joints: Sequence[str], mapped: Sequence[str | None], simulated: bool, example: Flat
) -> Callable[[Any], None]:
    """Raises for a message whose motors are not the described robot's joints. The mode can change at any time."""
    check_motor_order(mapped, joints)
    read = example.layout.reader(["version[0]", "version[1]", "mode_pr", "mode_machine"])
    passed: set[tuple[int, ...]] = set()

    def check(message: Flat) -> None:
        if (said := read(message)) in passed:
            return
        *version, mode_pr, mode_machine = said
        if simulated and tuple(version) != SIMULATED_VERSION:
            raise MalformedError("it is not the simulator's, and --simulated admits no real robot")
        try:
            if mode_pr:
                raise InputError(*MOTOR_ANGLES)
            check_machine(mode_machine, robot.mode_machine, joints)
        except InputError as error:
            raise MalformedError(str(error)) from None
        passed.clear()
        passed.add(said)

    return check


def remote_reader(robot: Robot, example: Flat) -> Callable[[Flat], Vec3]:
    """The left stick walks and the right one turns, as on a stock G1. Full travel is the controller's top speed."""
    read = example.layout.reader([f"wireless_remote[{index}]" for index in range(24)])
    top = robot.controller

    def velocity(message: Flat) -> Vec3:
        right, turn_right, up = map(_beyond_dead_zone, _sticks(bytes(read(message))))
        forward = up * (top.forward_mps if up > 0.0 else top.backward_mps)
        return (forward, -right * top.sideways_mps, -turn_right * top.yaw_radps)

    return velocity


def _beyond_dead_zone(travel: float) -> float:
    """A value that no stick can give, NaN included, asks for nothing."""
    if not DEAD_ZONE < abs(travel) < 1.1:
        return 0.0
    return math.copysign(min((abs(travel) - DEAD_ZONE) / (1.0 - DEAD_ZONE), 1.0), travel)
