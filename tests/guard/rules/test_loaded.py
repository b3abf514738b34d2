"""The bounds of a weighed load: of each reading, of busy arms, and of slosh."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from surefoot.core.bound import Bound
from surefoot.core.kinds import Mode, PayloadClass
from surefoot.core.records.carry import ArmSwing
from surefoot.guard.carry.cadence import CarryGait
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.carry_status import Burden, Underfoot
from surefoot.guard.rules import loaded
from tests.guard.glide import porter
from tests.guard.made_up import Spy

TRIAL = next(trial for trial in porter().admitted.walks if trial.payload_class)
PAVING = Underfoot(TRIAL, 0.4, 0.8, 0.05)
BOX = Carried(PayloadClass.RIGID, 10.0, (0.3, 0.0, 0.0))
WATER = replace(BOX, slosh_hz=(1.4, 1.5), damping_ratio=0.03)
SWINGING = next(swing for swing in ArmSwing if swing is not ArmSwing.NONE)


def applied(*loads, ground=PAVING, share=1.0, swing=SWINGING, mode=Mode.SERVICE):
    return loaded.LoadedRules(replace(porter(), mode=mode)).apply(Burden(loads, ground, share, swing))


def test_busy_arms_take_three_tenths_of_the_turn():
    free = applied(BOX).bounds
    assert [bound.name for bound in free] == ["loaded_torque", "loaded_capture"]
    assert applied(BOX, swing=ArmSwing.NONE).bounds == (*free, Bound("arms_busy", yaw_radps=0.7 * 0.6))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("worse", [replace(BOX, mass_kg=30.0), replace(BOX, doubt_m=0.1)])
def test_both_readings_bind_and_the_slower_or_else_the_farther_gives_the_record(order, worse):
    both = applied(*(BOX, worse)[::order])
    assert both.record == applied(worse).record != applied(BOX).record
    assert set(both.bounds) == {*applied(BOX).bounds, *applied(worse).bounds}


def test_the_answer_is_kept_until_the_burden_changes():
    rules = loaded.LoadedRules(porter())
    first = rules.apply(Burden((BOX,), PAVING, 1.0, SWINGING))
    assert rules.apply(Burden((BOX,), PAVING, 1.0, SWINGING)) is first
    assert rules.apply(Burden((BOX,), PAVING, 0.5, SWINGING)).record.a_torque_mps2 == approx(0.4)


@pytest.mark.parametrize("mode", Mode)
def test_without_a_loaded_trial_only_service_stops(mode):
    assert applied(BOX, ground=replace(PAVING, trial=None), mode=mode).bounds[0].stop == (
        mode is Mode.SERVICE
    )


@pytest.mark.parametrize(("trial", "speed_mps"), [(TRIAL, 0.8), (None, 0.3)])
def test_the_cadence_keeps_clear_of_the_first_liquid_at_the_trial_s_speed(monkeypatch, trial, speed_mps):
    monkeypatch.setattr(loaded, "quiet_cadence_hz", quiet := Spy((2.0, 2.2)))
    bounds = applied(BOX, WATER, replace(WATER, slosh_hz=(1, 3)), ground=replace(PAVING, trial=trial)).bounds
    assert bounds[-1] == Bound("slosh", speed_mps=2.0 * 0.5, cadence_hz=(2.0, 2.2))
    stride = CarryGait(approx(math.sqrt(9.81 / 0.92)), speed_mps, 0.19, 0.6)
    assert quiet.calls == [((0.55, 2.6), (1.4, 1.5), 0.03, stride, 0.25, 0.04)]


def test_a_slosh_that_no_cadence_avoids_is_set_down():
    bound = applied(replace(WATER, slosh_hz=(0.5, 3.0))).bounds[-1]
    assert (bound.name, bound.stop, bound.set_down) == ("slosh", True, True) and "No cadence" in bound.reason
