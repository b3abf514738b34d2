from dataclasses import replace

import pytest

from bench._staged import Given
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.verdict_filer import VerdictFiler
from surefoot.guard.rules.admission import evidence_bounds
from surefoot.guard.setup import Setup


def set_up(depot, trials=None, mode=Mode.SERVICE):
    gates = Gates(depot.robot, depot.site, depot.signed(trials))
    return Setup(depot.robot, depot.site, Policy(), gates.in_force(), mode, None), gates


def filed(stage, now, **views):
    now.findings = []
    for name, view in views.items():
        setattr(now, name, view)
    stage.update(7, now.terrain, now.payload, now.findings)
    return now.findings


def test_a_verdict_is_filed_when_the_ground_or_the_load_changes(depot):
    stage, now = VerdictFiler(set_up(depot)[1]), Given(None)
    here = TerrainView(zone=depot.site.zones[0], here=Footing("pit", GroundClass.SAND, Condition.DRY))
    assert filed(stage, now) == []
    (ground,) = filed(stage, now, terrain=here)
    assert (ground.t_ns, ground.site, ground.missing) == (
        7,
        "depot",
        (),
    ) and "OUTDOOR_FIRM" in ground.modes_admitted
    assert filed(stage, now) == filed(stage, now, terrain=replace(here, speed_mps=1.0)) == []

    box = PayloadView(payload_class=PayloadClass.RIGID, sigma_mass=0.1, offset_m=(0.3, 0.2, 0.9))
    assert len(filed(stage, now, terrain=replace(here), payload=box)) == 1
    _, carry = filed(stage, now, terrain=replace(here), payload=replace(box, mass_kg=9.7))
    assert carry.mass_band == (0, 10) and "mass_from_manifest" in carry.forbid
    (soft,) = filed(VerdictFiler(set_up(depot)[1]), Given(None), terrain=replace(here, stiffness_n_per_m=9e3))
    assert not soft.modes_admitted
    for beyond in ({"mass_kg": 9.71}, {"mass_kg": 5.0, "offset_m": (0.3, 0.3, 0.0)}):
        views = {"terrain": here, "payload": replace(box, **beyond)}
        assert not filed(VerdictFiler(set_up(depot)[1]), Given(None), **views)[1].modes_admitted
    wet = replace(here, here=replace(here.here, condition=Condition.WET))
    assert "slip-onset (WET SAND)" in filed(stage, now, terrain=wet)[0].missing


@pytest.mark.parametrize("mode", Mode)
def test_with_no_walk_in_force_only_service_stops(depot, mode):
    for trials, words in (([], "No walking trial"), ([depot.trials["walk"]], "Evidence is missing: fall")):
        bounds = evidence_bounds(set_up(depot, trials, mode)[0])
        assert [(bound.stop, words in bound.reason) for bound in bounds] == [(True, True)] * (
            mode is Mode.SERVICE
        )


def test_one_refused_trial_does_not_stop_the_rest(depot):
    setup, _ = set_up(depot, [trial for name, trial in depot.trials.items() if name != "slosh"])
    assert setup.admitted.refusals and evidence_bounds(setup) == ()
    (bound,) = evidence_bounds(replace(setup, site=depot.site_with(gravity_mps2=3.71)))
    assert "gravity 9.81" in bound.reason
