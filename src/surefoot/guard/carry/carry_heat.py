"""Heat: the derate, the carry time, and the rests that keep a carry inside it."""

import math
from typing import Any

import numpy as np

from surefoot.core.bound import Bound
from surefoot.core.frame import Frame
from surefoot.core.records.carry import HEAT_BOUND, JointHeat
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.guard.physics.heat_observer import HeatObserver
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.situation import Setup, Situation

PERIOD_NS = 40_000_000
WEIGHING_RESERVE_S = 1.0
WEIGHING_S = 7.0
"""From closing the hands until the grip eases for the walk."""
LONGEST_STEP_S = 1.0


class HeatWatch:
    def __init__(self, setup: Setup) -> None:
        body = setup.body
        sensor = setup.robot.sensors.windings
        self._policy = setup.policy.carry.heat
        self._names = body.joint_names
        self._observer = HeatObserver(setup.robot, body.joint_names, self._policy)
        self.network = self._observer.network
        self._modelled = np.flatnonzero(self.network.modelled)
        self._legs = [joint for sole in SOLES for joint in body.chain(sole)]
        late_s = 2 / sensor.rate_hz + sensor.latency_s + setup.policy.guard.stale_after_s if sensor else None
        self._lifetime_ns = None if late_s is None else to_ns(late_s)
        self._worked_ns: int | None = None
        self._read_ns = self._judged_ns = 0
        self._resting_from: Array | None = None
        """The losses of the carry that is being rested from: its last, and the most since the grasp."""
        self._hardest_w: Array = np.zeros(len(self._names))
        self.due_ns: float = -math.inf if len(self._modelled) else math.inf
        self.carry_s = math.inf
        self.leg_derate = 1.0
        self.bounds: tuple[Bound, ...] = ()

    def step(self, frame: Frame, now: Situation) -> None:
        """Needed only once `due_ns` has come, or with a sample of the windings."""
        t_ns = frame.t_ns
        joints = frame.joints
        if self._worked_ns is None:
            self._worked_ns = self._read_ns = self._judged_ns = t_ns
        if frame.windings and self._observer.read(frame.windings.temperature_c):
            self._read_ns = frame.windings.t_ns
        if t_ns < self.due_ns:
            return
        if joints and joints.tau is not None and len(joints.tau) == len(joints.dq) == len(self._names):
            if t_ns > self._worked_ns:
                self._observer.work(
                    joints.tau, joints.dq, min((t_ns - self._worked_ns) / NS_PER_S, LONGEST_STEP_S)
                )
            self._worked_ns = t_ns
            self.due_ns = t_ns + PERIOD_NS
        if t_ns - self._judged_ns >= NS_PER_S:
            self._judged_ns = t_ns
            self._judge(t_ns, now)

    def snapshot(self) -> dict[str, Any]:
        resting = None if self._resting_from is None else self._resting_from.tolist()
        return {**self._observer.snapshot(), "resting_from_w": resting}

    def restore(self, saved: dict[str, Any]) -> None:
        self._observer.restore(saved)
        if saved["resting_from_w"] is not None:
            self._resting_from = np.array(saved["resting_from_w"], dtype=float).reshape(2, len(self._names))
            self.bounds = (Bound(HEAT_BOUND, stop=True, set_down=True, reason="The drives are resting."),)

    def _judge(self, t_ns: int, now: Situation) -> None:
        network = self.network
        policy = self._policy
        joints = self._modelled
        times = network.time_to_derate_s(self._observer.loss_w)
        self.carry_s = float(times.min())
        self.leg_derate = float(network.derate[self._legs].min())
        columns = (network.winding_c, network.derate_from_c, network.derate, times)
        winding_c, from_c, derate, left_s = (tuple(column[joints].tolist()) for column in columns)
        names = tuple(self._names[joint] for joint in joints)
        now.findings.append(
            JointHeat(
                t_ns=t_ns,
                joints=names,
                winding_c=winding_c,
                derate_from_c=from_c,
                derate=derate,
                time_to_limit_s=left_s,
            )
        )
        bounds = self._rest(now)
        if (network.winding_c >= network.limit_c).any():
            bounds.append(Bound("overheated", stop=True, reason="A winding is at its temperature limit."))
        if self._lifetime_ns is not None and t_ns - self._read_ns > self._lifetime_ns:
            why = "The winding temperatures are not being read."
            bounds.append(Bound("heat_unknown", speed_mps=policy.unread_mps, reason=why))
        self.bounds = tuple(bounds)

    def _rest(self, now: Situation) -> list[Bound]:
        network = self.network
        policy = self._policy
        loss_w = self._observer.loss_w
        self._hardest_w = np.maximum(self._hardest_w, loss_w) * now.payload.held
        # Weighing takes a harder grip than carrying does, and is over before its forecast comes true.
        reserve_s = policy.reserve_s if now.payload.mass_kg else WEIGHING_RESERVE_S
        if self._resting_from is None and now.payload.held and self.carry_s < reserve_s:
            self._resting_from = np.array([loss_w, self._hardest_w])
        if self._resting_from is None:
            return []
        # The load will be weighed again, and a rest that ignored that heat would end in another.
        carrying_s, weighing_s = map(network.time_to_derate_s, self._resting_from)
        spare_s = np.minimum(carrying_s - policy.shortest_stint_s, weighing_s - WEIGHING_S) - policy.reserve_s
        if not now.payload.held and spare_s.min() > 0.0:
            self._resting_from = None
            return []
        why = f"The load must rest until {self._names[int(spare_s.argmin())]} has cooled."
        return [Bound(HEAT_BOUND, stop=True, set_down=True, reason=why)]
