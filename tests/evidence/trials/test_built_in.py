"""The evidence that ships: that it is what its tables give, and that it is the present controller's."""

import shutil

import pytest

from bench import _controller_identity as controller_identity
from bench._controller_identity import present_gains, recorded_gains, reference_digest
from bench.admission import removals
from surefoot.core.evidence.admitted import WalkTrial, load_admitted
from surefoot.core.files.description import BUILTIN, builtin_names
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.evidence.trials import bring_up
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.scope import scopes_of
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from surefoot.sim.scenarios.scenario import load_scenario

PORTER, YARD = load_robot("porter"), load_site("yard")


def test_the_evidence_is_for_the_controller_as_it_is():
    assert present_gains() == recorded_gains(), (
        "The gains have changed. Run `make evidence`, with STEPS=rekey if no simulated run differs."
    )
    assert PORTER.controller.digest == reference_digest()


@pytest.mark.parametrize(
    ("files", "same"),
    [
        ({"walk": '# Why.\nGAIN: float = -2\n"""More."""\nA, B = 0.5, (1, 2)'}, True),
        ({"moved/gains": "GAIN = -2.0\nA = 0.5", "walk": "B = (1, 2)"}, True),
        ({"walk": "RENAMED = -2.0\nA, B = 0.5, (1, 2)"}, True),
        ({"walk": "GAIN = -2.0\nA, B = 0.5, (1, 2)\nROWS = 14", "run": "GAIN = 7.0"}, False),
        ({"walk": "GAIN = -2.0\nA, B = 0.5, (1, 2)\nTWIN = 0.5"}, False),
        ({"walk": "GAIN = -2.0\nA, B = 0.5, (1, 2)\nclass Gait:\n    duty: float = 0.6"}, False),
        ({"walk": "GAIN = 2.0\nA, B = 0.5, (1, 2)", "run": "GAIN = -2.0"}, False),
        ({"walk": "GAIN = -2.0\nA, B = 0.5, (2, 1)"}, False),
        ({"walk": "A, B = 0.5, (1, 2)", "moved": "GAIN = -3.0\nOTHER = -2.0"}, False),
        ({"walk": "A, B = 0.5, (1, 2)"}, False),
    ],
)
def test_only_a_changed_gain_changes_the_identity(tmp_path, monkeypatch, files, same):
    recorded = {"walk.GAIN": [-2.0], "walk.A": [0.5], "walk.B": [1.0, 2.0]}
    monkeypatch.setattr(controller_identity, "recorded_gains", lambda: recorded)
    (tmp_path / "moved").mkdir()
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    own = {name: gain for name, gain in present_gains(tmp_path).items() if not name.startswith("route.")}
    assert (own == recorded) is same


def test_the_admitted_set_is_what_its_tables_give(surefoot, tmp_path, monkeypatch):
    shutil.copytree(BUILTIN / "trials" / "yard", tmp_path / "yard")
    # `porter` has no hold, so no load can leave one.
    rigs = dict.fromkeys(bring_up.RIGS, lambda _: pytest.fail("Run `make evidence`.")) | {
        "load-loss": lambda _: []
    }
    monkeypatch.setattr(bring_up, "RIGS", rigs)
    made = surefoot("trials", "simulate", "--reuse", "--out", tmp_path, "--json").json["admitted"]
    admitted = load_admitted("yard")
    assert load_admitted(made) == admitted and {each.origin for each in admitted.records} == {"simulated"}


def test_it_passes_the_gates_whole_and_never_admits_a_real_robot():
    admitted = load_admitted("yard")
    kept = in_force(PORTER, YARD, admitted)
    assert kept.model_copy(update={"drops": admitted.drops}) == admitted
    assert [drop.mass_band_kg for drop in kept.drops] == [(0, 12)]
    assert not in_force(PORTER.model_copy(update={"simulated": False}), YARD, admitted).records


def test_every_required_record_is_missed_by_name():
    results = [any(scopes_of(record)[0].covers(need) for need in lacking) for record, lacking in removals()]
    assert len(results) > 60 and all(results)


@pytest.mark.parametrize(("ground", "stiffness"), [("PAVED", None), ("SAND", 8500.0), ("SAND", 45e3)])
@pytest.mark.parametrize("mass_kg", [0.1, 12.4])
def test_it_covers_rigid_loads_on_dry_paving_and_sand(ground, stiffness, mass_kg):
    load = Load(PayloadClass.RIGID, mass_kg, 0.55)
    assert isinstance(
        pick_walk_trial(load_admitted("yard"), GroundClass(ground), Condition.DRY, stiffness, load), WalkTrial
    )


def test_it_covers_the_course_of_every_built_in_scenario():
    for name in builtin_names("scenarios"):
        staging = load_scenario(name)
        for zone in staging.site.zones if staging.site.name == "yard" else ():
            going = {"slope_deg": zone.slope_deg, "step_m": zone.step_m}
            assert isinstance(
                pick_walk_trial(staging.admitted, zone.ground, zone.condition, **going), WalkTrial
            ), name
