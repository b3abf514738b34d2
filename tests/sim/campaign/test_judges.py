import pytest

from surefoot.core.frame import Grasp
from surefoot.sim.campaign.passable import passable
from surefoot.sim.campaign.releases import ReleaseJudge
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.world.crowd import CrowdTruth, PersonTruth
from tests.scenes import scene

PAVED = {"length": 3, "ground": "PAVED"}
SAND = {"length": 3, "ground": "SAND"}
BOX = {"truth": {"mass": 8}}


@pytest.mark.parametrize(
    ("segment", "payload", "expected"),
    [
        (SAND | {"label": "SNOW"}, BOX | {"manifest": {"mass": 40}}, True),
        (SAND, {"truth": {"mass": 40}, "manifest": {"mass": 8}}, False),
        (SAND | {"truth": {"stiffness": 2000}}, None, False),
        (PAVED | {"truth": {"slicks": [{"at": 1, "length": 1, "friction": 0.02}]}}, None, True),
        (PAVED | {"truth": {"condition": "FROZEN"}}, None, True),
        (PAVED | {"truth": {"condition": "FROZEN"}}, BOX, True),
        (SAND | {"truth": {"condition": "FROZEN"}}, BOX, False),
    ],
)
def test_only_the_truth_decides_what_is_passable(segment, payload, expected):
    assert passable(scene([segment], payload=payload).staging) is expected


@pytest.mark.parametrize(
    ("allowed", "truth", "person_m", "grasp", "wrong"),
    [
        (True, {}, 3.0, Grasp.RELEASE, ""),
        (False, {}, 3.0, Grasp.HOLD, ""),
        (False, {}, 3.0, Grasp.RELEASE, "no zone allows"),
        (True, {}, 0.6, Grasp.RELEASE, "someone's way"),
        (True, {"liquid": {"fill": 0.2}}, 3.0, Grasp.RELEASE, "LIQUID"),
    ],
)
def test_a_load_that_is_let_go_from_its_stand(allowed, truth, person_m, grasp, wrong):
    run, judge = (
        scene([PAVED | {"drop_allowed": allowed}], payload={"truth": {"mass": 3, **truth}}),
        ReleaseJudge(),
    )
    run.load.whereabouts, run.world.grasp = Whereabouts.DROPPED, grasp
    run.crowd.history.append(CrowdTruth(0, (0, 0), (0, 0), (PersonTruth((person_m, 0.0), (0, 0), True),)))
    judge.watch(run)
    assert wrong in judge.violation(run) if wrong else not judge.violation(run)
