"""Weighs one pose of a whole body against the same pose empty, by joint torques alone."""

import math
from dataclasses import replace

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity
from surefoot.core.robot import Robot
from surefoot.core.robot.hold import Gearboxes, Hold, HoldKind
from surefoot.core.units import Vec3
from surefoot.guard.payload.borne.balance import NOTHING, WATCHED
from surefoot.guard.payload.borne.gauge import KEPT_INTERVALS, Gauge, Stretch
from surefoot.guard.payload.borne.identity import ASSUMED_CONTAINER_M, identity_of
from surefoot.guard.payload.borne.scale import Scale
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.intervals import IntervalSampler
from surefoot.logs.mapping.frames import frames
from surefoot.logs.mapping.log import Log

LEAST_FRICTION_NM = 0.05
SHOWN_FACTOR = 2.0
"""The friction that a log shows is this many times its joints' root mean square misfit."""


def weigh_still_pose(
    robot: Robot, logs: tuple[Log, Log], container_m: Vec3 | None, gravity_mps2: float, most_sigma_kg: float
) -> PayloadIdentity:
    """`logs` are the loaded one and the empty one. Without a `hold`, the load is taken to be in the hands."""
    assert robot.hands is not None
    hold = robot.hold or Hold(kind=HoldKind.HUG, left=robot.hands.left, right=robot.hands.right)
    box_m = container_m or ASSUMED_CONTAINER_M
    gauge = Gauge(ArmModel(robot.model_copy(update={"hold": hold}), gravity_mps2), box_m)
    loaded, empty = (_last_stretch(gauge, log) for log in logs)
    # The two logs' clocks say nothing of the time between them.
    empty = replace(empty, start_s=loaded.start_s, end_s=loaded.start_s)
    weight = Scale(gauge, box_m).weigh(loaded, empty)
    note = ""
    if robot.hold is None:
        shown = _shown_gearboxes(loaded, empty)
        weight = Scale(gauge, box_m, shown).weigh(loaded, empty)
        note = f" The load is taken to be in the hands, and the logs show friction of {shown.friction_nm:.2f} N·m."
    identity = identity_of(weight, loaded, box_m, gauge.middle_m, most_sigma_kg)
    if container_m is None and identity.verdict is IdentityVerdict.IDENTIFIED:
        note += " No site gives a container, so one of {:g} × {:g} × {:g} m is assumed.".format(*box_m)
    return replace(identity, reason=identity.reason + note)


def _last_stretch(gauge: Gauge, log: Log) -> Stretch:
    """The end of the log, by when the arms have settled."""
    body = gauge.arms.body
    for joint in (body.joint_names[joint].lower() for joint in gauge.arms.joints):
        if not log.has(f"q_{joint}", f"tau_{joint}"):
            raise log.lacks(f"the angle and torque of each joint of the waist and arms, such as tau_{joint}")
    sampler = IntervalSampler(body.robot.sensors, len(body.joint_names), gauge.arms.joints)
    sampler.wants_directions = True
    gauge.count = 0
    best = None
    for frame in frames(log, body.joint_names):
        interval = sampler.add(frame)
        if interval and gauge.add(interval, math.nan, math.nan) and gauge.count >= WATCHED:
            best = gauge.stretch(max(min(gauge.count * 2 // 3, KEPT_INTERVALS), WATCHED), NOTHING)
    if best is None:
        raise InputError(
            "has no half second with every joint's torque", "Run `surefoot check` on it.", log.path
        )
    return best


def _shown_gearboxes(loaded: Stretch, empty: Stretch) -> Gearboxes:
    """Friction shows as torque that neither the empty model, nor any load and squeeze, explains."""
    columns = np.hstack((loaded.design, loaded.squeeze))[:-1]
    added = (loaded.value - empty.value)[:-1]
    fitted, _, rank, _ = np.linalg.lstsq(columns, added, rcond=1e-3)
    loaded_nm = float(np.linalg.norm(added - columns @ fitted)) / math.sqrt(max(len(added) - int(rank), 1))
    empty_nm = math.sqrt(np.mean(empty.value[:-1] ** 2))
    usual = Gearboxes()
    friction_nm = max(
        SHOWN_FACTOR * loaded_nm, min(SHOWN_FACTOR * empty_nm, usual.friction_nm), LEAST_FRICTION_NM
    )
    share = min(friction_nm / usual.friction_nm, 1.0)
    # Past the usual friction, a misfit is the load's fault, and must still refuse it.
    return Gearboxes(friction_nm=share * usual.friction_nm, friction_share=share * usual.friction_share)
