"""Greeting one person: slow down, face them, meet their eyes, and wave from a stable stance."""

import cmath
import math
from dataclasses import dataclass

from surefoot.core.units import NS_PER_S, Vec3, to_ns

BEGIN_M, STOP_M, GONE_M = 2.5, 1.6, 3.0
GAP_SLACK_M = 0.1
LEAST_WAVING_M = 1.1
"""Any nearer, and the waving hand could touch them."""
CLOSING_PER_S = 0.8
WAVE_S = 3.5
WAVE_ANYWAY_S = 5.0
"""Someone who keeps their distance is waved to from where they are."""
LONGEST_S = 20.0
FACE_LIFETIME_NS = to_ns(0.4)


@dataclass(frozen=True, slots=True)
class FaceSample:
    t_ns: int
    eyes_m: Vec3
    """From the robot's own eyes, in the heading frame."""


@dataclass(frozen=True, slots=True)
class Greeting:
    approach_mps: float
    bearing_rad: float
    pitch_rad: float
    gap_m: float
    """NaN until the face sensor has ranged it."""
    waving_s: float | None


def gaze_pitch_rad(drop_m: float, distance_m: float) -> float:
    """Downward, to eyes that are `drop_m` lower."""
    return math.atan2(drop_m, distance_m)


class Greetings:
    """Nobody is greeted again until everyone has been away."""

    def __init__(self) -> None:
        self._since_ns: int | None = None
        self._waved_s = 0.0
        self._spent = False

    def step(
        self, t_ns: int, step_s: float, person_m: complex | None, face: FaceSample | None, stable: bool
    ) -> Greeting | None:
        """`person_m` is the nearest tracked person, in the heading frame."""
        if person_m is None or not abs(person_m) < GONE_M:
            self._since_ns, self._waved_s, self._spent = None, 0.0, False
            return None
        if self._since_ns is None and abs(person_m) <= BEGIN_M:
            self._since_ns = t_ns
        if self._since_ns is None or self._spent:
            return None
        age_s = (t_ns - self._since_ns) / NS_PER_S
        self._spent = age_s > LONGEST_S
        if face is None or not 0 <= t_ns - face.t_ns <= FACE_LIFETIME_NS:
            # The LiDAR cannot range this gap, so without the face sensor it is not closed.
            return Greeting(0.0, cmath.phase(person_m), 0.0, math.nan, None)
        x, y, z = face.eyes_m
        gap_m = math.hypot(x, y)
        arrived = gap_m <= STOP_M + GAP_SLACK_M or age_s > WAVE_ANYWAY_S or self._waved_s > 0.0
        waving = arrived and stable and gap_m > LEAST_WAVING_M and self._waved_s < WAVE_S
        self._waved_s += step_s * waving
        approach_mps = 0.0 if arrived else CLOSING_PER_S * (gap_m - STOP_M)
        pitch_rad = gaze_pitch_rad(-z, gap_m)
        return Greeting(approach_mps, math.atan2(y, x), pitch_rad, gap_m, self._waved_s if waving else None)
