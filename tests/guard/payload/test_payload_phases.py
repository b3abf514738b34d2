"""The payload stage's phases. The scales and the detectors are stood in for, and a tick is one interval of 50 ms."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from bench._staged import Given, Subject
from surefoot.core.frame import Frame, Grasp, Intent
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.carry import CarryView
from surefoot.core.records.payload import (
    IdentityVerdict,
    LoadedModel,
    LoadMotion,
    MotionVerdict,
    PayloadIdentity,
)
from surefoot.core.records.people import FallMode, FallPlan, PeopleView
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.payload import payload_estimator
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, state_at

WEIGHED = PayloadIdentity(
    verdict=IdentityVerdict.IDENTIFIED,
    reason="Weighed.",
    mass_kg=10.0,
    sigma_mass=0.1,
    com_m=(0.0, 0.0, 0.0),
    sigma_com=(0.001,) * 3,
    com_covariance=tuple(map(tuple, 1e-6 * np.eye(3))),
)
FAILED = PayloadIdentity(verdict=IdentityVerdict.UNKNOWN, reason="It swung.")


def spies(*names, **values):
    return SimpleNamespace(**{name: Spy() for name in names}, **values)


class Rig:
    def __init__(self, monkeypatch):
        self.subject = Subject("payload", porter())
        self.held = held = self.subject.estimator
        self.now, self.t_ms, self.verdict = Given(state_at()), 10_000, MotionVerdict.RIGID
        held._sampler = spies("restart", add=Spy(SimpleNamespace(motion=None)), wants_torques=False)
        held._routine = spies(
            "begin", "tare", "grasp", "hold", "again", "resume", "is_unloaded", given_up=False, judgement=None
        )
        held._feet = spies("add", "restart", "tare", "disagrees", empty_kg=62.0)
        detector = SimpleNamespace(shifted=False, invalid="")
        self.watch = spies("pause", "catch_up", observe=Spy(True), unexpected=None, detector=detector)
        judge = Spy(lambda *_: LoadMotion(verdict=self.verdict))
        history = SimpleNamespace(judge=judge, loose=False, payload_class=PayloadClass.RIGID)
        monkeypatch.setattr(payload_estimator, "LoadWatch", Spy(self.watch))
        monkeypatch.setattr(payload_estimator, "LoadHistory", Spy(history))

    def run(self, grasp, ticks=1):
        """The bounds that stop the robot."""
        self.now.intent = Intent(grasp=grasp)
        for _ in range(ticks):
            self.t_ms += 50
            bounds = self.subject.step(Frame(t_ns=self.t_ms * MS), self.now)
        self.stop = next((bound for bound in bounds if bound.stop), None)
        return self.stop and self.stop.name

    def carrying(self):
        self.run(Grasp.TARE)
        self.run(Grasp.CLOSE)
        self.held._routine.judgement = "under way"
        self.held._routine.judge = lambda: setattr(self.held._routine, "judgement", None) or WEIGHED
        assert self.run(Grasp.HOLD, 10) is None
        return self

    def filed(self, kind):
        return [finding for finding in self.now.findings if isinstance(finding, kind)]


@pytest.fixture
def rig(monkeypatch):
    return Rig(monkeypatch)


def test_idle_hands_sample_nothing_and_a_tare_feeds_the_scales_and_the_feet(rig):
    held = rig.held
    assert rig.run(Grasp.NONE) is rig.run(Grasp.RELEASE) is None and not held._sampler.restart.calls
    assert rig.run(Grasp.TARE, 3) is None and held._sampler.wants_torques and not rig.now.payload.held
    assert [len(spy.calls) for spy in (held._routine.begin, held._routine.tare, held._feet.add)] == [1, 3, 3]
    assert not held._routine.resume.calls and not rig.now.findings


def test_the_robot_is_stopped_on_the_very_tick_of_the_grasp_and_told_why_a_weighing_failed(rig):
    rig.held._sampler.add.answer = None
    assert rig.run(Grasp.CLOSE) == "payload_weighing" and rig.stop.identify_again
    assert rig.stop.reason == "The load is not weighed yet." and not rig.held._routine.begin.calls
    rig.held._sampler.add.answer, rig.held._routine.hold.answer = SimpleNamespace(motion=None), FAILED
    rig.now.state = state_at(contact=(True, False))
    assert rig.run(Grasp.HOLD) and not rig.held._routine.hold.calls
    rig.now.state = state_at()
    assert rig.run(Grasp.HOLD) and rig.stop.reason == "It swung."


def test_the_model_moves_the_centre_of_mass_by_the_load_s_share_and_blends_in(rig):
    arms = rig.held._arms
    arms.origin_m = np.array([0.3, 0.1, 0.2])
    arms.body.data.subtree_com[arms.body.base] = (0.02, 0.0, 0.05)
    (model,) = rig.carrying().filed(LoadedModel)
    assert model.combined_com_offset_m == approx(np.array([0.28, 0.1, 0.15]) * 10 / 72)
    assert rig.now.payload.loaded_model.blend == 1.0 and not rig.held._sampler.wants_torques


def test_motion_is_filed_when_its_verdict_changes_and_every_two_seconds(rig):
    rig.carrying().run(Grasp.HOLD, 30)
    assert len(rig.filed(LoadMotion)) == 1 and rig.run(Grasp.HOLD) is None and len(rig.filed(LoadMotion)) == 2
    rig.verdict, rig.watch.observe.answer = MotionVerdict.SLOSHING, False
    assert rig.run(Grasp.HOLD) is None and rig.now.payload.motion.verdict is MotionVerdict.RIGID
    rig.watch.observe.answer = True
    assert rig.run(Grasp.HOLD) is None and rig.filed(LoadMotion)[2] is rig.now.payload.measured_motion


def test_the_watch_is_paused_while_the_load_is_drawn_in_but_never_for_over_five_seconds(rig):
    rig.carrying().run(Grasp.HOLD, 200)
    watched = len(rig.watch.observe.calls)
    rig.run(Grasp.DRAW_IN, 110)
    assert (len(rig.watch.pause.calls), len(rig.watch.observe.calls) - watched) == (99, 11)
    rig.run(Grasp.SET_DOWN, 3)
    assert len(rig.watch.pause.calls) == 102


def test_work_that_the_watch_put_off_is_done_as_turns_allow(rig):
    rig.carrying().held._reserve = grant = Spy()
    assert not rig.watch.catch_up.calls
    rig.watch.unexpected = "due"
    rig.run(Grasp.HOLD)
    rig.watch.catch_up.calls[0][0]()
    assert grant.calls == [(50 * MS,)]


@pytest.mark.parametrize(("falling", "stop"), [(False, "payload_weighing"), (True, None)])
def test_feet_that_disagree_call_a_weighing_except_in_a_fall(rig, falling, stop):
    rig.carrying().held._feet.disagrees.answer = True
    rig.now.people = PeopleView(fall=FallPlan(FallMode.SIT, 0.0) if falling else None)
    assert rig.run(Grasp.HOLD) == stop and rig.held._sampler.wants_torques != falling
    assert [model.status for model in rig.filed(LoadedModel)] == ["LIVE", "STALE"][: 2 - falling]
    assert falling or rig.stop.reason == "The feet do not bear what the model weighs."


@pytest.mark.parametrize(("step_m", "stop"), [(0.0, "payload_unseen"), (0.1, None)])
def test_a_blind_watch_stops_the_robot_where_it_may_stop(rig, step_m, stop):
    rig.carrying().watch.detector.invalid = "Silent."
    rig.now.terrain, rig.now.state = TerrainView(step_m=step_m), state_at(contact=(True, False))
    assert rig.run(Grasp.HOLD) == stop


def test_the_weight_must_be_gone_for_two_intervals_in_a_row(rig):
    stops = []
    for unloaded in (True, False, True, True):
        (rig if stops else rig.carrying()).held._routine.is_unloaded.answer = unloaded
        stops.append(rig.run(Grasp.RELEASE))
    assert stops == ["payload_release"] * 3 + [None] and rig.held._sampler.wants_torques
    assert rig.run(Grasp.HOLD) == "payload_weighing"


@pytest.mark.parametrize(("then", "held"), [(Grasp.HOLD, False), (Grasp.CLOSE, True)])
def test_after_a_loss_only_a_new_grasp_starts_anything(rig, then, held):
    rig.carrying().now.carry = CarryView(lost=True)
    assert rig.run(Grasp.HOLD) is None and rig.now.payload.loaded_model.status == "EMPTY"
    rig.run(then, 2)
    assert rig.now.payload.held == held and len(rig.held._routine.grasp.calls) == 1 + held


def test_a_restored_load_stops_the_robot_on_the_first_tick(rig):
    held, saved = rig.held, {"routine": None, "model": None, "empty_kg": 0.5, "held": True, "history": None}
    held._routine.restore, held._sampler.add.answer = Spy(), None
    payload_estimator.LoadHistory.restored = payload_estimator.LoadHistory
    held.restore(saved)
    assert rig.run(Grasp.HOLD, 2) == "payload_weighing" and held._routine.resume.calls == [(10.05,)]


def test_a_robot_with_no_hands_has_no_payload_and_saves_none():
    subject = Subject("payload", replace(porter(), robot=porter().robot.model_copy(update={"hands": None})))
    now = Given(state_at(), intent=Intent(grasp=Grasp.HOLD))
    assert subject.step(Frame(t_ns=0), now) == () and not now.payload.held
    assert "payload" not in subject.stages.learners()
