"""Where a slip's ceiling holds. Two paved zones, the first with a strip of shade, and one of sand."""

import json
import math

import pytest

from surefoot.core.frame import SurfaceSample
from surefoot.core.kinds import GroundClass
from surefoot.core.records.feet import FeetView
from surefoot.guard.terrain.slip_ceilings import SlipCeilings
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Area
from tests.guard.made_up import MS, setup_with, strip

PAVED, SAND = GroundClass.PAVED, GroundClass.SAND
NEAR, SHADE, FAR, PIT = range(4)
READINGS = {
    "dry": (15.0, 0.0),
    "wet": (15.0, 1.0),
    "cold": (1.0, 0.0),
    "ice": (-3.0, 1.0),
    "rain": (15.0, 0.0, True),
    "failed": (math.nan, math.nan),
}
FREE = math.inf


class Walk:
    def __init__(self, has_sensor=True, **far):
        setup = setup_with()
        near = strip("near", PAVED, 0, 9)
        areas = [Area(near), Area(near, "shade", True, NEAR), Area(strip("far", PAVED, 9, 19, **far))]
        areas.append(Area(strip("pit", SAND, 19, 29)))
        sensor = setup.robot.sensors.surface if has_sensor else None
        self.attestor = SurfaceConditionAttestor(areas, sensor, setup.policy.terrain.condition, 1)
        self.ceilings = SlipCeilings(areas, self.attestor)
        self.t_ns = 0

    def read(self, area, what, seconds=0.1):
        for _ in range(round(seconds * 10)):
            self.t_ns += 100 * MS
            self.attestor.observe(SurfaceSample(self.t_ns, *READINGS[what]), [area])
        return self

    def slip(self, *areas, mu=0.1):
        self.ceilings.slipped(self.t_ns, PAVED, mu, areas)
        self.attestor.slipped(areas[0], overdrawn=True)
        return self

    def everywhere(self):
        return [self.ceilings.at(area) for area in (NEAR, SHADE, FAR, PIT)]


@pytest.mark.parametrize(
    ("near", "shade", "holds_near"),
    [
        ("dry", "ice", False),
        ("cold", "ice", False),
        ("dry", "wet", False),
        ("dry", "dry", True),
        ("wet", "wet", True),
        ("wet", "dry", True),
        ("cold", "cold", True),
        ("dry", "failed", True),
    ],
)
def test_only_an_area_that_was_found_better_than_the_spot_is_excused(near, shade, holds_near):
    walk = Walk().read(NEAR, near).read(SHADE, shade).slip(SHADE).slip(SHADE).read(NEAR, near)
    assert walk.everywhere() == [0.1 if holds_near else FREE, 0.1, 0.1, FREE]


def test_an_area_is_excused_once_the_sensor_has_read_it_and_not_while_the_sensor_fails():
    walk = Walk().read(SHADE, "ice").slip(SHADE).read(FAR, "dry")
    assert walk.ceilings.at(FAR) == FREE
    assert walk.read(FAR, "failed").ceilings.at(FAR) == 0.1


def test_the_area_that_slipped_keeps_its_ceiling_through_a_thaw():
    walk = Walk().read(SHADE, "ice").slip(SHADE).read(SHADE, "dry", 1000)
    assert (walk.attestor.judge(SHADE).condition, walk.ceilings.at(SHADE)) == ("DRY", 0.1)


@pytest.mark.parametrize("earlier", ["wet", "rain"])
def test_an_area_that_was_as_bad_earlier_in_the_walk_is_not_excused(earlier):
    walk = Walk().read(PIT if earlier == "rain" else FAR, earlier).read(FAR, "dry", 400)
    walk.read(SHADE, "wet").slip(SHADE)
    assert (walk.attestor.judge(FAR).condition, walk.ceilings.at(FAR)) == ("DRY", 0.1)


def test_what_the_site_attests_excuses_nothing():
    attested_icy = Walk(condition="FROZEN").read(NEAR, "dry").read(FAR, "dry").slip(FAR)
    assert attested_icy.ceilings.at(NEAR) == 0.1
    assert Walk(has_sensor=False, condition="FROZEN", indoor=True).slip(FAR).everywhere() == [0.1] * 3 + [
        FREE
    ]


def test_a_slip_on_a_border_is_put_down_to_the_ice():
    walk = Walk().read(NEAR, "dry").read(SHADE, "ice").slip(NEAR, SHADE, PIT)
    assert walk.everywhere()[:2] == [FREE, 0.1]


def test_each_area_takes_the_least_ceiling_that_holds_there():
    walk = (
        Walk().read(NEAR, "dry").read(SHADE, "ice").slip(SHADE, mu=0.1).slip(SHADE, mu=0.2).slip(NEAR, mu=0.3)
    )
    assert walk.everywhere() == [0.3, 0.1, 0.1, FREE]


def test_a_ceiling_with_no_place_holds_on_its_whole_class_and_one_outside_every_zone_on_all():
    walk = Walk().read(NEAR, "dry")
    walk.ceilings.cover(0, FeetView(ceilings=((PAVED, 0.2),)))
    assert (walk.everywhere(), walk.ceilings.at(None)) == ([0.2] * 3 + [FREE], FREE)
    walk.ceilings.slipped(0, None, 0.15, [])
    assert (walk.everywhere(), walk.ceilings.at(None)) == ([0.15] * 4, 0.15)


def test_a_restart_keeps_each_ceiling_with_its_scope():
    walk = Walk().read(NEAR, "dry").read(FAR, "wet").read(SHADE, "wet").slip(SHADE)
    saved = json.loads(json.dumps([walk.attestor.snapshot(), walk.ceilings.snapshot()]))
    restarted = Walk()
    restarted.attestor.restore(saved[0])
    restarted.ceilings.restore(saved[1])
    assert restarted.read(FAR, "dry", 400).everywhere() == [FREE, 0.1, 0.1, FREE]
