"""Each command and the crowded tick, on a usual input and on a large one. Commands are whole processes, in CPU time."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import surefoot
from bench._everything import SCENARIO
from bench._own_robot import as_low_state_bag, body_columns
from bench.big_site import tiles
from surefoot.commands import simulate
from surefoot.core.frame import PeopleSample
from surefoot.core.site import load_site

CROWD = 100
FIRST_SEED = int(os.environ.get("FIRST", 72_055))
LAUNCH = """
import resource, subprocess, sys
code = subprocess.run(sys.argv[1:], capture_output=True).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, code])
"""
"""A child of this process would count this process's memory as its own peak."""
READ_EVERY_MESSAGE = """
import sys
from mcap.reader import make_reader
for _ in make_reader(open(sys.argv[1], "rb")).iter_messages(log_time_order=False): pass
"""


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float
    memory_mb: float
    code: int


def _cost(*arguments, cores=None):
    began_s = time.perf_counter()
    confine = cores and partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    words = [sys.executable, "-c", LAUNCH, sys.executable, *map(str, arguments)]
    cpu_s, memory_mb, code = json.loads(subprocess.check_output(words, preexec_fn=confine))
    assert code != 4, arguments
    return Cost(cpu_s, time.perf_counter() - began_s, memory_mb, code)


def _command(name, *arguments, baseline, log_s=None):
    """`baseline` is a name and its seconds."""
    cost = _cost("-m", "surefoot", *arguments)
    rate = f", a rate of {log_s / cost.cpu_s:.1f}" if log_s else ""
    ratio = f"{cost.cpu_s / baseline[1]:.1f} × {baseline[0]}"
    print(f"{name}: {cost.cpu_s:.2f} s{rate}, {ratio}; {cost.memory_mb:.0f} MB; exit {cost.code}", flush=True)


def _guard_of(log):
    header = log.header
    return surefoot.Guard(header.robot, header.site, header.policy, header.admitted, header.mode)


def _ticks_us(log, crowd):
    """The median and the 99.9th percentile."""
    guard = _guard_of(log)
    guard.warm_up()
    gc.freeze()
    random = np.random.default_rng(0)
    places_m = random.uniform(4, 7, crowd) * np.exp(1j * random.uniform(0, 2 * np.pi, crowd))
    costs_us = []
    for frame in log.frames():
        if crowd and (scan := frame.people):
            seen_m = np.column_stack([places_m.real, places_m.imag]) + random.normal(
                0, scan.sigma_m, (crowd, 2)
            )
            frame = replace(frame, people=PeopleSample(scan.t_ns, seen_m, scan.sigma_m, scan.visible_m))
        began_ns = time.thread_time_ns()
        guard.step(frame)
        costs_us.append((time.thread_time_ns() - began_ns) / 1e3)
    return np.percentile(costs_us, [50, 99.9])


def _crowded(log):
    _, usual_us = _ticks_us(log, 0)
    median_us, worst_us = _ticks_us(log, CROWD)
    print(
        f"Guard.step among {CROWD} people: median {median_us:.0f} µs, 99.9% {worst_us:.0f} µs, "
        f"{worst_us / usual_us:.1f} × that among the run's own two",
        flush=True,
    )


def _run_log(log, out):
    log_s = (log.end_ns - log.start_ns) / 1e9
    reading = ("reading its messages with mcap", _cost("-c", READ_EVERY_MESSAGE, log.path).cpu_s)
    for command in ("check", "survey", "weigh", "audit"):
        _command(
            f"{command} of a run of {log_s:.0f} s", command, log.path, *out, baseline=reading, log_s=log_s
        )
    _command("view of 5 s of it", "view", log.path, "--start", 10, "--end", 15, *out, baseline=reading)


def _segments(log, folder):
    with surefoot.record(_guard_of(log), folder / "segments", segment_s=20) as step:
        for frame in log.frames():
            step(frame)
    one, two = (
        _cost("-m", "surefoot", "audit", folder / "segments", "--out", folder, cores=n) for n in (1, 2)
    )
    print(
        f"audit of its segments: {one.wall_s / two.wall_s:.2f} × as fast on two cores as on one; exit {two.code}"
    )


def _without_force_sensors(folder, imports):
    if "SUREFOOT_DATA" not in os.environ:
        print("Set SUREFOOT_DATA for `survey --robot`.")
        return
    model = Path(os.environ["SUREFOOT_DATA"]) / "robots/g1/g1.xml"
    course = [{"length": 40, "ground": "PAVED", "indoor": True, "closed_to_people": True}]
    walk = {"robot": str(model), "mode": "shadow", "speed": 0.4, "course": course}
    (folder / "walk.yaml").write_text(json.dumps(walk))
    run = simulate(folder / "walk.yaml", out=folder)
    bag = as_low_state_bag(body_columns(run.log), folder / "lowstate")
    name = f"survey --robot of {run.duration_s:.0f} s of a G1's LowState"
    _command(name, "survey", bag, "--robot", model, "--out", folder, baseline=imports, log_s=run.duration_s)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = ("--out", folder)
        imports = ("importing NumPy, Numba and MuJoCo", _cost("-c", "import numpy, numba, mujoco").cpu_s)
        log = surefoot.RunLog(simulate(SCENARIO, out=folder).log)
        _crowded(log)
        _run_log(log, out)
        longer = surefoot.RunLog(simulate("yard-round", seed=FIRST_SEED, out=folder).log)
        _run_log(longer, out)
        _segments(longer, folder)
        _without_force_sensors(folder, imports)
        _command("limits", "limits", "--ground", "SAND", baseline=imports)
        _command("weigh of a small file", "weigh", "examples/wrist-poses.csv", *out, baseline=imports)
        yard = load_site("yard")
        site = yard.model_copy(update={"zones": tiles(log.header.site.zones[0], range(40), range(25))})
        (folder / "site.yaml").write_text(json.dumps(site.model_dump(mode="json", exclude_unset=True)))
        _command(
            "admit with 1,000 zones",
            "admit",
            "--site",
            folder / "site.yaml",
            "--admitted",
            "yard",
            "--simulated",
            *out,
            baseline=imports,
        )
        joints = "".join(
            f'<link name="{at + 1}"/><joint name="{at}" type="fixed">'
            f'<parent link="{at}"/><child link="{at + 1}"/></joint>'
            for at in range(1999)
        )
        (folder / "chain.urdf").write_text(f'<robot name="chain"><link name="0"/>{joints}</robot>')
        (folder / "wide.xml").write_text(f"<mujoco><worldbody>{'<body/>' * 10_000}</worldbody></mujoco>")
        for model in ("chain.urdf", "wide.xml"):
            _command(f"refusing {model}", "robot", "init", folder / model, *out, baseline=imports)
        _command("refusing 10⁹ runs", "campaign", "outdoor-carry", "--runs", 10**9, *out, baseline=imports)
