"""`Guard.step` for a million ticks with everything on, in thread CPU time. Set TICKS for fewer.

One guard hears a simulated run from its start. After that it hears a stretch of that run's walk again and again,
with the stamps and the fix moved on, as a robot that carries its load for ever across one wide zone of sand.
"""

import gc
import os
import time
from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import count, islice

import numpy as np
from numba.core import event

from bench._everything import SCENARIO, conditions
from surefoot.core.frame import Frame
from surefoot.guard.guard import Guard
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import load_scenario
from surefoot.sim.world.world import TICK_NS

WIDE_M = 5000.0
SEAM_TICKS = 50
"""The stretch is a whole number of these, so that the slow sensors keep their rhythm across its seam."""
FIELDS = [field.name for field in fields(Frame)]


def recorded(staging) -> tuple[list[Frame], int, int]:
    """The frames, and the ends of a stretch of the walk that meet as nearly as any do."""
    run, frames, walking, poses = Run(staging, 0), [], [], []
    while run.ending is None:
        run.tick()
        if not run.controller.standing:
            walking.append(len(frames))
        frames.append(run.frame)
        poses.append(np.concatenate((run.limiter.state.q, 0.1 * run.limiter.state.dq)))
    fifth = len(walking) // 5
    firsts, lasts = walking[fifth : 2 * fifth : 5], np.array(walking[-fifth:])
    pairs = [(first, last) for first in firsts for last in lasts[(lasts - first) % SEAM_TICKS == 0].tolist()]
    return frames, *min(pairs, key=lambda pair: np.abs(poses[pair[0]] - poses[pair[1]]).sum())


def endless(frames: list[Frame], first: int, last: int) -> Iterator[Frame]:
    yield from frames[:last]
    from_m, to_m = (next(each.pose for each in frames[end:] if each.pose).position_m for end in (first, last))
    lap_m = to_m - from_m
    for lap in count(1):
        later_ns = lap * (last - first) * TICK_NS
        for frame in frames[first:last]:
            given = {name: getattr(frame, name) for name in FIELDS}
            for name, sample in given.items():
                if hasattr(sample, "t_ns"):
                    given[name] = replace(sample, t_ns=sample.t_ns + later_ns)
            if fix := given["pose"]:
                given["pose"] = replace(fix, position_m=fix.position_m + lap * lap_m)
            yield Frame(**{**given, "t_ns": frame.t_ns + later_ns})


def resident_mb() -> float:
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main() -> None:
    ticks, staging = int(os.environ.get("TICKS", 1_000_000)), load_scenario(SCENARIO)
    corners = ((-WIDE_M, -WIDE_M), (WIDE_M, -WIDE_M), (WIDE_M, WIDE_M), (-WIDE_M, WIDE_M))
    site = staging.site.model_copy(
        update={"zones": (staging.site.zones[0].model_copy(update={"polygon": corners}),)}
    )
    guard = Guard(staging.robot, site, staging.scenario.policy, staging.admitted)
    guard.warm_up()
    frames, first, last = recorded(staging)
    spent_ns, clock = np.ones(ticks), time.thread_time_ns
    memory, moving, carrying, collections = [], 0, 0, []
    gc.collect()
    gc.callbacks.append(note := lambda phase, _: collections.append(clock()))
    with event.install_recorder("numba:compiler_lock") as compiling:
        stream = islice(endless(frames, first, last), ticks)
        for tick in count(0, 25):
            # A few are made together, so that making them does not come between every two steps.
            if not (batch := list(islice(stream, 25))):
                break
            for index, frame in enumerate(batch, tick):
                started = clock()
                limits = guard.step(frame)
                spent_ns[index] = clock() - started
            moving += len(batch) * (limits.forward_mps > 0)
            carrying += len(batch) * (limits.loaded_model is not None and limits.fall is None)
            if tick >= (len(memory) + 1) * ticks // 10 - 25:
                memory.append(resident_mb())
    gc.callbacks.remove(note)
    empty_ns = np.median([-clock() + clock() for _ in range(10_000)])
    median, mean, *tail = (np.median(spent_ns), spent_ns.mean(), *np.percentile(spent_ns, (99, 99.9, 100)))
    print(
        f"{ticks} ticks; loaded and upright on {carrying / ticks:.0%}, free to walk on {moving / ticks:.0%}"
    )
    print(f"median {median / 1e3:.0f} µs, mean {mean / 1e3:.0f}; the clock alone {empty_ns / 1e3:.1f}")
    print(
        f"99% under {tail[0] / 1e3:.0f} µs, 99.9% under {tail[1] / 1e3:.0f} (target: 400), "
        f"worst {tail[2] / 1e3:.0f} (target: 2000)"
    )
    print(
        f"over 1 ms: {(spent_ns > 1e6).mean():.3%}; kernels loaded on a tick: {'some' if compiling.buffer else 'none'}"
    )
    pauses_us = np.diff(collections)[::2] / 1e3
    print(f"garbage collections: {len(pauses_us)}, the longest {pauses_us.max(initial=0):.0f} µs")
    print(f"resident MB after each tenth (target: flat): {' '.join(f'{each:.1f}' for each in memory)}")
    print(conditions())
