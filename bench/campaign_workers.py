"""Two workers against one, in wall time from start to report. It needs two idle cores."""

import os
import tempfile
import time

from bench._campaigns import FRESH_SEED
from surefoot.commands import campaign


def main() -> None:
    runs, wall_s, tables = int(os.environ.get("RUNS", 24)), {}, set()
    for workers in (1, 2):
        with tempfile.TemporaryDirectory() as out:
            started_s = time.perf_counter()
            found = campaign(
                "outdoor-carry", runs=runs, seed=FRESH_SEED, strategies=["measured"], workers=workers, out=out
            )
            wall_s[workers] = time.perf_counter() - started_s
            tables.add(found.table.read_bytes())
        print(
            f"{workers}: {wall_s[workers]:.1f} s for {runs} runs of {found.cpu_s:.1f} CPU-s in all",
            flush=True,
        )
    print(
        f"two workers against one: {wall_s[1] / wall_s[2]:.2f} (target: 1.7); the same table: {len(tables) == 1}"
    )
