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
        0.76,
        0.73,
        {
            "hip_pitch": (-0.7, 1.2, 0.5),
            "knee": (2.3, 0.5, 0.1),
            "ankle_pitch": (-0.8, -0.4, 0.0),
            "hip_roll": (-0.3, 0.1, 0.1),
            "shoulder_pitch": (0.5, -1.5, -0.3),
            "shoulder_roll": (0.2, 0.0, 1.1),
            "elbow": (0.9, -0.3, -0.6),
        },
    ),
    FallMode.FOREARMS: Posture(
        0.57,
        0.42,
        {
            "hip_pitch": (-0.8, -0.9, -0.5),
            "knee": (2.0, -0.6, 0.3),
            "ankle_pitch": (-1.2, -0.1, 0.3),
            "hip_roll": (0.1, 1.1, -0.3),
            "shoulder_pitch": (-1.6, 0.3, -0.1),
            "shoulder_roll": (0.1, 0.1, 0.9),
            "elbow": (0.6, -0.3, 0.1),
        },
    ),
    FallMode.SIT: Posture(
        0.96,
        0.31,
        {
            "hip_pitch": (-2.8, 0.4, -0.1),
            "knee": (0.8, 0.3, 0.3),
            "ankle_pitch": (-0.5, 0.3, -0.1),
            "hip_roll": (0.1, 0.1, -0.7),
            "shoulder_pitch": (1.2, 0.1, -0.2),
            "shoulder_roll": (0.0, -0.6, 0.4),
            "elbow": (1.4, 0.0, -0.4),
        },
    ),
    FallMode.SIDE: Posture(
        0.81,
        0.35,
        {
            "hip_pitch": (-0.1, -0.6, 1.0),
            "knee": (2.5, -0.2, 0.3),
            "ankle_pitch": (-1.0, 0.1, 0.2),
            "hip_roll": (-0.5, -0.3, -0.7),
            "shoulder_pitch": (-1.2, -1.1, 0.4),
            "shoulder_roll": (0.4, 0.3, 0.2),
            "elbow": (0.8, -0.2, -0.3),
        },
    ),
}
