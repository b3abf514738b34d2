"""Walks at the speed on trial, each ended by the emergency stop and measured by simulator truth."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from surefoot.core.evidence.key import TrialKind
from surefoot.core.records.carry import JointHeat
from surefoot.core.records.feet import Grip, SlipVerdict
from surefoot.core.units import NS_PER_S, STRIDE_S, to_ns
from surefoot.evidence.trials.plan import Samples, Walk
from surefoot.evidence.trials.rigs.ballast import band_corners
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, Section, found
from surefoot.evidence.trials.row import Row
from surefoot.evidence.trials.rules.walks import RUNS
from surefoot.evidence.trials.steps import STEPS
from surefoot.evidence.trials.walk_measures import heat_margin_c, measure_stop
from surefoot.guard.gates.scope import walk_kind
from surefoot.guard.rules.registry import explain
from surefoot.logs.run.writer import RunWriter, writing_run
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.loop.outside_controller import OutsideController
from surefoot.sim.loop.run import LOOK_NS, Run
from surefoot.sim.scenarios.grounds import true_ground
from surefoot.sim.scenarios.scenario import ScriptedCommand
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world.world import TICK_NS

APPROACH_M, TREAD_M = 0.7, 0.38
CRUISE_S = 2.4
"""How long it walks on once it could have reached its speed."""
WATCHED_S = 0.4
"""How long it must stand after the stop."""
HOLD_S = 10.0
TIME_LIMIT_S = 45.0


def walks(kind: TrialKind, ground: ProvingGround) -> Iterator[Row]:
    for walk in ground.plan.walks:
        if walk_kind(walk.payload_class is not None, walk.step_m) is kind:
            for condition in walk.conditions:
                samples, done, halted = ground.samples(walk.ground, condition), 0, 0
                while max(done, halted) < RUNS:
                    cells = _walk(kind, ground, walk, samples, done, *([halted] if halted else []))
                    yield STEPS[kind].row(**cells)
                    again = bool(cells.get("halted_by_slip"))
                    done, halted = done + (not again), halted + again


def _course(ground: ProvingGround, walk: Walk, samples: Samples, index: int) -> tuple[list[Section], float]:
    """With the x to pass before the stop. The middle run goes up, and is on the usual stiffness."""
    truth = {"stiffness": walk.softest_n_per_m} if walk.softest_n_per_m and index != 1 else {}
    sign = 1 if index == 1 else -1
    start, rest = ground.segment(samples, APPROACH_M, truth), ground.segment(samples, 20.0, truth)
    if walk.step_m:
        count = 1 if index == 2 else 2
        steps = ground.segment(
            samples, count * TREAD_M, truth, steps={"rise": sign * walk.step_m, "count": count}
        )
        return [start, steps, rest], APPROACH_M + count * TREAD_M
    if walk.slope_deg:
        return [start, {**rest, "slope_deg": sign * walk.slope_deg}], APPROACH_M + 0.5
    return [rest], 0.0


def _walk(
    kind: TrialKind, ground: ProvingGround, walk: Walk, samples: Samples, index: int, *again: int
) -> dict[str, Any]:
    course, past_m = _course(ground, walk, samples, index)
    loads = ground.plan.loads
    if loads and walk.longest_m:
        loads = loads.model_copy(update={"longest_m": walk.longest_m})
    payload = band_corners(walk.payload_class, loads)[index] if walk.payload_class and loads else None
    name = (kind, samples.condition, samples.ground, walk.payload_class or "empty", walk.speed_mps, index)
    caps = (walk.speed_mps, walk.braking_mps2)
    staged = partial(ground.run, (*name, *again), course, TIME_LIMIT_S, *caps, payload=payload)
    run = staged()
    # Each run is stopped at another phase of the step.
    cruise_s = walk.speed_mps / walk.braking_mps2 + CRUISE_S + index * STRIDE_S / (2 * RUNS)
    track, offset_m = _drive(run, past_m, cruise_s)
    stop_s = run.duration_s if run.stop_ns is None else run.stop_ns / NS_PER_S
    held = run.load is None or run.load.whereabouts is Whereabouts.HELD
    tried = Segment.model_validate(course[-1])
    stiffness = true_ground(tried.ground, tried.condition, tried.truth).stiffness
    cells = {
        **walk.model_dump(include={"ground", "speed_mps", "braking_mps2", "slope_deg"}),
        **measure_stop(np.array(track), stop_s),
        "condition": samples.condition,
        "stiffness_n_per_m": stiffness if math.isfinite(stiffness) else None,
        "slide_m": run.max_slide_m,
        "finished": run.stop_ns is not None and run.ending is None and not run.limits.fall and held,
    }
    if run.stop_ns is None and held and run.controller.standing and not run.limits.fall:
        slips = found(run.findings, SlipVerdict)
        cells["halted_by_slip"] = (
            any(each.verdict is Grip.SLIP for each in slips) and run.contact.impact_ns is None
        )
    if cells["finished"] and isinstance(run.controller, OutsideController):
        cells["held_within_m"] = _held_within_m(run)
    if not cells["finished"]:
        cells["why"] = _why_unfinished(run, held)
    if not cells["finished"] and ground.logs:
        # A run repeats exactly, so only one that fails need pay for a log.
        path = ground.logs / f"{'-'.join(map(str, (*name, *again)))}.mcap".lower()
        repeated = staged()
        with writing_run(path, repeated.header()) as log:
            _drive(repeated, past_m, cruise_s, log)
        cells["why"] += f" Its log is {path}"
    if walk.step_m:
        cells["step_m"] = walk.step_m
    if payload:
        margin_c = heat_margin_c(found(run.findings, JointHeat))
        cells |= {"payload_class": walk.payload_class, "mass_kg": payload.truth.total_kg}
        cells |= {"offset_m": math.floor(offset_m * 100) / 100, "heat_margin_c": margin_c or 0.0}
    return cells


def _why_unfinished(run: Run, held: bool) -> str:
    """By the referee, with the remedy of the bound that it names."""
    if not held:
        return "The load was lost."
    reason = run.ending.reason if run.ending else "The robot began to fall."
    bound = run.referee.held_by or run.limits.binding["forward_mps"]
    if run.contact.impact_ns is not None or not run.limits.stop:
        return f"{reason} Try a lower speed, or an easier ground."
    if run.referee.ran_away_s < math.inf:
        return f"{reason} A command of zero does not stop this controller here. Try an easier ground, or retrain it."
    return f"{reason} {explain(bound).remedy}"


def _held_within_m(run: Run) -> float | None:
    """Release the emergency stop, and ask for no speed. None if the robot falls or runs away meanwhile."""
    world = run.world
    run.stop_ns = None
    run.script = [ScriptedCommand(at_s=0.0, velocity=(0.0, 0.0, 0.0))]
    halted_m = world.data.subtree_com[world.base, :2].tolist()
    farthest_m = 0.0
    for _ in range(to_ns(HOLD_S) // TICK_NS):
        run.tick()
        farthest_m = max(farthest_m, math.dist(world.data.subtree_com[world.base, :2], halted_m))
    return None if run.contact.impact_ns is not None or run.limits.runaway else farthest_m


def _drive(
    run: Run, past_m: float, cruise_s: float, log: RunWriter | None = None
) -> tuple[list[tuple[float, float, float]], float]:
    """The time and place of the centre of mass, and the farthest that a load was held while walking."""
    track, offset_m, free_s, stood_s, world = [], 0.0, 0.0, 0.0, run.world
    while run.ending is None and stood_s < WATCHED_S:
        run.tick(log)
        if world.t_ns % LOOK_NS:
            continue
        x, y, _ = world.data.subtree_com[world.base].tolist()
        track.append((run.duration_s, x, y))
        standing, limits = run.controller.standing, run.limits
        if run.load and not standing:
            offset_m = max(offset_m, math.dist(run.load.state(0).position_m[:2], world.data.qpos[:2]))
        if run.stop_ns is not None:
            stood_s = stood_s + LOOK_NS / NS_PER_S if standing else 0.0
        elif standing or limits.probe or limits.stop:
            free_s = 0.0
        else:
            free_s += LOOK_NS / NS_PER_S
            if free_s >= cruise_s and x >= past_m:
                run.stop_ns = world.t_ns
    return track, offset_m
