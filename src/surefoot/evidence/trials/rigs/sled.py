"""A loose sole on a ground sample: pressed as a plate, or dragged as a sled."""

from collections.abc import Iterator

import numpy as np

from surefoot.core.units import NS_PER_S, Array, Vec3
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, Section
from surefoot.evidence.trials.row import Subject
from surefoot.evidence.trials.rules.ground import SlipOnsetRow
from surefoot.guard.gates.standing import trials_to_bound
from surefoot.guard.physics.model.body import Body
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world import soil
from surefoot.sim.world.course import Course
from surefoot.sim.world.world import STEP_NS

STEP_S = STEP_NS / NS_PER_S
PRESS_MPS, DRAG_MPS = 0.02, 0.03
ONSET_M = 0.001
_LEVEL = np.eye(3).ravel()


class LooseSole:
    def __init__(self, subject: Subject, mass_kg: float, segment: Section) -> None:
        soles, described = subject.robot.soles, Segment.model_validate(segment)
        self._course = course = Course([described])
        points = soil.sole_points(soles.length_m, soles.width_m)
        constants = soil.sole_constants(mass_kg, subject.site.gravity_mps2, len(points), STEP_S)
        self._soil = (
            course.pieces,
            course.edges,
            course.footprints,
            points,
            constants,
            np.zeros((len(points), 6)),
        )
        self.weight_n, self.totals = float(constants[0]), np.zeros(11)
        self.canopy_m = course.ground_at(0.0).canopy
        self._at: Vec3 = (described.length / 2, 0.0, self.canopy_m)

    def press(self, force_n: float, speed_mps: float = PRESS_MPS) -> Array:
        """Rows of force and of sinkage from first contact."""
        curve = [(0.0, 0.0)]
        while self.totals[2] < force_n:
            self._move(0.0, -speed_mps)
            curve.append((self.totals[2], self.canopy_m - self._at[2]))
        return np.array(curve)

    def drag(self) -> float:
        """Sideways force over normal force, once it has slid a millimetre."""
        while self.totals[soil.SLID] < ONSET_M:
            self._move(DRAG_MPS, -PRESS_MPS * max(1.0 - self.totals[2] / self.weight_n, 0.0))
        return float(-self.totals[0] / self.totals[2])

    def _move(self, along_mps: float, up_mps: float) -> None:
        x, y, z = self._at
        self._at = at = (x + along_mps * STEP_S, y, z + up_mps * STEP_S)
        velocity = np.array([0.0, 0.0, 0.0, along_mps, 0.0, up_mps])
        soil.press(*self._soil, at, _LEVEL, velocity, at, self.totals)


def robot_mass_kg(subject: Subject) -> float:
    return Body(subject.robot, subject.site.gravity_mps2).mass_kg


def slip_onset(ground: ProvingGround) -> Iterator[SlipOnsetRow]:
    mass_kg = robot_mass_kg(ground.subject)
    for samples in ground.plan.grounds:
        ground.tell(f"slip-onset {samples.condition} {samples.ground}")
        random = ground.random("slip-onset", samples.ground, samples.condition)
        for friction in random.uniform(
            min(samples.friction), max(samples.friction), trials_to_bound()
        ).tolist():
            sole = LooseSole(ground.subject, mass_kg, ground.segment(samples, 2.0, {"friction": friction}))
            sole.press(0.8 * sole.weight_n, 0.3)
            yield SlipOnsetRow(ground=samples.ground, condition=samples.condition, mu=sole.drag())
