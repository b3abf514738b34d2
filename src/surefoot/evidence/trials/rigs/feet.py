"""Short walks on which the feet's findings are set beside a plate's, or beside a real slide."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from surefoot.core.kinds import Condition
from surefoot.core.records.feet import Grip, PatchClass, SlipVerdict, Step
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, found, known
from surefoot.evidence.trials.rigs.sled import LooseSole, robot_mass_kg
from surefoot.evidence.trials.rules.ground import (
    PLATE_STEPS,
    REAL_SLIP_M,
    REAL_SLIPS,
    SLIP_LATENCY_S,
    InducedSlipRow,
    PlateRow,
)
from surefoot.sim.world.stances import CLEAR_NS

MOST_SLICK_RUNS = 12
FILING_S = 0.3
"""The guard files a step this long after its foot has lifted, at the latest."""
RAKED = {"rim": 0.0}
"""Each step meets undisturbed ground, as the plate does."""


def step_cells(step: Step) -> dict[str, Any]:
    """The robot's side of a plate row."""
    names = ("k_n_per_m", "sigma_k", "sinkage_m", "sigma_sinkage", "canopy_m", "sigma_canopy")
    cells = {name: known(getattr(step.patch, name)) for name in names}
    return {"patch": step.patch.class_, "extraction_n": known(step.sinkage.extraction_n), **cells}


def plate(ground: ProvingGround) -> Iterator[PlateRow]:
    """Each class is tried wet if it is ever walked wet, since mud is the harder to measure."""
    mass_kg = robot_mass_kg(ground.subject)
    order = (Condition.WET, Condition.DRY, Condition.FROZEN, Condition.FROZEN_POSSIBLE)
    for kind in dict.fromkeys(samples.ground for samples in ground.plan.grounds):
        own = (samples for samples in ground.plan.grounds if samples.ground is kind)
        segment = ground.segment(min(own, key=lambda samples: order.index(samples.condition)), 8.0, RAKED)
        # The plate gives the static sinkage, which is what a foot reads before the mud has had time to creep.
        sole = LooseSole(ground.subject, mass_kg, {**segment, "truth": {**segment["truth"], "creep": 0.0}})
        forces, sinkages = sole.press(1.6 * sole.weight_n).T
        run, steps = ground.run(("plate", kind), [segment], 20.0), list[Step]()
        while (
            run.ending is None
            and sum(step.patch.class_ is not PatchClass.UNKNOWN for step in steps) < PLATE_STEPS + 2
        ):
            run.tick()
            steps += [step for step in found(run.limiter.findings, Step) if step.landed]
        for step in steps:
            own_stances = (stance for stance in run.stances.all if stance.foot is step.foot)
            stance = min(own_stances, key=lambda stance: abs(stance.t_end_ns / NS_PER_S - step.t_end_s))
            load_n = known(step.patch.load_n) or sole.weight_n
            sinkage_m = float(np.interp(load_n, np.maximum.accumulate(forces), sinkages))
            yield PlateRow(
                ground=kind,
                reference_k_n_per_m=load_n / max(sinkage_m - sole.canopy_m, 1e-4),
                reference_sinkage_m=sinkage_m,
                reference_canopy_m=sole.canopy_m,
                reference_extraction_n=stance.suction_n,
                **step_cells(step),
            )


def induced_slip(ground: ProvingGround) -> Iterator[InducedSlipRow]:
    """A slick plate that nothing warns of, in the way of a brisk walk."""
    real = 0
    for index in range(MOST_SLICK_RUNS):
        draw = ground.random("induced-slip plate", index).uniform
        slick = {"at": draw(0.6, 0.9), "length": draw(0.6, 1.0), "friction": draw(0.03, 0.08)}
        segment = ground.segment(ground.home, 6.0, {"slicks": [slick]})
        run = ground.run(("induced-slip", index), [segment], 6.0, speed_mps=0.8, braking_mps2=1.0)
        while run.ending is None and not (run.world.t_ns and run.limits.fall):
            run.tick()
        # A slide that began just before a fall gets as long as any other to be noticed, and its step to be filed.
        fell_ns = run.world.t_ns
        while run.limits.fall and run.world.t_ns < fell_ns + to_ns(SLIP_LATENCY_S + FILING_S):
            run.tick()
        verdicts = found(run.findings, SlipVerdict)
        steps = found(run.findings, Step)
        ended_s = {step.touchdown_id: step.t_end_s for step in steps}
        for stance in run.stances.all:
            if stance.onset_ns is None or stance.onset_ns > fell_ns:
                continue
            until_ns = stance.t_end_ns + CLEAR_NS
            # A verdict stands until its stance ends, which for the guard may be after a bounce.
            own = [
                each
                for each in verdicts
                if each.foot is stance.foot
                and each.t_ns <= until_ns
                and stance.onset_ns / NS_PER_S <= ended_s.get(each.touchdown_id, math.inf)
            ]
            alarms = [each.t_ns for each in own if each.verdict in (Grip.SLIP, Grip.UNKNOWN)]
            real += stance.slide_after_landing_m >= REAL_SLIP_M
            # STICK is filed only with the step. A touch too brief to make a step has no verdict, and no reaction.
            span_s = (stance.onset_ns / NS_PER_S, stance.t_end_ns / NS_PER_S)
            own += [
                step.slip
                for step in steps
                if step.foot is stance.foot and step.t_start_s <= span_s[1] and span_s[0] <= step.t_end_s
            ]
            unfiled = Grip.UNKNOWN if stance.t_end_ns + to_ns(FILING_S) <= run.world.t_ns else Grip.STICK
            yield InducedSlipRow(
                slid_m=stance.slide_after_landing_m,
                verdict=max((each.verdict for each in own), key=list(Grip).index, default=unfiled),
                latency_s=max(min(alarms) - stance.onset_ns, 0) / NS_PER_S if alarms else None,
            )
        if real >= REAL_SLIPS:
            return
