"""One simulated walk with a bad position fix, during which the guard is killed and restarted.

The robot is steered by the raw fix, however wrong, as a planner that trusts its localisation would steer it.
"""

import cmath
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench._seeds import staged
from surefoot.core.frame import Frame
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.position import SitePosition
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.guard.localisation.interruption import SNAPSHOT_PERIOD_S
from surefoot.guard.physics.model.body import Body
from surefoot.guard.state.estimator import StateEstimator
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy, limiter

SITE = Path(__file__).with_name("_corridor.yaml")
FAULTS = ("lost", "jump_0.5", "jump_3", "drift")
LOOK_NS = to_ns(0.1)


class Restarted:
    """A guard that is dead for a while, and then goes on from its snapshot. The controller has its own estimate."""

    def __init__(self, staging, dies_s: float, dead_s: float) -> None:
        self._staging = staging
        self._dead_ns = range(to_ns(dies_s), to_ns(dies_s + dead_s))
        self._own = StateEstimator(Body(staging.robot, staging.site.gravity_mps2))
        self.guard = limiter(Strategy.MEASURED, staging)
        self.state = self._own.step(Frame(t_ns=0))
        self.position = SitePosition()
        self.findings = []

    def step(self, frame: Frame):
        t_ns = frame.t_ns
        self.state = self._own.step(frame)
        if frame.pose is not None and self.state.valid:
            self._follow(frame.pose)
        if t_ns in self._dead_ns:
            self.guard = None
            self.findings = []
            stopped = {"forward_mps": 0.0, "backward_mps": 0.0, "sideways_mps": 0.0, "yaw_radps": 0.0}
            binding = self._limits.binding | {"stop": "state"}
            return replace(
                self._limits, t_ns=t_ns, valid_until_ns=t_ns, stop=True, binding=binding, **stopped
            )
        if self.guard is None:
            self.guard = limiter(Strategy.MEASURED, self._staging)
            self.guard.restore(json.loads(self._saved))
        limits = self.guard.step(frame)
        self.findings = self.guard.findings
        if t_ns % to_ns(SNAPSHOT_PERIOD_S) == 0:
            self._saved = json.dumps(self.guard.snapshot(), allow_nan=False)
        # These are in the guard's world frame, which the controller does not share.
        self._limits = replace(limits, footholds=None, capture_regions=())
        return self._limits

    def _follow(self, fix) -> None:
        w, x, y, z = fix.site_from_base
        turn_rad = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)) - self.state.heading_rad
        offset_m = complex(*fix.position_m[:2]) - cmath.rect(1, turn_rad) * complex(
            *self.state.position_m[:2]
        )
        self.position = SitePosition(offset_m=(offset_m.real, offset_m.imag, 0.0), turn_rad=turn_rad)


def script(fault: str, random) -> tuple[dict, float, float]:
    """The scenario's keys, and when the fault starts and ends. The operator comes 4 s after the fix is right again."""
    at_s = random.uniform(4, 14)
    way = cmath.rect(1, random.uniform(0, math.tau))
    duration_s = {"lost": 10.0, "drift": 25.0}.get(fault) or random.uniform(1, 15)
    spell = {"at_s": at_s, "duration_s": duration_s}
    if fault == "lost":
        localisation = {"dropouts": [spell]}
    elif fault == "drift":
        velocity = way * random.uniform(0.01, 0.1)
        localisation = {"drifts": [spell | {"velocity": (velocity.real, velocity.imag)}]}
    else:
        by = way * float(fault.removeprefix("jump_"))
        localisation = {"jumps": [spell | {"by": (by.real, by.imag)}]}
    operator = [{"at_s": at_s + duration_s + 4, "action": "CONFIRM_POSITION"}] * (
        fault in ("jump_3", "drift")
    )
    return {"localisation": localisation, "operator": operator}, at_s, at_s + duration_s


def walk(fault: str, seed: int, trace=None) -> dict:
    random = np.random.default_rng([seed, FAULTS.index(fault)])
    keys, from_s, to_s = script(fault, random)
    staging = staged(site=str(SITE), route=[[12, 0], [12, 13]], **keys)
    run = Run(staging, seed)
    run.limiter = restarted = Restarted(staging, random.uniform(from_s, to_s), random.uniform(1, 3))
    # It is the guard that is judged, so the referee waits for the operator.
    run.referee.give_up = lambda _: None
    errors_m, sigmas_m = [], []
    while run.duration_s < 90 and (
        run.ending is None or (run.ending.outcome == "STOPPED" and run.duration_s < to_s + 12)
    ):
        t_ns, true_m = run.world.t_ns, run.world.data.qpos[:2].tolist()
        run.tick()
        guard = restarted.guard
        if t_ns % LOOK_NS == 0 and guard and guard.state.valid:
            errors_m.append(math.dist(guard.position.locate(guard.state)[:2], true_m))
            sigmas_m.append(guard.position.sigma_m)
            if trace:
                trace(t_ns / NS_PER_S, true_m, errors_m[-1], guard.position, run.limits)
    steps = [each for each in run.findings if isinstance(each, Step)]
    return {
        "fault": fault,
        "seed": seed,
        "outcome": run.ending.outcome if run.ending else "STOPPED",
        "duration_s": run.duration_s,
        "steps": len(steps),
        "slips": sum(step.slip.verdict is Grip.SLIP for step in steps),
        "longest_slide_m": run.max_slide_m,
        "trespasses": [str(each) for each in run.trespasses()],
        "looks": len(errors_m),
        "covered": int(np.sum(np.array(errors_m) <= 3 * np.array(sigmas_m))),
        "median_sigma_m": float(np.median(sigmas_m)),
        "worst_error_m": max(errors_m),
    }
