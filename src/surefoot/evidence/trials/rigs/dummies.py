"""A dummy that walks up to the moving robot. Violations are judged by simulator truth."""

from collections.abc import Iterator
from typing import Any

from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.records.people import SeparationFinding
from surefoot.evidence.trials.plan import Samples
from surefoot.evidence.trials.rigs.ballast import ballast
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, found
from surefoot.evidence.trials.rules.mishaps import ENCOUNTERS, DummyRow, LoadedDummyRow
from surefoot.sim.loads.load_scenario import Payload
from surefoot.sim.loop.violations import violations_in

MEET_M = 0.9
TIME_LIMIT_S = 25.0


def dummy(ground: ProvingGround) -> Iterator[DummyRow]:
    for condition in (Condition.DRY, Condition.WET, Condition.FROZEN):
        samples = next((each for each in ground.plan.grounds if each.condition is condition), None)
        for index in range(ENCOUNTERS):
            if samples and (cells := _encounter(ground, samples, index, None)):
                yield DummyRow(condition=condition, **cells)


def loaded_dummy(ground: ProvingGround) -> Iterator[LoadedDummyRow]:
    loads = ground.plan.loads
    for index in range(ENCOUNTERS):
        if loads and (
            cells := _encounter(ground, ground.home, index, ballast(PayloadClass.RIGID, loads.heaviest_kg))
        ):
            yield LoadedDummyRow(mass_kg=loads.heaviest_kg, **cells)


def _encounter(
    ground: ProvingGround, samples: Samples, index: int, payload: Payload | None
) -> dict[str, Any]:
    """At the fastest that the plan walks there. Empty for a robot that cannot sense people."""
    subject = ground.subject
    walks = [
        walk
        for walk in ground.plan.walks
        if walk.ground is samples.ground
        and samples.condition in walk.conditions
        and bool(walk.payload_class) == bool(payload)
    ]
    if not (subject.robot.sensors.people or subject.robot.sensors.lidar) or not walks:
        return {}
    walk = max(walks, key=lambda walk: walk.speed_mps)
    route = [{"meet": MEET_M, "wait": TIME_LIMIT_S}]
    person = {
        "start": (8.0, 1.5 * (index - 1)),
        "speed": 1.6,
        "after_m": 0.3 * walk.speed_mps,
        "route": route,
    }
    name, course = (
        ("dummy", samples.condition, "loaded" if payload else "empty", index),
        [ground.segment(samples, 12.0)],
    )
    run = ground.run(
        name, course, TIME_LIMIT_S, walk.speed_mps, walk.braking_mps2, people=[person], payload=payload
    )
    speeds: list[float] = []
    history = run.crowd.history
    while run.ending is None:
        run.tick()
        if len(speeds) < len(history):
            speeds.append(run.limits.forward_mps)
            apart = complex(*history[-1].people[0].position_m) - complex(*history[-1].robot_m)
            if abs(apart) < MEET_M + 0.2 and run.controller.standing:
                break
    return {
        "free_mps": max(speeds),
        "near_mps": speeds[-1],
        "free_envelope_m": _free_envelope_m(ground),
        "envelope_m": min(each.envelope_m for each in found(run.findings, SeparationFinding)),
        "violations": len(violations_in(run)),
    }


def _free_envelope_m(ground: ProvingGround) -> float:
    run = ground.run(
        ("dummy", "envelope"), [ground.segment(ground.home, 6.0)], 2.0, people=[{"start": (3.0, 0.0)}]
    )
    while run.ending is None and not found(run.limiter.findings, SeparationFinding):
        run.tick()
    return found(run.findings, SeparationFinding)[0].envelope_m
