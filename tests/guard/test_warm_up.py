import subprocess
import sys

from surefoot import Frame, Guard

# In a process of its own, where no other test has loaded a kernel.
LOADED_ON_A_TICK = """
from numba.core import event
from surefoot import Guard
from surefoot.core.kernel_cache import KernelCache
from surefoot.sim.run import Run
from surefoot.sim.scenario import load_scenario

Guard("porter", "yard", admitted="yard").warm_up()
run, load, stepping = Run(load_scenario("crossing"), 0), KernelCache.load_overload, []
step = run.limiter.step

def noting(cache, *given):
    if stepping:
        print(cache._kernel.__name__)
    return load(cache, *given)

def watched(frame):
    stepping.append(frame)
    return (step(frame), stepping.clear())[0]

KernelCache.load_overload, run.limiter.step = noting, watched
while len(run.stances.finished) < 4:
    run.tick()
assert run.limits.loaded_model
"""


def test_no_tick_of_a_weighing_and_a_walk_waits_for_a_kernel():
    done = subprocess.run(
        [sys.executable, "-c", LOADED_ON_A_TICK], capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_guard_learns_nothing_from_it():
    warm, cold = (Guard("porter", "yard", admitted="yard") for _ in range(2))
    warm.warm_up()
    assert warm.snapshot() == cold.snapshot()
    assert warm.step(Frame(t_ns=0)) == cold.step(Frame(t_ns=0))
