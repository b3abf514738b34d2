"""The grasp observer on good carries, and on real slip."""

import numpy as np

from bench._carries import carry, staged


def good_carries(seeds):
    shares, walked, good = [], 0, 0
    for seed in seeds:
        random = np.random.default_rng(seed)
        truth = {"mass": random.uniform(0.5, 12.0), "com": random.uniform(-0.02, 0.02, 3).tolist()}
        result = carry(staged(course=[{"length": 10.0, "ground": "PAVED"}], payload={"truth": truth}), seed)
        if result.outcome != "ARRIVED":
            print(f"  seed {seed}, {truth['mass']:.1f} kg: {result.outcome}. {result.run.ending.reason}")
        shares.append(result.good / max(result.walked, 1))
        walked, good = walked + result.walked, good + result.good
    print(
        f"{len(shares)} good carries of 0.5-12 kg over 10 m: RIGID and HOLDING for {good / walked:.1%} "
        f"of the walk (target 90%); median {np.median(shares):.1%}, worst {min(shares):.1%}",
        flush=True,
    )


def real_slips(seeds):
    delays_ms = []
    for seed in seeds:
        random = np.random.default_rng(seed)
        slick = {"after": 0.3, "friction": random.uniform(0.08, 0.25), "over": random.uniform(0.05, 2.0)}
        staging = staged(payload={"truth": {"mass": random.uniform(3.0, 12.0), "slick": slick}})
        result = carry(staging, seed, until=lambda r: r.slip_s and r.run.duration_s > r.slip_s + 1.5)
        if result.slip_s:
            delays_ms.append(1e3 * (result.last_holding_s - result.slip_s))
    print(
        f"{len(delays_ms)} real slips: the last HOLDING came at worst {max(delays_ms):.0f} ms after the load "
        f"had slid 0.2 mm (target 100 ms); median {np.median(delays_ms):.0f} ms",
        flush=True,
    )


def main(runs=12, first=100):
    good_carries(range(first, first + runs))
    real_slips(range(first, first + runs))
