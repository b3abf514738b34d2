"""The torques of a stand and a walk in the closed loop: on the robot's own controller, or with a load."""

from dataclasses import replace

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.design.gaits.cycle import Cycle, NoCycle

STANDING_S = 2.0
SETTLING_S = 2.5
WALKING_S = 5.0
EMPTY_READY_S = 2.0
LOADED_READY_S = 7.0
"""By then the robot has found its stance, or has taken its load."""
FLOOR = {"length": 200, "ground": "PAVED", "indoor": True, "closed_to_people": True}


def rehearse(
    robot: Robot, file: str, controller: str | None, gravity_mps2: float, speed_mps: float, payload_kg: float
) -> tuple[Cycle, Cycle]:
    """The stand, then the walk, unguarded on a level floor. `file` is the description that `robot` was changed from."""
    from surefoot.sim.loop.controller_import import driven_by
    from surefoot.sim.loop.run import Run
    from surefoot.sim.loop.strategies import Strategy
    from surefoot.sim.scenarios.scenario import Scenario, stage

    sets_off_s = (LOADED_READY_S if payload_kg else EMPTY_READY_S) + STANDING_S
    end_s = sets_off_s + SETTLING_S + WALKING_S
    commands = [{"at_s": 0, "velocity": [0, 0, 0]}, {"at_s": sets_off_s, "velocity": [speed_mps, 0, 0]}]
    payload = {"truth": {"mass": payload_kg}, "manifest": {"mass": payload_kg}} if payload_kg else None
    given = {"robot": file, "speed": speed_mps, "course": [FLOOR], "commands": commands, "payload": payload}
    scenario = Scenario.model_validate(given | {"time_limit": end_s + 1.0})
    staging = stage(scenario, "the ledger", gravity_mps2=gravity_mps2, controller=controller)
    own = driven_by(robot.model_copy(update={"simulated": True}), staging.controller, lambda _: None)
    run = Run(
        replace(staging, robot=own),
        0,
        Strategy.SLOW if payload_kg and not staging.controller else Strategy.NONE,
    )
    world = run.world
    rows = []
    while run.ending is None and run.duration_s < end_s:
        run.tick()
        rows.append((run.duration_s, world.data.qpos[0], *world.torque_nm, *world.data.qvel[world.joints]))
    if run.ending:
        load = f" with {payload_kg:g} kg" if payload_kg else ""
        raise NoCycle(
            f"does not keep up {speed_mps:g} m/s{load}: {run.ending.reason}", "Ask for less.", robot.name
        )
    tape = np.array(rows)

    def between(from_s: float, until_s: float) -> Cycle:
        own_rows = tape[(from_s < tape[:, 0]) & (tape[:, 0] <= until_s)]
        speed = (own_rows[-1, 1] - own_rows[0, 1]) / (until_s - from_s)
        return loose_cycle(world.joint_names, until_s - from_s, speed, *np.hsplit(own_rows[:, 2:], 2))

    walk = between(end_s - WALKING_S, end_s)
    if not walk.speed_mps > 0.0:
        raise InputError(f"does not walk at {speed_mps:g} m/s", "Ask for more.", robot.name)
    return between(sets_off_s - STANDING_S, sets_off_s), walk


def loose_cycle(
    joints: tuple[str, ...], period_s: float, speed_mps: float, torque_nm: Array, rate_radps: Array
) -> Cycle:
    """Torques and rates alone, in no order. It has no `q`."""
    none = np.zeros((0, len(joints)))
    return Cycle(joints, period_s, speed_mps, 0.0, none, rate_radps, torque_nm, none, none, none, 0.0)
