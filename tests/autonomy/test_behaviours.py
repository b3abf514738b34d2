"""Each behaviour alone, with no robot."""

import cmath
import math

import numpy as np
import pytest

from surefoot.autonomy.machines.charging import Charger, dock_below
from surefoot.autonomy.machines.greeting import FaceSample, Greetings, gaze_pitch_rad
from surefoot.autonomy.machines.running_interlock import RunningInterlock
from surefoot.autonomy.navigation.docking import DockFix, Docking, DockingStage
from surefoot.autonomy.navigation.figure_eight import FigureEight
from surefoot.autonomy.perception.listening import Listening, SoundSample
from surefoot.autonomy.records import Contacts
from surefoot.core.frame import BeaconSample, PeopleSample
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import MappedDock, load_site

ROBOT, NOTHING = load_robot("greeter"), np.zeros(0, complex)
STEP_NS = 20_000_000


def test_the_patrol_goes_round_both_loops():
    eight, here, path = FigureEight((6, 0), 9, 4.5), 1.5 + 0j, []
    while len(path) < 100 or abs(here - 1.5) > 0.3:
        way = eight.follow(here, 0.3) - here
        path.append(here := here + 0.05 * way / abs(way))
    quadrants = [(p.real > 6, p.imag > 0) for p in path if abs(p.imag) > 1.5]
    assert list(dict.fromkeys(quadrants)) == [(False, True), (True, False), (True, True), (False, False)]


def test_the_gaze_meets_a_seated_persons_eyes():
    assert gaze_pitch_rad(0.3, 0.65) == pytest.approx(0.432408, abs=1e-6)


def test_a_greeting_begins_at_2_5_m_and_its_approach_stops_at_1_6():
    greetings, gap_m, waves = Greetings(), 2.5, []
    assert greetings.step(0, 0.02, 2.51 + 0j, FaceSample(0, (2.51, 0, 0)), True) is None
    for t_ns in range(0, 500 * STEP_NS, STEP_NS):
        greeting = greetings.step(t_ns, 0.02, gap_m + 0j, FaceSample(t_ns, (gap_m, 0, 0)), True)
        gap_m -= greeting.approach_mps * 0.02
        waves += [gap_m] * (greeting.waving_s is not None)
    assert 1.6 <= gap_m <= 1.7
    assert (set(waves), len(waves)) == ({gap_m}, pytest.approx(175, abs=1))


def test_no_wave_without_a_stable_stance_and_no_approach_without_a_range():
    assert Greetings().step(0, 0.02, 1.6 + 0j, FaceSample(0, (1.6, 0, 0)), False).waving_s is None
    assert Greetings().step(10**9, 0.02, 2.4 + 0j, FaceSample(0, (2.4, 0, 0)), True).approach_mps == 0.0


@pytest.mark.parametrize(("standing", "turn"), [(True, pytest.approx(1.0)), (False, None)])
def test_it_turns_to_a_voice_only_while_standing(standing, turn):
    listening = Listening()
    for t_ns in range(0, 2 * 10**9, 10 * STEP_NS):
        listening.hear(t_ns, SoundSample(t_ns, 1.0), standing, 3.0)
    assert listening.turn_rad(2 * 10**9, 3.0) == turn


def scan(t_ns, person_m=None, visible_m=10.0):
    return PeopleSample(t_ns, np.array([[person_m, 0.0]] if person_m else []), 0.05, np.full(72, visible_m))


@pytest.mark.parametrize(
    ("sample", "tracked", "t_ns", "stop"),
    [
        (scan(2, 6.5), (), 2, False),
        (scan(2, math.nan), (), 2, False),
        (scan(2, visible_m=6.5), (), 2, False),
        (scan(2), (6.5,), 2, False),
        (None, (), 10**9, False),
        (None, (), 2, True),
    ],
    ids=["seen", "broken", "hidden", "tracked", "stale", "stop"],
)
def test_running_is_dropped_at_once_and_stays_off_until_it_is_armed_again(sample, tracked, t_ns, stop):
    interlock = RunningInterlock(ROBOT, load_site("undercity"), Policy())
    assert interlock.arm() is not None
    interlock.watch(0, scan(0, 9.0), (), False)
    assert not interlock.armed
    assert (interlock.arm(), interlock.armed) == (None, True)
    assert interlock.watch(t_ns, sample, tracked, stop) is not None
    assert (interlock.arm() is not None, interlock.armed) == (True, False)
    interlock.watch(t_ns + 2, scan(t_ns + 2), (), False)
    assert not interlock.armed


def test_the_contacts_are_dead_until_an_unbroken_mate_and_dead_again_at_once():
    charger = Charger(ROBOT, 8 * 3600.0)
    steps = [(0.0, True), (0.9, True), (0.95, False), (1.0, True), (1.9, True), (2.0, True), (2.02, False)]
    live = [(charger.step(t_s, mated, 0.26), charger.live)[1] for t_s, mated in steps]
    assert live == [False, False, False, False, False, True, False]


@pytest.mark.parametrize(("hours", "contacts"), [(2.8, Contacts.WAITING), (2.5, Contacts.CHARGING)])
def test_charging_starts_just_in_time(hours, contacts):
    """70% of 480 Wh, at 148.8 W less the robot's 19, takes 2.59 h."""
    charger = Charger(ROBOT, hours * 3600)
    charger.step(0.0, True, 0.25)
    assert charger.step(1.0, True, 0.25) is contacts


def test_it_sets_off_for_the_dock_above_the_floor_of_its_pack():
    assert ROBOT.battery.dock_below < ROBOT.battery.floor < dock_below(ROBOT.battery)


def test_the_beacon_corrects_a_drifted_map():
    fix = DockFix(MappedDock(position_m=(5.0, 0.0)))
    for _ in range(400):
        fix.sight(BeaconSample(0, "dock", (5.0, 0.0), 0.0), 1 + 1j, math.pi / 2)
        fix.sight(BeaconSample(0, "another", (1.0, 1.0), 1.0), 0j, 0.0)
    assert fix.estimated(2 + 0j) == pytest.approx(1 + 3j, abs=0.01)
    assert fix.mapped(1 + 3j) == pytest.approx(2 + 0j, abs=0.01)


def test_a_failed_mate_is_tried_again_and_an_unmapped_obstacle_stops_the_creep():
    dock = MappedDock(position_m=(2.6, 0.0))
    docking, here, heading, stages = Docking(dock, DockFix(dock)), 0.3j, 1.5, []
    for t_ns in range(0, 45 * 10**9, STEP_NS):
        speed, turn = docking.step(t_ns, here, heading, docking.attempts == 2, NOTHING)
        here, heading = here + cmath.rect(0.02 * speed, heading), heading + 0.02 * turn
        stages += [docking.stage] * (stages[-1:] != [docking.stage])
    assert stages == [
        DockingStage.CREEP,
        DockingStage.MATE,
        DockingStage.BACK_OFF,
        DockingStage.CREEP,
        DockingStage.MATE,
    ]
    assert abs(here - 2.6) < 0.02
    speeds = [Docking(dock, DockFix(dock)).step(0, 0j, 0.0, False, np.array([x + 0j]))[0] for x in (1.0, 3.1)]
    assert speeds == [0.0, 0.15]
