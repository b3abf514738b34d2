"""`Guard.step` beside a control barrier function filter for a point and two people, in one process.

It needs `pip install cbfpy elastiqp`, which the product and CI do not.
"""

import os
import time
from importlib.util import find_spec
from itertools import islice

import numpy as np

from bench._everything import SCENARIO, conditions
from bench.guard_tick import recorded
from surefoot.guard.guard import Guard
from surefoot.sim.scenarios.scenario import load_scenario

PEOPLE_M = np.array([[3.0, 0.5], [2.0, -1.5]])
KEPT_M = 1.0
BATCH = 500
"""The two take turns in batches of this many calls, so that the machine's drift falls on both."""


def _filter():
    os.environ.update(JAX_ENABLE_X64="1", JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")
    import jax.numpy as jnp
    from cbfpy import CBF, CBFConfig

    class Point(CBFConfig):
        def f(self, z):
            return jnp.zeros(2)

        def g(self, z):
            return jnp.eye(2)

        def h_1(self, z):
            return jnp.linalg.norm(z - PEOPLE_M, axis=1) - KEPT_M

    barrier = CBF.from_config(Point(2, 2, -np.ones(2), np.ones(2), backend="elastiqp"))
    return lambda place_m: np.asarray(barrier.safety_filter(place_m, np.array([1.0, 0.0])))


def _timed_us(call, value):
    began_ns = time.perf_counter_ns()
    call(value)
    return (time.perf_counter_ns() - began_ns) / 1e3


def main():
    if not (find_spec("cbfpy") and find_spec("elastiqp")):
        print("Skipped: pip install cbfpy elastiqp")
        return
    filtered = _filter()
    staging = load_scenario(SCENARIO)
    guard = Guard(staging.robot, staging.site, staging.scenario.policy, staging.admitted)
    guard.warm_up()
    frames = iter(recorded(staging)[0])
    random = np.random.default_rng(0)
    guard_us = []
    filter_us = []
    while batch := list(islice(frames, BATCH)):
        guard_us += [_timed_us(guard.step, frame) for frame in batch]
        filter_us += [_timed_us(filtered, place_m) for place_m in random.uniform(0, 1, (BATCH, 2))]
    own, other = np.median(guard_us), np.median(filter_us)
    print(f"Guard.step {own:.0f} µs, the filter {other:.0f} µs, at the median: {own / other:.2f}×")
    print(conditions())
