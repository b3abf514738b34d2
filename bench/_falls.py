"""Seeded shoves and slips."""

import numpy as np

from surefoot.sim.scenario import Scenario, Staging, stage

_GROUNDS = (
    {"ground": "PAVED"},
    {"ground": "PAVED"},
    {"ground": "SAND"},
    {"ground": "PAVED", "condition": "FROZEN"},
)


def mishap(seed: int) -> Staging:
    """Four seeds in five are a shove from any side; the fifth is black ice that nothing warns of."""
    random = np.random.default_rng([seed, 4])
    scenario = {"robot": "porter", "time_limit": 6.0}
    if seed % 5 == 4:
        slick = {"at": random.uniform(0.8, 1.4), "length": 3.0, "friction": random.uniform(0.02, 0.08)}
        scenario |= {"speed": random.uniform(0.7, 1.0), "time_limit": 7.0}
        scenario["course"] = [{"length": 6.0, "ground": "PAVED", "truth": {"slicks": [slick]}}]
    else:
        scenario |= {"speed": random.uniform(0.1, 1.0), "course": [{"length": 6.0, **_GROUNDS[seed % 5]}]}
        scenario["shoves"] = [{"at_s": random.uniform(1.5, 3.0), "impulse": random.uniform(15.0, 150.0)}]
    return stage(Scenario.model_validate(scenario))
