"""How fast the command starts and the closed loop runs. Run it on an idle machine."""

import copy
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mujoco

from bench._everything import SCENARIO, conditions
from surefoot.core.numerics.dispatcher import stopwatch
from surefoot.logs.run.writer import writing_run
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import load_scenario
from surefoot.sim.world.world import STEPS_PER_TICK, TICK_NS

UNTIL_THE_FIRST_TICK = """
import os, sys
from surefoot.sim.loop.run import Run
tick = Run.tick
Run.tick = lambda *given: (tick(*given), os._exit(0))
from surefoot.cli import main
sys.argv[1:] = ["simulate", "crossing", "--out", sys.argv[1]]
main()
"""
BARE_STEPS, BARE_EVERY_TICKS = 200, 250


def process(*words: str, repeats: int) -> str:
    """The median times of a Python process, after one run that may compile."""
    walls, cpus = [], []
    for _ in range(1 + repeats):
        started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *words], capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        walls.append(time.perf_counter() - started)
        cpus.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return f"{statistics.median(walls[1:]):.2f} s ({statistics.median(cpus[1:]):.2f} s of CPU)"


def closed_loop(name: str, scenario, out: Path | None, target: str) -> None:
    """Bare steps of the same model are timed all through the run, so that both meet the same machine."""
    run = Run(load_scenario(scenario), 0)
    model, spare, bare_s = run.world.model, copy.copy(run.world.data), []

    def bare(run: Run) -> None:
        if run.world.t_ns % (BARE_EVERY_TICKS * TICK_NS) == 0:
            mujoco.mj_resetData(model, spare)
            started = time.thread_time()
            mujoco.mj_step(model, spare, BARE_STEPS)
            bare_s.append(time.thread_time() - started)

    with stopwatch(time.thread_time) as cpu_s:
        if out:
            with writing_run(out / "run.mcap", run.header()) as log:
                run.finish(log, bare)
        else:
            run.finish(None, bare)
        loop_s = cpu_s() - sum(bare_s)
    tick_us = 1e6 * loop_s * TICK_NS / run.world.t_ns
    bare_us = 1e6 * statistics.mean(bare_s) / BARE_STEPS * STEPS_PER_TICK
    print(
        f"{name}: {run.duration_s / loop_s:.1f}× real time{target}, {run.ending.outcome}; "
        f"{tick_us:.0f} µs a tick, {tick_us / bare_us:.0f}× the {bare_us:.0f} µs of its bare mj_step",
        flush=True,
    )


def main() -> None:
    print(f"--help: {process('-m', 'surefoot', '--help', repeats=5)} (target: 0.3)", flush=True)
    with tempfile.TemporaryDirectory() as out:
        started = process("-c", UNTIL_THE_FIRST_TICK, out, repeats=3)
        imported = process("-c", "import mujoco, numba, pydantic, scipy.special", repeats=3)
        print(f"second start of simulate, through its first tick: {started} (target: 3)")
        print(f"    importing MuJoCo, Numba, Pydantic and SciPy alone: {imported}", flush=True)
        closed_loop("crossing, with its log", "crossing", Path(out), " (target: 4)")
        closed_loop("crossing, no log", "crossing", None, "")
        closed_loop("everything on, with its log", SCENARIO, Path(out), " (target: 8)")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB (target: 1000)")
    print(conditions())
