"""The posture of each fall mode, found by a search over simulated falls of `porter`."""

from collections.abc import Mapping
from dataclasses import dataclass

from surefoot.core.records.people import FallMode
from surefoot.core.units import Vec3


@dataclass(frozen=True, slots=True)
class Posture:
    leg_give_rad: float
    """How far from its target a joint is when its drive gives all that it has."""
    arm_give_rad: float
    angles_rad: Mapping[str, Vec3]
    """(a, b, c) of a + b·cos φ + c·sin φ for a left limb, with φ the fall's direction from the heading.

    The right limb is its mirror image. A joint that is not listed holds still.
    """


POSTURES: Mapping[FallMode, Posture] = {
    FallMode.CROUCH: Posture(
        0.7,
        0.53,
        {
            "hip_pitch": (-1.0, 1.7, 0.6),
            "knee": (1.5, 0.7, -0.5),
            "ankle_pitch": (-1.5, -1.1, 0.2),
            "hip_roll": (-0.7, -0.3, -0.3),
            "shoulder_pitch": (0.7, -1.4, -0.8),
            "shoulder_roll": (0.1, -0.2, 1.2),
            "elbow": (1.1, -0.4, -0.6),
        },
    ),
    FallMode.FOREARMS: Posture(
        0.55,
        0.25,
        {
            "hip_pitch": (-0.2, -0.8, -0.4),
            "knee": (2.1, -0.3, 0.3),
            "ankle_pitch": (-0.8, 0.7, 0.1),
            "hip_roll": (0.5, 1.1, -0.2),
            "shoulder_pitch": (-1.5, 0.0, 0.5),
            "shoulder_roll": (-0.2, 0.5, 0.7),
            "elbow": (1.4, 0.3, -0.6),
        },
    ),
    FallMode.SIT: Posture(
        0.81,
        0.58,
        {
            "hip_pitch": (-1.0, 0.6, -0.4),
            "knee": (3.0, 0.8, 0.4),
            "ankle_pitch": (-1.1, 0.4, 0.1),
            "hip_roll": (-1.7, 0.3, -1.1),
            "shoulder_pitch": (1.6, 0.1, -0.4),
            "shoulder_roll": (0.0, -0.3, 0.6),
            "elbow": (0.6, -0.4, -0.7),
        },
    ),
    FallMode.SIDE: Posture(
        1.35,
        0.43,
        {
            "hip_pitch": (0.8, -0.2, 0.2),
            "knee": (1.6, 0.3, 0.3),
            "ankle_pitch": (-1.6, 0.9, 0.5),
            "hip_roll": (-0.5, -0.3, -1.2),
            "shoulder_pitch": (-2.2, -0.4, 0.2),
            "shoulder_roll": (0.7, -0.3, 0.6),
            "elbow": (0.4, -1.0, 0.2),
        },
    ),
}
