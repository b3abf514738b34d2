"""Two short simulated runs, kept as ticks so that a test can damage them before they are written."""

from dataclasses import dataclass, replace

import pytest

from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.writer import writing_run
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Scenario, stage

PAVING = {"length": 6.0, "ground": "PAVED", "drop_allowed": True}
CARRY = {
    "course": [PAVING],
    "payload": {"truth": {"mass": 10.0}, "manifest": {"mass": 8.0}},
    "people": [{"start": [1.0, 4.5], "route": [{"to": [1.0, 4.6], "wait": 60}]}],
    "torque_scale": 0.95,
    "emergency_stop_at": 10.9,
}
UNDER_ONE_FOOT = {"at": 0.5, "length": 3, "friction": 0.03, "y": 0.3, "width": 0.6}
SLICK = {"course": [PAVING | {"truth": {"slicks": [UNDER_ONE_FOOT]}}], "speed": 1.0}


@dataclass(frozen=True)
class Recording:
    header: RunHeader
    ticks: list
    """Each is a frame, its limits and its findings."""

    def until(self, t_s):
        return replace(self, ticks=[tick for tick in self.ticks if tick[0].t_ns <= t_s * 1e9])

    def write(self, path):
        with writing_run(path, self.header) as log:
            for tick in self.ticks:
                log.tick(*tick)
        return path


def record(duration_s, strategy="measured", done=lambda limits: False, **keys):
    staging = stage(Scenario.model_validate({"robot": "porter", "speed": 0.6, "course": [PAVING], **keys}))
    run, ticks = Run(staging, 1, Strategy(strategy)), []
    while run.duration_s < duration_s and run.ending is None and not (ticks and done(run.limits)):
        run.tick()
        ticks.append((run.frame, run.limits, run.limiter.findings))
    descriptions = {"robot": staging.robot, "site": staging.site, "admitted": staging.admitted}
    settings = {"policy": staging.scenario.policy, "mode": staging.scenario.mode}
    return Recording(RunHeader(**descriptions, **settings, joint_names=run.world.joint_names), ticks)


@pytest.fixture(scope="session")
def recorder():
    return record


@pytest.fixture(scope="session")
def carry():
    """Weighs a mislabelled box and walks with it near someone, until an emergency stop."""
    return record(11.0, **CARRY)


@pytest.fixture(scope="session")
def slick():
    """Walks empty-handed onto a patch without grip, until a foot slips."""
    return record(6.0, done=lambda limits: limits.binding["mu"] == "slip_ceiling", **SLICK)
