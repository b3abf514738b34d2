"""What the run log costs on each tick, on a stream with porter's sensors and rates, and what a kill loses."""

import dataclasses
import mmap
import os
import random
import signal
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import (
    DepthSample,
    Frame,
    ImuSample,
    JointSample,
    OdometrySample,
    TouchSample,
    WrenchSample,
)
from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.policy import Policy
from surefoot.core.records.terrain import Foothold
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog
from surefoot.logs.run.writer import writing_run

TICK_NS = 2_000_000
JOINTS = 20
SQUARE = ((0.1, 0.05), (-0.1, 0.05), (-0.1, -0.05), (0.1, -0.05))


def header() -> RunHeader:
    site = load_site("yard")
    admitted = AdmittedSet(
        robot="porter",
        sole_material="rubber",
        controller="any",
        gravity_mps2=site.gravity_mps2,
        site=site.name,
    )
    return RunHeader(
        robot=load_robot("porter"),
        site=site,
        policy=Policy(),
        admitted=admitted,
        mode=Mode.SERVICE,
        joint_names=tuple(f"right_joint_{index}" for index in range(JOINTS)),
        metadata={"seed": 1},
    )


def stream(ticks: int, seed: int = 0) -> Iterator[tuple[Frame, Limits]]:
    """Noise in every channel, and limits that change 25 times a second."""
    normal = np.random.default_rng(seed).standard_normal
    ceilings = {field.name: 0.5 for field in dataclasses.fields(Limits) if field.type is float}
    limits = Limits(
        t_ns=0,
        valid_until_ns=0,
        **ceilings,
        cadence_hz=(1.0, 2.0),
        cop_left=SQUARE,
        cop_right=(),
        footholds=(Foothold(SQUARE, 0.0, (0.0, 0.0), 0.004),) * 4,
        binding=dict.fromkeys(ceilings, "friction"),
        speed_bounds={"friction": 0.5, "horizon": float("inf")},
    )
    for tick in range(ticks):
        t_ns = tick * TICK_NS
        stamp = t_ns - TICK_NS
        samples = {
            "imu": ImuSample(stamp, normal(3), normal(3)),
            "joints": JointSample(stamp, normal(JOINTS), normal(JOINTS), normal(JOINTS)),
        }
        wrenches = ["left_foot", "right_foot"] + ["left_wrist", "right_wrist"] * (tick % 2)
        samples |= {name: WrenchSample(stamp, normal(6)) for name in wrenches}
        if tick % 5 == 0:
            samples |= {
                name: TouchSample(stamp, normal(), normal()) for name in ("left_touch", "right_touch")
            }
        if tick % 17 == 0:
            samples["odometry"] = OdometrySample(stamp, normal(3), 0.02)
        if tick % 50 == 0:
            samples["depth"] = DepthSample(stamp, normal((48, 32), dtype=np.float32), 0.9)
        changes = {"forward_mps": normal(), "capture_regions": (SQUARE,) * 2} if tick % 20 == 7 else {}
        limits = dataclasses.replace(limits, t_ns=t_ns, valid_until_ns=t_ns + 25 * TICK_NS, **changes)
        yield Frame(t_ns=t_ns, **samples), limits


def lost_s(ticks: list[tuple[Frame, Limits]], kill_after: int, folder: Path) -> float:
    """Kills a writer from outside, wherever it has got to once it has taken that many ticks."""
    with mmap.mmap(-1, 8) as shared, memoryview(shared).cast("q") as taken:
        if not (child := os.fork()):
            try:
                with writing_run(folder / "run.mcap", header()) as log:
                    for tick in ticks:
                        log.tick(*tick)
                        taken[0] += 1
                    signal.pause()
            finally:
                os._exit(1)
        while taken[0] < kill_after:
            time.sleep(0.001)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        kept = sum(1 for _ in RunLog(folder / f"run.{child}.partial.mcap").ticks())
        return (taken[0] - kept) * TICK_NS * 1e-9


def main() -> None:
    ticks = list(stream(10_000))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.mcap"
        with writing_run(path, header()) as log:
            start = time.process_time()
            for frame, limits in ticks:
                log.tick(frame, limits)
            writing_s = time.process_time() - start
        start = time.process_time()
        count = sum(1 for _ in RunLog(path).ticks())
        reading_s = time.process_time() - start
        size = path.stat().st_size
        losses = [lost_s(ticks, after, Path(folder)) for after in random.Random(0).sample(range(1, 1500), 50)]
    print(f"writing  {writing_s / count * 1e6:5.1f} µs a tick (target: 35)")
    print(f"reading  {reading_s / count * 1e6:5.1f} µs a tick")
    print(f"size     {size / (count * TICK_NS * 1e-9) * 60e-6:5.1f} MB a minute")
    print(f"killed   {max(losses):5.2f} s lost at most, in {len(losses)} kills (target: under 1)")
