import json
import math

import pytest

from surefoot.core.frame import SurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import Zone
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Area

DRY, WET, POSSIBLE, FROZEN, UNKNOWN = Condition
NAN = math.nan
SENSOR = SurfaceSensor(rate_hz=1)


class Path:
    """Area 0 is a zone, and area 1 its shaded strip."""

    def __init__(self, sensor=SENSOR, **zone):
        zone = Zone(name="path", polygon=((0, 0), (1, 0), (0, 1)), ground="PAVED", **zone)
        areas = [Area(zone), Area(zone, "trees", True, 0)]
        self.attestor, self.t_s = SurfaceConditionAttestor(areas, sensor, ConditionPolicy(), 7), 0

    def read(self, *reading, seconds=1, areas=(0,), **flags):
        for _ in range(seconds):
            self.t_s += 1
            self.attestor.observe(SurfaceSample(self.t_s * 10**9, *reading, **flags), areas)
        return self

    def condition(self, area=0, forecast=None):
        return self.attestor.judge(area, forecast).condition

    def report(self, forecast=None):
        return self.attestor.report(0, 0, self.attestor.judge(0), self.attestor.judge(0, forecast))


@pytest.mark.parametrize(
    ("reading", "forecast", "condition"),
    [
        ((15, 0.0), None, DRY),
        ((NAN, NAN, False, True), None, FROZEN),
        ((-0.1, 0.5), None, FROZEN),
        ((NAN, 0.0), None, UNKNOWN),
        ((900, 0.0), POSSIBLE, UNKNOWN),
        ((4.5, 0.0), None, POSSIBLE),
        ((4.51, 0.0), None, DRY),
        ((-5, 0.0), DRY, POSSIBLE),
        ((1.5, 0.6), DRY, POSSIBLE),
        ((15, NAN), FROZEN, POSSIBLE),
        ((15, NAN), WET, UNKNOWN),
        ((15, 0.22), DRY, WET),
        ((15, 0.2), None, DRY),
        ((15, 0.0, True), None, WET),
        ((15, 0.0), WET, WET),
    ],
)
def test_the_table(reading, forecast, condition):
    assert Path().read(*reading).condition(forecast=forecast) is condition


def test_unknown_means_every_plausible_condition():
    assert Path().read(NAN, 0).attestor.judge(0).plausible == (DRY, WET, POSSIBLE, FROZEN)
    assert Path().read(15, NAN).attestor.judge(0).plausible == (DRY, WET)
    assert FROZEN in Path().read(-2, NAN).attestor.judge(0).plausible


def test_cold_clears_only_after_ten_unbroken_minutes_above_five_degrees():
    path = Path().read(2, 0).read(4.9, 0, seconds=700).read(9, 0, seconds=599)
    assert path.condition(forecast=DRY) is POSSIBLE
    assert path.read(NAN, 0).read(9, 0, seconds=599).condition() is POSSIBLE
    assert path.read(9, 0).condition() is DRY


def test_ice_thaws_to_wet_and_then_dries():
    path = Path(condition=FROZEN).read(9, 0, seconds=600)
    assert path.condition() is FROZEN
    assert path.read(9, 0).condition() is WET
    assert path.read(9, 0, seconds=299).condition() is WET
    assert path.read(9, 0).condition() is DRY


def test_time_without_readings_is_no_dwell():
    path = Path().read(2, 0)
    path.t_s += 3600
    path.attestor.expire(path.t_s * 10**9)
    assert path.condition() is UNKNOWN
    assert path.read(9, 0, seconds=2).condition() is POSSIBLE


@pytest.mark.parametrize(
    ("reading", "overdrawn", "condition"),
    [((2, 0), True, FROZEN), ((15, 0), False, UNKNOWN), ((15, 0), True, DRY), ((15, 0.8), False, WET)],
)
def test_a_confirmed_slip(reading, overdrawn, condition):
    path = Path().read(*reading)
    path.attestor.slipped(0, overdrawn)
    assert path.condition() is condition


def test_shade_has_a_condition_of_its_own():
    path = Path().read(9, 0).read(1, 0, areas=(0, 1)).read(1, 0, areas=(1,)).read(9, 0, seconds=700)
    assert (path.condition(0), path.condition(1)) == (DRY, POSSIBLE)
    assert Path().read(1, 0).condition(1) is POSSIBLE


def test_a_reading_on_a_border_improves_nothing():
    assert Path(condition=WET).read(15, 0, seconds=400, areas=(0, 1)).condition() is WET


def test_absent_is_not_failed():
    assert Path(None, indoor=True).condition(forecast=FROZEN) is DRY
    assert Path(None).condition() is UNKNOWN
    assert Path(indoor=True).condition() is UNKNOWN


def test_repeated_disagreements_raise_an_attestation_issue():
    path = Path().read(15, 0)
    forecast = path.report(WET)
    assert (forecast.verdict, forecast.condition, forecast.sensed, forecast.map_version) == (
        "AGREES",
        WET,
        DRY,
        7,
    )
    assert path.report(WET) is None
    records = [path.read(*reading).report() for reading in ((15, 0.9), (2, 0.9), (-1, 0.9))]
    assert [record.verdict for record in records] == ["DISAGREES"] * 3
    assert [record.attestation_issue for record in records] == [False, False, True]


def test_a_slip_under_the_trials_friction_disagrees_even_where_wet_was_attested():
    path = Path(condition=WET).read(15, 0.9)
    assert path.report().verdict == "AGREES"
    path.attestor.slipped(0, overdrawn=False)
    assert path.report().verdict == "DISAGREES"


def test_a_restart_thaws_nothing():
    before, after = Path().read(-1, 0.9).read(9, 0, seconds=599), Path()
    after.attestor.restore(json.loads(json.dumps(before.attestor.snapshot())))
    assert after.read(9, 0, seconds=10).condition() is FROZEN
