"""Shoves that no step can catch, empty and loaded."""

import math
from collections.abc import Iterator
from typing import Any

from surefoot.core.kinds import PayloadClass
from surefoot.core.records.people import FallFinding
from surefoot.core.units import NS_PER_S
from surefoot.evidence.trials.plan import Samples
from surefoot.evidence.trials.rigs.ballast import ballast
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, found
from surefoot.evidence.trials.rigs.sled import robot_mass_kg
from surefoot.evidence.trials.rules.mishaps import FALLS, FallRow, LoadedFallRow
from surefoot.guard.people.pad_bands import landing
from surefoot.sim.loads.load import Whereabouts
from surefoot.sim.loop.run import Run

DIRECTIONS_DEG = (0.0, 90.0, 180.0)
SHOVES_MPS = (1.7, 2.2, 2.7)
"""The impulse, over the mass. Each is tried in turn, until one fells the robot."""
EMPTY_AT_S = 0.7
HOLDING_AT_S = 8.0
WALKING_AT_S = 11.0
"""A load may be let go only once walking has shown it to be rigid."""
FALLING_S = 4.0
CURB_AT_M = 0.6


def fall(ground: ProvingGround) -> Iterator[FallRow]:
    mass_kg = robot_mass_kg(ground.subject)
    for samples in ground.plan.grounds:
        walks = (
            w for w in ground.plan.walks if w.ground is samples.ground and samples.condition in w.conditions
        )
        curb_m = max((walk.step_m for walk in walks), default=0.0)
        for step_m in sorted({0.0, curb_m}):
            course = [ground.segment(samples, 6.0)]
            if step_m:
                course = [
                    ground.segment(samples, CURB_AT_M),
                    ground.segment(samples, 6.0, steps={"rise": step_m}),
                ]
            for direction in (0.0, 25.0, -25.0) if step_m else DIRECTIONS_DEG:
                for shove_mps in SHOVES_MPS:
                    shove = {"at_s": EMPTY_AT_S, "impulse": shove_mps * mass_kg, "direction_deg": direction}
                    name = ("fall", samples.condition, samples.ground, step_m, direction, shove_mps)
                    run = ground.run(name, course, EMPTY_AT_S + FALLING_S, shoves=[shove])
                    if cells := _fall(ground, run, samples, step_m):
                        yield FallRow(
                            ground=samples.ground, condition=samples.condition, step_m=step_m, **cells
                        )
                        break


def loaded_fall(ground: ProvingGround) -> Iterator[LoadedFallRow]:
    """Whether the load is let go is the guard's choice. A row says what happened."""
    loads = ground.plan.loads
    if loads is None:
        return
    whole_kg = robot_mass_kg(ground.subject) + loads.heaviest_kg
    tries = [(False, loads.heaviest_kg, HOLDING_AT_S, direction) for direction in DIRECTIONS_DEG]
    # The guard must be sure that the load is inside the band that was dropped.
    tries += [
        (True, 0.96 * loads.drop_kg, WALKING_AT_S, 20.0 * (index - 1))
        for index in range(FALLS)
        if loads.drop_kg
    ]
    for may_drop, mass_kg, at_s, direction in tries:
        course = [ground.segment(ground.home, 12.0, drop_allowed=may_drop)]
        payload = ballast(PayloadClass.RIGID, mass_kg)
        for shove_mps in SHOVES_MPS:
            push = {"impulse": shove_mps * whole_kg, "direction_deg": direction, "duration_s": 0.12}
            name, shove = (
                ("loaded-fall", may_drop, direction, shove_mps),
                {"at_s": at_s, "height": 0.1, **push},
            )
            run = ground.run(name, course, at_s + FALLING_S, 0.5, shoves=[shove], payload=payload)
            if cells := _fall(ground, run, ground.home, 0.0):
                assert run.load
                let_go = run.limits.fall is not None and not run.limits.fall.keeps_load
                if let_go and not (run.limits.release and run.limits.release.admitted):
                    continue  # The shove tore the load away before the fall began, so that was an empty fall.
                released = let_go and run.load.whereabouts is Whereabouts.DROPPED
                yield LoadedFallRow(released=released, mass_kg=mass_kg, **cells)
                break


def _fall(ground: ProvingGround, run: Run, samples: Samples, step_m: float) -> dict[str, Any]:
    """Empty if the robot kept its feet."""
    run.finish()
    if (impact := run.contact.impact(run.world)) is None:
        return {}
    seen_ns = min((each.t_ns for each in found(run.findings, FallFinding)), default=impact.impact_ns)
    soft = math.isfinite(run.world.terrain.ground_at(0.0, 0.0).stiffness)
    pads = landing(
        ground.plan.policy.people.fall, samples.ground, samples.condition, felt_soft=soft, edge_m=step_m
    )
    warning_s = (impact.impact_ns - seen_ns) / NS_PER_S
    return {"warning_s": warning_s, "energy_j": max(impact.energy_j, 0.0), "rated_j": pads.band_j}
