"""A site's fixed sensor, or a signed inspection, in place of the robot's surface sensor."""

import json
import math
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from surefoot.core.frame import FixedSurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import FixedSurfaceSensor, Zone
from surefoot.guard.gates.inspector import made_up_inspector, signed_inspection
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.surface_sources import StandIns
from surefoot.guard.terrain.zones import Area

DRY, WET, POSSIBLE, FROZEN, UNKNOWN = Condition
PATH, TREES, BEND, DRIVE = range(4)
INSPECTOR = made_up_inspector()
NOON_S = 1_800_000_000
HOUR_S = 3600


class Yard:
    """A path with a shaded strip and a sunny bend, and a drive. The guard's clock is 0 at noon."""

    def __init__(self, sensor=None, fixed=(), keys=(INSPECTOR[0],)):
        path = Zone(name="path", polygon=((0, 0), (1, 0), (0, 1)), ground="PAVED")
        drive = path.model_copy(update={"name": "drive"})
        areas = [Area(path), Area(path, "trees", True, 0), Area(path, "bend", False, 0), Area(drive)]
        sensors = (FixedSurfaceSensor(name="mast", zones=fixed, period_s=10),) if fixed else ()
        stand_ins = StandIns("yard", sensors, frozenset(keys))
        self.attestor = SurfaceConditionAttestor(areas, sensor, ConditionPolicy(), 1, stand_ins)
        self.t_s = 0

    def wait(self, seconds, forecast=None):
        self.t_s += seconds
        self.attestor.expire(self.t_s * 10**9, forecast)
        return self

    def report(self, *reading, times=1, name="mast"):
        for _ in range(times):
            self.wait(10).attestor.observe_fixed(FixedSurfaceSample(self.t_s * 10**9, name, *reading))
        return self

    def inspect(self, found="DRY", temperature_c=15.0, made_s=0, zones=("path",), site="yard", **forged):
        made = datetime.fromtimestamp(NOON_S + made_s, UTC)
        signed = signed_inspection(
            INSPECTOR, made, site=site, zones=zones, found=found, temperature_c=temperature_c
        )
        self.attestor.inspect(replace(signed.sample(self.t_s * 10**9, NOON_S + self.t_s), **forged))
        return self.wait(0)

    def condition(self, area=PATH, forecast=None):
        return self.attestor.judge(area, forecast).condition

    @property
    def cause(self):
        return self.attestor.judge(PATH).cause


def test_with_nothing_to_stand_in_every_condition_is_plausible_whatever_the_forecast():
    judged = Yard(keys=()).attestor.judge(PATH, DRY)
    assert set(judged.plausible) == {DRY, WET, POSSIBLE, FROZEN}
    assert "no surface sensor" in judged.cause


@pytest.mark.parametrize(
    ("reading", "condition"),
    [
        ((4.51, 0.0), DRY),
        ((4.5, 0.0), POSSIBLE),
        ((15, 0.5), WET),
        ((-1, 0.5), FROZEN),
        ((math.nan, 0), UNKNOWN),
    ],
)
def test_a_fixed_sensor_is_judged_by_the_same_table(reading, condition):
    assert Yard(fixed=("path",)).report(*reading).condition() is condition


def test_each_stands_in_for_its_own_zone_and_not_for_shade_that_it_does_not_name():
    for yard in (Yard(fixed=("path",)).report(15, 0.0), Yard().inspect()):
        assert [yard.condition(area) for area in range(4)] == [DRY, UNKNOWN, DRY, UNKNOWN]
    assert Yard().inspect(zones=("path/trees",)).condition(TREES) is DRY
    assert Yard(fixed=("path",)).report(15, 0.0, name="other").condition() is UNKNOWN


def test_a_quiet_fixed_sensor_is_named_and_an_inspection_takes_over():
    yard = Yard(fixed=("path",)).report(15, 0.0)
    assert yard.wait(50).condition() is DRY
    assert yard.wait(1).condition() is UNKNOWN
    assert "fixed sensor 'mast'" in yard.cause
    assert yard.inspect().condition() is DRY


def test_a_fixed_sensor_improves_only_after_the_dwell_and_outweighs_an_inspection():
    yard = Yard(fixed=("path",)).report(15, 0.9).inspect()
    assert yard.report(15, 0.0, times=29).condition() is WET
    assert yard.report(15, 0.0).condition() is DRY


def test_nothing_stands_in_for_a_sensor_that_the_robot_has():
    yard = Yard(SurfaceSensor(), fixed=("path",)).report(15, 0.0).inspect()
    assert yard.condition() is UNKNOWN
    assert yard.report(-2, 0.9).condition() is FROZEN


@pytest.mark.parametrize(
    ("found", "temperature_c", "condition"),
    [("DRY", 10, DRY), ("DRY", 9.9, POSSIBLE), ("WET", 15, WET), ("WET", 0, FROZEN), ("FROZEN", 12, FROZEN)],
)
def test_an_inspection_rules_out_frost_only_from_ten_degrees(found, temperature_c, condition):
    assert Yard().inspect(found, temperature_c).condition() is condition


def test_an_inspection_lasts_four_hours_from_when_it_was_made():
    yard = Yard().inspect(made_s=-HOUR_S)
    assert yard.wait(3 * HOUR_S - 1).condition() is DRY
    assert yard.wait(1).condition() is UNKNOWN
    assert "expired" in yard.cause
    assert yard.inspect(made_s=-HOUR_S, unix_s=NOON_S).condition() is UNKNOWN
    assert yard.inspect(made_s=yard.t_s).condition() is DRY


def test_an_inspection_must_be_given_again_after_the_clock_steps_back():
    yard = Yard().wait(HOUR_S).inspect()
    assert yard.wait(-HOUR_S).condition() is UNKNOWN
    assert yard.inspect().condition() is DRY


def test_an_older_inspection_never_replaces_a_newer():
    assert Yard().inspect("WET").inspect("DRY", made_s=-60).condition() is WET
    assert Yard().inspect("WET", made_s=-60).inspect("DRY").condition() is DRY


@pytest.mark.parametrize("forecast", [WET, POSSIBLE, FROZEN])
def test_a_forecast_voids_an_inspection_for_good_and_across_a_restart(forecast):
    yard = Yard().inspect()
    assert yard.condition(forecast=DRY) is DRY
    assert yard.condition(forecast=forecast) is UNKNOWN
    assert yard.wait(1, forecast).wait(1, DRY).inspect().condition() is UNKNOWN
    assert "forecast voided" in yard.cause
    again = Yard().wait(2)
    again.attestor.restore(json.loads(json.dumps(yard.attestor.snapshot())))
    assert again.inspect().condition() is UNKNOWN
    assert again.inspect(made_s=2).condition() is DRY


@pytest.mark.parametrize(
    ("yard", "cause"),
    [
        (lambda: Yard().inspect(site="dock"), "another site"),
        (lambda: Yard(keys=("ed25519:" + "1" * 64,)).inspect(), "not among the site's inspectors"),
        (lambda: Yard().inspect(made_s=-5 * HOUR_S, made_unix_s=NOON_S), "changed after it was signed"),
        (lambda: Yard().inspect(made_s=120), "in the future"),
        (lambda: Yard().inspect(unix_s=math.nan), "check both clocks"),
    ],
)
def test_an_inspection_that_does_not_count_says_why(yard, cause):
    assert yard().condition() is UNKNOWN
    assert cause in yard().cause


def test_the_robots_own_slip_overrides_them_all():
    yard = Yard(fixed=("path",)).report(15, 0.0)
    yard.attestor.slipped(PATH, overdrawn=False)
    assert yard.report(15, 0.0, times=70).inspect(made_s=yard.t_s).condition() is UNKNOWN
    assert "slip" in yard.cause


def test_what_an_area_holds_does_not_depend_on_how_often_it_is_looked_at():
    """Rain, a dry spell too short to clear it, rain, a frost, and 40 warm and dry minutes."""
    weather = [
        (15, 0.0, True),
        *[(15, 0.0)] * 20,
        (15, 0.0, True),
        *[(15, 0.0)] * 20,
        (-1, 0.0),
        *[(15, 0.0)] * 240,
    ]
    watched = Yard(fixed=("path",)).attestor
    seen = []
    for tick, reading in enumerate(weather):
        watched.observe_fixed(FixedSurfaceSample(tick * 10**10, "mast", *reading))
        seen.append(watched.judge(PATH).condition)
    # Readings are 10 s apart: a thaw takes 60 of them, and drying 30 more.
    assert seen == [WET] * 42 + [FROZEN] * 60 + [WET] * 30 + [DRY] * 151
    for count in (41, 43, 102, 103, 132, 133):
        unwatched = Yard(fixed=("path",)).attestor
        for tick, reading in enumerate(weather[:count]):
            unwatched.observe_fixed(FixedSurfaceSample(tick * 10**10, "mast", *reading))
        assert unwatched.judge(PATH).condition is seen[count - 1]


def test_rain_that_a_fixed_sensor_feels_wets_the_zones_of_others_too():
    assert Yard(fixed=("path",)).inspect(zones=("drive",)).report(15, 0.0, True).condition(DRIVE) is WET
