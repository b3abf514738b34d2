"""The demo's scenario over 20 seeds."""

from bench._seeds import SEEDS, finished, outcomes
from surefoot.core.records.payload import LoadedModel, ManifestDiscrepancy, PayloadIdentity
from surefoot.sim.scenarios.scenario import load_scenario


def main() -> None:
    staging = load_scenario("crossing")
    true_kg = staging.scenario.payload.truth.mass
    runs = [finished(staging, seed) for seed in SEEDS]

    def found(run, kind):
        return [each for each in run.findings if isinstance(each, kind)]

    weighed = [found(run, PayloadIdentity)[-1].mass_kg for run in runs]
    modelled = [
        sum(share.mass_kg for share in model.shares)
        for run in runs
        for model in found(run, LoadedModel)
        if model.blend >= 1.0 and model.shares
    ]
    print(f"{outcomes(runs)} (target: all ARRIVED)")
    print(f"worst error of the box's mass: {max(abs(kg - true_kg) for kg in weighed):.3f} kg (target: 0.15)")
    print(
        f"manifest filed in {sum(bool(found(run, ManifestDiscrepancy)) for run in runs)} of {len(runs)} runs"
    )
    print(f"modelled mass: {min(modelled):.2f} to {max(modelled):.2f} kg; the manifest says 8")
