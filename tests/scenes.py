"""Short simulated runs for tests."""

from surefoot.sim.run import Run
from surefoot.sim.scenario import Scenario, stage
from surefoot.sim.strategies import Strategy


def scene(course, seed=0, strategy="measured", **rest):
    scenario = Scenario.model_validate({"robot": "porter", "speed": 1.0, "course": course, **rest})
    return Run(stage(scenario), seed, Strategy(strategy))
