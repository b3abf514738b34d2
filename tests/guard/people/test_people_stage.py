"""What the people stage hands to its parts, and how often."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pytest import approx

from bench._staged import Given, Subject
from surefoot.core.frame import Frame
from surefoot.core.records.feet import FeetView, FootView, Grip
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import FallMode, FallPlan, Sensing
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.guard.people.fall_watch import Falls, FallWatch
from surefoot.guard.people.people_estimator import Encounter, is_sliding
from surefoot.guard.rules.people import robot_motion
from tests.guard.made_up import MS, Spy, setup_with, slip, state_at, strip
from tests.guard.people.conftest import SOLE

HALL = strip("hall", "PAVED", -9, 9, closed_to_people=True)


def in_the_hall(beyond=None, **state):
    """A robot with no sensor for people, and what it asks about the ground."""
    footing = Spy(Footing(beyond))
    terrain = TerrainView(here=Footing("hall"), surroundings=SimpleNamespace(footing=footing))
    return Subject("people", setup_with(HALL, sensors={"people": None})), Given(
        state_at(**state), terrain=terrain
    )


@pytest.mark.parametrize(
    ("velocity", "stop_m"), [([0.3, -0.4, 0], (0.24, -0.32)), ([1.2, 1.6, 0], (0.48, 0.64))]
)
def test_with_no_sensor_the_whole_stop_must_lie_in_a_closed_zone(velocity, stop_m):
    stage, now = in_the_hall(x=1.0, y=2.0, heading_rad=0.5, velocity_mps=velocity)
    assert stage.step(Frame(t_ns=0), now) == () and now.people.sensing is Sensing.CLOSED
    facing, going = now.terrain.surroundings.footing.calls
    assert facing == approx((1 + 0.8 * math.cos(0.5), 2 + 0.8 * math.sin(0.5)))
    assert going == approx((1 + stop_m[0], 2 + stop_m[1]))
    (filed,) = now.findings
    assert (filed.kept_m, filed.allowed_mps) == (math.inf, math.inf) and filed.owed_m < filed.envelope_m


@pytest.mark.parametrize(
    "given", [{"beyond": "street"}, {"heading_rad": math.nan}, {"velocity_mps": [0, math.inf, 0]}]
)
def test_an_open_zone_ahead_or_an_unknown_course_stops_it(given):
    stage, now = in_the_hall(**given)
    (bound,) = stage.step(Frame(t_ns=0), now)
    assert (bound.name, bound.speed_mps, bound.stop) == ("person_sensing", 0.0, True)
    assert math.isnan(now.findings[0].kept_m) and now.findings[0].allowed_mps == 0.0


@pytest.mark.parametrize(
    ("verdict", "speed_mps", "sigma_mps", "slipping"),
    [
        (Grip.SLIP, 0.06, 0.01, True),
        (Grip.SLIP, 0.04, 0.01, False),
        (Grip.SLIP, 0.11, 0.04, False),
        (Grip.SLIP, 0.13, 0.04, True),
        (Grip.CREEP, 0.13, 0.01, False),
    ],
)
def test_a_foot_that_slipped_spoils_the_stance_while_it_still_moves(verdict, speed_mps, sigma_mps, slipping):
    sole = replace(SOLE, velocity_mps=(0.6 * speed_mps, 0.8 * speed_mps, 0.0), sigma_velocity_mps=sigma_mps)
    now = Given(state_at(soles=(SOLE, sole)), feet=FeetView(feet=(FootView(), FootView(slip=slip(verdict)))))
    assert is_sliding(now.feet, now.state) is slipping


@pytest.mark.parametrize(
    ("suspected", "looks_ms"), [(False, [100, 120, 140, 90]), (True, [100, 110, 120, 130, 140, 90])]
)
def test_it_looks_every_20_ms_and_on_every_tick_while_a_fall_is_suspected(monkeypatch, suspected, looks_ms):
    (stage, now), looked = in_the_hall(), []
    monkeypatch.setattr(FallWatch, "suspected", suspected)
    monkeypatch.setattr(FallWatch, "update", update := Spy(Falls()))
    for t_ms in (100, 110, 120, 130, 140, 90):
        before = len(update.calls)
        stage.step(Frame(t_ns=t_ms * MS), now)
        looked += [t_ms] * (len(update.calls) - before)
    assert looked == looks_ms and len(now.findings) == 1


def test_a_fall_stops_the_robot_and_the_next_tick_looks_again(monkeypatch):
    (stage, now), plans = in_the_hall(), [FallPlan(mode, 0.0) for mode in list(FallMode)[:3]]
    monkeypatch.setattr(FallWatch, "update", update := Spy(Falls(*plans)))
    bounds = [stage.step(Frame(t_ns=t_ms * MS), now) for t_ms in (100, 102, 104)]
    assert [now.people.fall, now.people.fall_holding, now.people.fall_released] == plans
    assert [(each.name, each.speed_mps, each.stop) for each in bounds[2]] == [("fall", 0.0, True)]
    assert len(update.calls) == 2 and bounds[0] is bounds[2]


@pytest.mark.parametrize(
    ("ground_mps", "braking_mps2", "loaded_mps2", "full_mps"),
    [(3.0, 2.0, 2.0, 1.0), (0.4, 2.0, 2.0, 1.0), (3.0, 0.2, 2.0, 0.28), (3.0, 2.0, 0.1, 0.14)],
)
def test_people_are_kept_from_at_the_speed_from_which_ground_and_load_let_it_stop(
    ground_mps, braking_mps2, loaded_mps2, full_mps
):
    """The site gives a stop 1.5 s, of which 0.1 s is latency."""
    stage, now = in_the_hall()
    now.terrain = TerrainView(speed_mps=ground_mps, braking_mps2=braking_mps2, latency_s=0.1)

    def motion():
        encounter = Encounter(0, Sensing.CLOSED, (), None, False, False)
        return robot_motion(encounter, now.state, now.terrain, now.payload, now.limits, stage.stages.setup)

    assert motion().double_support_s == 0.0
    now.limits, now.payload = (
        SimpleNamespace(acceleration_mps2=loaded_mps2, double_support_s=0.5),
        PayloadView(sigma_mass=0.2),
    )
    stride = motion()
    assert (stride.full_mps, stride.mass_kg, stride.double_support_s) == approx((full_mps, 62.6, 0.5))
    now.state = state_at(mass_kg=math.nan)
    assert motion() is None


def test_after_a_restart_the_view_is_arranged_anew_at_once():
    stage, now = in_the_hall()
    stage.step(Frame(t_ns=100 * MS), now)
    view = now.people
    stage.estimator.restore(stage.estimator.snapshot())
    stage.step(Frame(t_ns=102 * MS), now)
    assert now.people is not view
    view = now.people
    stage.step(Frame(t_ns=130 * MS), now)
    assert now.people is view
