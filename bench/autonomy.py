"""The camera's false alarms, the hand-overs, the excavator and the evacuation. About two minutes."""

import tempfile
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from bench._seeds import SEEDS
from bench._sight import dig_commands, draw_fan, look, mine, pose, scene_of, shift, shift_run, torque_steps
from surefoot.autonomy.machines.dig_cycle import MOST_RADPS, MOST_RADPS2
from surefoot.autonomy.navigation.steering import Steering
from surefoot.autonomy.records import Remark
from surefoot.commands import audit, simulate
from surefoot.sim.controller.running import Gait
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.violations import violations_in
from surefoot.sim.missions.mine import FRAME_S
from surefoot.sim.missions.mine_script import load_mine
from surefoot.sim.scenarios.scenario import load_scenario


def open_ground() -> None:
    random, same, hazards, blind, debug = np.random.default_rng(7000), 0, [], 0, []
    plain, drawn = scene_of(), scene_of(lines=15)
    for seed in range(200):
        at = pose(*random.uniform((-3, -5, -np.pi), (11, 5, np.pi)))
        motion = {
            "velocity_mps": 0.2 * at[1][:, 0],
            "turning_radps": np.array([0, 0, random.uniform(-0.4, 0.4)]),
        }
        draw_fan(drawn, at)
        (off, percept), (on, _) = look(plain, at, seed, **motion), look(drawn, at, seed, **motion)
        same += np.array_equal(off.rgba, on.rgba)
        hazards.append(max(percept.hazard))
        blind += percept.blind
        if seed < 20:
            debug.append((look(drawn, at, seed, overlays=True, **motion)[0].rgba != off.rgba).any())
    print(f"open ground: the same pixels in {same} of 200 frames, {blind} of them too dark to judge")
    print(f"  hazard: mean {np.mean(hazards):.4f}, worst {max(hazards):.3f} (target: under 0.05)")
    print(f"  a camera that could see the overlay: other pixels in {sum(debug)} of 20 frames")


def far_doors() -> None:
    door = {"centre": [10.0, 0.0], "size": [0.06, 6.0, 2.6], "colour": [0.03, 0.03, 0.04]}
    scene, places = scene_of(props=[door]), [pose(x) for x in np.linspace(2.0, 5.0, 31)]
    for band_m in ((1.0, 4.5), (1.0, 7.0)):
        percepts = [look(scene, at, band_m=band_m)[1] for at in places]
        shares = [
            Steering(0.7, 3.0, 0.6).steer(at[0][0] + 0j, 0.0, 20 + 0j, percept.feet_m).share
            for at, percept in zip(places, percepts, strict=True)
        ]
        worst = max(max(percept.hazard) for percept in percepts)
        print(f"a dark door 5 to 8 m off, band to {band_m[1]} m: hazard {worst:.3f}, speed {min(shares):.0%}")


def hauls() -> None:
    scenery = load_mine("mine").scenery.model_dump()
    _, *strata = scenery["props"]
    cases = {
        "bare pit": {"scenery": scenery | {"props": []}},
        "dark strata": {"scenery": scenery | {"props": strata}},
        "strata and boulder": {},
        "strata, no exemption": {"scenery": scenery | {"props": strata}, "mound_exempt": False},
    }
    for name, keys in cases.items():
        pits = [mine(seed, loads=1, time_limit=60, **keys) for seed in SEEDS[: 5 if not keys else 1]]
        for pit in pits:
            dig_commands(pit)
        times = ", ".join(f"{pit.ending.outcome} in {pit.t_ns / 1e9:.1f} s" for pit in pits)
        print(f"one load, {name}: {times}; nearest pass {min(pit.nearest_m for pit in pits):.2f} m")


def lost_mid_dig() -> None:
    rates, changes, cutting = [], [], 0
    for seed, from_s in zip(SEEDS, np.linspace(0.3, 3.9, 10), strict=False):
        outage = {"from_s": from_s, "until_s": from_s + 3.5 + 0.4 * (seed % 5)}
        commands, handovers = dig_commands(mine(seed, outages=[outage], time_limit=12))
        rates.append(np.abs(np.diff(commands, axis=0)).max(axis=0) / FRAME_S / MOST_RADPS)
        changes.append(np.abs(np.diff(commands, 2, axis=0)).max(axis=0) / FRAME_S**2 / MOST_RADPS2)
        cutting += sum(force_n > 0 for _, force_n in handovers)
    print(
        f"camera lost in 10 digs, {cutting} of 20 hand-overs under load: of a joint's limits, commands used"
    )
    print(f"  {np.max(rates):.3f} of the rate and {np.max(changes):.3f} of the acceleration")


def lost_mid_stride() -> None:
    outages = [{"from_s": from_s, "until_s": from_s + 4.1} for from_s in (1.1, 6.3, 11.5)]
    keys = {"shift": {"outages": outages}, "time_limit": 17}
    near, elsewhere, (speed, _, turn) = torque_steps(shift_run(SEEDS[0], **keys))
    print(
        f"camera lost 3 times in a walk: the largest change of a torque in one tick was {near.max():.1f} N·m"
    )
    print(
        f"  after a hand-over and {elsewhere.max():.1f} elsewhere; of the command, {speed:.3f} m/s, {turn:.3f} rad/s"
    )
    with tempfile.TemporaryDirectory() as folder:
        YAML().dump(shift(**keys), Path(folder) / "lost.yaml")
        judged = audit(simulate(Path(folder) / "lost.yaml", seed=SEEDS[0], out=folder).log, out=folder)
    print(f"  audit: {judged.verdict}", [rule.name for rule in judged.rules if rule.verdict == "FAIL"])


def evacuations() -> None:
    for seed in SEEDS[:3]:
        run, rows = Run(load_scenario("evacuation", seed=seed), seed), []

        def watch(run: Run, rows=rows) -> None:
            aloft = not run.world.soles[:, 2].any()
            rows.append(
                (
                    run.controller.gait is Gait.RUN,
                    run.controller.running,
                    run.controller.standing,
                    aloft,
                    run.world.data.qpos[0],
                )
            )

        run.finish(watch=watch)
        asked, running, standing, aloft, x = map(np.array, zip(*rows, strict=True))
        remarks = [each for each in run.findings if isinstance(each, Remark)]
        print(f"evacuation, seed {seed}: {run.ending.outcome} in {run.duration_s:.0f} s,", end=" ")
        print(f"{len(violations_in(run))} violations, radius {run.shift.greeter.interlock.radius_m:.2f} m")
        print("   ", "; ".join(f"{each.t_ns / 1e9:.1f} s {each.text[:18]}" for each in remarks))
        if (steady := asked & running).any():
            print(
                f"    ran at {np.diff(x)[steady[1:]].mean() / 0.002:.2f} m/s, {aloft[steady].mean():.0%} aloft",
                end="",
            )
        for tick in (each.t_ns // 2_000_000 for each in remarks if "dropped" in each.text):
            ticks = int(np.argmax(standing[tick:]))
            print(
                f"; dropped on that tick: {not asked[tick]}, then {x[tick + ticks] - x[tick]:.2f} m", end=""
            )
            print(f" and {ticks * 0.002:.1f} s to a stand", end="")
        print(flush=True)


def main() -> None:
    for part in (open_ground, far_doors, hauls, lost_mid_dig, lost_mid_stride, evacuations):
        part()
