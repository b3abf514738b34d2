"""Boxes dropped flat for their bounce, and sent along the ground for their slide."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from surefoot.core.kinds import PayloadClass
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround
from surefoot.evidence.trials.rules.mishaps import DROPS, DropRow
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.sim.loads.load_build import load_record, palm_records, slider_records
from surefoot.sim.loads.load_contents import contents
from surefoot.sim.loads.load_motion import coast
from surefoot.sim.loads.load_scenario import LoadTruth
from surefoot.sim.world.world import World

SLIDE_MPS = 2.0
WATCHED_STEPS = 3000


def drop(ground: ProvingGround) -> Iterator[DropRow]:
    """The simulator's boxes cannot break."""
    loads = ground.plan.loads
    if loads is None or not loads.drop_kg:
        return
    world = ground.run(("drop",), [ground.segment(ground.home, 2.0)], 1.0).world
    arms, draw = ArmGeometry(world.robot, world.gravity_mps2), ground.random("boxes").uniform
    for mass_kg in np.linspace(loads.drop_kg / DROPS, loads.drop_kg, DROPS).tolist():
        bounce = min(max(draw(min(loads.restitution), max(loads.restitution)), 0.01), 0.99)
        truth = LoadTruth(
            mass=mass_kg,
            restitution=bounce,
            ground_friction=draw(min(loads.sliding_friction), max(loads.sliding_friction)),
        )
        heights = _throw(world, arms, truth, loads.drop_height_m, 0.0)[:, 2] - truth.size[2] / 2
        yield DropRow(
            payload_class=PayloadClass.RIGID,
            mass_kg=mass_kg,
            height_m=loads.drop_height_m,
            rebound_m=max(heights[heights.argmin() :].max(), 0.0),
            slide_from_mps=SLIDE_MPS,
            slide_m=_throw(world, arms, truth, 0.0, SLIDE_MPS)[-1, 0],
            intact=True,
        )


def _throw(world: World, arms: ArmGeometry, truth: LoadTruth, height_m: float, speed_mps: float) -> Any:
    """The path of the box's middle."""
    stuff = contents(truth, world.gravity_mps2)
    loads, sliders = (
        load_record(truth, stuff, world, arms, palm_records(world, stuff)[0]),
        slider_records(stuff),
    )
    loads[0]["position"], loads[0]["velocity"] = (
        (0.0, 0.0, height_m + truth.size[2] / 2),
        (speed_mps, 0.0, 0.0),
    )
    path = []
    for _ in range(WATCHED_STEPS // 4):
        coast(loads, sliders, 4)
        path.append(loads[0]["position"].copy())
    return np.array(path)
