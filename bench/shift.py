"""A whole shift: `shift` on eight hours, its totals, trends over five simulated days, and `live` killed at random.

TESTS narrows it, as a comma-separated list. FIRST sets the seeds.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

import surefoot
from bench._browser import browser_page
from bench._live_node import node
from surefoot.commands import audit, shift, simulate
from surefoot.logs.segments.chain import segments_in, write_seal

FIRST_SEED = int(os.environ.get("FIRST", 56_000))
SHIFT_S = 8 * 3600
KILLS = 50


def _timed(*arguments):
    """A command in a process of its own: its JSON, its seconds, and the most memory that any such has taken."""
    began_s = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "surefoot", *map(str, arguments), "--json"], capture_output=True
    )
    most_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    return json.loads(done.stdout), time.perf_counter() - began_s, most_mb


def _repeat(recorded, folder, times):
    """The logs are linked, and their seals are chained anew."""
    folder.mkdir()
    previous = ""
    for number, segment in enumerate(segments_in(recorded) * times, 1):
        log = folder / f"run-20270101T060000Z-{number:06}.mcap"
        os.link(segment.log, log)
        previous = write_seal(log, msgspec.structs.replace(segment.seal, number=number, previous=previous))


def eight_hours(folder):
    run = simulate("yard-round", seed=FIRST_SEED, out=folder / "one")
    log = surefoot.RunLog(run.log)
    header = log.header
    guard = surefoot.Guard(header.robot, header.site, header.policy, header.admitted, header.mode)
    with surefoot.record(guard, folder / "round", segment_s=30) as step:
        for frame, _ in log.ticks():
            step(frame)
    one, pieces = (shift(folder / name, clips=0, out=folder) for name in ("one", "round"))
    print(
        f"One round: truth {run.distance_m:.1f} m, its file {one.distance_m:.1f} m, "
        f"its segments {pieces.distance_m:.1f} m; time lost {one.lost_s:.1f} s and {pieces.lost_s:.1f} s"
    )
    times = round(SHIFT_S / one.duration_s)
    _repeat(folder / "round", folder / "sealed", times)
    (folder / "plain").mkdir()
    for index in range(times):
        os.link(run.log, folder / "plain" / f"{index}.mcap")
    for name in ("sealed", "plain"):
        found, took_s, most_mb = _timed("shift", folder / name, "--out", folder)
        with browser_page() as page:
            began_s = time.perf_counter()
            page.goto(Path(found["report"]).as_uri())
            opened_s = time.perf_counter() - began_s
        print(
            f"{found['duration_s'] / 3600:.1f} h, {name}: {took_s:.0f} s, {most_mb:.0f} MB a process; "
            f"a page of {Path(found['report']).stat().st_size / 1e6:.1f} MB that opens in {opened_s:.1f} s",
            flush=True,
        )
    found, took_s, _ = _timed("audit", folder / "round", "--out", folder)
    print(f"audit of its segments: {found['verdict']}, at {one.duration_s / took_s:.1f} s of log a second")


def trends(folder):
    for name, first_mu in (("slipping", 0.18), ("gripping", 0.75)):
        for day in range(5):
            course = [
                {"length": 4, "ground": "PAVED", "truth": {"friction": 0.7}},
                {
                    "length": 5,
                    "ground": "PAVED",
                    "condition": "WET",
                    "truth": {"friction": first_mu * (1 - day / 12)},
                },
            ]
            (folder / "day.yaml").write_text(
                json.dumps(
                    {"version": 1, "robot": "porter", "speed": 0.8, "course": course, "time_limit": 25}
                )
            )
            for seed in range(3):
                simulate(
                    folder / "day.yaml", seed=FIRST_SEED + 3 * day + seed, out=folder / name / f"day{day + 1}"
                )
        found = shift(folder / name, clips=0, out=folder).trends
        print(
            f"μ of the second zone from {first_mu} to {first_mu * 2 / 3:.2f}, and the first steady:",
            flush=True,
        )
        print("\n".join(f"    {each.detail}" for each in found) or "    nothing named")


def kills(folder):
    chance = random.Random(FIRST_SEED)
    lost_s = []
    for _ in range(KILLS):
        with node(folder, "--robot", "porter", "--segment", 1) as running:
            time.sleep(chance.uniform(1.0, 3.0))
            killed_ns = time.time_ns()
            running.process.kill()
        ends_ns = []
        for log in sorted(folder.glob("*.mcap"))[-2:]:
            try:
                ends_ns.append(surefoot.RunLog(log).end_ns or 0)
            except surefoot.InputError:
                continue
        lost_s.append((killed_ns - max(ends_ns)) / 1e9)
    found = shift(folder, clips=0, out=folder)
    cuts = sum(each.kind == "cut" for each in found.incidents)
    chain = next(rule for rule in audit(folder, end=1, out=folder).rules if rule.name == "chain")
    print(
        f"{KILLS} kills over {len(segments_in(folder))} segments: the most lost {max(lost_s):.2f} s; "
        f"{cuts} cuts named; the chain {chain.verdict} {chain.detail} {found.problems or ''}"
    )


def main():
    tests = {each.__name__: each for each in (eight_hours, trends, kills)}
    for name in os.environ.get("TESTS", ",".join(tests)).split(","):
        with tempfile.TemporaryDirectory() as folder:
            tests[name](Path(folder))
