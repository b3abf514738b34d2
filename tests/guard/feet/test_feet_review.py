"""When the feet's estimator reads its samples, and what it tells the base filter. The feet are stood in for."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bench._staged import Given
from surefoot.core.frame import Frame
from surefoot.core.records.feet import FootView, Grip, SinkageTag
from surefoot.guard.feet.feet_estimator import FeetEstimator, _rounded_down
from surefoot.guard.schedule import Schedule
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, band, patch, slip, state_at, track
from tests.guard.people.conftest import SOLE

YIELDING = (SinkageTag.YIELDING,)


class Rig:
    """Its first tick is at 5 s."""

    def __init__(self, feet=False):
        self.stage, self.now, self.t_ns = FeetEstimator(porter(), Schedule()), Given(state_at()), 5000 * MS
        self.reviews = []
        self.stage._found.authority = Spy((0.01, 0.002))
        if feet:
            self.stage._feet = self.feet = [self.foot(), self.foot()]

    def foot(self):
        observer = SimpleNamespace(worst=Grip.STICK, sliding=False, doubted_s=-math.inf)
        observer.verdict = Spy(lambda _: slip(observer.worst))
        return SimpleNamespace(
            feed=Spy(),
            weight_n=math.nan,
            in_stance=True,
            patch=None,
            heading_rad=0.3,
            touchdown=SimpleNamespace(id=0, t_s=0.0, stamp=Spy(7)),
            compliance=SimpleNamespace(contact_m=(1, 2, 3), bearing_m=(4, 5, 6)),
            sinkage=SimpleNamespace(track=Spy(track(s0_m=0.03))),
            slip=observer,
        )

    def run(self, for_ms, tick_ms=2.0, fresh=(True, True), **state):
        for _ in range(round(for_ms / tick_ms)):
            soles = [
                replace(SOLE, t_ns=self.t_ns) if new else old
                for new, old in zip(fresh, self.now.state.soles, strict=True)
            ]
            self.now.state = state_at(soles=tuple(soles), **state)
            now = self.now
            if review := self.stage.update(
                Frame(t_ns=self.t_ns), now.state, now.intent, now.terrain.underfoot, now.findings
            ):
                self.reviews.append((self.t_ns // MS - 5000, review.slip_suspected))
            now.feet = self.stage.view
            self.t_ns += round(tick_ms * MS)
        return self


@pytest.mark.parametrize(
    ("tick_ms", "fresh", "rows"),
    [(2, (True, True), (10, 10)), (0.25, (True, False), (32, 0)), (0.25, (False, True), (0, 32))],
)
def test_samples_are_read_every_20_ms_or_32_rows_and_each_only_once(tick_ms, fresh, rows):
    rig = Rig(feet=True).run(42, tick_ms, fresh)
    assert tuple(len(foot.feed.calls[2][0]) for foot in rig.feet) == rows
    assert [foot.origin_ns for foot in rig.feet] == [5000 * MS] * 2
    assert [foot.weight_n for foot in rig.feet] == [62 * 9.81] * 2
    assert rig.run(40, mass_kg=0.0).feet[0].weight_n == 62 * 9.81


def test_stances_are_reviewed_every_60_ms_and_at_once_when_the_reaction_starts_or_ends():
    rig = Rig(feet=True).run(130)
    assert rig.reviews == [(0, False), (60, False), (120, False)]
    rig.feet[1].slip.doubted_s = 0.13
    reacting = [t_ms for t_ms, reacts in rig.run(900).reviews if reacts]
    assert (reacting[0], reacting[-1]) == (140, 920) and (940, False) in rig.reviews


@pytest.mark.parametrize("fresh", [(True, False), (False, True)])
def test_a_foot_that_is_silent_for_65_ms_gets_the_reaction_until_800_ms_after_it_is_back(fresh):
    rig = Rig().run(2).run(100, fresh=fresh).run(900)
    reacting = [t_ms for t_ms, reacts in rig.reviews if reacts]
    assert reacting[0] == 80 and (900, False) in rig.reviews and reacting[-1] == 860


@pytest.mark.parametrize("side", [0, 1])
def test_the_filter_is_freed_only_from_a_foot_that_slides_in_stance(side):
    rig = Rig(feet=True)
    rig.feet[side].slip.sliding = True
    assert [advice.holds for advice in rig.run(20).stage.advice] == [side != 0, side != 1]
    rig.feet[side].in_stance = False
    assert all(advice.holds for advice in rig.run(20).stage.advice)


def test_a_foot_s_view_follows_its_stance_and_each_worse_verdict_is_filed_once():
    rig = Rig(feet=True).run(20)
    foot, expected = rig.feet[1], {"touchdown_ns": 7, "contact_m": (1, 2, 3), "heading_rad": 0.3}
    view = FootView(
        touchdown_id=0, in_stance=True, slip=slip(Grip.STICK), cop_authority_m=(0.01, 0.002), **expected
    )
    assert repr(rig.now.feet.feet[1]) == repr(view) and not rig.now.findings
    foot.slip.worst = Grip.CREEP
    assert [each.verdict for each in rig.run(60).now.findings] == [Grip.CREEP]
    assert foot.slip.verdict.calls == [(0.0,), (0.02,)]
    foot.slip.worst, foot.in_stance = Grip.SLIP, False
    assert rig.run(20).now.feet.feet[1].slip.verdict is Grip.CREEP and not rig.now.feet.feet[1].in_stance


def test_a_stance_s_sinkage_is_shown_when_it_changes_and_filed_when_it_is_tagged():
    rig, seen = Rig(feet=True), []
    rig.feet[0].patch, source = patch(), rig.feet[0].sinkage.track
    for changes in ({"s0_m": 0.03}, {"s0_m": 0.03}, {"s0_m": 0.04}, {"s0_m": math.nan}, {"tags": YIELDING}):
        source.answer = track(**changes)
        seen.append(rig.run(60).now.feet.feet[0].sinkage is source.answer)
    assert seen == [True, False, True, False, True] and rig.now.findings == [source.answer]
    assert source.calls[0][1] == {"lifted": False}


@pytest.mark.parametrize(
    ("history", "own", "rate_mps"),
    [
        ({"tags": YIELDING}, None, 0.03),
        ({}, None, 0.0),
        ({"tags": YIELDING}, {"sigma_rate": 0.011, "tags": YIELDING}, 0.03),
        ({"tags": YIELDING}, {"sigma_rate": 0.009, "tags": YIELDING}, 0.02),
        ({"tags": YIELDING}, {"sigma_rate": 0.009}, 0.0),
        ({}, {"sigma_rate": 0.011, "tags": YIELDING}, 0.02),
        (None, {"sigma_rate": 0.011, "tags": YIELDING}, 0.02),
    ],
)
def test_the_filter_is_told_the_ground_s_yield_until_the_stance_knows_its_own_nearly_as_well(
    history, own, rate_mps
):
    rig = Rig(feet=True)
    if history is not None:
        rig.stage._found._bands[None] = band(rate_m_per_s=0.03, sigma_rate=0.005, **history)
    if own:
        rig.feet[0].patch, rig.feet[0].sinkage.track = patch(), Spy(track(rate_m_per_s=0.02, **own))
    assert rig.run(2).stage.advice[0].sink_rate_mps == rate_mps


@pytest.mark.parametrize(
    ("length_m", "rounded_m"),
    [
        (0.0239, 0.022),
        (0.0199, 0.0195),
        (0.0059, 0.0055),
        (0.00499, 0.0049),
        (0.022, 0.022),
        (-1, 0),
        (math.nan, 0),
    ],
)
def test_an_authority_is_rounded_down(length_m, rounded_m):
    assert _rounded_down(length_m) == rounded_m
