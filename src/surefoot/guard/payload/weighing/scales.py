"""One source of a robot as a pair of scales: its errors, its tare, and the intervals that it has read."""

from dataclasses import replace
from typing import Any

import numpy as np

from surefoot.core.policy.payload import IdentifyPolicy
from surefoot.core.records.payload import WeighingSource
from surefoot.core.units import Array
from surefoot.guard.payload.motion.residual import expected_residual
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.inertia_identifier import Weighing
from surefoot.guard.payload.weighing.load_fit import Tare, fit_tare, to_wrench, with_drift
from surefoot.guard.payload.weighing.poses import still_poses
from surefoot.guard.payload.weighing.readings import Readings, joined
from surefoot.guard.payload.weighing.sources import described_channels, described_tare, hand_prior

RESTART_S = 60.0
"""How long a restart is taken to have aged the tare."""


class Scales:
    """`blocks` holds the intervals read since the last tare or attempt, and `tare` the empty hands."""

    def __init__(self, arms: ArmModel, source: WeighingSource, policy: IdentifyPolicy) -> None:
        body = arms.body
        self.source = source
        self._policy = policy
        self._gravity = body.gravity_mps2
        joints = [body.joint_names[joint] for joint in arms.joints]
        self.channels = described_channels(body.robot, source, joints, body.gravity_mps2)
        self.hand_prior = hand_prior(arms.hand_mass_kg)
        self._described = described_tare(body.robot, source, len(self.channels.floor), arms.hand_mass_kg)
        self.tare = self._described
        self.blocks: list[Readings] = []

    def take_tare(self) -> bool:
        """Fit the tare to the last still pose among the blocks. With none, use the description's and return False."""
        poses = still_poses(joined(self.blocks), self._gravity, self._policy) if self.blocks else None
        self.tare = fit_tare(poses[-1:], self.channels, self.hand_prior) if poses else self._described
        self.blocks = []
        return bool(poses)

    def loaded(self, readings: Readings) -> tuple[Readings, Array]:
        """The readings less the tare, and the shared error of the tare and of the drift since."""
        age_s = np.nan_to_num(np.abs(readings.middle_s - self.tare.t_s))
        return with_drift(*self.tare.subtract(readings), self.channels, age_s)

    def weighing(self) -> Weighing | None:
        """The evidence in the blocks so far. None without a still pose."""
        blocks = joined(self.blocks) if self.blocks else None
        if not (blocks and (poses := still_poses(blocks, self._gravity, self._policy))):
            return None
        moving = blocks[blocks.turn_radps > self._policy.still_turn_radps]
        motion = self.loaded(moving) if moving else None
        return Weighing(self.source, *self.loaded(poses), self.channels, True, motion)

    def weight_n(self, reading: Readings) -> tuple[float, float]:
        """The force along gravity, and its σ."""
        reading, shared = self.loaded(reading)
        maps = to_wrench(reading, self.channels)
        down = reading.down[0]
        sigma = expected_residual(reading, self.channels, maps, shared)[0][0, :3]
        return float(down @ maps[0, :3] @ reading.value[0]), float(np.linalg.norm(down * sigma))

    def snapshot(self, t_s: float) -> dict[str, Any]:
        age_s = float(np.nan_to_num(abs(t_s - self.tare.t_s)))
        return {"unknowns": self.tare.unknowns.tolist(), "root": self.tare.root.tolist(), "age_s": age_s}

    def restore(self, saved: dict[str, Any]) -> None:
        """The tare's time counts back from zero until `resume` gives the new clock."""
        unknowns = np.array(saved["unknowns"], float).reshape(self.tare.unknowns.shape)
        root = np.array(saved["root"], float).reshape(self.tare.root.shape)
        t_s = -float(saved["age_s"]) - RESTART_S
        if not np.abs([*unknowns, *root.ravel(), t_s]).max() < 1e9:
            raise ValueError("tare")
        self.tare = Tare(unknowns, root, t_s)

    def resume(self, t_s: float) -> None:
        self.tare = replace(self.tare, t_s=self.tare.t_s + t_s)
