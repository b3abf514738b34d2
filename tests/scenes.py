"""Short simulated runs for tests."""

from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Scenario, stage


def scene(course, seed=0, strategy="measured", **rest):
    scenario = Scenario.model_validate({"robot": "porter", "speed": 1.0, "course": course, **rest})
    return Run(stage(scenario), seed, Strategy(strategy))
