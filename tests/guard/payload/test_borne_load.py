"""A G1 on FALCON's policy, with loads that nobody announces. Masses and times are the simulator's."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bench._g1_policy import G1, ONNX_EXAMPLE
from bench._totes import first_weighing, standing
from surefoot import Guard
from surefoot.core.errors import InputError
from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.core.records.carry import GraspHold, HoldVerdict
from surefoot.core.records.payload import IdentityVerdict, LoadMotion, ManifestDiscrepancy, PayloadIdentity
from surefoot.core.robot.hold import Hold, HoldKind
from surefoot.evidence.trials.rigs.hands import loss_latency_s
from surefoot.guard.payload.borne.margins import margin_of

pytestmark = pytest.mark.xdist_group("borne")
FOREARMS = (ONNX_EXAMPLE / "hold.yaml").read_text()
RACK = """hold:
  kind: STRAPPED
  left: {body: torso_link, position_m: [-0.2, 0.1, 0.2]}
  right: {body: torso_link, position_m: [-0.2, -0.1, 0.2]}
"""
PUT = {"at_s": 3.0, "action": "PUT"}


@pytest.fixture(scope="module")
def holding(data, tmp_path_factory):
    robot = G1(data, tmp_path_factory.mktemp("g1"), "falcon")
    bare = (robot.folder / "g1.yaml").read_text()

    def with_hold(hold=FOREARMS):
        (robot.folder / "g1.yaml").write_text(bare + hold)
        return robot

    return with_hold


def until(run, t_s):
    while run.duration_s < t_s:
        run.tick()
    return run


def test_a_tote_is_weighed_added_to_and_taken_off_without_a_word(holding):
    handling = [PUT, {"at_s": 6.0, "action": "ADD", "mass": 1.0}, {"at_s": 9.5, "action": "TAKE"}]
    run = standing(holding(), {"truth": {"mass": 2.0}, "manifest": {"mass": 0.5}, "handling": handling}, 1)
    assert not until(run, 3.0).limits.stop
    assert until(run, 4.5).limits.binding["stop"] == "payload_weighing"
    assert not until(run, 6.0).limits.identify_again
    assert until(run, 7.5).limits.identify_again
    until(run, 9.5)
    weighed = [each for each in run.findings if isinstance(each, PayloadIdentity)]
    assert [each.verdict for each in weighed] == [IdentityVerdict.IDENTIFIED] * 2
    for found, true_kg in zip(weighed, (2.0, 3.0), strict=True):
        assert abs(found.mass_kg - true_kg) < 3 * found.sigma_mass < 0.7
    assert run.limiter.state.mass_kg == pytest.approx(
        run.limiter._setup.body.empty_mass_kg + weighed[1].mass_kg
    )
    assert sum(isinstance(each, ManifestDiscrepancy) for each in run.findings) == 2
    assert {each.verdict for each in run.findings if isinstance(each, LoadMotion)} == {"UNKNOWN"}
    assert until(run, 11.0).limits.loaded_model.status == "EMPTY" and not run.limits.stop
    assert all(each.verdict is HoldVerdict.HOLDING for each in run.findings if isinstance(each, GraspHold))


def test_a_tote_that_slides_off_holds_the_robot_across_a_restart_until_the_walk_is_ended(holding):
    run = standing(
        holding(), {"truth": {"mass": 2.5}, "handling": [PUT, {"at_s": 6.0, "action": "SLIDE"}]}, 2
    )
    assert loss_latency_s(run) <= 0.2
    assert until(run, run.duration_s + 0.2).limits.binding["stop"] == "grasp"
    assert run.limits.loaded_model.shares == ()
    staging = run.staging
    again = Guard(staging.robot, staging.site, mode="shadow")
    again.restore(run.limiter.snapshot())
    for _ in range(500):
        run.tick()
        limits = again.step(run.frame)
    assert limits.speed_bounds["grasp"] == 0
    act = OperatorSample(run.frame.t_ns, OperatorAction.END_WALK)
    for _ in range(100):
        run.tick()
        limits = again.step(replace(run.frame, operator=act))
    assert "grasp" not in limits.speed_bounds


def test_a_restart_under_load_keeps_the_tare_and_weighs_again(holding):
    run = until(standing(holding(), {"truth": {"mass": 3.0}, "handling": [PUT]}, 3), 5.8)
    again = Guard(run.staging.robot, run.staging.site, mode="shadow")
    again.restore(run.limiter.snapshot())
    run.limiter = again
    assert until(run, 6.0).limits.identify_again and run.limits.loaded_model.status == "STALE"
    found = until(run, 9.0).limits.loaded_model.payload_body
    assert run.limits.loaded_model.status == "LIVE" and abs(found.mass_kg - 3.0) < 3 * found.sigma_mass < 0.9


@pytest.mark.parametrize(
    ("hold", "truth", "most_sigma_kg"),
    [
        (FOREARMS.replace("FOREARMS", "HANDLES"), {}, 0.6),
        (FOREARMS.replace("FOREARMS", "HUG"), {"size": [0.3, 0.38, 0.26], "friction": 1.0}, 0.8),
        (RACK, {}, 1.5),
    ],
    ids=["handles", "hug", "strapped"],
)
def test_other_holds_weigh_honestly(holding, hold, truth, most_sigma_kg):
    run = standing(holding(hold), {"truth": {"mass": 2.0, **truth}, "handling": [PUT]}, 4)
    found, _ = first_weighing(run)
    assert abs(found.mass_kg - 2.0) < 3 * found.sigma_mass and found.sigma_mass < most_sigma_kg
    assert until(run, run.duration_s + 0.5).load.whereabouts == "HELD"


def test_mistakes_in_a_hold_are_named(holding):
    tote = {"truth": {"mass": 1}}
    with pytest.raises(InputError, match=r"no joint is called '\*_elbo'"):
        standing(holding(FOREARMS.replace("*_elbow_*", "*_elbo")), tote, 0)
    with pytest.raises(InputError, match="takes no target for waist_pitch_joint"):
        standing(holding(FOREARMS.replace("*_elbow_*", "waist_pitch_*")), tote, 0)
    with pytest.raises(InputError, match="no joint lies between"):
        standing(holding(RACK.replace("torso_link", "pelvis")), tote, 0)
    with pytest.raises(InputError, match="under 'hold'"):
        standing(holding(""), tote, 0)


def margin(kind, tilt_rad=0.0, centre_m=(0.0, 0.0, 0.05), squeeze_n=(0.0, 0.0)):
    hold = Hold(kind=kind, left={"body": "a"}, right={"body": "b"}, friction=0.5, length_m=0.2)
    pull = tuple(10.0 * np.array([math.sin(tilt_rad), 0.0, -math.cos(tilt_rad)]))
    return margin_of(hold, 2.0, centre_m, pull, squeeze_n)


def test_each_hold_runs_out_of_margin_where_statics_says():
    for kind in (HoldKind.FOREARMS, HoldKind.RACK, HoldKind.HANDLES):
        assert margin(kind).spare_mps2 == pytest.approx(5.0)
        assert margin(kind, math.atan(0.5)).spare_n == pytest.approx(0.0, abs=1e-9)
    # A centre 0.2 m up and 0.05 m short of the end tips at a slope of 1 in 4.
    tall = (0.05, 0.0, 0.2)
    assert margin(HoldKind.FOREARMS, math.atan(0.25), tall).spare_n == pytest.approx(0.0, abs=1e-9)
    assert "tipping" in margin(HoldKind.FOREARMS, 0.3, tall).trouble
    assert margin(HoldKind.HUG, squeeze_n=(20.0, 0.0)).spare_n == pytest.approx(0.0)
    assert margin(HoldKind.HUG, squeeze_n=(25.0, 0.0)).spare_mps2 == pytest.approx(7.5)
    assert margin(HoldKind.STRAPPED, 1.5).spare_n == math.inf
