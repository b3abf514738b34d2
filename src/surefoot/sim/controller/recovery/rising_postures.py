"""The postures through which the built-in humanoid gets up. Each is held still before the next begins."""

from collections.abc import Mapping
from typing import NamedTuple


class Move(NamedTuple):
    duration: float
    """In pendulum constants."""
    angles_rad: Mapping[str, float | tuple[float, float]]
    """For a left limb, which the right one mirrors. A pair is for the upper limb of a roll, then the lower.

    A joint that is not listed goes to zero.
    """


_STRETCHED = {"ankle_pitch": 0.7, "shoulder_pitch": -2.9, "elbow": 1.5}
LIE_FLAT = (Move(3.0, _STRETCHED),)

ONTO_THE_SIDE = (
    Move(2.5, {**_STRETCHED, "hip_pitch": -1.5, "shoulder_pitch": (0.0, -2.9), "elbow": (0.0, 1.5)}),
    Move(3.0, {**_STRETCHED, "hip_pitch": -1.5, "hip_yaw": (-0.6, 0.4), "shoulder_pitch": (1.2, -2.9)}),
)
"""From the back: the raised legs swing over, and one arm pushes."""

ONTO_THE_FRONT = (
    Move(2.5, {**_STRETCHED, "hip_pitch": -1.4}),
    Move(2.5, {**_STRETCHED, "hip_pitch": -1.4, "hip_yaw": (0.95, -0.95)}),
    Move(2.5, {**_STRETCHED, "hip_pitch": 0.2, "hip_yaw": (0.95, -0.95)}),
    Move(2.0, _STRETCHED),
)
"""From the side: the hips turn the trunk over against the weight of the legs, which lie out in front."""

_FOLDED = {"hip_pitch": -2.38, "knee": 2.58}
ONTO_THE_FEET = (
    Move(2.5, {"hip_pitch": -0.3, "knee": 0.3, "ankle_pitch": -0.6, "shoulder_pitch": -1.7, "elbow": -0.3}),
    Move(4.0, {**_FOLDED, "ankle_pitch": -1.25, "shoulder_pitch": -2.0}),
    Move(3.0, {**_FOLDED, "ankle_pitch": -1.2, "shoulder_pitch": -1.3, "elbow": 1.2}),
    Move(3.0, {**_FOLDED, "ankle_pitch": -0.98, "shoulder_pitch": -0.75, "elbow": 1.5}),
    Move(2.0, {**_FOLDED, "hip_pitch": -2.25, "ankle_pitch": -0.88, "shoulder_pitch": -0.3, "elbow": 1.0}),
    Move(1.5, {**_FOLDED, "hip_pitch": -2.25, "ankle_pitch": -0.82, "shoulder_pitch": -0.3, "elbow": 1.0}),
)
"""From the front: onto the forearms, knees under the chest, and back over the toes into a squat."""
