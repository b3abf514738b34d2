"""The part of `check` that needs the robot's model."""

from os import PathLike

import numpy as np

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.robot import Robot
from surefoot.core.units import to_ns
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.logs.checks.feet import check_weight
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.mapping.frames import as_logged, frames, has_body
from surefoot.logs.mapping.log import Log

_WEIGHING_NS = to_ns(4.0)
_TOLERANCE = {"sensor": 0.08, "current": 0.12}


def body_for(robot: str | PathLike[str] | Robot, log: Log, gravity_mps2: float, found: Findings) -> Body:
    if not isinstance(robot, Robot):
        robot = resolve_robot(robot, lambda message: found.note("guessed_robot", "robot", message))
    return Body(as_logged(robot, log), gravity_mps2)


def expectations(body: Body, log: Log, found: Findings) -> Expected:
    columns = [f"q_{joint.lower()}" for joint in body.joint_names]
    if any(name.startswith("q_") for name in log.columns):
        found.ran("joint names against the model")
        legs = [index for sole in SOLES for index in body.chain(sole)]
        missing = [index for index, name in enumerate(columns) if not log.has(name)]
        names = ", ".join(body.joint_names[index] for index in missing)
        if set(legs) & set(missing):
            found.fail(
                "missing_joints", "robot", f"the log has no angle for {names}. Name the joints in a map."
            )
        elif missing:
            found.note(
                "missing_joints", "robot", f"the log has no angle for {names}; they are taken as zero."
            )
    model = body.model
    limited = zip(columns, model.jnt_limited[1:], model.jnt_range[1:].tolist(), strict=True)
    x, y, z = body.rotation("imu")[2]
    ranges = {name: (low, high) for name, is_limited, (low, high) in limited if is_limited}
    return Expected(body.gravity_mps2, body.empty_mass_kg, (x, y, z), ranges)


def check_torques(body: Body, log: Log, live: frozenset[str], expected: Expected, found: Findings) -> None:
    """Without foot sensors, the legs' torques must carry the robot's weight over the first seconds."""
    sensors = body.robot.sensors
    if sensors.feet or not has_body(log) or not any(name.startswith("tau_") for name in live):
        return
    from surefoot.guard.state.estimator import StateEstimator

    estimator = StateEstimator(body)
    carried = []
    start_ns = None
    for frame in frames(log, body.joint_names):
        start_ns = frame.t_ns if start_ns is None else start_ns
        if not 0 <= frame.t_ns - start_ns <= _WEIGHING_NS:
            break
        state = estimator.step(frame)
        if state.valid:
            forces = (
                body.rotation(name) @ sole.force_n for name, sole in zip(SOLES, state.soles, strict=True)
            )
            carried.append(sum(force[2] for force in forces))
    if np.isfinite(carried).sum() > 10:
        tolerance = _TOLERANCE[sensors.joint_torque.source if sensors.joint_torque else "current"]
        check_weight(float(np.nanmean(carried)), tolerance, "joint torques", expected, found, log.run is None)
