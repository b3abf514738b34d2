"""How fast the command starts and the closed loop runs. Run it on an idle machine."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time


def surefoot(*words: str) -> tuple[str, float]:
    """Its output and wall time, on one core."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "surefoot", *words],
        capture_output=True,
        text=True,
        check=True,
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
    )
    return done.stdout, time.perf_counter() - started


def main() -> None:
    print(f"--help: {statistics.median(surefoot('--help')[1] for _ in range(9)):.2f} s (target: 0.3)")
    with tempfile.TemporaryDirectory() as out:
        words = ("simulate", "crossing", "--json", "--out", out)
        # The first run may compile.
        factors = [json.loads(surefoot(*words)[0])["realtime_factor"] for _ in range(4)][1:]
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"crossing, with its log: {statistics.median(factors):.1f}× real time (target: 4)")
    print(f"peak memory: {peak_mb:.0f} MB (target: 1000)")
