"""Each command and the crowded tick, on a usual input and on a large one. Commands are whole processes, in CPU time."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import surefoot
from bench._everything import SCENARIO
from bench.big_site import tiles
from surefoot.commands import simulate
from surefoot.core.frame import PeopleSample
from surefoot.core.site import load_site

CROWD = 100


def _cpu_s(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode != 4, done.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.returncode


def _command(name, *arguments, log_s=None, baseline_s=None):
    took_s, code = _cpu_s("-m", "surefoot", *arguments)
    rate = f", {log_s / took_s:.1f} s of log a second" if log_s else ""
    ratio = f", {took_s / baseline_s:.1f} × importing NumPy, Numba and MuJoCo" if baseline_s else ""
    print(f"{name}: {took_s:.2f} s{rate}{ratio}; exit {code}", flush=True)


def _crowded(log):
    header = log.header
    guard = surefoot.Guard(header.robot, header.site, header.policy, header.admitted, header.mode)
    guard.warm_up()
    random = np.random.default_rng(0)
    places_m = random.uniform(4, 7, CROWD) * np.exp(1j * random.uniform(0, 2 * np.pi, CROWD))
    costs_us = []
    for frame, _ in surefoot.RunLog(log.path, end=20).ticks():
        if scan := frame.people:
            seen_m = np.column_stack([places_m.real, places_m.imag]) + random.normal(
                0, scan.sigma_m, (CROWD, 2)
            )
            frame = replace(frame, people=PeopleSample(scan.t_ns, seen_m, scan.sigma_m, scan.visible_m))
        began_ns = time.thread_time_ns()
        guard.step(frame)
        costs_us.append((time.thread_time_ns() - began_ns) / 1e3)
    median, worst = np.percentile(costs_us, [50, 99.9])
    print(f"Guard.step among {CROWD} people: median {median:.0f} µs, 99.9% {worst:.0f} µs", flush=True)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = ("--out", folder)
        log = surefoot.RunLog(simulate(SCENARIO, out=folder).log)
        log_s = (log.end_ns - log.start_ns) / 1e9
        _crowded(log)
        for command in ("check", "survey", "weigh", "audit"):
            _command(f"{command} of a run of {log_s:.0f} s", command, log.path, *out, log_s=log_s)
        baseline_s, _ = _cpu_s("-c", "import numpy, numba, mujoco")
        _command("limits", "limits", "--ground", "SAND", baseline_s=baseline_s)
        _command("weigh of a small file", "weigh", "examples/wrist-poses.csv", *out, baseline_s=baseline_s)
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
        )
        joints = "".join(
            f'<link name="{at + 1}"/><joint name="{at}" type="fixed">'
            f'<parent link="{at}"/><child link="{at + 1}"/></joint>'
            for at in range(1999)
        )
        (folder / "chain.urdf").write_text(f'<robot name="chain"><link name="0"/>{joints}</robot>')
        (folder / "wide.xml").write_text(f"<mujoco><worldbody>{'<body/>' * 10_000}</worldbody></mujoco>")
        for model in ("chain.urdf", "wide.xml"):
            _command(f"refusing {model}", "robot", "init", folder / model, *out)
        _command("refusing 10⁹ runs", "campaign", "outdoor-carry", "--runs", 10**9, *out)
