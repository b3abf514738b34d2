"""Each ground scenario over 20 seeds."""

import numpy as np

from bench._seeds import SEEDS, finished, outcomes
from surefoot.sim.scenarios.scenario import load_scenario

SCENARIOS = ("sand", "mud", "lawn", "snow", "wet-leaf", "black-ice", "rain", "slope", "stairs")


def main() -> None:
    for name in SCENARIOS:
        staging = load_scenario(name)
        runs = [finished(staging, seed) for seed in SEEDS]
        speed = np.median([run.referee.distance_m / run.duration_s for run in runs])
        slide_mm = 1e3 * np.median([run.max_slide_m for run in runs])
        print(
            f"{name}: {outcomes(runs)} (target: 19 ARRIVED); medians: {speed:.2f} m/s, longest slide {slide_mm:.1f} mm",
            flush=True,
        )
