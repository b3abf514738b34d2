"""The excavator's pit. The machine is kinematic: each joint and track follows its command through a lag."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.autonomy.machines.dig_cycle import BUCKET_M3, BUCKET_WIDTH_M, Tip, tip_of
from surefoot.autonomy.machines.excavator import CAMERA, HALF_SIZE_M, Excavator, Gauges, PitMap
from surefoot.autonomy.perception.channel import Engine, Picture
from surefoot.core.robot.camera import Camera
from surefoot.core.units import NS_PER_S, Vec2
from surefoot.sim.loop.referee import Ending, Outcome
from surefoot.sim.missions.mine_script import MineScript
from surefoot.sim.sensors.ray_camera import RayCamera
from surefoot.sim.world.scene import Scene

FRAME_NS = 20_000_000
FRAME_S = FRAME_NS / NS_PER_S
LAG_S = 0.12
CELL_M = 0.05
HOLDS_BELOW_RAD, POURS_M3_PER_S = -1.4, 0.15
"""A bucket that is open farther than this, above the ground, pours."""
NOISE = np.array([0.02, 0.02, 0.005, 100.0, 0.002])
"""Of the site's positioning in x, y and heading, the cutting force, and the load."""
_OUTLINE = [
    complex(x * HALF_SIZE_M[0], y * HALF_SIZE_M[1]) for x in (-1, -0.5, 0, 0.5, 1) for y in (-1, 0, 1)
]


@dataclass(frozen=True, slots=True)
class MachineTruth:
    t_ns: int
    position_m: Vec2
    heading_rad: float
    q: tuple[float, ...]
    commanded_q: tuple[float, ...]
    force_n: float
    load_m3: float


class Soil:
    """Level ground, less what the bucket has cut."""

    def __init__(self, hardness_pa: float) -> None:
        self._hardness_pa = hardness_pa
        self._heights_m: dict[complex, float] = {}
        self._across_m = np.arange(-BUCKET_WIDTH_M / 2, BUCKET_WIDTH_M / 2, CELL_M / 2) + CELL_M / 4

    def cut(self, teeth_m: complex, facing: complex, height_m: float) -> tuple[float, float]:
        """The volume taken under the teeth, and the force of the soil that stands just before them."""
        edge_m = teeth_m + 1j * facing * self._across_m
        volume_m3 = 0.0
        for cell in set(np.round(edge_m / CELL_M).tolist()):
            depth_m = max(self._heights_m.get(cell, 0.0) - height_m, 0.0)
            volume_m3 += depth_m * CELL_M**2
            self._heights_m[cell] = self._heights_m.get(cell, 0.0) - depth_m
        before = np.round((edge_m - 2.5 * CELL_M * facing) / CELL_M).tolist()
        depth_m = sum(max(self._heights_m.get(cell, 0.0) - height_m, 0.0) for cell in before) / len(before)
        return volume_m3, self._hardness_pa * BUCKET_WIDTH_M * depth_m


class Mine:
    """Call `tick` until `ending` is set."""

    def __init__(self, script: MineScript, seed: int) -> None:
        self.script, mound = script, script.mound
        pit = PitMap(complex(*script.face), complex(*mound.centre), mound.size[0] / 2, script.mound_exempt)
        self.excavator = Excavator(pit)
        self.scenery = script.scenery.model_copy(update={"props": (*script.scenery.props, mound)})
        self._camera = RayCamera(CAMERA, Scene(self.scenery), np.random.default_rng([seed, 0]))
        self._random, self._soil = np.random.default_rng([seed, 1]), Soil(script.hardness_pa)
        self._engine = Engine(1.0 / FRAME_S, self._render if script.channel else None)
        self._engine.add(self.excavator)
        self._props = self.scenery.in_the_way()
        self.t_ns = 0
        self.place_m, self.heading_rad = 0j, 0.0
        self.q, self.tracks = self.excavator.joints.value.copy(), np.zeros(2)
        self.force_n = self.load_m3 = self.dug_m3 = self.delivered_m3 = self.distance_m = 0.0
        self.nearest_m = math.inf
        self.ending: Ending | None = None

    @property
    def spilled_m3(self) -> float:
        return max(self.dug_m3 - self.delivered_m3 - self.load_m3, 0.0)

    def tick(self) -> list[object]:
        """One frame. Returns the machine's records."""
        machine = self.excavator
        x, y, turn, force, load = (NOISE * self._random.standard_normal(5)).tolist()
        place_m = self.place_m + complex(x, y)
        machine.gauges = Gauges(place_m, self.heading_rad + turn, self.force_n + force, self.load_m3 + load)
        self._engine.step(self.t_ns)
        share = -math.expm1(-FRAME_S / LAG_S)
        self.q = self.q + share * (machine.joints.value - self.q)
        self.tracks = self.tracks + share * (machine.tracks - self.tracks)
        speed_mps, turn_radps = self.tracks.tolist()
        self.place_m += cmath.rect(speed_mps * FRAME_S, self.heading_rad)
        self.heading_rad += turn_radps * FRAME_S
        self.distance_m += abs(speed_mps) * FRAME_S
        self._move_soil(tip_of(self.q))
        self.t_ns += FRAME_NS
        if self.t_ns % (5 * FRAME_NS) == 0:
            self.ending = self._judge()
        records, machine.records = machine.records, []
        return records

    def truth(self) -> MachineTruth:
        joints = (tuple(self.q.tolist()), tuple(self.excavator.joints.value.tolist()))
        place_m = (self.place_m.real, self.place_m.imag)
        return MachineTruth(self.t_ns, place_m, self.heading_rad, *joints, self.force_n, self.load_m3)

    def _move_soil(self, tip: Tip) -> None:
        facing = cmath.rect(1.0, self.heading_rad + tip.swing_rad)
        teeth_m, self.force_n = self.place_m + tip.reach_m * facing, 0.0
        if tip.height_m < 0.0:
            volume_m3, self.force_n = self._soil.cut(teeth_m, facing, tip.height_m)
            self.dug_m3 += volume_m3
            self.load_m3 = min(self.load_m3 + volume_m3, BUCKET_M3)
        elif tip.pitch_rad > HOLDS_BELOW_RAD:
            poured_m3 = min(self.load_m3, POURS_M3_PER_S * FRAME_S)
            self.load_m3 -= poured_m3
            self.delivered_m3 += poured_m3 * (self.script.mound.gap_m(teeth_m) <= 0.0)

    def _judge(self) -> Ending | None:
        t_s, facing = self.t_ns / NS_PER_S, cmath.rect(1.0, self.heading_rad)
        for prop in self._props:
            if prop.gap_m(self.place_m) < 2 * HALF_SIZE_M[0] + self.nearest_m:
                gap_m = min(prop.gap_m(self.place_m + corner * facing) for corner in _OUTLINE)
                self.nearest_m = min(self.nearest_m, gap_m)
                if gap_m <= 0.0:
                    return Ending(Outcome.STOPPED, f"The excavator touched the {prop.name} at {t_s:.1f} s.")
        loads, wanted = self.excavator.loads, self.script.loads
        done = f"{loads} of {wanted} loads, {self.delivered_m3:.2f} m³, in {t_s:.0f} s"
        if loads >= wanted and self.delivered_m3 > 0.0:
            return Ending(Outcome.ARRIVED, f"The excavator delivered {done}.")
        return (
            Ending(Outcome.STOPPED, f"The time ran out after {done}.")
            if t_s >= self.script.time_limit
            else None
        )

    def _render(self, asset: object, camera: Camera, t_ns: int) -> Picture | None:
        if self.script.dark(t_ns / NS_PER_S):
            return None
        turn = Rotation.from_euler("z", self.heading_rad).as_matrix()
        base_m = np.array([self.place_m.real, self.place_m.imag, 0.0])
        return self._camera.render(
            t_ns, base_m, turn, turn[:, 0] * self.tracks[0], np.array([0, 0, self.tracks[1]])
        )
