"""`Guard.step` on a site of 1,000 zones with a map, against one of 3 zones, in thread CPU time. Set PASSES for fewer.

Two fresh guards hear the same simulated run in turns of 25 ticks, so both meet the same load on the computer.
Each pass is kept under `surefoot-out/big-site`, so a second call goes on where the first stopped.
"""

import gc
import os
import time
from pathlib import Path

import numpy as np
import shapely

from bench._everything import SCENARIO, conditions
from surefoot.core.map_geometry import shape_of
from surefoot.core.site_map import Cells, Region, SiteMap, SpeedLimit
from surefoot.guard.guard import Guard
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import load_scenario

RESULTS = Path("surefoot-out/big-site")
TILE_M = 5.0
CELL_M = 0.05
TURN_TICKS = 25


def box(x, y, length, width):
    return ((x, y), (x + length, y), (x + length, y + width), (x, y + width))


def tiles(like, columns, rows):
    """The run starts in tile (0, 0), and walks into tile (1, 0)."""
    return tuple(
        like.model_copy(
            update={
                "name": f"{i} {j}",
                "polygon": box(TILE_M * (i - 0.5), TILE_M * (j - 0.5), TILE_M, TILE_M),
            }
        )
        for i in columns
        for j in rows
    )


def warehouse() -> SiteMap:
    """60 by 40 m of racks with ragged faces, as a scanned map has. The run is along an aisle 3 m wide."""
    random = np.random.default_rng(0)
    marked = np.zeros((800, 1200), bool)
    for first in range(30, 760, 80):
        ragged = np.repeat(random.integers(0, 2, (2, 400)), 3, axis=1)
        rows = np.arange(800)[:, None]
        marked |= (rows >= first + ragged[0]) & (rows < first + 20 - ragged[1])
    marked[:, np.arange(1200) % 200 > 170] = False
    return SiteMap(
        walls=(Region(cells=Cells.of(marked, (-21.0, -20.0, 0.0), CELL_M)),),
        keep_out=tuple(Region(polygon=box(x, 1.1, 1.0, 0.4)) for x in range(-18, 38, 4)),
        speed_limits=tuple(
            SpeedLimit(polygon=box(3 + 2 * k, -2, 2, 4), speed_mps=0.3 + 0.05 * k) for k in range(10)
        ),
    )


def one_pass(staging, sites, frames) -> np.ndarray:
    """For each site: the time of each tick, and whether the limits allowed walking."""
    guards = [Guard(staging.robot, site, staging.scenario.policy, staging.admitted) for site in sites]
    for guard in guards:
        guard.warm_up()
    found = np.zeros((len(sites), 2, len(frames)))
    clock = time.thread_time_ns
    gc.collect()
    gc.freeze()
    for first in range(0, len(frames), TURN_TICKS):
        for guard, (spent_ns, walking) in zip(guards, found, strict=True):
            for index, frame in enumerate(frames[first : first + TURN_TICKS], first):
                started = clock()
                limits = guard.step(frame)
                spent_ns[index] = clock() - started
                walking[index] = limits.forward_mps > 0
    gc.unfreeze()
    return found


def main() -> None:
    staging = load_scenario(SCENARIO)
    like = staging.site.zones[0]
    small = staging.site.model_copy(update={"zones": tiles(like, range(-1, 2), [0])})
    big = staging.site.model_copy(
        update={"zones": tiles(like, range(-20, 20), range(-12, 13)), "map": warehouse()}
    )
    frames = []
    Run(staging, 0).finish(watch=lambda run: frames.append(run.frame))
    RESULTS.mkdir(parents=True, exist_ok=True)
    files = [RESULTS / f"{number}.npy" for number in range(int(os.environ.get("PASSES", 10)))]
    for file in files:
        if not file.exists():
            np.save(file, one_pass(staging, (small, big), frames))
    found = np.concatenate([np.load(file) for file in files], axis=2)
    edges = shapely.get_num_coordinates(shape_of(big.map.walls))
    print(
        f"{found.shape[2]} ticks each; {len(big.zones)} zones and {edges} wall edges against {len(small.zones)} zones"
    )
    print("free to walk on {:.0%} and {:.0%}".format(*found[:, 1].mean(axis=1)))
    for name, (few, many) in (
        ("mean", found[:, 0].mean(axis=1)),
        ("99.9%", np.percentile(found[:, 0], 99.9, axis=1)),
    ):
        print(f"{name}: {many / 1e3:.0f} µs against {few / 1e3:.0f}, {many / few:.2f}× (target: 1.2×)")
    print(conditions())
