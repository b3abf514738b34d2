"""`survey` on other people's recordings. Set SUREFOOT_DATA to their folder."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import _foot_recordings as recordings
from surefoot.analysis.survey.calibration import calibrate
from surefoot.analysis.survey.table_rows import TableRows
from surefoot.analysis.survey.table_survey import StepCollector
from surefoot.commands._survey import Survey, survey
from surefoot.core.kinds import Side
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import Grip, PatchClass
from surefoot.core.units import DEFAULT_GRAVITY_MPS2
from surefoot.guard.feet.foot import Foot
from surefoot.guard.feet.sole_rows import FZ
from surefoot.logs.mapping.log import open_log


def _slips(found: Survey) -> str:
    return (
        f"SLIP in {sum(step.slip.verdict is Grip.SLIP for step in found.steps)} of {len(found.steps)} steps"
    )


def _agreement(table: Path, stable: np.ndarray) -> None:
    """Sample by sample, under load: STICK against the makers' label of a stable contact."""
    log, policy = open_log(table), FeetPolicy()
    found = calibrate(log, "left_", DEFAULT_GRAVITY_MPS2)
    rows = np.concatenate(list(TableRows(found, policy, found.weight_n, DEFAULT_GRAVITY_MPS2).read(log)))
    foot, grips = Foot(Side.LEFT, policy, None, found.weight_n, StepCollector(policy)), []
    for index in range(len(rows)):
        foot.feed(rows[index : index + 1])
        grips.append(foot.slip.latest if foot.in_stance else None)
    judged = np.array([grip is not None for grip in grips])
    judged &= rows[:, FZ] >= policy.contact.loaded_share * found.weight_n
    said = {grip: judged & np.array([one is grip for one in grips]) for grip in Grip}
    agreed = np.mean((said[Grip.STICK] == stable)[judged])
    print(f"  {judged.sum()} loaded samples: STICK agrees with 'stable' in {agreed:.0%}")
    for grip, where in said.items():
        print(f"    {grip:<8}{np.sum(where & stable):>6} stable {np.sum(where & ~stable):>6} unstable")


def main() -> None:
    if not (given := os.environ.get("SUREFOOT_DATA")):
        sys.exit("Set SUREFOOT_DATA to the folder of real recordings.")
    data = Path(given)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for trial in sorted(data.glob("sand-plate/trial*.csv")):
            table, secant = recordings.sand_plate(trial, folder)
            (step,) = survey(table, out=None).steps
            k = step.patch.k_n_per_m
            print(
                f"{trial.stem}: {step.patch.class_}, {k:.0f} N/m, {k / secant - 1:+.1%} (target: within 25%)"
            )
        for velocities in (False, True):
            found = survey(recordings.talos(data, folder, velocities), out=None)
            ceiling = found.traction[0].mu_live_ceiling
            print(
                f"TALOS{', with velocities' * velocities}: {_slips(found)}, ceiling {ceiling} (target: none)"
            )
        table, stable = recordings.atlas(data, folder)
        found = survey(table, out=None)
        onsets = ", ".join(f"{step.slip.mu_utilized:.3f}" for step in found.steps)
        print(f"ATLAS (simulated by its makers): {_slips(found)} (target: 80%), at μ = {onsets}")
        _agreement(table, stable)
        for aligned in (False, True):
            for floor in ("normal_surface", "slippery_surface"):
                found = survey(recordings.go1(data, folder, floor, aligned), out=None)
                print(f"Go1, {floor}, {'aligned' if aligned else 'nominal'} clocks: {_slips(found)}")
    found = survey(data / "foot-icub" / "walking.mat", map=recordings.MAPS / "foot-icub.yaml", out=None)
    firm = sum(step.patch.class_ is PatchClass.FIRM for step in found.steps)
    print(f"iCub: {firm} FIRM (target: 80%), {_slips(found)} (target: none)")


if __name__ == "__main__":
    main()
