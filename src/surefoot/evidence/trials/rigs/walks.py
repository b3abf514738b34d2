"""Walks at the speed on trial, each ended by the emergency stop and measured by simulator truth."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from surefoot.core.evidence.key import TrialKind
from surefoot.core.records.carry import JointHeat
from surefoot.core.records.feet import Grip, SlipVerdict
from surefoot.core.units import NS_PER_S, STRIDE_S
from surefoot.evidence.trials.plan import Samples, Walk
from surefoot.evidence.trials.rigs.ballast import band_corners
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, Section, found
from surefoot.evidence.trials.row import Row
from surefoot.evidence.trials.rules.walks import RUNS
from surefoot.evidence.trials.steps import STEPS
from surefoot.evidence.trials.walk_measures import heat_margin_c, measure_stop
from surefoot.guard.gates.scope import walk_kind
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.loop.run import LOOK_NS, Run
from surefoot.sim.scenarios.grounds import true_ground
from surefoot.sim.scenarios.segment import Segment

APPROACH_M, TREAD_M = 0.7, 0.38
CRUISE_S = 2.4
"""How long it walks on once it could have reached its speed."""
WATCHED_S = 0.4
"""How long it must stand after the stop."""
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
    run = ground.run(
        (*name, *again), course, TIME_LIMIT_S, walk.speed_mps, walk.braking_mps2, payload=payload
    )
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
    if walk.step_m:
        cells["step_m"] = walk.step_m
    if payload:
        margin_c = heat_margin_c(found(run.findings, JointHeat))
        cells |= {"payload_class": walk.payload_class, "mass_kg": payload.truth.total_kg}
        cells |= {"offset_m": math.floor(offset_m * 100) / 100, "heat_margin_c": margin_c or 0.0}
    return cells


def _drive(run: Run, past_m: float, cruise_s: float) -> tuple[list[tuple[float, float, float]], float]:
    """The time and place of the centre of mass, and the farthest that a load was held while walking."""
    track, offset_m, free_s, stood_s, world = [], 0.0, 0.0, 0.0, run.world
    while run.ending is None and stood_s < WATCHED_S:
        run.tick()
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
