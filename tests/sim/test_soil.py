"""A plate test and a sled test of each ground: a sole is moved by hand, and its forces are read."""

import math

import numpy as np
import pytest

from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world import soil
from surefoot.sim.world.course import Course

WEIGHT_N = 62 * 9.81
STEP_S = 0.001


class Plate:
    def __init__(self, x_m=1.0, **segment):
        self.course = Course([Segment.model_validate({"length": 2.0, **segment})])
        self.points = soil.sole_points(0.22, 0.095)
        self.constants = soil.sole_constants(62, 9.81, len(self.points), STEP_S)
        self.memories, self.totals = np.zeros((len(self.points), 6)), np.zeros(11)
        self.at = np.array([x_m, 0.0, self.course.height_at(x_m) + 0.1])

    def move(self, velocity, seconds=STEP_S):
        ground = (self.course.pieces, self.course.edges, self.course.footprints)
        for _ in range(round(seconds / STEP_S)):
            self.at += np.multiply(velocity, STEP_S)
            motion = (tuple(self.at), np.eye(3).ravel(), np.array([0.0, 0.0, 0.0, *velocity]), tuple(self.at))
            soil.press(*ground, self.points, self.constants, self.memories, *motion, self.totals)
        return self.totals[:3].copy()

    def load(self, force_n):
        """Press slowly to this force, and return the sinkage."""
        while self.totals[2] < force_n:
            self.move((0, 0, -0.1 if self.at[2] > 0.001 else -0.005))
        return -self.at[2]

    def hold(self, force_n, seconds, sliding_mps=0.0):
        for _ in range(round(seconds / STEP_S)):
            force = self.move((sliding_mps, 0, 5e-4 * (self.totals[2] - force_n)))
        return force


@pytest.mark.parametrize(
    ("segment", "stiffness"),
    [
        ({"ground": "SAND"}, 20e3),
        ({"ground": "SAND", "truth": {"stiffness": 10e3}}, 10e3),
        ({"ground": "SAND", "truth": {"stiffness": 45e3}}, 45e3),
        ({"ground": "GRAVEL"}, 150e3),
        ({"ground": "SOIL"}, 120e3),
        ({"ground": "SOIL", "condition": "WET", "truth": {"creep": 0}}, 25e3),
        ({"ground": "SNOW"}, 18e3),
        ({"ground": "TURF", "truth": {"canopy": 0}}, 200e3),
        ({"ground": "PAVED"}, 496e3),
        ({"ground": "TURF", "condition": "FROZEN", "truth": {"canopy": 0}}, 496e3),
    ],
)
def test_plate_gives_the_secant_stiffness(segment, stiffness):
    assert WEIGHT_N / Plate(**segment).load(WEIGHT_N) == pytest.approx(stiffness, rel=0.02)


@pytest.mark.parametrize(
    ("segment", "friction"),
    [
        ({"ground": "PAVED"}, 0.8),
        ({"ground": "PAVED", "condition": "WET"}, 0.56),
        ({"ground": "PAVED", "condition": "FROZEN"}, 0.06),
        ({"ground": "PAVED", "truth": {"slicks": [{"at": 0.5, "length": 1, "friction": 0.1}]}}, 0.1),
        ({"ground": "GRAVEL"}, 0.55),
        ({"ground": "TURF"}, 0.6),
        ({"ground": "SAND", "truth": {"friction": 0.4}}, 0.4),
        ({"ground": "SOIL", "condition": "WET"}, 0.455),
        ({"ground": "SNOW"}, 0.3),
    ],
)
def test_sled_gives_the_friction(segment, friction):
    plate = Plate(**segment)
    plate.load(WEIGHT_N)
    drag_n, _, load_n = plate.hold(WEIGHT_N, 0.6, sliding_mps=0.05)
    assert -drag_n / load_n == pytest.approx(friction, rel=0.01)
    assert plate.totals[soil.SLID] == pytest.approx(0.03, abs=0.004)


def test_a_sole_under_its_friction_limit_does_not_creep():
    plate = Plate(ground="PAVED")
    plate.load(WEIGHT_N)
    plate.move((0.01, 0, 0), 0.1)
    held = plate.move((0, 0, 0))
    assert held[0] < -100 and plate.move((0, 0, 0), 1.0) == pytest.approx(held)
    assert plate.totals[soil.SLID] == 0


def test_sand_stiffens_with_depth_and_gives_little_back():
    plate = Plate(ground="SAND")
    half, full = plate.load(WEIGHT_N / 2), plate.load(WEIGHT_N)
    assert math.log(2) / math.log(full / half) == pytest.approx(1.4, abs=0.03)
    assert plate.move((0, 0, 0.01), 0.05 * full / 0.01)[2] == 0


def test_mud_creeps_and_pulls_harder_on_a_faster_lift():
    pulls = []
    for lift_mps in (0.1, 0.3):
        plate = Plate(ground="SOIL", condition="WET")
        plate.move((0, 0, -1.0), 0.1)
        plate.hold(WEIGHT_N, 0.25)
        before = plate.at[2]
        plate.hold(WEIGHT_N, 0.4)
        assert (before - plate.at[2]) / 0.4 == pytest.approx(0.025, rel=0.2)
        pulls.append(-min(plate.move((0, 0, lift_mps))[2] for _ in range(300)))
    assert pulls == pytest.approx([48, 80], rel=0.02)


def test_a_canopy_is_a_soft_layer_over_the_ground():
    plate = Plate(ground="TURF", truth={"canopy": 0.05})
    assert plate.move((0, 0, -0.1), 0.49)[2] == 0
    assert plate.move((0, 0, -0.1), 0.5)[2] == pytest.approx(1200 * 0.049)


def test_a_riser_stops_a_toe_and_does_not_lift_it():
    plate = Plate(x_m=0.8, ground="PAVED", steps={"rise": 0.12, "count": 2})
    plate.move((0, 0, -0.1), 0.5)
    force = plate.move((0.1, 0, 0), 0.92)
    assert force[0] < -100 and force[2] == 0
