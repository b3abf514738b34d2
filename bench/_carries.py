"""A closed-loop carry, with what the guard said kept beside what was true."""

import math
from dataclasses import dataclass, field, replace

from surefoot.core.frame import Grasp
from surefoot.core.records.carry import GraspHold
from surefoot.core.records.payload import LoadMotion, PayloadIdentity
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Scenario, load_scenario, stage

SLIP_M = 0.0002
"""A slide counts as real from here on."""
LOOK_NS = 10_000_000


@dataclass
class Carry:
    run: Run
    walked: int = 0
    """Looks taken while the legs were stepping with the load held."""
    good: int = 0
    """Those at which it was both RIGID and HOLDING."""
    unweighed_steps: int = 0
    slosh_n: list = field(default_factory=list)
    slip_s: float | None = None
    last_holding_s: float = 0.0
    rests: int = 0
    hottest_c: float = 0.0
    grasp_actions: list = field(default_factory=list)

    def found(self, kind):
        return [finding for finding in self.run.findings if isinstance(finding, kind)]

    @property
    def outcome(self):
        return self.run.ending and self.run.ending.outcome

    @property
    def identities(self):
        return [identity for identity in self.found(PayloadIdentity) if identity.verdict == "IDENTIFIED"]

    @property
    def motions(self):
        return {motion.verdict for motion in self.found(LoadMotion)}

    @property
    def slosh_rms_n(self):
        return math.sqrt(sum(force**2 for force in self.slosh_n) / len(self.slosh_n))


def staged(name=None, **changes):
    """A built-in scenario with some sections replaced, or with no name, a short walk on paving."""
    plain = {"robot": "porter", "speed": 1.0, "course": [{"length": 3.0, "ground": "PAVED"}]}
    base = load_scenario(name).scenario.model_dump() if name else plain
    return stage(Scenario.model_validate({**base, **changes}))


def at_cadence(staging, hertz):
    """The same, for a controller that can walk at only one cadence."""
    traits = staging.robot.controller.model_copy(update={"cadence_hz": (0.99 * hertz, 1.01 * hertz)})
    return replace(staging, robot=staging.robot.model_copy(update={"controller": traits}))


def carry(staging, seed, strategy="measured", until=lambda result: False):
    run = Run(staging, seed, Strategy(strategy))
    result, latest, slid_before = Carry(run), {}, None
    heat = next(part for part in run.world.parts if hasattr(part, "network"))
    while run.ending is None:
        run.tick()
        for finding in run.limiter.findings:
            latest[type(finding)] = finding
        grasp, hold = run.controller.arms.grasp, latest.get(GraspHold)
        if not result.grasp_actions or result.grasp_actions[-1] is not grasp:
            result.grasp_actions.append(grasp)
            result.rests += grasp is Grasp.SET_DOWN and run.limits.binding.get("set_down") == "heat"
        if grasp in (Grasp.HOLD, Grasp.DRAW_IN):
            slid = run.load.palms["slid"].tolist()
            slid_before = slid_before or slid
            if result.slip_s is None and max(a - b for a, b in zip(slid, slid_before, strict=True)) > SLIP_M:
                result.slip_s = run.duration_s
            if hold and hold.verdict == "HOLDING":
                result.last_holding_s = run.duration_s
        else:
            slid_before = None
        if run.world.t_ns % LOOK_NS:
            continue
        result.hottest_c = max(result.hottest_c, heat.network.winding_c.max())
        if grasp is not Grasp.NONE and not run.controller.standing:
            motion, model = latest.get(LoadMotion), run.limits.loaded_model
            result.walked += 1
            result.good += bool(hold and motion and hold.verdict == "HOLDING" and motion.verdict == "RIGID")
            result.unweighed_steps += model is None or model.status == "EMPTY"
            if staging.scenario.payload.truth.liquid:
                result.slosh_n.append(run.load.state(0).slosh_force_n)
        if until(result):
            break
    return result
