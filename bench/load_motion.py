"""Slosh, shifts and rigid carries in closed loop, with the whole simulated robot."""

import math
import os
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.core.records.payload import LoadMotion, MotionVerdict, PayloadIdentity
from surefoot.guard.physics.model.arms import PALMS
from surefoot.sim.loads.load_contents import slosh_modes
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage

SEED = 300


def start(truth, seed, length=10.0, **settings):
    course = [{"length": length, "ground": "PAVED", "indoor": True, "closed_to_people": True}]
    scenario = {"robot": "porter", "speed": 0.9, "course": course, "payload": {"truth": truth}}
    return Run(stage(Scenario.model_validate(scenario | settings)), seed)


def carry(run, done=lambda run, verdicts: False):
    """The measured verdict at each tick of the walk, which starts with the first step and never pauses."""
    verdicts, verdict = [], next((motion.verdict for motion in reversed(found(run, LoadMotion))), None)
    while run.ending is None and not done(run, verdicts):
        run.tick()
        verdict = next((f.verdict for f in run.limiter.findings if isinstance(f, LoadMotion)), verdict)
        if verdicts or (verdict and not run.controller.standing):
            verdicts.append((run.duration_s, verdict))
    return verdicts


def found(run, kind):
    return [finding for finding in run.findings if isinstance(finding, kind)]


def weighed(run):
    """Run until the load is in the model, and give the last identity."""
    run.tick()
    while run.ending is None and run.limits.loaded_model is None:
        run.tick()
    return next(reversed(found(run, PayloadIdentity)), None)


def held_centre(run, com):
    """The true centre of mass in the grasp frame. A load settles in the palms by some millimetres."""
    world, load = run.world, run.load.state(0)
    palms = [world.sites[palm] for palm in PALMS]
    centre = load.position_m + Rotation.from_quat(load.world_from_load, scalar_first=True).apply(com)
    axes = Rotation.from_matrix(world.data.site_xmat[palms].reshape(2, 3, 3)).mean()
    return axes.inv().apply(centre - world.data.site_xpos[palms].mean(axis=0))


def slosh():
    for shape, size in (("box", [0.3, 0.2, 0.2]), ("cylinder", [0.2, 0.2, 0.25])):
        for fill, tags in ((fill, tags) for fill in (0.25, 0.5, 0.75) for tags in ([], ["liquid"])):
            truth = {"mass": 1.0, "size": size, "liquid": {"fill": fill, "shape": shape}}
            run = start(truth, SEED + round(100 * fill), payload={"truth": truth, "manifest": {"tags": tags}})
            walk = carry(run, lambda run, verdicts: len(verdicts) > 3000 or run.duration_s > 25)
            motions = found(run, LoadMotion)
            name = f"Simulated {shape}, {fill:.0%} full, {'weighed level' if tags else 'tilted'}"
            seen = [t for t, verdict in walk if verdict is MotionVerdict.SLOSHING]
            if not any(motion.verdict is MotionVerdict.SLOSHING for motion in motions):
                print(f"{name}: slosh not seen; {[str(i.verdict) for i in found(run, PayloadIdentity)]}")
                continue
            modes = slosh_modes(run.staging.scenario.payload.truth, run.staging.site.gravity_mps2)
            peak = motions[-1].slosh_peak_hz
            error = min(abs(peak * math.tau / mode.omega_radps - 1) for mode in modes[::2])
            rigid = sum(verdict is MotionVerdict.RIGID for _, verdict in walk) * 0.002
            when = f"{seen[0] - walk[0][0]:.1f} s after" if seen else "before"
            print(
                f"{name}: RIGID for {rigid:.1f} s (never); peak {peak:.2f} Hz, off by {error:.1%} (5%); "
                f"seen {when} the first step (3)" + (f". {run.ending.reason}" if run.ending else ""),
                flush=True,
            )


def good_carries(count=5):
    for seed in range(SEED, SEED + count):
        random = np.random.default_rng(seed)
        mass, com = round(random.uniform(1.0, 11.0), 1), random.uniform(-0.04, 0.04, 3)
        run = start({"mass": mass, "com": com.tolist()}, seed)
        identity = weighed(run)
        truth = np.array([mass, *held_centre(run, com)])
        sigmas = ([identity.mass_kg, *identity.com_m] - truth) / [identity.sigma_mass, *identity.sigma_com]
        walk = carry(run)
        print(
            f"Simulated {mass} kg over 10 m, {run.ending.outcome}: RIGID for "
            f"{np.mean([verdict is MotionVerdict.RIGID for _, verdict in walk]):.1%} of the walk (90%); "
            f"mass and centre off by {sigmas.round(1)} σ",
            flush=True,
        )


def g1(data, count=10):
    robot, errors = str(data / "robots" / "g1" / "g1.xml"), []
    for seed in range(SEED, SEED + count):
        run = start({"mass": 3.0, "size": [0.2, 0.26, 0.2]}, seed, robot=robot, mode="shadow", speed=0.4)
        identity = weighed(run)
        errors.append(identity.mass_kg - 3.0 if identity else math.nan)
        if identity:
            print(f"  seed {seed}: {identity.mass_kg:.2f} ± {identity.sigma_mass:.2f} kg. {identity.reason}")
    within = sum(abs(error) <= 0.5 for error in errors)
    print(f"Simulated G1, 3 kg from joint torques: {within} of {count} within 0.5 kg (all)")


def main():
    slosh()
    good_carries()
    if data := os.environ.get("SUREFOOT_DATA"):
        g1(Path(data))
