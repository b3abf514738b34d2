"""`--controller` on porter, with controllers made here."""

import re
from pathlib import Path

import numpy as np
import pytest

from surefoot.core.files.description import BUILTIN
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import load_scenario

SCENARIO = "{robot: porter, speed: 0.5, time_limit: 0.1, course: [{length: 2, ground: PAVED}]}"
MODULE = """from surefoot import JointCommand
class Mine:
    def step(self, sensed, velocity):
        {}
def make(setup):
    return Mine()
def empty(setup):
    return 3
"""


@pytest.fixture
def write(surefoot):
    Path("s.yaml").write_text(SCENARIO)
    return lambda line: Path("mine.py").write_text(MODULE.format(line))


def test_torques_and_targets_reach_the_drives_within_their_limits(write):
    write("return JointCommand(tau=[1e4] + [2.0] * 19, q=sensed.joints.q + 0.5, kp=[0] * 19 + [10])")
    run = Run(load_scenario("s.yaml", controller="mine.py:make"), 0, Strategy.NONE)
    while not run.world.torque_nm.any():
        run.tick()
    expected = [run.world.torque_limits_nm[0], *[2.0] * 18, 7.0]
    np.testing.assert_allclose(run.world.torque_nm, expected, atol=0.15)


def test_the_manuals_controller_runs_and_not_on_the_reference_controllers_evidence(write):
    page = (Path(__file__).parents[2] / "docs/your-controller.md").read_text()
    Path("mine.py").write_text(re.search(r"```python\n(from surefoot.*?)```", page, re.S)[1])
    staging = load_scenario("s.yaml", controller="mine.py:make")
    assert (staging.scenario.mode, staging.admitted.walks) == ("shadow", ())
    assert staging.robot.controller.accepts == ("velocity",)
    Run(staging, 0, Strategy.NONE).finish()
    write("pass")
    assert (
        load_scenario("s.yaml", controller="mine.py:make").admitted.controller != staging.admitted.controller
    )


@pytest.mark.parametrize(
    ("name", "line", "said"),
    [
        ("mine", "pass", "module:factory"),
        ("gone.py:make", "pass", "no such file"),
        ("no_such_module:make", "pass", "No module named"),
        ("mine.py:mkae", "pass", "Did you mean 'make'"),
        ("mine.py:make", "return (", "SyntaxError"),
        ("mine.py:empty", "pass", "has no step"),
        ("mine.py:make", "return 1 / 0", "mine.py, line 4"),
        ("mine.py:make", "return [0.0] * 20", "Return JointCommand"),
        ("mine.py:make", "return JointCommand(q=[0, 0])", "Give 20 numbers"),
        ("mine.py:make", "return JointCommand(tau=float('nan'))", "'tau' that is not finite"),
    ],
)
def test_a_faulty_controller_is_bad_input(surefoot, write, name, line, said):
    write(line)
    call = surefoot("simulate", "s.yaml", "--strategy", "none", "--controller", name)
    assert call.code == 2 and said in " ".join(call.err.split()) and "Traceback" not in call.err


def test_the_reference_controller_does_not_stand_in_for_a_described_one(surefoot, write):
    text = (BUILTIN / "robots/porter.yaml").read_text()
    Path("r.yaml").write_text(text.replace("controller:\n", "controller:\n  files: [s.yaml]\n"))
    Path("s.yaml").write_text(SCENARIO.replace("porter", "r.yaml"))
    call = surefoot("simulate", "s.yaml")
    assert call.code == 2 and "--controller" in call.err


def test_the_gait_lab_runs_an_outside_controller_and_a_limp_one_fails(surefoot, write):
    write("return JointCommand(tau=[0.0] * 20)")
    lab = ("gait", "porter", "--controller", "mine.py:make", "--starts", 1)
    assert surefoot(*lab, "--only", "walk").code == 1
    refused = surefoot(*lab, "--only", "bound")
    assert (refused.code, "only the reference controller" in refused.err) == (2, True)
