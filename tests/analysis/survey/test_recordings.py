"""Other people's recordings, through `survey`."""

import pytest

from bench import _foot_recordings as recordings
from surefoot.commands._survey import survey
from surefoot.core.records.feet import Grip, PatchClass

TRIALS = ("1_plate60", "2_plate60", "4_plate100", "5_plate100", "7_plate80", "8_plate80")


def slips(found):
    return [step for step in found.steps if step.slip.verdict is Grip.SLIP]


@pytest.mark.parametrize("trial", TRIALS)
def test_a_plate_in_real_sand(data, tmp_path, trial):
    table, secant = recordings.sand_plate(data / "sand-plate" / f"trial{trial}mm.csv", tmp_path)
    (step,) = survey(table, out=None).steps
    assert step.patch.class_ is PatchClass.COMPLIANT and step.sinkage.tags == ()
    assert step.patch.k_n_per_m == pytest.approx(secant, rel=0.1)


@pytest.mark.parametrize("velocities", [False, True])
def test_talos_steps_and_never_slips(data, tmp_path, velocities):
    found = survey(recordings.talos(data, tmp_path, velocities), out=None)
    assert 34 <= len(found.steps) <= 42 and not slips(found)
    assert [bound.mu_live_ceiling for bound in found.traction] == [float("inf")]
    assert ("relative_motion" in {problem.kind for problem in found.problems}) is velocities


def test_atlas_slips_at_the_friction_of_its_floor(data, tmp_path):
    found = survey(recordings.atlas(data, tmp_path)[0], out=None)
    assert len(slips(found)) == len(found.steps) == 5
    assert [step.slip.mu_utilized for step in found.steps] == pytest.approx(
        [0.1, 0.03, 0.03, 0.03, 0.1], abs=0.01
    )


def test_go1_slips_more_on_its_slippery_floor(data, tmp_path):
    normal, slippery = (
        slips(survey(recordings.go1(data, tmp_path, f"{floor}_surface", aligned=False), out=None))
        for floor in ("normal", "slippery")
    )
    assert len(slippery) > len(normal) == 0


def test_icub_walks_on_a_firm_floor(data):
    found = survey(data / "foot-icub" / "walking.mat", map=recordings.MAPS / "foot-icub.yaml", out=None)
    assert len(found.steps) == 6 and not slips(found)
    assert sum(step.patch.class_ is PatchClass.FIRM for step in found.steps) >= 0.8 * 6
