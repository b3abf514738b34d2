"""Fits a robot's description to what a log really holds of its body."""

from collections.abc import Iterator

import numpy as np

from surefoot.analysis.survey.table_survey import with_gap
from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Frame
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Odometry
from surefoot.core.site import Site
from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.model.body import Body
from surefoot.guard.setup import Setup
from surefoot.logs.mapping.frames import as_logged, frames, has_body, has_odometry
from surefoot.logs.mapping.log import Log


def body_setup(log: Log, robot: Robot, site: Site, policy: Policy, sensed: bool) -> Setup:
    """`sensed` says whether the log's foot forces are alive. Without them, joint torques stand in."""
    if not log.run and has_body(log):
        clock = min(name for name in log.columns if name.startswith("q_"))
        first = next(log.chunks([clock]), None)
        if first is None or len(first) < 10:
            raise InputError(
                f"has too few samples of {clock}", "Give a log with at least one whole step.", log.path
            )
        period_s = max(float(np.median(np.diff(first.t_ns))) / NS_PER_S, 1e-5)
        robot, policy = (
            _at_rate(as_logged(robot, log), 1 / period_s, sensed, has_odometry(log)),
            policy.model_copy(update={"feet": with_gap(policy.feet, period_s)}),
        )
    admitted = log.run.admitted if log.run else AdmittedSet.empty(robot, site)
    return Setup(robot, site, policy, admitted, Mode.SHADOW, Body(robot, site.gravity_mps2))


def body_frames(log: Log, setup: Setup) -> Iterator[Frame]:
    sensors = setup.robot.sensors
    if sensors.feet is None and not log.run and not any(name.startswith("tau_") for name in log.columns):
        raise log.lacks("left_fz or right_fz, or joint torques (tau_JOINT) to stand in for them")
    if sensors.odometry is None:
        return frames(log, setup.body.joint_names)
    return frames(log, setup.body.joint_names, sensors.odometry.noise_mps)


def _at_rate(robot: Robot, rate_hz: float, sensed: bool, aided: bool) -> Robot:
    """A table's rows come at its own rate, whatever the sensors' may be."""
    sensors, rate = robot.sensors, {"rate_hz": rate_hz}
    logged = {
        "imu": sensors.imu.model_copy(update=rate),
        "encoders": sensors.encoders.model_copy(update=rate),
        "odometry": (sensors.odometry or Odometry(rate_hz=10.0, latency_s=0.1))
        if aided
        else sensors.odometry,
        "feet": sensors.feet.model_copy(update=rate) if sensors.feet and sensed else None,
    }
    return robot.model_copy(update={"sensors": sensors.model_copy(update=logged)})
