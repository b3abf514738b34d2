"""Heat: the derate, the carry time, and the rests that keep a carry inside it."""

import math
from typing import Any, NamedTuple

import numpy as np

from surefoot.core.frame import Frame, WindingSample
from surefoot.core.records.carry import JointHeat
from surefoot.core.records.payload import PayloadView
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.guard.physics.heat_observer import HeatObserver
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

WEIGHING_RESERVE_S = 1.0
WEIGHING_S = 7.0
"""From closing the hands until the grip eases for the walk."""
LONGEST_STEP_S = 1.0
COOLED_BY_C = 10.0
"""A drive without thermal constants has no forecast, so it rests until it is this far under its derate."""


class HeatView(NamedTuple):
    carry_s: float = math.inf
    """Until the first drive starts to derate, at the present effort."""
    leg_derate: float = 1.0
    """The share of its torque that the hottest leg drive still gives."""
    overheated: bool = False
    unread: bool = False
    """What the temperatures are known from has gone quiet."""
    rest_reason: str = ""
    """Why the load must be set down for a rest. Empty if it need not."""


class HeatWatch:
    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        self.view = HeatView()
        self._heating = schedule.heating
        self._review = schedule.heat_review
        body = setup.body
        sensor = setup.robot.sensors.windings
        self._policy = setup.policy.carry.heat
        self._names = body.joint_names
        self._observer = HeatObserver(setup.robot, body.joint_names, self._policy)
        self.network = self._observer.network
        self.derate: Array = np.ones(len(self._names))
        """The share of each joint's torque limit that was left at the last review."""
        self._watching = sensor is not None or bool(self.network.modelled.any())
        self._legs = [joint for sole in SOLES for joint in body.chain(sole)]
        late_s = 2 / sensor.rate_hz + sensor.latency_s + setup.policy.guard.stale_after_s if sensor else None
        self._lifetime_ns = None if late_s is None else to_ns(late_s)
        self._read_ns: int | None = None
        self._heated_ns = 0
        self._resting_from: Array | None = None
        """The losses of the carry that is being rested from: its last, and the most since the grasp."""
        self._hardest_w: Array = np.zeros(len(self._names))

    def update(self, frame: Frame, payload: PayloadView, findings: list[object]) -> None:
        t_ns = frame.t_ns
        heating = self._heating
        if self._read_ns is None:
            self._read_ns = self._review.ran_ns = self._heated_ns = t_ns
        if frame.windings:
            self._read(frame.windings)
        if not (self._watching and heating.is_due(t_ns)):
            return
        joints = frame.joints
        if joints and joints.tau is not None and len(joints.tau) == len(joints.dq) == len(self._names):
            elapsed_s = (t_ns - self._heated_ns) / NS_PER_S
            if elapsed_s > 0:
                self._observer.work(joints.tau, joints.dq, min(elapsed_s, LONGEST_STEP_S))
            heating.ran_ns = self._heated_ns = t_ns
        if self._review.is_due(t_ns):
            self._review.ran_ns = t_ns
            self.view = self._judge(t_ns, payload, self._is_unread(t_ns, self._read_ns), findings)

    def _read(self, sample: WindingSample) -> None:
        """A reading counts even if the description declares no sensor. One at a limit is judged without delay."""
        observer = self._observer
        self._watching = True
        if observer.read(sample.temperature_c):
            self._read_ns = sample.t_ns
        if not self.view.overheated and (observer.winding_c >= observer.limit_c).any():
            self._review.hurry()

    def _is_unread(self, t_ns: int, read_ns: int) -> bool:
        """Declared winding sensors have gone quiet. Without any, the torques that feed the model have."""
        if self._lifetime_ns is not None:
            return abs(t_ns - read_ns) > self._lifetime_ns
        return bool(self.network.modelled.any()) and abs(t_ns - self._heated_ns) > to_ns(LONGEST_STEP_S)

    def snapshot(self) -> dict[str, Any]:
        resting = None if self._resting_from is None else self._resting_from.tolist()
        return {**self._observer.snapshot(), "resting_from_w": resting}

    def restore(self, saved: dict[str, Any]) -> None:
        self._observer.restore(saved)
        if saved["resting_from_w"] is not None:
            self._resting_from = np.array(saved["resting_from_w"], dtype=float).reshape(2, len(self._names))
            self.view = HeatView(rest_reason="The drives are resting.")

    def _judge(self, t_ns: int, payload: PayloadView, unread: bool, findings: list[object]) -> HeatView:
        observer = self._observer
        joints = np.flatnonzero(np.isfinite(observer.winding_c))
        times = observer.time_to_derate_s(observer.loss_w)
        carry_s = float(times.min())
        self.derate = observer.derate()
        columns = (observer.winding_c, observer.derate_from_c, self.derate, times)
        winding_c, from_c, derate, left_s = (tuple(column[joints].tolist()) for column in columns)
        names = tuple(self._names[joint] for joint in joints)
        if names:
            findings.append(
                JointHeat(
                    t_ns=t_ns,
                    joints=names,
                    winding_c=winding_c,
                    derate_from_c=from_c,
                    derate=derate,
                    time_to_limit_s=left_s,
                )
            )
        return HeatView(
            carry_s=carry_s,
            leg_derate=float(self.derate[self._legs].min()),
            overheated=bool((observer.winding_c >= observer.limit_c).any()),
            unread=unread,
            rest_reason=self._rest_reason(payload, carry_s),
        )

    def _rest_reason(self, payload: PayloadView, carry_s: float) -> str:
        policy = self._policy
        loss_w = self._observer.loss_w
        self._hardest_w = np.maximum(self._hardest_w, loss_w) * payload.held
        # Weighing takes a harder grip than carrying does, and is over before its forecast comes true.
        reserve_s = policy.reserve_s if payload.mass_kg else WEIGHING_RESERVE_S
        if self._resting_from is None and payload.held and carry_s < reserve_s:
            self._resting_from = np.array([loss_w, self._hardest_w])
        if self._resting_from is None:
            return ""
        # The load will be weighed again, and a rest that ignored that heat would end in another.
        carrying_s, weighing_s = (self._observer.time_to_derate_s(w, COOLED_BY_C) for w in self._resting_from)
        spare_s = np.minimum(carrying_s - policy.shortest_stint_s, weighing_s - WEIGHING_S) - policy.reserve_s
        if not payload.held and spare_s.min() > 0.0:
            self._resting_from = None
            return ""
        return f"The load must rest until {self._names[int(spare_s.argmin())]} has cooled."
