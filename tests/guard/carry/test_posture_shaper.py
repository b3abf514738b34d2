import math
from dataclasses import replace

import pytest

from surefoot.core.kinds import PayloadClass
from surefoot.core.policy.carry import CarryPolicy
from surefoot.core.records.carry import GraspHold, Hand, HoldVerdict
from surefoot.core.records.payload import PayloadView
from surefoot.core.robot import load_robot
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.posture_shaper import CarryPostureShaper
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.rules.loaded import slosh_bounds
from tests.guard.glide import porter

ROBOT = load_robot("porter")
ARMS = ArmGeometry(ROBOT, 9.81)
SHAPER = CarryPostureShaper(ARMS, CarryPolicy())
BOX = PayloadView(held=True, mass_kg=4.0, bbox_m=(0.3, 0.4, 0.3), measured_class=PayloadClass.RIGID)
HOLD = GraspHold(
    t_ns=0,
    hand=Hand.BOTH,
    verdict=HoldVerdict.HOLDING,
    margin_n=50.0,
    sigma_margin_n=0.7,
    torsion_margin_nm=2.0,
    grip_n=100.0,
    friction=0.7,
    needed_grip_n=40.0,
)


def shape(*labels, view=BOX, hold=HOLD, jolted=False):
    return SHAPER.shape(view, hold, jolted, (1.0, 2.6), frozenset(labels))


def test_a_rigid_load_is_hugged_close_and_low_on_stiff_arms():
    posture = shape()
    assert (posture.hugged, posture.arm_impedance, posture.arm_swing) == (True, "STIFF", "NONE")
    assert all(carry < pick for carry, pick in zip(posture.palms_m, ARMS.pick_m, strict=True))


def test_a_fragile_load_is_sprung_and_kept_off_the_trunk():
    posture = shape(PayloadClass.FRAGILE)
    assert (posture.hugged, posture.arm_impedance) == (False, "COMPLIANT")
    assert posture.palms_m[0] == pytest.approx(0.10 + 0.03 + 0.15, abs=0.002)
    assert math.sqrt(posture.stiffness_n_per_m / (4.0 + 3.41)) / math.tau == pytest.approx(3.5)


def test_what_may_spill_or_slide_is_never_tilted():
    loose = replace(BOX, measured_class=PayloadClass.LOOSE)
    assert (
        shape(PayloadClass.LIQUID).max_tilt_rad
        == shape(view=loose).max_tilt_rad
        == 0.0
        < shape().max_tilt_rad
    )


def test_the_grip_follows_the_need_within_its_limit():
    assert shape().grip_n == 90.0
    assert shape(hold=replace(HOLD, needed_grip_n=1.0)).grip_n == 50.0
    troubles = (replace(HOLD, needed_grip_n=400.0), replace(HOLD, verdict=HoldVerdict.UNKNOWN))
    assert {shape(jolted=True).grip_n, *(shape(hold=hold).grip_n for hold in troubles)} == {250.0}


def test_a_measured_peak_comes_before_a_labels_and_no_cadence_means_setting_down():
    measured = Carried(PayloadClass.LIQUID, 5.0, (0.3, 0.0, 0.2), slosh_hz=(1.4, 1.5))
    labelled = replace(measured, slosh_hz=(0.9, 2.6))
    assert slosh_bounds((measured, labelled), 0.5, porter()) == slosh_bounds((measured,), 0.5, porter())
    assert slosh_bounds((measured,), 0.5, porter())[-1].cadence_hz[0] >= 1.25 * 1.5
    assert slosh_bounds((labelled,), 0.5, porter())[-1].set_down
