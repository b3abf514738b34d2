"""Arm targets that keep the carrying pose, and move each joint a little both ways while a load is weighed."""

import math
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import ArrayLike

from surefoot.core.errors import InputError, suggest
from surefoot.core.limits import Limits
from surefoot.core.records.payload import ModelStatus
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S

SWAY_RAD = 0.04
PERIOD_S = 0.75
"""The guard weighs over two of these periods."""
TARE_S = 3.0
"""For how long the empty arms sway, at the start and after each load."""
EASING_S = 0.15
SMOOTHING_S = 0.05
LIFTING_S = 0.2
NEAR_RAD = 0.02
"""A joint this near to its pose is left there, so that it does not hunt against its friction."""
MOST_LIFT_RAD = 0.35


class WeighingRoutine:
    """Call `step` on each tick, and hand the result to any controller that takes arm targets.

    It reads only `Limits` and the joints' angles, so it runs beside the guard, and the guard commands no joint.
    Under an emergency stop or in a fall the targets stand still.
    """

    def __init__(self, robot: Robot, joint_names: Sequence[str]) -> None:
        if robot.hold is None:
            raise InputError("this robot has no hold to weigh in", "Describe 'hold'.", robot.name)
        self.pose_rad: dict[str, float] = {}
        for pattern, angle_rad in robot.hold.pose_rad.items():
            names = [name for name in joint_names if fnmatchcase(name, pattern)]
            if not names:
                cause = f"no joint is called '{pattern}'"
                raise InputError(cause, suggest(pattern, joint_names), robot.name, "hold.pose_rad")
            self.pose_rad = dict.fromkeys(names, angle_rad) | self.pose_rad
        self._joints = [list(joint_names).index(name) for name in self.pose_rad]
        self._pose_rad = np.array(list(self.pose_rad.values()))
        # An elbow bends against its shoulder in any carrying pose, so by these signs the load is moved and not tilted.
        self._sway_rad = SWAY_RAD * np.where(self._pose_rad < 0.0, -1.0, 1.0)
        self._lift_rad = np.zeros(len(self._joints))
        """What is added to the targets, for the arms' sag."""
        self._sag_rad = np.zeros(len(self._joints))
        self._taring_s = TARE_S
        self._was_loaded = False
        self._share = 0.0
        self._swayed_s = 0.0
        self._t_ns: int | None = None

    def step(self, limits: Limits, angles_rad: ArrayLike) -> dict[str, float]:
        """The target of each joint in the hold's `pose_rad`, by name. `angles_rad` are those of all the joints."""
        elapsed_s = 0.0 if self._t_ns is None else min(abs(limits.t_ns - self._t_ns) / NS_PER_S, EASING_S)
        self._t_ns = limits.t_ns
        if limits.fall or limits.binding.get("stop") == "emergency_stop":
            elapsed_s = 0.0
        wanted_rad = self._pose_rad + self._sway(limits, elapsed_s) * self._sway_rad
        off_rad = wanted_rad - np.asarray(angles_rad)[self._joints]
        if np.isfinite(off_rad).all():
            # The integral of the sag lifts the arms back to the pose in which they were tared.
            self._sag_rad += (off_rad - self._sag_rad) * min(elapsed_s / SMOOTHING_S, 1.0)
            beyond_rad = self._sag_rad - self._sag_rad.clip(-NEAR_RAD, NEAR_RAD)
            self._lift_rad = (self._lift_rad + beyond_rad * elapsed_s / LIFTING_S).clip(
                -MOST_LIFT_RAD, MOST_LIFT_RAD
            )
        return dict(zip(self.pose_rad, (wanted_rad + self._lift_rad).tolist(), strict=True))

    def _sway(self, limits: Limits, elapsed_s: float) -> float:
        """From −1 to 1. The arms sway while a load is weighed, and while the empty hold is felt."""
        model = limits.loaded_model
        is_loaded = model is not None and model.status is not ModelStatus.EMPTY
        self._taring_s = TARE_S if self._was_loaded and not is_loaded else self._taring_s - elapsed_s
        self._was_loaded = is_loaded
        sways = limits.identify_again or (self._taring_s > 0.0 and not is_loaded)
        self._share = min(max(self._share + (elapsed_s if sways else -elapsed_s) / EASING_S, 0.0), 1.0)
        self._swayed_s = self._swayed_s + elapsed_s if self._share else 0.0
        return self._share * math.sin(math.tau * self._swayed_s / PERIOD_S)
