"""A robot description guessed from a bare URDF or MJCF, with what a person should review in it."""

import glob
import math
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import mujoco
import numpy as np

from surefoot.analysis.robot_draft.guess_parts import Anatomy, GuessedHeight
from surefoot.core.errors import InputError
from surefoot.core.robot import ControllerTraits, Hands, Model, Robot, Soles, load_robot
from surefoot.core.robot.actuator import Actuator
from surefoot.core.robot.sensors import Imu, JointTorque, Mount, Sensors
from surefoot.core.units import DEFAULT_GRAVITY_MPS2
from surefoot.guard.physics.model.files import SUFFIXES, load_spec

_REFERENCE_MASS_KG, _REFERENCE_LEG_M = 62.0, 0.88
"""The robot that the descriptions' defaults suit."""
_LIGHTEST_KG = 0.1
_PLAUSIBLE_TORQUE = (0.02, 20.0)
"""Of what the robot's weight suggests. A model's limit outside these is a placeholder, such as 1 or 50,000."""
_GRIP_SHARE = 0.75
_WALKING_HEIGHT = 0.94
"""Of the centre of mass on bent knees, over its height on straight ones."""


@dataclass(frozen=True, slots=True)
class Guess:
    robot: Robot
    mass_kg: float
    joints: tuple[str, ...]
    height_is_known: bool
    review: dict[str, str]
    """What each guess rests on, by its dotted key in the description."""


def resolve_robot(
    value: str | PathLike[str], warn: Callable[[str], None] = lambda _: None, beside: Path | None = None
) -> Robot:
    """Whatever `--robot` takes: a built-in name, a description, or a bare URDF or MJCF."""
    path = (beside or Path()) / value
    if path.suffix.lower() not in SUFFIXES:
        return load_robot(value, beside)
    robot = guess_robot(path).robot
    hands = f"{robot.hands.left.body} and {robot.hands.right.body}" if robot.hands else "none"
    warn(
        f"{path} is a bare model, so its parts were guessed: feet {robot.soles.left.body} and "
        f"{robot.soles.right.body}; hands {hands}; IMU on {robot.sensors.imu.mount.body}; "
        f"height {robot.height_m} m. "
        "`surefoot robot init` writes them out for review."
    )
    return robot


def guess_robot(path: Path, height_m: float | None = None) -> Guess:
    """`height_m` is the robot's height, if someone has measured it."""
    anatomy = Anatomy(load_spec(path), path)
    model, data = anatomy.model, anatomy.data
    joints = tuple(str(model.joint(index).name) for index in range(1, model.njnt))
    if not all(joints) or model.nv != 5 + model.njnt:
        cause = "has a joint without a name, or with more than one axis"
        raise InputError(cause, "Name every joint, and write a ball joint as three hinges.", path)
    if not all(anatomy.name(link) for link in (anatomy.base, *anatomy.feet)):
        raise InputError("has no name for its root link or for a foot", "Name those links.", path)
    (left, length_m, width_m), (right, _, _) = map(anatomy.sole, anatomy.feet)
    hands, head, imu = anatomy.hands(), anatomy.head(), anatomy.imu()
    foot = data.body(anatomy.feet[0])
    floor_m = (foot.xpos + foot.xmat.reshape(3, 3) @ left.mount.position_m)[2]
    mass_kg, scale = float(model.body_subtreemass[anatomy.base]), anatomy.leg_m / _REFERENCE_LEG_M
    if mass_kg < _LIGHTEST_KG:
        raise InputError("gives its links no mass", "Give each link an <inertial> with its real mass.", path)
    height = anatomy.height(float(floor_m)) if height_m is None else GuessedHeight(height_m, "as given", True)
    actuators, limits_basis = _actuators(anatomy, mass_kg)
    traits = {
        key: ControllerTraits.model_fields[key].default
        for key in ("step_length_m", "step_width_m", "reach_m")
    }
    robot = Robot(
        name=path.stem,
        model=Model(file=path.resolve()),
        base=anatomy.name(anatomy.base),
        height_m=height.height_m,
        head=head.mount if head else None,
        soles=Soles(
            left=left.mount, right=right.mount, length_m=round(length_m, 3), width_m=round(width_m, 3)
        ),
        hands=_hands(anatomy, hands[0].mount, hands[1].mount, actuators) if hands else None,
        actuators=actuators,
        sensors=Sensors(imu=Imu(mount=imu.mount), joint_torque=JointTorque(source="current")),
        controller=ControllerTraits(
            com_height_m=max(
                0.01, round(_WALKING_HEIGHT * float(data.subtree_com[anatomy.base, 2] - floor_m), 3)
            ),
            **{key: round(value * scale, 2) or 0.01 for key, value in traits.items()},
        ),
    )
    review = {
        "height_m": height.basis,
        "soles.left": left.basis,
        "soles.right": right.basis,
        **({"hands.left": hands[0].basis, "hands.right": hands[1].basis} if hands else {}),
        **({"hands.grip_limit_n": "what the weakest arm joint can press with"} if hands else {}),
        **({"head": head.basis} if head else {}),
        "actuators": limits_basis,
        "sensors.imu": imu.basis,
        "sensors.joint_torque": "assumed to come from motor current; with no 'feet' or 'wrists' sensor, "
        "foot and hand wrenches come from it",
        "sensors": "add 'windings: {rate_hz: 10}' if the drives report their temperature, so that its silence is "
        "noticed. Any reading is held to 120 °C, or to the drive's 'winding_limit_c'",
        "controller": "scaled from the legs; state your controller's own",
    }
    return Guess(robot, mass_kg, joints, height.is_known, review)


def _hands(anatomy: Anatomy, left: Mount, right: Mount, actuators: tuple[Actuator, ...]) -> Hands:
    """The grip is what the weakest arm joint can press with, leaving it torque to bear a load."""
    model, data = anatomy.model, anatomy.data
    hand = data.body(left.body)
    palm = hand.xpos + hand.xmat.reshape(3, 3) @ left.position_m
    limits_nm = {name: drive.torque_limit_nm for drive in actuators for name in drive.joints}
    forces_n = [
        limits_nm[glob.escape(model.joint(joint).name)] / max(math.dist(palm, data.xanchor[joint]), 0.01)
        for joint in model.body_jntadr[anatomy.lineage(hand.id)]
    ]
    grip_n = min(Hands.model_fields["grip_limit_n"].default, _GRIP_SHARE * min(forces_n))
    return Hands(left=left, right=right, grip_limit_n=max(1, round(grip_n)))


def _actuators(anatomy: Anatomy, mass_kg: float) -> tuple[tuple[Actuator, ...], str]:
    """Joints with like drives share an entry."""
    model = anatomy.model
    stated = np.abs(model.jnt_actfrcrange).max(axis=1)
    for drive in np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT):
        is_motor = model.actuator_biastype[drive] == mujoco.mjtBias.mjBIAS_NONE
        by_input = np.abs(model.actuator_ctrlrange[drive] * model.actuator_gainprm[drive, 0]).max() * is_motor
        force = np.abs(model.actuator_forcerange[drive]).max() or by_input
        joint = model.actuator_trnid[drive, 0]
        stated[joint] = stated[joint] or force * abs(model.actuator_gear[drive, 0])
    legs = {link for foot in anatomy.feet for link in anatomy.lineage(foot)}
    weight_nm = mass_kg * DEFAULT_GRAVITY_MPS2 * anatomy.leg_m
    # Inertia goes with mass times length squared.
    armature = Actuator.model_fields["armature_kgm2"].default * mass_kg / _REFERENCE_MASS_KG
    armature *= (anatomy.leg_m / _REFERENCE_LEG_M) ** 2
    groups: dict[tuple[float, float], list[str]] = {}
    for joint in range(1, model.njnt):
        link = model.jnt_bodyid[joint]
        carried = model.body_subtreemass[link] / mass_kg
        share = 0.12 if link not in legs and carried < 0.2 else 0.55 if carried > 0.04 else 0.22
        least, most = _PLAUSIBLE_TORQUE
        is_weak_leg = link in legs and stated[joint] < least * share * weight_nm
        if is_weak_leg or stated[joint] > most * weight_nm:
            stated[joint] = 0.0
        limit = float(stated[joint]) or max(1.0, round(share * weight_nm))
        inertia = float(model.dof_armature[model.jnt_dofadr[joint]]) or round(armature, 4)
        groups.setdefault((limit, inertia), []).append(glob.escape(model.joint(joint).name))
    actuators = tuple(
        Actuator(joints=tuple(names), torque_limit_nm=limit, armature_kgm2=inertia)
        for (limit, inertia), names in groups.items()
    )
    unstated = int((stated[1:] == 0).sum())
    basis = f"the model gives no usable torque limit for {unstated} joints, so the robot's weight sets theirs"
    return (
        actuators,
        basis if unstated else "torque limits are the model's; rotor inertia is assumed if it has none",
    )
