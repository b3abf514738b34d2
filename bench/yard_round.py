"""yard-round on fresh seeds, against the fastest constant speeds that are as safe. It resumes.

RUNS sets the seeds of `measured`, and SHARED those that the constant speeds run too.
"""

import json
import os
import re
from pathlib import Path

import numpy as np
import polars as pl

from surefoot.commands import campaign
from surefoot.core.files.description import locate
from surefoot.report.summaries.campaign_summary import show_campaign
from surefoot.sim.scenarios.scenario import load_scenario

OUT = Path(os.environ.get("OUT", "surefoot-out"))
FIRST_SEED = int(os.environ.get("FIRST", 57_000))
RUNS = int(os.environ.get("RUNS", 100))
SHARED = int(os.environ.get("SHARED", 30))
WORKERS = int(os.environ.get("WORKERS", os.cpu_count()))
SEARCH_RUNS = 20
ICE = {"condition": "FROZEN", "temperature": -2, "friction": {"uniform": [0.06, 0.12]}}
ICY_COURSE = [
    {"length": 1.5, "ground": "PAVED"},
    {"length": {"uniform": [1, 3]}, "ground": "PAVED", "truth": ICE},
    {"length": 0.7, "ground": "PAVED"},
]
BOX = {"chance": 0.65, "then": {"truth": {"mass": {"drawn": "kg"}}, "manifest": {"mass": {"drawn": "kg"}}}}


def _campaign(scenario, **options):
    found = campaign(scenario, seed=FIRST_SEED, workers=WORKERS, out=OUT, **options)
    show_campaign(found, found.ran, found.table, found.report)
    return found


def _rows(found):
    return pl.read_parquet(found.table).sort("seed")


def _at(speed_mps):
    file = OUT / f"yard-round-{speed_mps:g}.yaml"
    file.write_text(
        re.sub(r"slow_mps: [\d.]+", f"slow_mps: {speed_mps}", locate("yard-round", "scenarios").read_text())
    )
    return file


def _ratio(name, own, other):
    """With a 95% interval, by resampling the seeds."""
    columns = [each[column].to_numpy() for each in (own, other) for column in ("distance_m", "duration_s")]
    picks = np.random.default_rng(0).integers(len(own), size=(4000, len(own)))

    def ratio(a, b, c, d):
        return (a / b) / (c / d)

    low, high = np.percentile(ratio(*(each[picks].sum(axis=1) for each in columns)), [2.5, 97.5])
    print(
        f"{name}, {len(own)} seeds: {ratio(*(each.sum() for each in columns)):.2f} [{low:.2f} to {high:.2f}]; "
        f"the constant fell in {(other['outcome'] == 'FELL').sum()}",
        flush=True,
    )


def _account(rows):
    spent = rows["time_by_bound"].explode().struct.unnest().group_by("bound").sum()
    for bound, seconds, metres in spent.sort("duration_s", descending=True).head(12).iter_rows():
        print(
            f"{bound:<24}{seconds / spent['duration_s'].sum():6.1%} of the time, at {metres / seconds:.2f} m/s"
        )


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    icy = {
        "robot": "porter",
        "speed": 1.0,
        "draws": {"kg": {"uniform": [2, 12]}},
        "course": ICY_COURSE,
        "payload": BOX,
    }
    (OUT / "icy.yaml").write_text(json.dumps(icy))
    slow_mps = _campaign(OUT / "icy.yaml", runs=SEARCH_RUNS, find_slow=True).slow_search[-1].speed_mps
    own = _rows(_campaign("yard-round", runs=SHARED, strategies=["measured"])).head(SHARED)
    slow = _rows(_campaign(_at(slow_mps), runs=SHARED, strategies=["slow"])).head(SHARED)
    _ratio(f"Over slow at {slow_mps:g} m/s", own, slow)
    stagings = (load_scenario("yard-round", seed=seed) for seed in own["seed"])
    is_ice_free = pl.Series(
        ["FROZEN" not in each.scenario.model_dump_json(include={"truth"}) for each in stagings]
    )
    fast = _rows(_campaign(_at(1.0), runs=SHARED, strategies=["slow"])).head(SHARED)
    _ratio("With no ice, over a constant 1 m/s", own.filter(is_ice_free), fast.filter(is_ice_free))
    _account(_rows(_campaign("yard-round", runs=RUNS, strategies=["measured"])))
