"""A base that glides along x at 0.5 m/s with perfect dead reckoning, and a fix that is made wrong on purpose."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from surefoot.core.frame import Frame, OperatorAction, OperatorSample, PoseSample
from surefoot.core.policy.localisation import LocalisationPolicy
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.robot.sensors import Localisation
from surefoot.guard.localisation.localiser import Localiser
from surefoot.guard.rules.robot import localisation_bounds
from surefoot.guard.state.doubt import Doubt
from tests.guard.made_up import MS, state_at

RECKONED, FIXED, LOST, JUMPED, DRIFTED, UNCONFIRMED = PositionStatus
CONFIRM = OperatorAction.CONFIRM_POSITION


class Walk:
    def __init__(self, sensor=Localisation(), attended=True):  # noqa: B008
        self.make = lambda: Localiser(sensor, LocalisationPolicy(), (0.0, 0.0, 0.0), attended)
        self.localiser, self.t_ns, self.doubt, self.findings = self.make(), 0, Doubt(), []
        self.worst_sigmas = 0.0

    @property
    def position(self):
        return self.localiser.position

    def run(self, seconds, off=lambda t_s: 0.0, damage=lambda fix: fix, act=None):
        """`off` is how far to the left the fix is, or None for no fix. It comes 50 ms late."""
        for tick in range(round(seconds * 20)):
            self.t_ns += 50 * MS
            t_s, fix = self.t_ns / 1e9, None
            if self.t_ns % (1000 * MS) == 0:
                self.doubt = self.doubt.grown(0.5, 0.01**2, 0.005, 0.001)
            self.state = state_at(0.5 * t_s, t_ns=self.t_ns, sigma_position_m=self.doubt.sigma_m)
            if self.t_ns % (100 * MS) == 0 and (left_m := off(tick / 20)) is not None:
                place = self.state.position_m + np.array((-0.025, left_m, 2.0))
                fix = damage(PoseSample(self.t_ns - 50 * MS, place, np.array([1.0, 0, 0, 0])))
            operator = OperatorSample(self.t_ns, act) if act and tick == 0 else None
            self.localiser.update(
                Frame(t_ns=self.t_ns, pose=fix, operator=operator), self.state, self.doubt, self.findings
            )
            if t_s > 1 and self.position.sigma_m:
                self.worst_sigmas = max(self.worst_sigmas, self.error_m / self.position.sigma_m)
        return self

    @property
    def error_m(self):
        return math.dist(self.position.locate(self.state)[:2], self.state.position_m[:2])

    def restart(self):
        saved, self.localiser = json.dumps(self.localiser.snapshot(0.0), allow_nan=False), self.make()
        self.localiser.restore(json.loads(saved), (*self.state.position_m[:2], 0.0), self.doubt)
        return self


def test_a_good_fix_holds_sigma_at_its_floor_and_gives_the_height():
    walk = Walk().run(20)
    assert (walk.position.status, walk.error_m) == (FIXED, approx(0, abs=1e-6))
    assert 0.04 <= walk.position.sigma_m < 0.05 < walk.doubt.sigma_m
    assert walk.position.offset_m[2] == approx(2.0)
    assert Walk(Localisation(planar=True)).run(1).position.offset_m[2] == 0
    assert 40 <= len(walk.findings) <= 42


def test_a_lost_fix_lets_sigma_grow_and_is_trusted_again_after_two_seconds():
    walk = Walk().run(3).run(1, off=lambda _: None)
    assert walk.position.status is FIXED
    assert walk.run(9, off=lambda _: None).position.status is LOST
    assert walk.position.sigma_m > math.hypot(0.04, 10 * 0.005)
    assert [walk.run(seconds).position.status for seconds in (1.8, 0.5)] == [LOST, FIXED]


@pytest.mark.parametrize(
    "damage",
    [
        lambda fix: replace(fix, position_m=np.full(3, math.nan)),
        lambda fix: replace(fix, position_m=np.zeros(2)),
        lambda fix: replace(fix, position_m=np.array([1.5, 0.0, 2.9])),
        lambda fix: replace(fix, site_from_base=np.zeros(4)),
        lambda fix: replace(fix, sigma_m=1.01),
        lambda fix: replace(fix, t_ns=0),
        lambda fix: replace(fix, t_ns=fix.t_ns + 10**9),
    ],
    ids=["nan", "short", "frozen", "no rotation", "flagged", "old", "from the future"],
)
def test_a_bad_fix_counts_as_none(damage):
    walk = Walk().run(3).run(2, damage=damage)
    assert walk.position.status is LOST and walk.error_m < 0.06


@pytest.mark.parametrize("restart", [False, True])
def test_a_small_jump_moves_nothing_until_it_has_held_and_sigma_covers_both_places(restart):
    walk = Walk().run(3).run(1.8, off=lambda _: 0.5)
    assert (walk.position.status, walk.error_m) == (JUMPED, approx(0, abs=1e-6))
    assert 3 * walk.position.sigma_m > 0.5
    (walk.restart() if restart else walk).run(5, off=lambda _: 0.5)
    assert (walk.position.status, walk.error_m) == (FIXED, approx(0.5))
    assert walk.worst_sigmas < 3


def test_sigma_covers_a_fix_that_drifted_while_it_could_not_be_checked():
    walk = Walk().run(3).run(20, off=lambda _: None).run(6, off=lambda _: 0.15)
    assert (walk.position.status, walk.error_m) == (FIXED, approx(0.15, abs=0.01))
    assert 3 * walk.position.sigma_m > 0.15
    assert walk.run(35).position.sigma_m < 0.1


@pytest.mark.parametrize(("by_m", "waits"), [(0.95, False), (1.05, True), (3.0, True)])
def test_a_jump_of_over_a_metre_waits_for_the_operator_even_through_a_restart(by_m, waits):
    walk = Walk().run(3).run(3, off=lambda _: by_m).restart().run(5, off=lambda _: by_m)
    assert (walk.position.status is UNCONFIRMED) == waits
    assert [bound.stop for bound in localisation_bounds(walk.position)] == [True] * waits
    walk.run(0.5, off=lambda _: by_m, act=CONFIRM)
    assert (walk.position.status, walk.error_m) == (FIXED, approx(by_m))


def test_a_confirmation_does_not_cover_a_later_jump():
    walk = Walk().run(3).run(0.5, off=lambda _: 3.0).run(0.5, off=lambda _: 3.0, act=CONFIRM)
    assert walk.run(4, off=lambda _: 6.0).position.status is UNCONFIRMED


def test_a_first_fix_far_from_the_start_waits_unless_nobody_attends():
    assert Walk().run(5, off=lambda _: 9.0).position.status is UNCONFIRMED
    unattended = Walk(attended=False).run(0.3, off=lambda _: 9.0)
    assert (unattended.position.status, unattended.error_m) == (FIXED, approx(9.0))
    assert unattended.run(3, off=lambda _: 20.0).position.status is FIXED


@pytest.mark.parametrize("rate_mps", [0.03, 0.2])
def test_a_drifting_fix_is_failed_and_what_it_did_is_taken_back(rate_mps):
    walk = Walk().run(3).run(20, off=lambda t_s: rate_mps * t_s)
    assert walk.position.status is DRIFTED and walk.error_m < 0.05 and walk.worst_sigmas < 3
    assert walk.restart().run(3, off=lambda _: rate_mps * 20).position.status is DRIFTED


def _until_drifted(rate_mps=0.03):
    walk = Walk().run(3)
    off_m = 0.0
    while walk.position.status is not DRIFTED:
        off_m += rate_mps * 0.1
        walk.run(0.1, off=lambda _, off_m=off_m: off_m)
    return walk, off_m


def test_a_fix_that_fails_once_and_then_keeps_to_dead_reckoning_is_trusted_again():
    walk, off_m = _until_drifted()
    assert walk.run(44, off=lambda _: off_m).position.status is DRIFTED
    assert walk.run(4, off=lambda _: off_m).position.status is FIXED
    assert walk.error_m == approx(off_m, abs=0.01) and walk.worst_sigmas < 3


@pytest.mark.parametrize("trouble", ["drifts on", "is lost", "restarts"])
def test_a_fix_that_fails_and_is_not_then_shown_to_be_sound_stays_failed(trouble):
    walk, off_m = _until_drifted()
    if trouble == "drifts on":
        walk.run(20, off=lambda t_s: off_m + 0.03 * t_s)
        off_m += 0.6
    elif trouble == "is lost":
        walk.run(5, off=lambda _: None)
    else:
        walk.restart()
    assert walk.run(90, off=lambda _: off_m).position.status is DRIFTED


def test_with_no_localisation_the_operator_can_put_the_robot_at_the_start():
    walk = Walk(None).run(20)
    assert (walk.position.status, walk.position.sigma_m) == (RECKONED, approx(walk.doubt.sigma_m, rel=0.03))
    walk.run(0.05, act=OperatorAction.AT_START)
    assert walk.position.to_site(*walk.state.sole_positions_m.mean(axis=0)[:2]) == approx((0, 0), abs=1e-9)
    assert walk.position.sigma_m == 0


def test_the_two_frames_are_inverses():
    position = SitePosition(offset_m=(3.0, 4.0, 0.0), turn_rad=math.pi / 2)
    assert position.to_site(1.0, 0.0) == approx((3.0, 5.0)) and position.to_world(3.0, 5.0) == approx(
        (1.0, 0.0)
    )


def test_a_fix_that_creeps_along_the_way_widens_sigma_along_it_and_one_that_creeps_aside_widens_both():
    def gains(fix):
        return replace(fix, position_m=fix.position_m + np.array([0.004e-9 * fix.t_ns, 0.0, 0.0]))

    along = Walk().run(28, damage=gains).position
    aside = Walk().run(28, off=lambda t_s: 0.004 * t_s).position
    assert along.status is aside.status is FIXED
    assert along.travel_rad == approx(0.0, abs=0.01)
    assert along.sigma_across_m == approx(0.04, abs=0.005)
    assert along.sigma_m > 0.055
    assert aside.sigma_across_m == approx(aside.sigma_m) == approx(along.sigma_m, rel=0.05)
