"""From the lift to the first step of `porter`, with the σ and the error of that weighing. Seeds from 58000."""

import json
import os
import tempfile
from pathlib import Path

import numpy as np

from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity
from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import load_scenario

FIRST_SEED = int(os.environ.get("FIRST", 58_000))
RUNS = int(os.environ.get("RUNS", 40))
LIFTED_M = 0.001
COM_M = [{"uniform": [-0.04, 0.04]}, {"uniform": [-0.03, 0.03]}, {"uniform": [-0.06, 0.03]}]
SCENARIO = {
    "robot": "porter",
    "speed": 1.0,
    "course": [{"length": 3, "ground": "PAVED"}],
    "payload": {"truth": {"mass": {"uniform": [1, 12]}, "com": COM_M}},
}


def first_step(scenario, seed):
    """Seconds from the load leaving its stand until a foot has left the ground, the weighing, and the true mass."""
    run = Run(load_scenario(scenario, seed=seed), seed)
    soles = [run.world.sites[sole] for sole in SOLES]
    while run.ending is None and not (run.held_ns and run.world.data.site_xpos[soles, 2].max() > LIFTED_M):
        run.tick()
    weighings = [finding for finding in run.findings if isinstance(finding, PayloadIdentity)]
    return run.duration_s - run.held_ns.start / NS_PER_S, weighings, run.load.actual.total_kg


def main():
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder) / "box.yaml"
        scenario.write_text(json.dumps(SCENARIO))
        runs = [first_step(scenario, seed) for seed in range(FIRST_SEED, FIRST_SEED + RUNS)]
    seconds = [each[0] for each in runs]
    print(
        f"Lift to first step: median {np.median(seconds):.2f} s, {min(seconds):.2f} to {max(seconds):.2f} s"
    )
    at_once = sum(weighings[0].verdict is IdentityVerdict.IDENTIFIED for _, weighings, _ in runs)
    print(f"IDENTIFIED by the first weighing: {at_once} of {len(runs)}")
    last = [(weighings[-1], mass_kg) for _, weighings, mass_kg in runs]
    sigma_kg = np.median([found.sigma_mass for found, _ in last])
    sigma_mm = 1e3 * np.median([found.sigma_com for found, _ in last], axis=0)
    covered = sum(abs(found.mass_kg - mass_kg) <= 3 * found.sigma_mass for found, mass_kg in last)
    print(f"Median σ: {sigma_kg:.3f} kg and {sigma_mm.round(1)} mm. 3σ covers the mass in {covered}")
