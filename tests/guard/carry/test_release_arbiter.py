import itertools
import math
from dataclasses import replace

import pytest
import shapely

from surefoot.core.evidence.admitted import DropTrial, load_admitted
from surefoot.core.kinds import PayloadClass
from surefoot.core.policy.carry import ReleasePolicy
from surefoot.core.records.payload import LoadMotion, MotionVerdict, PayloadView
from surefoot.core.records.people import FallMode, FallPlan, PeopleView, PersonTrack, Sensing, Sight
from surefoot.core.records.position import SitePosition
from surefoot.core.site import Zone, load_site
from surefoot.guard.carry.landing import fall_time_s, predict_landing
from surefoot.guard.carry.release_arbiter import Flight, PayloadReleaseArbiter

DROP = DropTrial(
    origin="assumed",
    payload_class="RIGID",
    mass_band_kg=(0, 12),
    height_m=1.4,
    restitution=0.35,
    sliding_friction=0.4,
)
ADMITTED = load_admitted("yard").model_copy(update={"drops": (DROP,)})
RIGID = LoadMotion(verdict=MotionVerdict.RIGID)
BOX = PayloadView(
    held=True,
    mass_kg=5.0,
    corners_m=tuple(itertools.product((-0.15, 0.15), repeat=3)),
    payload_class=PayloadClass.RIGID,
    measured_class=PayloadClass.RIGID,
    motion=RIGID,
    measured_motion=RIGID,
)
FLIGHT = Flight((0.0, 0.0), 0.9, (0.7, 0.0, 0.0), (0.0, 0.0), 0.01)
ALONE = PeopleView(
    sensing=Sensing.FRESH,
    sight=Sight(0, (0.0, 0.0), 0.0, (10.0,) * 72),
    fall_holding=FallPlan(FallMode.SIDE, 0.0, rank=(2.0,)),
    fall_released=FallPlan(FallMode.FOREARMS, 0.0, rank=(1.0,)),
)


def decide(load=BOX, tags=(), flight=FLIGHT, people=ALONE, drop_until=20.0, **position):
    zones = tuple(
        Zone(
            name=str(x0), polygon=((x0, -9), (x1, -9), (x1, 9), (x0, 9)), ground="PAVED", drop_allowed=allowed
        )
        for x0, x1, allowed in ((-9, 0.1, True), (0.1, 30, True), (drop_until, 40, False))
    )
    site = load_site("yard").model_copy(update={"zones": zones})
    return PayloadReleaseArbiter(site, ADMITTED, ReleasePolicy()).decide(
        0, load, frozenset(tags), flight, people, SitePosition(**position)
    )


def test_the_drop_zones_are_the_site_s_and_allow_for_the_position_s_doubt():
    positions = ({}, {"offset_m": (25.0, 0.0, 0.0)}, {"sigma_m": 2.0}, {"sigma_m": 3.0})
    assert [decide(**each).drop_allowed for each in positions] == [True, False, True, False]


def someone(x, vx=0.0):
    return replace(ALONE, tracks=(PersonTrack(1, 0, (x, 0.0), (vx, 0.0), 0.02, 0.02),))


@pytest.mark.parametrize(
    ("height", "gravity", "time"), [(1, 9.81, 0.451524), (1, 3.71, 0.734223), (0.9, 9.81, 0.428353)]
)
def test_the_time_of_a_drop(height, gravity, time):
    assert fall_time_s(height, 0.0, gravity) == pytest.approx(time, rel=1e-4)


@pytest.mark.parametrize(("speed", "height", "travel"), [(0.5, 1.0, 0.225762), (0.7, 0.9, 0.299847)])
def test_the_travel_of_a_drop_that_neither_bounces_nor_slides(speed, height, travel):
    dead = DROP.model_copy(update={"restitution": 0.0, "sliding_friction": 1e9})
    landing = predict_landing((0.0, 0.0), height, (speed, 0.0, 0.0), 0.0, 0.2, dead, 9.81)
    assert landing.end_m == pytest.approx((travel, 0.0), rel=1e-4)
    assert shapely.Polygon(landing.polygon).covers(shapely.LineString([(0, 0), (travel, 0)]).buffer(0.1999))
    assert shapely.LinearRing(landing.polygon).is_ccw


def test_a_rigid_box_may_fall_in_a_clear_drop_zone():
    assert decide().admitted
    assert decide(tags=["Rigid"], people=someone(4.0)).admitted


def test_the_person_who_would_meet_the_box():
    option = decide(people=someone(0.8, -1.2))
    assert 0.8 - (0.7 + 1.2) * option.t_fall_s == pytest.approx(-0.0138706, rel=1e-3)
    assert (option.admitted, option.people_clear, option.drop_allowed) == (False, False, True)


@pytest.mark.parametrize(
    "change",
    [
        *(
            {"tags": ["rigid", tag]}
            for tag in ("fragile", "liquid", "hazmat", "do-not-drop", "never heard of")
        ),
        *({"load": replace(BOX, payload_class=kind)} for kind in (None, *list(PayloadClass)[1:])),
        *({"load": replace(BOX, measured_motion=LoadMotion(verdict=v))} for v in list(MotionVerdict)[1:]),
        {"load": replace(BOX, mass_kg=11.9, sigma_mass=0.05)},
        {"load": replace(BOX, corners_m=())},
        {"flight": replace(FLIGHT, height_m=1.5)},
        {"flight": replace(FLIGHT, height_m=math.nan)},
        {"flight": replace(FLIGHT, velocity_mps=(math.nan, 0.0, 0.0))},
        {"drop_until": 1.0},
        {"people": someone(4.0, -2.0)},
        {"people": replace(ALONE, sensing=Sensing.UNKNOWN)},
        {"people": replace(ALONE, sight=Sight(0, (0.0, 0.0), 0.0, (2.0,) * 72))},
        {"people": replace(ALONE, fall_released=ALONE.fall_holding)},
    ],
)
def test_any_one_failure_forbids_it(change):
    option = decide(**change)
    assert not option.admitted
    assert option.reason != decide().reason


def test_a_toppling_hand_throws_farther_than_a_walking_one():
    walking, toppling = decide(), decide(flight=replace(FLIGHT, toppling_mps2=(6.0, 0.0)))
    assert max(toppling.landing_zone_polygon)[0] > max(walking.landing_zone_polygon)[0] + 0.3


def test_the_polygon_holds_a_load_that_the_trunk_catches_up_and_strikes():
    whipped = replace(FLIGHT, velocity_mps=(0.3, 0.0, -3.0))
    # Struck to 1.6 times the trunk's 2.5 m/s and 20° aside, it flies, bounces for 0.45 s and slides 2 m.
    rest = shapely.Point(5.5 * math.cos(0.35), 5.5 * math.sin(0.35))
    assert not shapely.Polygon(decide(flight=whipped).landing_zone_polygon).covers(rest)
    assert shapely.Polygon(decide(flight=replace(whipped, trunk_mps=(2.5, 0.0))).landing_zone_polygon).covers(
        rest
    )
