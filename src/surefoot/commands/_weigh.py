"""`weigh`: what the hands are holding, from a log."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from surefoot.analysis.weigh.weighing import RecordedWeighing
from surefoot.analysis.weigh.wrist_track import is_oriented, read_wrists, wrist_prefixes
from surefoot.commands._check import failed_checks
from surefoot.commands._weigh_result import Weighed, last_weighing, weighed
from surefoot.core.errors import InputError, NoLegsError
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.policy.payload import PayloadPolicy
from surefoot.core.records.payload import (
    UNSEEN_MOTION,
    IdentityVerdict,
    LoadMotion,
    ManifestDiscrepancy,
    PayloadIdentity,
    WeighingSource,
)
from surefoot.core.robot import Robot
from surefoot.core.site import Site, load_site
from surefoot.core.units import DEFAULT_GRAVITY_MPS2, NS_PER_S, Vec3
from surefoot.core.version import VERSION
from surefoot.guard.payload.manifest import largest_container
from surefoot.guard.payload.weighing.inertia_identifier import refused
from surefoot.guard.payload.weighing.poses import tilt_groups
from surefoot.logs.mapping.log import Log, open_log
from surefoot.logs.mapping.problems import Severity
from surefoot.logs.run.reader import RunLog
from surefoot.report.pages.page import write_page
from surefoot.report.pages.weigh_page import weigh_page

PathName = str | PathLike[str]
GRAVITY_RANGE_MPS2 = (0.1, 100.0)
HAND_INCLUDED = (
    "The mass includes the hand, and all else beyond the sensor: give --empty to weigh the load alone."
)
WEIGHED_BETTER = ("drift", "frame", "gravity_direction", "moment", "not_rigid", "quaternion_order", "sign")
"""Faults of a wrist that the weighing's own fit judges, with the inertia, empty log and σ that `check` lacks."""
CANCELLED_BY_EMPTY = ("behind_sensor", "compensated", "no_load")
MISLEADING = ("clock_offset", "compensated", "filler", "no_overlap", "time_unit")
"""Faults for which the weighing would blame the load."""


def weigh(
    log: PathName,
    *,
    empty: PathName | None = None,
    robot: PathName | None = None,
    map: PathName | None = None,
    gravity: float | None = None,
    out: PathName | None = DEFAULT_OUT,
    warn: Callable[[str], None] = lambda _: None,
) -> Weighed:
    """Identify the load in a log. `empty` is the same poses unloaded. `out=None` writes no report."""
    if gravity is not None and not GRAVITY_RANGE_MPS2[0] <= gravity <= GRAVITY_RANGE_MPS2[1]:
        remedy = "Give it in m/s², from {:g} to {:g}.".format(*GRAVITY_RANGE_MPS2)
        raise InputError(f"{gravity} is not a gravity", remedy, place="--gravity")
    loaded = open_log(log, map)
    unloaded = None if empty is None else open_log(empty, map)
    try:
        described, site = _robot_and_site(robot, warn)
        arm = None
    except NoLegsError:
        described = site = None
        arm = robot
    site = loaded.run.site if loaded.run else site
    gravity = gravity or (site.gravity_mps2 if site else DEFAULT_GRAVITY_MPS2)
    logs = (loaded, unloaded) if unloaded else (loaded,)
    for each in () if loaded.run else logs:
        failed_checks(each, None, None, gravity)
    disagrees = False
    includes_hand = False
    if loaded.run:
        if empty is not None:
            raise InputError("a run holds its own tare", "Leave --empty out.", loaded.path)
        identity, motion, disagrees = _by_the_guard(loaded, described, gravity)
    elif arm and _needs_model(loaded):
        identity = _by_fixed_arm(Path(arm), loaded, unloaded, gravity)
        motion = UNSEEN_MOTION
        includes_hand = unloaded is None
    else:
        container_m = largest_container(site) if site else None
        identity, motion = _recorded(
            container_m, loaded, unloaded, described, gravity, mapped=map is not None
        )
        includes_hand = unloaded is None and not _needs_model(loaded)
    # What the weighing's own fit judges better, it has settled.
    settled = WEIGHED_BETTER + (CANCELLED_BY_EMPTY if unloaded else ())
    found = (problem for each in logs for problem in each.problems)
    problems = tuple(each for each in found if not (each.kind in settled and "wrist" in (each.stream or "")))
    faults = [problem for problem in problems if problem.severity is Severity.FAIL]
    if not math.isfinite(identity.mass_kg):
        # Where the weighing gives no number, its own reason is the more exact one.
        faults = [each for each in faults if each.kind in MISLEADING]
    if faults:
        identity = refused(
            identity, IdentityVerdict.UNKNOWN, f"The log cannot be trusted. {faults[0].message}"
        )
    includes_hand &= math.isfinite(identity.mass_kg)
    if includes_hand:
        doubts = [
            each.message.replace("wrist: the", "The", 1) for each in problems if each.kind == "behind_sensor"
        ]
        identity = replace(identity, reason=" ".join([identity.reason, HAND_INCLUDED, *doubts]))
    notes = tuple(problem.message for problem in problems)
    for note in notes:
        warn(note)
    result = replace(weighed(identity, motion, gravity), problems=problems, manifest_disagrees=disagrees)
    result = replace(result, includes_hand=includes_hand)
    if out is not None:
        simulated = bool(loaded.run and "scenario" in loaded.run.metadata)
        names = (loaded.path.name, unloaded.path.name if unloaded else None)
        page = weigh_page(
            names[0],
            identity,
            motion,
            gravity,
            names[1],
            notes,
            simulated,
            includes_hand,
            loaded.zero_ns / NS_PER_S,
        )
        report = Path(out) / f"{loaded.path.stem[:200]}-weigh.html"
        write_page(page, report)
        result = replace(result, report=report)
    return result


def _robot_and_site(name: PathName | None, warn: Callable[[str], None]) -> tuple[Robot | None, Site | None]:
    if name is None:
        return None, None
    from surefoot.analysis.robot_draft.guess import resolve_robot

    robot = resolve_robot(name, warn)
    return robot, load_site(robot.site, Path(name).parent) if robot.site else None


def _needs_model(log: Log) -> bool:
    """It has joints in place of the wrists' orientations. The model then stands in for an empty log."""
    prefixes = wrist_prefixes(log)
    posed = prefixes and all(is_oriented(log, prefix) for prefix in prefixes)
    return not posed and any(name.startswith("q_") for name in log.columns)


def _recorded(
    container_m: Vec3 | None, log: Log, empty: Log | None, robot: Robot | None, gravity: float, mapped: bool
) -> tuple[PayloadIdentity, LoadMotion]:
    policy = PayloadPolicy()
    weighing = RecordedWeighing(policy, gravity, container_m)
    if _needs_model(log):
        from surefoot.analysis.weigh.body_track import body_recordings, logged_arms
        from surefoot.analysis.weigh.still_pose import weigh_still_pose
        from surefoot.logs.mapping.frames import has_body

        if robot is None:
            cause = "has joints in place of a wrist's wrench and orientation, and they need the robot's model"
            raise InputError(cause, "Add --robot.", log.path)
        for each in (log, empty) if empty else (log,):
            if not has_body(each):
                raise each.lacks("a time, joints and the base's IMU: t, q_JOINT and imu_ax to imu_wz")
        arms = logged_arms(robot, log, gravity)
        recordings = body_recordings(arms, log)
        is_one_tilt = tilt_groups(recordings[0].readings.down, policy.identify.distinct_pose_deg).max() == 0
        if empty and arms.sources == (WeighingSource.JOINT_TORQUE,) and (robot.hold or is_one_tilt):
            known = (container_m, gravity, policy.identify.max_sigma_mass_kg)
            return weigh_still_pose(arms.body.robot, (log, empty), *known), UNSEEN_MOTION
        return weighing.weigh_body(arms, recordings, body_recordings(arms, empty) if empty else None)
    # A map that names only a wrench asks for the motion alone.
    track = read_wrists(log, needs_orientation=not (mapped and log.timed))
    unloaded = read_wrists(empty, needs_orientation=track.oriented) if empty else None
    if empty and unloaded and len(unloaded.names) != len(track.names):
        cause = f"has {len(unloaded.names) // 6} wrists, and the loaded log has {len(track.names) // 6}"
        raise InputError(cause, "Record both with the same sensors.", empty.path)
    return weighing.weigh_wrists(track, unloaded, robot.sensors.wrists if robot else None)


def _by_fixed_arm(model: Path, log: Log, empty: Log | None, gravity: float) -> PayloadIdentity:
    from surefoot.analysis.weigh.fixed_arm import FixedArm
    from surefoot.analysis.weigh.fixed_arm_fit import weigh_fixed_arm

    arm = FixedArm(model, gravity)
    loaded = arm.blocks(log)
    unloaded = arm.blocks(empty) if empty else None
    if loaded.is_current and unloaded is None:
        remedy = "Add --empty, in which the arm's own weight gives each motor's torque constant."
        raise InputError("has currents and no torques", remedy, log.path)
    if (
        empty
        and unloaded
        and (unloaded.is_current, unloaded.effort.shape[1]) != (loaded.is_current, loaded.effort.shape[1])
    ):
        raise InputError("has other columns than the loaded log", "Record both alike.", empty.path)
    return weigh_fixed_arm(loaded, unloaded, arm.tool(log), PayloadPolicy().identify.max_sigma_mass_kg)


def _by_the_guard(log: Log, robot: Robot | None, gravity: float) -> tuple[PayloadIdentity, LoadMotion, bool]:
    """A run says when the hands tared and closed, so the guard itself weighs the load."""
    run = RunLog(log.path)
    header = run.header
    robot = robot or header.robot
    site = header.site.model_copy(update={"gravity_mps2": gravity})
    # The guard that wrote the log would find again what it logged. Only another needs a replay.
    is_same = (
        header.release == VERSION
        and header.metadata.get("strategy", "measured") == "measured"
        and (robot, site) == (header.robot, header.site)
    )
    if run.continues:
        raise InputError(
            "begins in the middle of a run, with no tare", "Give the run's first segment.", log.path
        )
    logged = (found for _, _, found in run.thinly((PayloadIdentity, LoadMotion, ManifestDiscrepancy)))
    identity, motion, disagrees = last_weighing(logged if is_same else _replayed(run, robot, site))
    nothing = PayloadIdentity(verdict=IdentityVerdict.UNKNOWN, reason="No weighing was finished in this run.")
    return identity or nothing, motion, disagrees


def _replayed(run: RunLog, robot: Robot, site: Site) -> Iterator[object]:
    from surefoot.guard.guard import Guard

    guard = Guard(robot, site, run.header.policy, run.header.admitted, run.header.mode)
    for frame in run.frames():
        guard.step(frame)
        yield from guard.findings
