"""Other people's robots: the real iCub walk, and a simulated G1 with no force sensor."""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from bench import _recordings as made
from bench._own_robot import EXAMPLES, as_low_state_bag, body_columns, by_ground, scenario, true_x_m
from surefoot.commands._check import check
from surefoot.commands._simulate import simulate
from surefoot.commands._survey import survey

SEEDS = (201, 202, 203)


def tally(words):
    return ", ".join(f"{count} {word}" for word, count in Counter(map(str, words)).most_common()) or "none"


def show_survey(title, steps, log, start_s=0.0):
    paving, sand = by_ground(steps, log, start_s)
    slips = tally(step.slip.verdict for step in steps)
    print(f"  {title}: paving {tally(paving)}; sand {tally(sand)}; slip {slips}", flush=True)


def icub(data):
    folder = data / "foot-icub"
    steps = survey(
        folder / "walking.mat", map=EXAMPLES / "maps/foot-icub.yaml", robot=folder / "model.urdf", out=None
    ).steps
    print(
        f"iCub, real: {len(steps)} steps; {tally(step.patch.class_ for step in steps)} (target 80% FIRM);",
        end=" ",
    )
    print(f"{tally(step.slip.verdict for step in steps)} (target no SLIP)")


def g1_walk(model, folder, seed, recorded):
    run = simulate(scenario("walk", model, folder), seed=seed, out=folder)
    t_s, x_m = true_x_m(run.log)
    speed = 1.5 / (t_s[(x_m > 2.0).argmax()] - t_s[(x_m > 0.5).argmax()]) if x_m.max() > 2 else np.nan
    print(f"G1, simulated, seed {seed}: {run.outcome}, {speed:.2f} m/s on paving (target 0.4),", end=" ")
    print(f"longest true slide {run.max_slide_m * 1e3:.1f} mm")
    show_survey("its run log", survey(run.log, out=None).steps, run.log)
    if recorded:
        columns = body_columns(run.log)
        bag, table = (
            as_low_state_bag(columns, folder / "lowstate"),
            made.write_table(folder / "body.csv", columns, 8),
        )
        for title, log, start_s in (("a LowState bag", bag, made.START_NS / 1e9), ("a table", table, 0.0)):
            verdict = check(log, robot=model, out=folder).verdict
            show_survey(
                f"as {title}, check {verdict}", survey(log, robot=model, out=None).steps, run.log, start_s
            )


def g1_carry(model, folder, seed):
    run = simulate(scenario("carry", model, folder), seed=seed, out=folder)
    load = run.payload
    found = (
        f"{load.verdict}, {load.mass_kg:.2f} ± {load.sigma_mass:.2f} kg"
        if load and load.mass_kg
        else run.reason
    )
    print(f"G1, simulated, seed {seed}, with 3 kg: {run.outcome}; {found} (target within 0.5 kg)", flush=True)


def main():
    if "SUREFOOT_DATA" not in os.environ:
        print("Set SUREFOOT_DATA to the folder of real recordings.", file=sys.stderr)
        return
    data = Path(os.environ["SUREFOOT_DATA"])
    icub(data)
    with tempfile.TemporaryDirectory() as folder:
        for seed in SEEDS:
            g1_walk(data / "robots/g1/g1.xml", Path(folder), seed, recorded=seed == SEEDS[0])
            g1_carry(data / "robots/g1/g1.xml", Path(folder), seed)
