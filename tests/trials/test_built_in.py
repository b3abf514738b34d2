"""The evidence that ships: that it is what its tables give, and that it is the present controller's."""

import shutil
from pathlib import Path

import pytest

from bench.admission import removals
from surefoot import locomotion
from surefoot.admission.gates import in_force
from surefoot.admission.scope import scopes_of
from surefoot.balance.trials import Load, pick_walk_trial
from surefoot.core.description import BUILTIN, builtin_names
from surefoot.core.evidence import WalkTrial, load_admitted
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.sim.scenario import load_scenario
from surefoot.trials import bring_up
from surefoot.trials.controller_identity import reference_digest

PORTER, YARD = load_robot("porter"), load_site("yard")


def test_the_evidence_is_for_the_controller_as_it_is():
    assert PORTER.controller.digest == reference_digest(), "The gains have changed. Run `make evidence`."


def test_a_gain_changes_the_identity_and_a_comment_does_not(tmp_path):
    folder = shutil.copytree(
        Path(locomotion.__file__).parent, tmp_path / "copy", ignore=shutil.ignore_patterns("__*__")
    )
    digests = set()
    for name, text in (
        ("a", "GAIN = -2.0"),
        ("b", '# Why.\nGAIN: float = -2\n"""More."""'),
        ("c", "GAIN = 2.0"),
    ):
        (folder / f"{name}.py").write_text(text)
        digests.add(reference_digest(folder))
        (folder / f"{name}.py").unlink()
    assert len(digests) == 2 and reference_digest(folder) == reference_digest()


def test_the_admitted_set_is_what_its_tables_give(surefoot, tmp_path, monkeypatch):
    shutil.copytree(BUILTIN / "trials" / "yard", tmp_path / "yard")
    monkeypatch.setattr(
        bring_up, "RIGS", dict.fromkeys(bring_up.RIGS, lambda _: pytest.fail("Run `make evidence`."))
    )
    made = surefoot("trials", "simulate", "--reuse", "--out", tmp_path, "--json").json["admitted"]
    admitted = load_admitted("yard")
    assert load_admitted(made) == admitted and {each.origin for each in admitted.records} == {"simulated"}


def test_it_passes_the_gates_whole_and_never_admits_a_real_robot():
    admitted = load_admitted("yard")
    assert in_force(PORTER, YARD, admitted) == admitted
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
        for zone in staging.site.zones:
            going = {"slope_deg": zone.slope_deg, "step_m": zone.step_m}
            assert isinstance(
                pick_walk_trial(staging.admitted, zone.ground, zone.condition, **going), WalkTrial
            ), name
