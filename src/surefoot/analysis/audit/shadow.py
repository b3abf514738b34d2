"""Runs the guard in shadow mode over any log, and writes the run log that it would have written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from surefoot.analysis.survey.body_source import body_frames, body_setup
from surefoot.analysis.survey.calibration import calibrate
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Frame
from surefoot.core.kinds import Condition, Mode
from surefoot.core.limits import Limits
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Localisation
from surefoot.core.site import Site
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.guard.assumptions import Assumption, assumptions
from surefoot.guard.guard import Guard
from surefoot.logs.mapping.columns import FEET
from surefoot.logs.mapping.frames import has_body, has_pose
from surefoot.logs.mapping.log import Log
from surefoot.logs.run.header import RunHeader, model_text_of
from surefoot.logs.run.writer import writing_run

SHADOWED = "shadowed"
"""The `source` in the metadata of such a run."""
RECORD_NS = to_ns(0.04)
_NO_COLUMNS = ("touch", "windings", "depth", "surface", "people", "lidar", "beacon")
"""Only a run log holds these sensors' samples."""


@dataclass(frozen=True, slots=True)
class ShadowSubject:
    robot: Robot
    site: Site
    policy: Policy
    admitted: AdmittedSet


def shadow_run(
    log: Log, subject: ShadowSubject, sha256: str, target: Path, told: Callable[[float], None]
) -> Path:
    """`told` is given the seconds done, now and then."""
    if not log.run and not has_body(log):
        raise log.lacks("a time, joint positions (q_JOINT) and a base IMU (imu_ax to imu_wz)")
    site = subject.site
    sensed = any(
        calibrate(log, foot, site.gravity_mps2) for foot in FEET if not log.run and log.has(f"{foot}fz")
    )
    setup = body_setup(log, subject.robot, site, subject.policy, sensed)
    robot = subject.robot if log.run else _as_recorded(setup.robot, subject.robot, log)
    guard = Guard(robot, site, setup.policy, subject.admitted, Mode.SHADOW)
    snapshot = log.run.snapshot if log.run and log.run.site == site else None
    if snapshot:
        guard.restore(snapshot)
    unlogged = [name for name, sensor in subject.robot.sensors if sensor and not getattr(robot.sensors, name)]
    header = RunHeader(
        robot=robot,
        site=site,
        policy=setup.policy,
        admitted=subject.admitted,
        mode=Mode.SHADOW,
        joint_names=guard.joint_names,
        model_text=model_text_of(robot),
        snapshot=snapshot,
        metadata={
            "source": SHADOWED,
            "log": log.path.name,
            "sha256": sha256,
            "own_run": log.run is not None,
            "unlogged": unlogged,
            "simulated": bool(log.run and "scenario" in log.run.metadata),
        },
    )
    with writing_run(target, header) as run:
        held: tuple[Frame, Limits, list[object]] | None = None
        start_ns = recorded_ns = None
        for frame in body_frames(log, setup):
            if held:
                run.tick(*held)
                if recorded_ns is None or abs(frame.t_ns - recorded_ns) >= RECORD_NS:
                    run.state(guard.state)
                    start_ns, recorded_ns = frame.t_ns if start_ns is None else start_ns, frame.t_ns
                    told((frame.t_ns - start_ns) / NS_PER_S)
            held = (frame, guard.step(frame), guard.findings)
        # What is wrong with the log is known only at its end, and goes with the last tick.
        if held:
            run.tick(held[0], held[1], [*held[2], *log.problems])
    return target


def taken_on_trust(header: RunHeader) -> tuple[Assumption, ...]:
    """The guard's own assumptions, and those that running it in shadow adds."""
    return (*assumptions(header.robot, header.site), *_shadowed(header))


def _shadowed(header: RunHeader) -> Iterator[Assumption]:
    told, caps = header.metadata, header.policy.guard
    if header.mode is Mode.SHADOW:
        statement = (
            f"Where no trial is in force, μ is {caps.commissioning_mu:g} "
            f"({caps.untried_mu(Condition.FROZEN):g} if it may be frozen) or what a slip leaves of it, and braking "
            f"is at most {caps.commissioning_braking_mps2:g} m/s²."
        )
        yield Assumption("untried_ground", "Trials of every ground", statement)
    if told.get("source") != SHADOWED or told.get("own_run"):
        return
    if header.robot.sensors.localisation is None:
        x, y, heading = header.site.start
        statement = f"The log begins at the site's start: ({x:g}, {y:g}) m, heading {heading:g} rad."
        yield Assumption("start", "A position in the log", statement)
    statement = "The hands are empty, the emergency stop is released, and the drives have their full torque."
    yield Assumption("no_intent", "The controller's intent and the read-only inputs", statement)
    if unlogged := told.get("unlogged"):
        statement = "They count as absent, not failed. Evidence that was earned with them still counts."
        yield Assumption("unlogged", f"Samples of these sensors: {', '.join(map(str, unlogged))}", statement)


def _as_recorded(fitted: Robot, described: Robot, log: Log) -> Robot:
    absent = [*_NO_COLUMNS]
    absent += [] if log.has("odometry_vx") else ["odometry"]
    absent += [] if log.has("left_wrist_fz") or log.has("right_wrist_fz") else ["wrists"]
    absent += [] if any(name.startswith("tau_") for name in log.columns) else ["joint_torque"]
    localisation = (described.sensors.localisation or Localisation()) if has_pose(log) else None
    sensors = fitted.sensors.model_copy(update=dict.fromkeys(absent) | {"localisation": localisation})
    return fitted.model_copy(update={"sensors": sensors, "described_sensors": described.sensors})
