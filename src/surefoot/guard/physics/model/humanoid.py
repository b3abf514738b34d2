"""The built-in humanoid: 20 joints, or 22 with a neck, sized and weighted from a description."""

from typing import Any

import mujoco

from surefoot.core.robot import Proportions, Soles
from surefoot.core.units import Vec2, Vec3

X = (1.0, 0.0, 0.0)
Y = (0.0, 1.0, 0.0)
Z = (0.0, 0.0, 1.0)

# Shares of the whole mass; those of limbs are for one side. The trunk takes the rest.
SHARES = {
    "head": 0.045,
    "hip": 0.025,
    "thigh": 0.08,
    "shank": 0.045,
    "foot": 0.02,
    "upper_arm": 0.028,
    "forearm": 0.017,
    "hand": 0.01,
}
TRUNK_SHARE = 1.0 - SHARES["head"] - 2 * sum(share for name, share in SHARES.items() if name != "head")


def humanoid_spec(size: Proportions, soles: Soles) -> Any:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    pelvis = spec.worldbody.add_body(name="pelvis")
    pelvis.pos = (0.0, 0.0, size.ankle_height_m + size.shank_m + size.thigh_m)
    pelvis.add_freejoint(name="base")
    # The trunk's box starts under the hips, where the hip drives and the battery sit.
    trunk_half = (0.10, 0.36 * size.shoulder_width_m, 0.58 * size.trunk_m)
    _box(pelvis, "trunk", trunk_half, (0.0, 0.0, 0.42 * size.trunk_m), TRUNK_SHARE * size.mass_kg)
    for side, sign in (("left", 1.0), ("right", -1.0)):
        _leg(pelvis, side, sign, size, soles)
    for side, sign in (("left", 1.0), ("right", -1.0)):
        _arm(pelvis, side, sign, size)
    _head(pelvis, size)
    return spec


def _head(pelvis: Any, size: Proportions) -> None:
    """With a neck, the link `head` has its origin at the head's centre, and a positive pitch looks down."""
    link = pelvis
    centre = (0.0, 0.0, size.trunk_m + 0.64 * size.head_m)
    if size.neck:
        link = pelvis.add_body(name="head", pos=centre)
        centre = (0.0, 0.0, 0.0)
        _hinge(link, "neck_yaw", Z, (-1.4, 1.4))
        _hinge(link, "neck_pitch", Y, (-0.6, 0.9))
    link.add_geom(
        name="head",
        type=mujoco.mjtGeom.mjGEOM_SPHERE,
        size=(0.36 * size.head_m, 0.0, 0.0),
        pos=centre,
        mass=SHARES["head"] * size.mass_kg,
    )


def _leg(pelvis: Any, side: str, sign: float, size: Proportions, soles: Soles) -> None:
    hip = pelvis.add_body(name=f"{side}_hip", pos=(0.0, sign * size.hip_width_m / 2, 0.0))
    _hinge(hip, f"{side}_hip_yaw", Z, (-1.0, 1.0))
    _hinge(hip, f"{side}_hip_roll", X, (-0.8, 0.8))
    _box(hip, f"{side}_hip", (0.05, 0.05, 0.05), (0.0, 0.0, 0.0), SHARES["hip"] * size.mass_kg)
    thigh = hip.add_body(name=f"{side}_thigh")
    _hinge(thigh, f"{side}_hip_pitch", Y, (-2.4, 0.8))
    _limb(thigh, 0.06, (0.0, 0.0, -size.thigh_m), SHARES["thigh"] * size.mass_kg)
    shank = thigh.add_body(name=f"{side}_shank", pos=(0.0, 0.0, -size.thigh_m))
    _hinge(shank, f"{side}_knee", Y, (0.0, 2.6))
    _limb(shank, 0.045, (0.0, 0.0, -size.shank_m), SHARES["shank"] * size.mass_kg)
    foot = shank.add_body(name=f"{side}_foot", pos=(0.0, 0.0, -size.shank_m))
    _hinge(foot, f"{side}_ankle_pitch", Y, (-1.3, 0.8))
    _hinge(foot, f"{side}_ankle_roll", X, (-0.7, 0.7))
    x, y, z = (soles.left if sign > 0 else soles.right).position_m
    half = (soles.length_m / 2, soles.width_m / 2, 0.3 * size.ankle_height_m)
    _box(foot, f"{side}_foot", half, (x, y, z + half[2]), SHARES["foot"] * size.mass_kg)


def _arm(pelvis: Any, side: str, sign: float, size: Proportions) -> None:
    """With every joint at zero the upper arm hangs and the forearm points forward."""
    upper = pelvis.add_body(
        name=f"{side}_upper_arm", pos=(0.0, sign * size.shoulder_width_m / 2, size.trunk_m)
    )
    _hinge(upper, f"{side}_shoulder_pitch", Y, (-3.0, 1.2))
    _hinge(upper, f"{side}_shoulder_roll", X, (-0.5, 1.8) if sign > 0 else (-1.8, 0.5))
    _limb(upper, 0.04, (0.0, 0.0, -size.upper_arm_m), SHARES["upper_arm"] * size.mass_kg)
    forearm = upper.add_body(name=f"{side}_forearm", pos=(0.0, 0.0, -size.upper_arm_m))
    _hinge(forearm, f"{side}_elbow", Y, (-1.1, 1.55))
    _limb(forearm, 0.035, (size.forearm_m, 0.0, 0.0), SHARES["forearm"] * size.mass_kg)
    hand = forearm.add_body(name=f"{side}_hand", pos=(size.forearm_m, 0.0, 0.0))
    _hinge(hand, f"{side}_wrist", Y, (-1.5, 1.5))
    _box(hand, f"{side}_hand", (0.07, 0.02, 0.05), (0.07, 0.0, 0.0), SHARES["hand"] * size.mass_kg)


def _hinge(body: Any, name: str, axis: Vec3, travel_rad: Vec2) -> None:
    body.add_joint(name=name, type=mujoco.mjtJoint.mjJNT_HINGE, axis=axis, range=travel_rad)


def _box(body: Any, name: str, half_m: Vec3, centre_m: Vec3, mass_kg: float) -> None:
    body.add_geom(name=name, type=mujoco.mjtGeom.mjGEOM_BOX, size=half_m, pos=centre_m, mass=mass_kg)


def _limb(body: Any, radius_m: float, end_m: Vec3, mass_kg: float) -> None:
    body.add_geom(
        name=body.name,
        type=mujoco.mjtGeom.mjGEOM_CAPSULE,
        size=(radius_m, 0.0, 0.0),
        fromto=(0.0, 0.0, 0.0, *(0.9 * part for part in end_m)),
        mass=mass_kg,
    )
