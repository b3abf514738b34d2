"""Ten metres on the estimated state, on firm ground and on sand."""

import numpy as np

from bench._seeds import SEEDS, finished, outcomes, staged

CASES = (
    # At speed the controller walks 5% under its command.
    ("firm ground", 0.95, {"ground": "PAVED"}),
    ("20 kN/m sand", 0.3, {"ground": "SAND", "truth": {"stiffness": 20000}}),
)


def main() -> None:
    for name, speed, ground in CASES:
        staging, runs, speeds = staged(speed=speed, course=[{"length": 10.0, **ground}]), [], []
        for seed in SEEDS:
            path = []
            runs.append(finished(staging, seed, lambda run, path=path: path.append(run.world.data.qpos[0])))
            ticks = sum(2.0 < x < 8.0 for x in path)
            speeds.append(6.0 / (0.002 * ticks) if ticks else 0.0)
        slide_mm = 1e3 * max(run.max_slide_m for run in runs)
        print(
            f"{name}, asked for {speed} m/s: {outcomes(runs)} (target: no fall); from 2 to 8 m, median "
            f"{np.median(speeds):.2f} m/s and least {min(speeds):.2f}; longest slide {slide_mm:.1f} mm",
            flush=True,
        )
