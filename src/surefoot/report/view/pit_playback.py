"""The excavator's log as things that can be looked up by time."""

from typing import TypeVar

import numpy as np
from pydantic import ValidationError
from scipy.spatial.transform import Rotation

from surefoot.core.errors import InputError
from surefoot.logs.run.machine import MachineLog
from surefoot.report.view.playback import Series, ShownPose
from surefoot.sim.missions.mine import MachineTruth
from surefoot.sim.missions.mine_script import MineScript

T = TypeVar("T")


class PitPlayback:
    size_m = 2.4
    """The scale of the view."""

    def __init__(self, log: MachineLog) -> None:
        self.log, remedy = log, "Give the log as `surefoot simulate` wrote it."
        try:
            self.script = MineScript.model_validate(log.metadata.get("scenario_file"))
        except ValidationError:
            raise InputError("its scenario is damaged", remedy, log.path) from None
        self.truths = self.findings(MachineTruth)
        self.poses = Series((truth.t_ns, _pose(truth)) for truth in self.truths.values)
        if not self.poses.values:
            raise InputError("holds no pose of the machine", remedy, log.path)
        self.start_ns, self.end_ns = self.poses.times_ns[0], self.poses.times_ns[-1]

    def pose(self, t_ns: int) -> ShownPose:
        return self.poses.at(t_ns) or self.poses.values[0]

    def findings(self, record: type[T]) -> Series[T]:
        return Series(self.log.findings(record))


def _pose(truth: MachineTruth) -> ShownPose:
    turn = Rotation.from_euler("z", truth.heading_rad).as_matrix()
    return ShownPose(np.array([*truth.position_m, 0.0]), turn, np.array(truth.q))
