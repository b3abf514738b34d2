"""The excavator as an asset: its baked cycle without frames, and dig, haul and dump with them."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.autonomy.machines import dig_cycle
from surefoot.autonomy.machines.dig_cycle import (
    BUCKET_M3,
    CARRYING,
    CURLED_RAD,
    OPEN_RAD,
    Tip,
    joints_for,
    tip_of,
)
from surefoot.autonomy.machines.digging import Digging, near
from surefoot.autonomy.machines.exclusion import Exclusion, exclusion_radius_m
from surefoot.autonomy.machines.handover import Handover, Slew, ramped
from surefoot.autonomy.navigation.obstacles import ObstacleMap, apart_from, with_depth
from surefoot.autonomy.navigation.steering import TURN_PER_S, Steering
from surefoot.autonomy.perception.channel import Picture
from surefoot.autonomy.perception.hazards import Percept, Perception, blur_limits
from surefoot.autonomy.records import Activity, Decision, Remark
from surefoot.core.robot.camera import Camera
from surefoot.core.units import NS_PER_S, Vec2, to_ns

CAMERA = Camera(position_m=(1.1, 0.0, 1.7), pitch_deg=40.0, fov_deg=80.0)
HALF_SIZE_M = (1.1, 0.75)
CRUISE_MPS, CREEP_MPS, TURN_RADPS = 0.8, 0.3, 0.45
TRACKS_MPS2, TRACKS_RADPS2 = 0.6, 0.8
DIGS_FROM_M, DUMPS_FROM_M = 2.8, 3.0
SHADOW_M = 1.8
"""How far beyond the mapped mound the exemption reaches."""
PASSES_RAD = (0.0, 0.25, -0.25)
LOADED = 0.3
RECORD_NS, PERCEPT_LASTS_NS = to_ns(0.2), to_ns(0.5)


@dataclass(frozen=True, slots=True)
class PitMap:
    face_m: complex
    mound_m: complex
    mound_radius_m: float
    mound_exempt: bool = True


@dataclass(frozen=True, slots=True)
class Gauges:
    """What the machine measures of itself."""

    place_m: complex = 0j
    heading_rad: float = 0.0
    force_n: float = 0.0
    load_m3: float = 0.0


class Excavator:
    """It gives `joints` and `tracks`, which never step.

    Set `gauges` before each frame, and give `exclusion` each scan for people.
    """

    sensors = (CAMERA,)

    def __init__(self, pit: PitMap) -> None:
        self._pit, self.gauges = pit, Gauges()
        self._handover, self._perception, self._obstacles = Handover(), Perception(CAMERA), ObstacleMap()
        self._steering = Steering(half_width_m=1.5, look_m=5.5, stop_m=1.5)
        q, dq = dig_cycle.baked_joints(0.0)
        self.joints = Slew(q, dig_cycle.MOST_RADPS, dig_cycle.MOST_RADPS2)
        self.joints.rate = dq
        self.tracks: Vec2 = (0.0, 0.0)
        """Speed and turn rate."""
        self.exclusion = Exclusion(exclusion_radius_m(CRUISE_MPS, TRACKS_MPS2))
        self._halted = ""
        self.activity, self.loads = Activity.BAKED, 0
        self.records: list[object] = []
        """For the log. Whoever reads them clears the list."""
        self._percept: Percept | None = None
        self._digging = Digging(0.0, CARRYING)
        self._tipping = False
        self._baked_s = self._travelled_m = 0.0
        self._t_ns: int | None = None
        self._recorded_ns = -RECORD_NS

    def see(self, picture: Picture) -> None:
        self._handover.see(picture.t_ns)
        self.records.append(picture)
        place_m, perception = self.gauges.place_m, self._perception
        turn = Rotation.from_euler("z", self.gauges.heading_rad).as_matrix()
        self._percept = percept = perception.perceive(
            picture, np.array([place_m.real, place_m.imag, 0.0]), turn
        )
        hits_m = with_depth(percept.feet_m, complex(*percept.origin_m[:2]), 0.5)
        self._obstacles.update(
            hits_m, lambda places_m: perception.shows_floor(percept, places_m), self._travelled_m
        )

    def update(self, t_ns: int) -> None:
        step_s, self._t_ns = 0.0 if self._t_ns is None else (t_ns - self._t_ns) / NS_PER_S, t_ns
        was, tip = self.activity, tip_of(self.joints.value)
        self._heed_people(t_ns)
        self._hand_over(t_ns, tip)
        wanted, speed_mps, bound = (0.0, 0.0), 0.0, "parked"
        if self._halted:
            self.joints.step(math.nan, step_s)
            bound = self._halted
        elif self.activity is Activity.BAKED:
            q, _ = dig_cycle.baked_joints(self._baked_s)
            self.joints.step(q, step_s, dig_cycle.baked_joints(self._baked_s + step_s / 2)[1])
            self._baked_s += step_s
        elif self.activity is Activity.DIG:
            if self._digging.step(step_s, tip, self.gauges.force_n, self.gauges.load_m3):
                self.activity = Activity.HAUL if self._loaded else Activity.RETURN
            self.joints.step(joints_for(self._digging.target), step_s)
        elif self.activity is Activity.DUMP:
            self.joints.step(joints_for(self._dumping(tip)), step_s)
        else:
            self.joints.step(joints_for(CARRYING), step_s)
            wanted, speed_mps, bound = self._drive(tip)
        self.tracks = (
            ramped(self.tracks[0], wanted[0], TRACKS_MPS2 * step_s),
            ramped(self.tracks[1], wanted[1], TRACKS_RADPS2 * step_s),
        )
        self._travelled_m += self.tracks[0] * step_s
        if self.activity is not was or t_ns - self._recorded_ns >= RECORD_NS:
            self._recorded_ns, percept = t_ns, self._percept
            fresh = percept if percept and t_ns - percept.t_ns <= PERCEPT_LASTS_NS else None
            sight = (
                (fresh.hazard, fresh.blind, fresh.exposure_s) if fresh else ((math.nan,) * 3, True, math.nan)
            )
            self.records.append(Decision(t_ns, self.activity, self.tracks, speed_mps, bound, *sight))

    @property
    def _loaded(self) -> bool:
        return self.gauges.load_m3 > LOADED * BUCKET_M3

    def _heed_people(self, t_ns: int) -> None:
        halted = self.exclusion.halts(t_ns)
        if bool(halted) != bool(self._halted):
            text = (
                "It halts, since someone is near or may be." if halted else "Nobody is near, so it goes on."
            )
            self.records.append(Remark(t_ns, text))
        self._halted = halted

    def _hand_over(self, t_ns: int, tip: Tip) -> None:
        baked = self.activity is Activity.BAKED
        if baked != self._handover.autonomous(t_ns):
            return
        self.records.append(
            Remark(t_ns, "Frames arrive: autonomy." if baked else "No frame for 3 s: the baked loop.")
        )
        if not baked:
            self.activity, self._baked_s = (
                Activity.BAKED,
                dig_cycle.nearest_time_s(self.joints.value, self.joints.rate),
            )
        elif tip.height_m < 0.0:
            self.activity, self._digging = Activity.DIG, Digging(tip.swing_rad, tip)
        else:
            self.activity = Activity.HAUL if self._loaded else Activity.RETURN

    def _dumping(self, tip: Tip) -> Tip:
        over = (self._pit.mound_m - self.gauges.place_m) * cmath.rect(1.0, -self.gauges.heading_rad)
        target = Tip(cmath.phase(over), min(abs(over), 3.1), 1.7, OPEN_RAD if self._tipping else CURLED_RAD)
        if near(tip, target) and not self._tipping:
            self._tipping = True
        elif self._tipping and self.gauges.load_m3 < 0.05 * BUCKET_M3:
            self.activity, self._tipping, self.loads = Activity.RETURN, False, self.loads + 1
        return target

    def _drive(self, tip: Tip) -> tuple[Vec2, float, str]:
        """The speed and turn rate, with the bound on the speed and its name. On arrival, the next activity starts."""
        pit, (place_m, heading_rad) = self._pit, (self.gauges.place_m, self.gauges.heading_rad)
        hauling = self.activity is Activity.HAUL
        goal_m, short_m = (pit.mound_m, DUMPS_FROM_M) if hauling else (pit.face_m, DIGS_FROM_M)
        left_m = abs(goal_m - place_m) - short_m
        if left_m < 0.1:
            turn_rad = math.remainder(cmath.phase(goal_m - place_m) - heading_rad, math.tau)
            if abs(turn_rad) < 0.3 and self.tracks == (0.0, 0.0):
                self.activity = Activity.DUMP if hauling else Activity.DIG
                self._digging = Digging(turn_rad + PASSES_RAD[self.loads % len(PASSES_RAD)], tip)
            return (0.0, math.copysign(TURN_RADPS / 2, turn_rad) * (abs(turn_rad) >= 0.3)), 0.0, "parked"
        percept, obstacles_m = self._percept, self._obstacles.places_m
        if not near(tip, CARRYING) or percept is None or percept.blind:
            return (0.0, 0.0), 0.0, "darkness" if percept and percept.blind else "stowing"
        bounds = {"cruise": CRUISE_MPS, "arrival": math.sqrt(TRACKS_MPS2 * left_m)}
        bounds["blur"], most_radps = blur_limits(CAMERA, percept.origin_m[2], percept.exposure_s)
        if hauling and pit.mound_exempt:
            # Its own spoil, and the shadow of it, are where the map says. Nothing else is exempt.
            exempt_m = pit.mound_radius_m + SHADOW_M
            obstacles_m = apart_from(obstacles_m, np.array([pit.mound_m]), exempt_m)
            if abs(pit.mound_m - place_m) < exempt_m + HALF_SIZE_M[0]:
                bounds["mapped_approach"] = CREEP_MPS
        steer = self._steering.steer(
            place_m, heading_rad, goal_m, obstacles_m, look_m=left_m + HALF_SIZE_M[0] + 0.3
        )
        bound, most_radps = min(bounds, key=bounds.__getitem__), min(most_radps, TURN_RADPS)
        turn_radps = min(max(TURN_PER_S * steer.turn_rad, -most_radps), most_radps)
        return (bounds[bound] * steer.share, turn_radps), bounds[bound], bound
