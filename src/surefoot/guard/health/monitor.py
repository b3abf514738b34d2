"""`SensorMonitor`: a frame in; the frame that later stages may believe, and each stream's status, out."""

import math
from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from surefoot.core.frame import Frame, JointSample, OdometrySample
from surefoot.core.health.streams import FEET, GAIT_STREAMS, TORQUE, WRISTS, described_streams
from surefoot.core.numerics.quick import replacer
from surefoot.core.policy import Policy
from surefoot.core.records.health import HealthView, OdometryInnovation, SensorHealth, SensorStatus
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.units import to_ns
from surefoot.guard.health.kinds import kind_of
from surefoot.guard.health.odometry_gate import CONTRADICTED, OdometryGate
from surefoot.guard.health.stream_watch import StreamWatch
from surefoot.guard.health.support import SupportWatch
from surefoot.guard.health.witness import Witness
from surefoot.guard.physics.model.body import Body

REVIEW_NS = to_ns(0.04)
"""How often the sensors are held against each other."""

_REPLACED = {field.name: replacer(Frame, field.name) for field in fields(Frame)}
"""For each field, what makes a frame with another sample in it."""

_DISPUTED = {
    PositionStatus.JUMPED: "has jumped",
    PositionStatus.DRIFTED: "has drifted from dead reckoning",
}

Compare = Callable[[OdometrySample], OdometryInnovation | None]


class SensorMonitor:
    """`view` is replaced when a status changes. `findings` then holds the statuses that changed."""

    def __init__(self, body: Body, policy: Policy) -> None:
        robot = body.robot
        self._witness = witness = Witness(body.empty_mass_kg, body.gravity_mps2, self._latest)
        self._changed: list[StreamWatch] = []
        self._feet_need = ("imu", "joints", "odometry", *(FEET if robot.sensors.feet else (TORQUE,)))
        self._watches: dict[str, StreamWatch] = {}
        for name, sensor in described_streams(robot).items():
            kind = kind_of(name, robot, policy, body.joint_names, witness)
            self._watches[name] = StreamWatch(
                name, sensor, kind, policy, name in self._feet_need, self._changed
            )
        self._pause_ns = to_ns(policy.guard.stale_after_s / 2)
        watches = self._watches
        self._imu = watches["imu"]
        self._joints = watches["joints"]
        self._torque = watches.get(TORQUE)
        self._wrenches = [watches[name] for name in (*FEET, *WRISTS) if name in watches]
        self._slow = [watch for name, watch in watches.items() if name not in (*GAIT_STREAMS, *WRISTS)]
        # The two spare fields keep the result a tuple, however few such streams the robot has.
        self._slow_samples = attrgetter(*(watch.name for watch in self._slow), "beacon", "beacon")
        self._gate = OdometryGate()
        self._support = SupportWatch(witness, robot.sensors.feet)
        self._t_ns: float = -math.inf
        self._review_ns: float = -math.inf
        self.findings: list[SensorHealth] = []
        self.view = self._viewed(None)

    def step(self, frame: Frame, state: BodyState, compare: Compare) -> Frame:
        """`state` is the estimate of the tick before, and `compare` holds odometry against that estimate."""
        t_ns = frame.t_ns
        self._witness.state = state
        if not (0 <= t_ns - self._t_ns < self._pause_ns and t_ns < self._review_ns):
            self._review(t_ns, state)
        self._t_ns = t_ns
        # The fast streams are spelt out, since a loop over every field would double the cost of this stage.
        if (imu := frame.imu) and not self._imu.admits(imu, imu.accel_mps2.tobytes(), t_ns):
            frame = _REPLACED["imu"](frame, None)
        if joints := frame.joints:
            tau = joints.tau
            if not self._joints.admits(joints, joints.q.tobytes(), t_ns):
                frame = _REPLACED["joints"](frame, None)
            elif tau is not None and self._torque and not self._torque.admits(joints, tau.tobytes(), t_ns):
                frame = _REPLACED["joints"](frame, JointSample(joints.t_ns, joints.q, joints.dq))
        for watch in self._wrenches:
            if (sample := getattr(frame, watch.name)) and not watch.admits(
                sample, sample.wrench.tobytes(), t_ns
            ):
                frame = _REPLACED[watch.name](frame, None)
        if any(self._slow_samples(frame)):
            frame = self._screen_slow(frame, state, compare)
        if self._changed:
            self._publish()
        return frame

    def hear_localiser(self, position: SitePosition) -> None:
        """The localiser alone can tell a fix that has jumped or drifted."""
        watch = self._watches.get("pose")
        if watch and position.status in _DISPUTED:
            watch.fail(position.t_ns, (SensorStatus.CONTRADICTED, _DISPUTED[position.status]), position.t_ns)

    def _screen_slow(self, frame: Frame, state: BodyState, compare: Compare) -> Frame:
        for watch in self._slow:
            if (sample := getattr(frame, watch.name)) is None:
                continue
            admitted = watch.admits(sample, watch.fingerprint(sample), frame.t_ns)
            is_contradicted = watch.name == "odometry" and self._is_contradicted(
                watch, sample, state, compare
            )
            # The localiser screens the fix itself, so its watch only names the fault.
            if (is_contradicted or not admitted) and watch.name != "pose":
                frame = _REPLACED[watch.name](frame, None)
        return frame

    def _latest(self, stream: str) -> Any:
        watch = self._watches.get(stream)
        return watch and watch.latest

    def _is_contradicted(
        self, watch: StreamWatch, sample: OdometrySample, state: BodyState, compare: Compare
    ) -> bool:
        is_new = bool(watch.history) and watch.history[-1] is sample
        witnesses_are_sound = state.valid and not any(self.view.feet_blind)
        if not (is_new and witnesses_are_sound and (innovation := compare(sample))):
            return False
        if self._gate.admits(sample, innovation, state, watch.health.status is SensorStatus.CONTRADICTED):
            return False
        if self._gate.is_contradicted:
            watch.fail(int(self._t_ns), CONTRADICTED, self._gate.since_ns, tainted=True)
        return True

    def _review(self, t_ns: int, state: BodyState) -> None:
        """Whatever no single sample shows. It is next due when the first stream could have gone silent."""
        watches = self._watches
        if t_ns < self._t_ns:
            for watch in watches.values():
                watch.restart(t_ns)
        if not 0 <= t_ns - self._t_ns < self._pause_ns:
            for watch in watches.values():
                watch.excuse(t_ns)
        due_ns: float = t_ns + REVIEW_NS
        for watch in watches.values():
            due_ns = min(due_ns, watch.expire(t_ns))
        self._review_ns = due_ns
        for stream, flaw in self._support.look(state, t_ns):
            watches[stream].fail(t_ns, flaw, self._support.since_ns - REVIEW_NS, tainted=True)

    def _publish(self) -> None:
        changed = [watch.health for watch in dict.fromkeys(self._changed)]
        self._changed.clear()
        self.findings = changed
        self.view = self._viewed(min((each.since_ns for each in changed if each.retracts), default=None))

    def _viewed(self, doubted_since_ns: int | None) -> HealthView:
        watches = self._watches.values()
        failed = tuple(
            w.health for w in watches if w.health.status is not SensorStatus.OK and not w.is_awaited
        )
        blinding = [each for each in failed if each.sensor in self._feet_need and _blinds(each)]
        left, right = (
            next((each.reason for each in blinding if each.sensor != other), "") for other in reversed(FEET)
        )
        return HealthView(
            {watch.name: watch.health for watch in watches}, failed, (left, right), doubted_since_ns
        )


def _blinds(health: SensorHealth) -> bool:
    """The feet can be judged without odometry, so a true slip is still found, unless it has misled the estimate."""
    return health.sensor != "odometry" or (health.retracts and health.status is not SensorStatus.SLOW)
