"""The water jug at the guard's cadence, against the same walk in step with its slosh."""

import numpy as np

from bench._carries import at_cadence, carry, staged
from surefoot.guard.payload.motion.slosh import cylinder_slosh_hz


def pair(seed, length_m=4.0):
    """The guard's run, then one that believes the jug rigid and steps at its first mode."""
    course = [{"length": length_m, "ground": "PAVED"}]
    staging = staged("water-jug", speed=0.5, course=course)
    truth = staging.scenario.payload.truth
    hertz = cylinder_slosh_hz(truth.size[0] / 2, truth.liquid.fill * truth.size[2], staging.site.gravity_mps2)
    return carry(staging, seed), carry(at_cadence(staging, hertz), seed, "label")


def main(seeds=5, first=100):
    forces = np.array([[result.slosh_rms_n for result in pair(seed)] for seed in range(first, first + seeds)])
    ratios = forces[:, 0] / forces[:, 1]
    print(
        f"water-jug at 0.5 m/s, {seeds} seeds: slosh force {forces[:, 0].mean():.1f} N rms, against "
        f"{forces[:, 1].mean():.1f} N at resonance; "
        f"ratio {ratios.mean():.2f}, worst {ratios.max():.2f} (target 0.5)"
    )
