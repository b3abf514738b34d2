"""outdoor-carry on fresh seeds: 300 runs of measured, and 100 each of label and slow."""

from bench._campaigns import FRESH_SEED, outdoor_carry
from surefoot.sim.scenarios.scenario import load_scenario


def main() -> None:
    own = outdoor_carry(300, seed=FRESH_SEED, strategies=["measured"]).strategies["measured"]
    paired = outdoor_carry(100, seed=FRESH_SEED, strategies=["measured", "label", "slow"]).strategies
    label, slow = paired["label"], paired["slow"]
    print(f"falls under measured: {own.falls} of {own.judged} (target: 1%, and a tenth of label's rate)")
    print(f"falls under label: {label.falls} of {label.judged}")
    ratio = paired["measured"].mean_speed_mps / slow.mean_speed_mps
    print(f"mean speed over slow's, on the same seeds: {ratio:.2f} (target: 1.5)")
    if load_scenario("outdoor-carry").scenario.baselines.slow_mps is None:
        print("slow has no searched speed: run the part campaign_slow, and write its answer in the scenario")
    print(f"passable courses ARRIVED: {own.passable_arrived} of {own.passable} (target: 90%)")
    print(
        f"violations: {own.separation_violations} of separation, {own.release_violations} of release (target: 0)"
    )
