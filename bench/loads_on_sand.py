"""Users' scenarios across the admitted range: rigid loads of 0 to 12 kg, on dry sand of 10 to 45 kN/m."""

import itertools

from bench._seeds import SEEDS, finished, outcomes, staged


def main() -> None:
    seeds = itertools.count(SEEDS[0])
    for name, lead_in in (
        ("from paving", [{"length": 1.5, "ground": "PAVED"}]),
        ("starting on the sand", []),
    ):
        runs = []
        for mass, stiffness in itertools.product((0.0, 1.0, 6.0, 12.0), (10e3, 22e3, 45e3)):
            sand = {"length": 1.5, "ground": "SAND", "truth": {"stiffness": stiffness, "friction": 0.4}}
            runs.append(
                finished(staged(course=[*lead_in, sand], payload={"truth": {"mass": mass}}), next(seeds))
            )
            if runs[-1].ending.outcome != "ARRIVED":
                print(f"    that was {mass} kg on {stiffness:.0f} N/m, {name}")
        print(f"{name}: {outcomes(runs)} (target: all ARRIVED)", flush=True)
