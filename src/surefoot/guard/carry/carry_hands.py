"""The hands' samples, turned into the state of the grasp and into collisions."""

import math
from typing import Any

import mujoco
import numpy as np

from surefoot.core.frame import Frame, Grasp, TouchSample, WrenchSample
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.samples import mean_and_peak, stacked
from surefoot.core.numerics.vectors import add, rotate, scale, take
from surefoot.core.records.carry import CarryPosture, Collision, GraspHold, HoldVerdict
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import Sensor
from surefoot.core.units import Array, Vec3, to_ns
from surefoot.guard.carry.collision import CollisionWatch
from surefoot.guard.carry.grasp_hold_observer import GraspHoldObserver
from surefoot.guard.carry.palm_loads import PalmLoads, WristPalmLoads, joint_palm_loads
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup
from surefoot.guard.state.momentum import MomentumObserver

BANDWIDTH_RADPS = 20.0
SETTLING_UPDATES = 6
HOLDING = (Grasp.HOLD, Grasp.DRAW_IN, Grasp.HAND_OVER)


class HandsWatch:
    def __init__(self, setup: Setup, arms: ArmGeometry, schedule: Schedule) -> None:
        self._schedule = schedule
        self._setup = setup
        self._arms = arms
        sensors = setup.robot.sensors
        both = sensors.wrists and sensors.wrists.left and sensors.wrists.right
        self._wrists = WristPalmLoads(setup.body, sensors.wrists) if sensors.wrists and both else None
        self._momentum = MomentumObserver(Body(setup.robot, setup.site.gravity_mps2), BANDWIDTH_RADPS)
        self._collisions = CollisionWatch(self._momentum, arms.joints.tolist(), setup.policy.carry.collision)
        self._observer: GraspHoldObserver | None = None
        self.hold: GraspHold | None = None
        self.collision: Collision | None = None
        self._wrenches: tuple[WrenchSample | None, WrenchSample | None] = (None, None)
        self._touches: tuple[TouchSample | None, TouchSample | None] = (None, None)
        self._loads: PalmLoads | None = None
        self._wrist_ns = self._lifetime_ns(sensors.wrists)
        self._touch_ns = self._lifetime_ns(sensors.touch)
        self._updates = 0
        """Of the momentum observer, in an unbroken row."""
        self._wrench_is_waiting = False
        quat = sensors.feet.quat if sensors.feet else (1.0, 0.0, 0.0, 0.0)
        sole_from_sensor = np.empty(9)
        mujoco.mju_quat2Mat(sole_from_sensor, np.array(quat) / math.hypot(*quat))
        self._soles = (
            sole_from_sensor,
            *(setup.body.data.site_xmat[setup.body.sites[sole]] for sole in SOLES),
        )
        self._torque_offsets = np.zeros(setup.body.model.nv)
        self._torques: list[Array] = []
        self._feet: list[Array] = []

    def update(self, frame: Frame, state: BodyState, grasp: Grasp, posture: CarryPosture | None) -> None:
        t_ns = frame.t_ns
        schedule = self._schedule
        wrench_job = schedule.external_wrench
        if frame.left_wrist or frame.right_wrist:
            self._wrenches = (frame.left_wrist or self._wrenches[0], frame.right_wrist or self._wrenches[1])
        if touched := frame.left_touch or frame.right_touch:
            self._touches = (frame.left_touch or self._touches[0], frame.right_touch or self._touches[1])
        observing = grasp in HOLDING or (grasp is Grasp.TARE and not self._wrists)
        if observing:
            if frame.joints and frame.joints.tau is not None:
                self._torques.append(frame.joints.tau)
            if frame.left_foot and frame.right_foot:
                self._feet += (frame.left_foot.wrench, frame.right_foot.wrench)
        if not (touched or schedule.grasp.is_due(t_ns)):
            if observing and self._wrench_is_waiting and schedule.reserve(wrench_job.late_ns(t_ns)):
                self._update_external_wrench(t_ns, state, grasp, posture)
            return
        schedule.grasp.ran_ns = t_ns
        if self._wrists:
            left, right = self._wrenches
            fresh = left and right and t_ns - min(left.t_ns, right.t_ns) <= self._wrist_ns
            self._loads = (
                self._wrists.read(left, right, grasp is Grasp.TARE) if fresh and left and right else None
            )
        if observing and wrench_job.is_due(t_ns):
            # With no wrist sensor the grasp is judged from this, so it cannot wait.
            self._wrench_is_waiting = (
                not schedule.reserve(wrench_job.late_ns(t_ns)) and self._wrists is not None
            )
            if not self._wrench_is_waiting:
                self._update_external_wrench(t_ns, state, grasp, posture)
        if grasp in HOLDING:
            self._observe(t_ns)
        elif grasp is Grasp.TARE or not (self.hold and self.hold.verdict is HoldVerdict.LOST):
            self._observer = self.hold = None
        if not observing:
            self._updates = 0
            self._wrench_is_waiting = False

    def snapshot(self) -> dict[str, Any]:
        wrists = self._wrists
        return {
            "grasp": self._observer and self._observer.snapshot(),
            "bias": wrists and wrists.bias.tolist(),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        if saved["grasp"] is not None:
            self._observer = self._new_observer()
            self._observer.restore(saved["grasp"])
        if self._wrists and saved["bias"] is not None:
            self._wrists.bias[:] = saved["bias"]

    def _observe(self, t_ns: int) -> None:
        if not self._wrists and 0 < self._updates < SETTLING_UPDATES and self.hold is None:
            return
        self._observer = self._observer or self._new_observer()
        left, right = self._touches
        touch = (
            (left, right) if left and right and t_ns - min(left.t_ns, right.t_ns) <= self._touch_ns else None
        )
        self.hold = self._observer.observe(t_ns, self._loads, touch)

    def _update_external_wrench(
        self, t_ns: int, state: BodyState, grasp: Grasp, posture: CarryPosture | None
    ) -> None:
        """Run the momentum observer. It stands in for missing wrist sensors, or else looks for collisions."""
        job = self._schedule.external_wrench
        # A run that had to wait keeps its place in the period, so that waiting does not lower the rate.
        job.ran_ns = t_ns - max(job.late_ns(t_ns), 0) if self._wrench_is_waiting else t_ns
        self._wrench_is_waiting = False
        body = self._setup.body
        source = self._setup.robot.sensors.joint_torque
        torques = self._torques
        feet = self._feet
        self._torques = []
        self._feet = []
        table = stacked(torques, len(body.joint_names))
        if table is None or not (source and state.valid):
            self._updates = 0
            self._loads = self._loads if self._wrists else None
            return
        torque, _ = mean_and_peak(table)
        updated = self._momentum.update(t_ns, body.data.qpos, body.data.qvel, torque)
        self._updates = self._updates + 1 if updated else 1
        settled = self._updates >= SETTLING_UPDATES
        if not self._wrists:
            sigma_nm = math.hypot(source.bias_nm, source.noise_nm / 3)
            observer = self._momentum
            if grasp is Grasp.TARE:
                self._torque_offsets = observer.residual.copy()
            found = (observer.body, self._arms.chains, observer.residual - self._torque_offsets, sigma_nm)
            self._loads = joint_palm_loads(t_ns, *found) if settled else None
        elif updated and self._loads:
            hugged = posture is not None and posture.hugged
            collision = self._collisions.check(t_ns, self._wrists.wrenches, self._ground_n(feet), hugged)
            self.collision = collision if collision and settled else self.collision

    def _ground_n(self, feet: list[Array]) -> Vec3 | None:
        if not self._setup.robot.sensors.feet or (table := stacked(feet, 6)) is None:
            return None
        total = _mean_force(table, *self._soles)
        return total if math.isfinite(sum(total)) else None

    def _new_observer(self) -> GraspHoldObserver:
        robot = self._setup.robot
        assert robot.hands is not None
        return GraspHoldObserver(robot.hands, robot.sensors.touch, self._setup.policy.carry.grasp)

    def _lifetime_ns(self, sensor: Sensor | None) -> int:
        return (
            to_ns(1 / sensor.rate_hz + sensor.latency_s + self._setup.policy.guard.stale_after_s)
            if sensor
            else 0
        )


@lean_kernel
def _mean_force(wrenches: Array, sole_from_sensor: Array, left: Array, right: Array) -> Vec3:
    """Of both feet together, in the world. The rows are the left foot's and the right's in turn."""
    total = (0.0, 0.0, 0.0)
    for row in range(len(wrenches)):
        total = add(
            total, rotate(right if row % 2 else left, rotate(sole_from_sensor, take(wrenches[row], 0)))
        )
    return scale(total, 2 / len(wrenches))
