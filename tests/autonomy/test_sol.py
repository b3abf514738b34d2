"""The parts of greeter's whole day. `make bench PART=sol` runs the day itself."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from bench._sight import shift_run
from surefoot.autonomy.machines.offering import Offering
from surefoot.autonomy.machines.recovery import Recovery
from surefoot.autonomy.records import Activity

LIT = {"ambient_lux": 100}
TICK_NS = 20_000_000


def until(run, is_done):
    while run.ending is None and not is_done():
        run.tick()
    return is_done()


def test_it_leaves_its_dock_with_dead_contacts_as_its_shift_begins():
    hall = LIT | {"hall": {"corners": [[-8, -8], [1.2, 8]]}}
    run = shift_run(scenery=hall, dock={"position_m": [0, 0]}, shift={"starts_docked": True}, time_limit=20)
    greeter = run.shift.greeter
    assert until(run, lambda: run.world.data.qpos[0] < -0.5)
    assert (greeter.activity, greeter.charger.live, greeter.roster.begun) == (Activity.UNDOCK, False, 1)


def test_a_visitor_at_0_65_m_is_handed_the_gift():
    visitor = {"start": [2, 0], "route": [{"meet": 0.65, "wait": 9}]}
    run = shift_run(1, scenery=LIT, shift={"gift_kg": 0.2}, people=[visitor], time_limit=9)
    assert until(run, lambda: run.shift.gift.taken)
    assert 0.0 < run.referee.nearest_person_m < 0.1


@pytest.mark.parametrize(("pulled_s", "holds"), [(0.1, True), (1.0, False)])
def test_a_pull_frees_the_gift_and_a_knock_does_not(pulled_s, holds):
    offering = Offering(holds=True)
    for tick in range(1, 250):
        offering.step(tick * TICK_NS, True, 4.0 + 2.0 * (3.0 < tick / 50 < 3.0 + pulled_s))
    assert offering.holds is holds


def test_the_hand_stays_down_without_the_guard_s_leave():
    assert not Offering(holds=True).step(TICK_NS, False, 0.0)


@pytest.mark.parametrize(("person_m", "rises_s"), [(5.0, 3.0), (2.0, math.inf), (None, math.inf)])
def test_it_rises_after_3_s_and_only_where_a_scan_shows_nobody_near(person_m, rises_s):
    recovery = Recovery(clear_m=3.0)
    scan = person_m and SimpleNamespace(positions_m=np.array([[person_m, 0.0]]))
    allowed_s = [math.inf]
    for tick in range(1, 300):
        recovery.feel(SimpleNamespace(t_ns=tick * TICK_NS, people=scan), SimpleNamespace(fall="back"))
        allowed_s += [tick / 50] * recovery.may_rise
    assert min(allowed_s) == pytest.approx(rises_s, abs=0.03)


def test_it_gets_up_after_a_fall_and_patrols_again():
    run = shift_run(
        scenery=LIT, shift={"gets_up": True}, shoves=[{"at_s": 1.5, "impulse": 87}], time_limit=50
    )
    assert until(run, lambda: run.referee.is_down)
    assert until(run, lambda: not run.referee.is_down)
    stood_at_m = run.referee.distance_m
    assert until(run, lambda: run.referee.distance_m > stood_at_m + 0.7)
    assert not run.limits.stop
