"""Seeded shoves and slips, each played out in several ways from the tick of the alarm."""

import cmath
import math
import multiprocessing
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from surefoot.core.records.people import FallFinding, FallPlan
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, Staging, stage
from surefoot.sim.world.body_contact import ImpactTruth

_GROUNDS = (
    {"ground": "PAVED"},
    {"ground": "PAVED"},
    {"ground": "SAND"},
    {"ground": "PAVED", "condition": "FROZEN"},
)
PERSON_M = 0.2
LINK_M = 0.1
"""A person is struck if the centre of a shape of the robot comes within these two radii."""


def mishap(seed: int) -> Staging:
    """Four seeds in five are a shove from any side; the fifth is black ice that nothing warns of."""
    random = np.random.default_rng([seed, 4])
    scenario = {"robot": "porter", "time_limit": 6.0}
    if seed % 5 == 4:
        slick = {"at": random.uniform(0.8, 1.4), "length": 3.0, "friction": random.uniform(0.02, 0.08)}
        scenario |= {"speed": random.uniform(0.7, 1.0), "time_limit": 7.0}
        scenario["course"] = [{"length": 6.0, "ground": "PAVED", "truth": {"slicks": [slick]}}]
    else:
        scenario |= {"speed": random.uniform(0.1, 1.0), "course": [{"length": 6.0, **_GROUNDS[seed % 5]}]}
        scenario["shoves"] = [{"at_s": random.uniform(1.5, 3.0), "impulse": random.uniform(15.0, 150.0)}]
    return stage(Scenario.model_validate(scenario))


def shove_at_someone(seed: int) -> Staging:
    """The robot stands, and is pushed over within 30° of someone 1.2 to 2.4 m away."""
    random = np.random.default_rng([seed, 5])
    direction = random.uniform(-180.0, 180.0)
    place = cmath.rect(random.uniform(1.2, 2.4), math.radians(direction + random.uniform(-30.0, 30.0)))
    scenario = {
        "robot": "porter",
        "speed": 0.5,
        "time_limit": 4.0,
        "course": [{"length": 6.0, "ground": "PAVED"}],
        "people": [{"start": (place.real, place.imag)}],
        "shoves": [{"at_s": 1.0, "impulse": random.uniform(70.0, 130.0), "direction_deg": direction}],
    }
    return stage(Scenario.model_validate(scenario))


@dataclass(frozen=True)
class Landing:
    impact: ImpactTruth | None
    strikes: bool


def until_alarm(run: Run) -> FallFinding | None:
    """Runs until the guard raises the alarm, which the controller is not told of, or else to the end."""
    _pass_on(run, None)
    while run.ending is None:
        run.tick()
        if run.limits.fall:
            return next(finding for finding in reversed(run.findings) if isinstance(finding, FallFinding))
    return None


def carried_out(run: Run, plan: FallPlan) -> Landing:
    return _branch(run, lambda: _pass_on(run, plan))


def limp(run: Run) -> Landing:
    def cut_torque() -> None:
        run.controller.step = lambda *_: np.zeros(len(run.world.joint_names))

    return _branch(run, cut_torque)


def ignored(run: Run) -> Landing:
    """The controller goes on trying to catch the robot. If it does, the alarm was false."""
    return _branch(run, lambda: None, after_impact_s=0.0)


def _pass_on(run: Run, plan: FallPlan | None) -> None:
    """Whatever fall the guard plans, the controller is given this one."""
    controller = run.controller

    def step(frame, state, limits, command):
        told = replace(limits, fall=plan) if limits.fall else limits
        return type(controller).step(controller, frame, state, told, command)

    controller.step = step


def _branch(run: Run, change: Callable[[], None], after_impact_s: float = 1.0) -> Landing:
    """Plays the rest out in a copy of this process, and leaves the run as it is."""

    def play() -> None:
        change()
        world, contact, strikes = run.world, run.contact, False
        people = [complex(*person.start) for person in run.staging.scenario.people]
        until_ns = world.t_ns + 3e9
        while world.t_ns < (
            until_ns if contact.impact_ns is None else contact.impact_ns + after_impact_s * 1e9
        ):
            run.tick()
            for person in people:
                shapes = world.data.geom_xpos[:, 0] + 1j * world.data.geom_xpos[:, 1]
                strikes |= bool(np.abs(shapes - person).min() < PERSON_M + LINK_M)
        sender.send(Landing(contact.impact(world), strikes))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=play)
    child.start()
    sender.close()
    landing = receiver.recv()
    child.join()
    return landing
