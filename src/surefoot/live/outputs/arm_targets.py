"""Publishes the weighing routine's arm targets, for a controller that takes them."""

from collections.abc import Sequence

import numpy as np

from surefoot.core.limits import Limits
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.core.weighing_routine import WeighingRoutine
from surefoot.live.dds.participant import Participant
from surefoot.live.decoding.encoding import encoded
from surefoot.live.decoding.messages import Messages

ARM_TARGETS = "arm_targets"
JOINT_STATE = "sensor_msgs/msg/JointState"
PERIOD_NS = to_ns(0.02)


class ArmTargetOutlet:
    def __init__(
        self,
        participant: Participant,
        namespace: str,
        messages: Messages,
        robot: Robot,
        joints: Sequence[str],
    ) -> None:
        self._routine = WeighingRoutine(robot, joints)
        self._publisher = participant.publisher(f"{namespace}/{ARM_TARGETS}", JOINT_STATE)
        self._store = messages.store
        self._sent_ns = 0

    def send(self, limits: Limits, angles_rad: Array, shift_ns: int) -> None:
        if 0 <= limits.t_ns - self._sent_ns < PERIOD_NS:
            return
        self._sent_ns = limits.t_ns
        targets_rad = self._routine.step(limits, angles_rad)
        seconds, nanoseconds = divmod(limits.t_ns - shift_ns, NS_PER_S)
        fields = {
            "header": {"stamp": {"sec": seconds, "nanosec": nanoseconds}},
            "name": list(targets_rad),
            "position": np.array(list(targets_rad.values())),
        }
        self._publisher.send(encoded(self._store, JOINT_STATE, fields))
