"""The excavator's pit: the machine, the soil and the people, frame by frame, and how the run ends."""

import cmath
import math
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.autonomy.machines.dig_cycle import BUCKET_M3, Tip, tip_of
from surefoot.autonomy.machines.excavator import CAMERA, HALF_SIZE_M, Excavator, Gauges, PitMap
from surefoot.autonomy.machines.exclusion import REACH_M
from surefoot.autonomy.perception.channel import Engine, Picture
from surefoot.core.robot.camera import Camera
from surefoot.core.units import NS_PER_S, Vec2
from surefoot.sim.loop.referee import Ending, Outcome
from surefoot.sim.missions.excavator_body import ExcavatorBody
from surefoot.sim.missions.mine_script import MineScript
from surefoot.sim.missions.pit_soil import Soil
from surefoot.sim.sensors.ray_camera import RayCamera
from surefoot.sim.sensors.sightlines import PERSON_RADIUS_M, in_sight
from surefoot.sim.world.scene import Scene
from surefoot.sim.world.walker import Pedestrian

FRAME_NS = 20_000_000
FRAME_S = FRAME_NS / NS_PER_S
SCAN_NS = 100_000_000
SCAN_RANGE_M = 25.0
SCAN_SIGMA_M = 0.05
MOVING_MPS = 0.05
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
    people_m: tuple[Vec2, ...] = ()


class Mine:
    """Call `tick` until `ending` is set."""

    def __init__(self, script: MineScript, seed: int, gravity_mps2: float) -> None:
        self.script, mound = script, script.mound
        pit = PitMap(complex(*script.face), complex(*mound.centre), mound.size[0] / 2, script.mound_exempt)
        self.excavator = Excavator(pit)
        self.scenery = script.scenery.model_copy(update={"props": (*script.scenery.props, mound)})
        self._camera = RayCamera(CAMERA, Scene(self.scenery), np.random.default_rng([seed, 0]))
        self._random = np.random.default_rng([seed, 1])
        self.soil = Soil(script, gravity_mps2)
        self.body = ExcavatorBody(gravity_mps2, self.excavator.joints.value)
        self._people = [Pedestrian(person, self._random) for person in script.people]
        self._occluders = self.scenery.occluders()
        self._resistance_n = 0j
        self._engine = Engine(1.0 / FRAME_S, self._render if script.channel else None)
        self._engine.add(self.excavator)
        self._props = self.scenery.in_the_way()
        self.t_ns = 0
        self.load_m3 = self.dug_m3 = self.delivered_m3 = self.distance_m = 0.0
        self.nearest_m = math.inf
        self.nearest_person_m = math.inf
        """From the swing axis, while any part of the machine moved."""
        self.most_tipping = 0.0
        self.ending: Ending | None = None

    @property
    def spilled_m3(self) -> float:
        return max(self.dug_m3 - self.delivered_m3 - self.load_m3, 0.0)

    def tick(self) -> list[object]:
        """One frame. Returns the machine's records."""
        machine = self.excavator
        x, y, turn, force, load = (NOISE * self._random.standard_normal(5)).tolist()
        body = self.body
        machine.gauges = Gauges(
            body.place_m + complex(x, y), body.heading_rad + turn, body.force_n + force, self.load_m3 + load
        )
        self._walk_and_scan()
        self._engine.step(self.t_ns)
        load_kg = self.load_m3 * self.script.density_kg_per_m3
        body.advance(FRAME_S, machine.joints.value, machine.tracks, self._resistance_n, load_kg)
        self.distance_m += math.hypot(*body.rates[:2]) * FRAME_S
        self._move_soil(tip_of(body.q))
        self.t_ns += FRAME_NS
        if self.t_ns % (5 * FRAME_NS) == 0:
            self.ending = self._judge()
        records, machine.records = machine.records, []
        return records

    def truth(self) -> MachineTruth:
        body = self.body
        joints = (tuple(body.q.tolist()), tuple(self.excavator.joints.value.tolist()))
        place_m = (body.place_m.real, body.place_m.imag)
        people_m = tuple((person.position.real, person.position.imag) for person in self._people)
        return MachineTruth(
            self.t_ns, place_m, body.heading_rad, *joints, body.force_n, self.load_m3, people_m
        )

    def _walk_and_scan(self) -> None:
        here_m = self.body.place_m
        for person in self._people:
            person.advance(self.t_ns / NS_PER_S, FRAME_S, here_m, self.body.heading_rad)
        if self.t_ns % SCAN_NS == 0:
            places_m = [person.position for person in self._people]
            seen = in_sight(here_m, self._occluders, np.zeros((0, 4)), places_m, SCAN_RANGE_M)
            distances_m = [
                self._random.normal(abs(each - here_m), SCAN_SIGMA_M) for each in compress(places_m, seen)
            ]
            self.excavator.exclusion.scan(self.t_ns, distances_m)

    def _move_soil(self, tip: Tip) -> None:
        """What the bucket cannot hold, and what it pours off the mound, falls to the ground."""
        facing = cmath.rect(1.0, self.body.heading_rad + tip.swing_rad)
        teeth_m = self.body.place_m + tip.reach_m * facing
        cut_m3 = self.soil.cut(teeth_m, facing, tip.height_m)
        self.dug_m3 += cut_m3
        self.load_m3 += cut_m3
        self._resistance_n = self.soil.resistance_n(teeth_m, facing, tip.height_m, self.load_m3)
        shed_m3 = max(self.load_m3 - BUCKET_M3, 0.0)
        if tip.height_m > 0.0 and tip.pitch_rad > HOLDS_BELOW_RAD:
            shed_m3 = min(self.load_m3, POURS_M3_PER_S * FRAME_S)
        self.load_m3 -= shed_m3
        if self.script.mound.gap_m(teeth_m) <= 0.0:
            self.delivered_m3 += shed_m3
        elif shed_m3:
            # It spills over the bucket's back, behind the teeth.
            self.soil.drop(teeth_m + 0.3 * facing, facing, shed_m3)
        self.soil.slump()

    def _endangered(self, t_s: float) -> Ending | None:
        body = self.body
        self.most_tipping = max(self.most_tipping, body.tipping_share())
        if self.most_tipping > 1.0:
            return Ending(Outcome.FELL, f"The excavator began to tip at {t_s:.1f} s.")
        rates = np.abs(body.rates)
        if max(math.hypot(*rates[:2]), REACH_M * rates[2:].max()) > MOVING_MPS:
            distances_m = (abs(person.position - body.place_m) for person in self._people)
            self.nearest_person_m = min([self.nearest_person_m, *distances_m])
        if self.nearest_person_m < REACH_M + PERSON_RADIUS_M:
            return Ending(
                Outcome.STOPPED, f"The excavator moved with someone within its reach at {t_s:.1f} s."
            )
        return None

    def _judge(self) -> Ending | None:
        t_s = self.t_ns / NS_PER_S
        facing = cmath.rect(1.0, self.body.heading_rad)
        if ending := self._endangered(t_s):
            return ending
        for prop in self._props:
            if prop.gap_m(self.body.place_m) < 2 * HALF_SIZE_M[0] + self.nearest_m:
                gap_m = min(prop.gap_m(self.body.place_m + corner * facing) for corner in _OUTLINE)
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
        turn = Rotation.from_euler("z", self.body.heading_rad).as_matrix()
        base_m = np.array([self.body.place_m.real, self.body.place_m.imag, 0.0])
        x_mps, y_mps, turn_radps = self.body.rates[:3]
        return self._camera.render(
            t_ns, base_m, turn, np.array([x_mps, y_mps, 0]), np.array([0, 0, turn_radps])
        )
