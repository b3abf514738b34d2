"""Unitree's policy for ten minutes on a dry floor, guarded and not."""

import math
from collections import Counter

from bench._foot_trials import paired
from bench._g1_policy import g1
from surefoot.core.records.feet import TractionBound
from surefoot.sim.world.world import TICK_NS

SEED, SPEED_MPS, DURATION_S = 5000, 0.8, 600.0
SETTLING_S = 0.25


def guarded_walk(robot, seed, duration_s):
    run = robot.run([{"length": 1000.0}], SPEED_MPS, seed, time_limit=duration_s)
    slowed, stopped = Counter(), Counter()

    def watch(run):
        limits = run.limits
        if run.world.t_ns % 60_000_000_000 == 0:
            print(f"    {run.duration_s:.0f} s, {run.referee.distance_m:.0f} m", flush=True)
        if limits.forward_mps < SPEED_MPS and run.duration_s > SETTLING_S:
            (slowed if limits.forward_mps else stopped)[limits.binding["forward_mps"]] += TICK_NS / 1e9

    run.finish(watch=watch)
    steps = [trial.step for trial in paired("paving", run.stances.finished, run.findings)]
    ceiling = min(found.mu_live_ceiling for found in run.findings if isinstance(found, TractionBound))
    print(f"guarded, simulated: {run.referee.distance_m:.1f} m. {run.ending.reason}")
    print(
        f"  friction ceiling {ceiling} (target inf); stopped by {dict(stopped) or 'nothing'} (target nothing)"
    )
    state, true_m = run.limiter.state, run.world.data.subtree_com[run.world.base]
    off_m = math.dist(state.com_m[:2], true_m[:2])
    print(f"  its position is {off_m:.1f} m out, with a σ of {state.sigma_position_m:.1f} m")
    print("  slowed by", ", ".join(f"{name} for {time_s:.1f} s" for name, time_s in slowed.items()))
    for verdicts in ([step.slip.verdict for step in steps], [step.patch.class_ for step in steps]):
        print(f"  {len(steps)} steps: {dict(Counter(map(str, verdicts)))}", flush=True)
    return run


def main():
    with g1() as robot:
        if robot:
            robot.admit()
            guarded_m = guarded_walk(robot, SEED, DURATION_S).referee.distance_m
            free = robot.run([{"length": 1000.0}], SPEED_MPS, SEED, "none", time_limit=DURATION_S)
            free.finish()
            free_m = free.referee.distance_m
            print(f"unguarded: {free_m:.1f} m. Guarded is {guarded_m / free_m:.1%} of it (target 90%)")
