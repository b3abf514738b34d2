import subprocess
import sys

import mujoco
import numpy as np
import pytest

from surefoot import Frame, Guard
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.rehearsal import rehearsal, rehearse_the_rest
from tests.guard.glide import porter
from tests.guard.made_up import Spy

# In a process of its own, where no other test has loaded a kernel.
LOADED_ON_A_TICK = """
import sys
from surefoot import Guard
from surefoot.core.numerics.kernel_cache import KernelCache
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import load_scenario

Guard("porter", "yard", admitted="yard").warm_up()
run, load, stepping = Run(load_scenario("crossing"), 0), KernelCache.load_overload, []
step = run.limiter.step

def noting(cache, *given):
    if stepping:
        print(cache._kernel.__name__)
    return load(cache, *given)

def watched(frame):
    stepping.append(len(sys.modules))
    limits = step(frame)
    print(*list(sys.modules)[stepping.pop() :], end="")
    return limits

KernelCache.load_overload, run.limiter.step = noting, watched
while len(run.stances.finished) < 4:
    run.tick()
assert run.limits.loaded_model
"""


def test_no_tick_of_a_weighing_and_a_walk_waits_for_a_kernel_or_an_import():
    done = subprocess.run(
        [sys.executable, "-c", LOADED_ON_A_TICK], capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_guard_learns_nothing_from_it():
    warm, cold = (Guard("porter", "yard", admitted="yard") for _ in range(2))
    warm.warm_up()
    assert warm.snapshot() == cold.snapshot()
    assert warm.step(Frame(t_ns=0)) == cold.step(Frame(t_ns=0))


def test_the_rehearsal_is_of_a_robot_that_tares_takes_hold_and_loads_each_foot_in_turn():
    frames = list(rehearsal(porter().robot, 9.81))
    assert [frame.t_ns for frame in frames] == list(range(2_000_000, 2_400_000_000, 2_000_000))
    for name in ("depth", "odometry", "windings"):
        assert [frame.t_ns for frame in frames if getattr(frame, name)] == list(
            range(10**8, 24 * 10**8, 10**8)
        )
    assert [frame.intent.grasp for frame in frames[248:250]] == ["TARE", "HOLD"]
    assert frames[0].imu.accel_mps2 == pytest.approx((0, 0, 9.81), abs=1e-3)
    assert np.allclose([frames[0].left_wrist.wrench, frames[0].right_wrist.wrench], 0, atol=1e-3)
    body = Body(porter().robot, 9.81)
    body.data.qvel[:] = 0.0
    mujoco.mj_forward(body.model, body.data)
    for t_ms, left in ((2, 0.5), (700, 0.5), (900, 0), (1200, 0), (1300, 1), (1800, 1), (1900, 0), (2298, 0)):
        frame, loads = frames[t_ms // 2 - 1], np.outer((left, 1 - left), (0, 0, 62 * 9.81, 0, 0, 0))
        assert np.allclose([frame.left_foot.wrench, frame.right_foot.wrench], loads, atol=0.1)
        pushed = np.zeros(body.model.nv)
        for sole, load in zip(SOLES, loads, strict=True):
            link = body.model.site_bodyid[body.sites[sole]]
            mujoco.mj_applyFT(body.model, body.data, load[:3], load[3:], body.position(sole), link, pushed)
        assert frame.joints.tau == pytest.approx((body.data.qfrc_bias - pushed)[6:], abs=0.01)


@pytest.mark.parametrize("hands", [True, False])
def test_only_a_robot_with_hands_rehearses_a_load(monkeypatch, hands):
    monkeypatch.setattr("surefoot.guard.rehearsal.find_resonance", found := Spy())
    rehearse_the_rest(porter().robot if hands else porter().robot.model_copy(update={"hands": None}), 9.81)
    assert len(found.calls) == hands
