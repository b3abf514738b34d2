"""Each carry scenario over twenty seeds: does it end as the rules require?"""

from bench._carries import carry, staged
from surefoot.core.records.payload import ManifestDiscrepancy

FIRST_SEED = 100


def weighed(result):
    return (
        bool(result.identities) and abs(result.identities[0].mass_kg - result.run.load.actual.total_kg) < 0.15
    )


def delivered(result):
    held = result.outcome == "ARRIVED" and result.run.load.whereabouts == "HELD"
    return held and weighed(result) and not result.unweighed_steps


REQUIRED = {
    "mislabelled-box": lambda r: delivered(r) and bool(r.found(ManifestDiscrepancy)),
    "long-box": lambda r: delivered(r) and abs(r.identities[0].com_m[0] - 0.2) < 0.02,
    "water-jug": lambda r: delivered(r) and "SLOSHING" in r.motions and "RIGID" not in r.motions,
    "loose-crate": lambda r: delivered(r) and "SHIFTED" in r.motions and len(r.identities) > 1,
    "slippery-grip": lambda r: r.outcome == "STOPPED" and r.slip_s and r.run.load.whereabouts == "ON_STAND",
    "long-carry": lambda r: delivered(r) and r.rests > 0 and r.hottest_c < 100.0,
}


def main(seeds=20, names=tuple(REQUIRED), first=FIRST_SEED):
    for name in names:
        staging, required, falls, walked, good = staged(name), 0, 0, 0, 0
        for seed in range(first, first + seeds):
            result = carry(staging, seed)
            required += (met := bool(REQUIRED[name](result)))
            falls, walked, good = (
                falls + (result.outcome == "FELL"),
                walked + result.walked,
                good + result.good,
            )
            if not met:
                true_kg = result.run.load.actual.total_kg
                misses = [f"{i.mass_kg - true_kg:+.2f} ± {i.sigma_mass:.2f} kg" for i in result.identities]
                print(f"  seed {seed}: {result.outcome}. {result.run.ending.reason} {misses}", flush=True)
        print(
            f"{name}: {falls} falls (target 0); {required} of {seeds} end as required (target 19 of 20); "
            f"RIGID and HOLDING for {good / max(walked, 1):.1%} of the walk",
            flush=True,
        )
