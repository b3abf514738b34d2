"""Known loads in the hands: weighed, made to slip, and carried while they slosh or slide."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.core.errors import InputError
from surefoot.core.frame import Grasp
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.carry import GraspHold, HoldVerdict
from surefoot.core.records.payload import IdentityVerdict, LoadMotion, MotionVerdict, PayloadIdentity
from surefoot.core.robot.hold import HOLD_SITES
from surefoot.core.units import NS_PER_S
from surefoot.evidence.trials.plan import Loads
from surefoot.evidence.trials.rigs.ballast import JUG_M, ballast
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, found, known
from surefoot.evidence.trials.rules import loads as rules
from surefoot.guard.guard import Guard
from surefoot.guard.physics.model.arms import PALMS
from surefoot.sim.loads.load import LoadState
from surefoot.sim.loads.tote import SimulatedTote
from surefoot.sim.loop.run import LOOK_NS, Run
from surefoot.sim.world.world import TICK_NS

WEIGHING_S, CARRY_S, CARRY_MPS = 12.0, 20.0, 0.5
AFTER_SLIP_S, AFTER_MOTION_S = 0.5, 5.0
REAL_SLOSH_N, REAL_SHIFT_M = 2.0, 0.03


def identity_cells(identity: PayloadIdentity) -> dict[str, Any]:
    """The robot's side of a reference-mass row."""
    cells = {
        "verdict": identity.verdict,
        "mass_kg": known(identity.mass_kg),
        "sigma_mass": known(identity.sigma_mass),
    }
    for axis, com_m, sigma_m in zip("xyz", identity.com_m, identity.sigma_com, strict=True):
        cells |= {f"com_{axis}_m": known(com_m), f"sigma_{axis}_m": known(sigma_m)}
    return cells


def reference_mass(ground: ProvingGround) -> Iterator[rules.ReferenceMassRow]:
    heaviest_kg = ground.plan.loads.heaviest_kg if ground.plan.loads else 0.0
    # A hold does not notice the lightest loads at all.
    lightest_kg = (rules.LIGHT_SHARE if ground.subject.robot.hold else 0.1) * heaviest_kg
    for mass_kg in np.linspace(lightest_kg, heaviest_kg, rules.WEIGHINGS + 1).tolist() if heaviest_kg else ():
        x, y, z = ground.random("reference", mass_kg).uniform(-0.02, 0.02, 3).tolist()
        run = _carry(
            ground, ("reference-mass", round(mass_kg, 2)), {"truth": {"mass": mass_kg, "com": (x, y, z)}}
        )
        identity = PayloadIdentity(verdict=IdentityVerdict.UNKNOWN, reason="")
        while (
            run.ending is None and run.duration_s < WEIGHING_S and identity.verdict is IdentityVerdict.UNKNOWN
        ):
            run.tick()
            identity = next(iter(found(run.limiter.findings, PayloadIdentity)), identity)
        x, y, z = _in_grasp_frame(run)
        references = {"reference_kg": mass_kg, "reference_x_m": x, "reference_y_m": y, "reference_z_m": z}
        yield rules.ReferenceMassRow(**references, **identity_cells(identity))


def _in_grasp_frame(run: Run) -> list[float]:
    """Where the load's centre of mass really is. The palms never close exactly on its middle."""
    assert run.load
    state, world = run.load.state(0), run.world
    world_from_load = Rotation.from_quat(state.world_from_load, scalar_first=True)
    bearing = HOLD_SITES if world.robot.hold else PALMS
    between = np.mean([world.data.site_xpos[world.sites[site]] for site in bearing], axis=0)
    return list(world_from_load.inv().apply(state.position_m - between) + run.load.actual.com)


def grasp_slip(ground: ProvingGround) -> Iterator[rules.GraspSlipRow]:
    """The box turns slick on the way, quickly or slowly, while the gait shakes it."""
    loads = _pinched_loads(ground)
    for share, over_s in ((1.0, 2.0), (0.7, 0.5), (0.4, 0.05)) if loads else ():
        assert loads
        truth = {
            "mass": share * loads.heaviest_kg,
            "slick": {"after": 0.5, "friction": 0.15 * share, "over": over_s},
        }
        run = _carry(ground, ("grasp-slip", share), {"truth": truth})
        assert run.load
        before, began_s, holding_s, slid_m, holding = None, math.inf, 0.0, 0.0, False
        while run.ending is None and run.duration_s < began_s + AFTER_SLIP_S:
            run.tick()
            for hold in found(run.limiter.findings, GraspHold):
                holding = hold.verdict is HoldVerdict.HOLDING
            if before is None and run.world.grasp is Grasp.HOLD and not run.controller.standing:
                before = run.load.palms["slid"].copy()
            if before is not None:
                slid_m = float((run.load.palms["slid"] - before).max())
            if slid_m >= rules.GRASP_SLIDE_M:
                began_s = min(began_s, run.duration_s)
                holding_s += holding * TICK_NS / NS_PER_S
        yield rules.GraspSlipRow(slid_m=slid_m, holding_s=holding_s)


def slosh(ground: ProvingGround) -> Iterator[rules.SloshRow]:
    loads = _pinched_loads(ground)
    if loads and not ground.subject.site.containers:
        cause = "a liquid is never tilted, so the slosh trial needs the site's largest container to weigh one"
        remedy = "Add `containers: [{payload_class: RIGID, size_m: [0.4, 0.4, 0.3]}]`, with your sizes."
        raise InputError(cause, remedy, ground.plan.site, "containers")
    for fill in rules.FILLS if loads else ():
        assert loads
        jug = ballast(PayloadClass.LIQUID, loads.heaviest_kg).model_dump()
        # As wide as keeps the fullest within the band.
        side_m = min(JUG_M[0], math.sqrt(0.9 * loads.heaviest_kg / (1000.0 * rules.FILLS[-1] * JUG_M[2])))
        size = (side_m, JUG_M[1], JUG_M[2])
        jug["truth"] = {
            "mass": 0.05 * loads.heaviest_kg,
            "size": size,
            "liquid": {"fill": fill, "shape": "cylinder"},
        }
        run = _carry(ground, ("slosh", fill), jug)
        cells, motion = _watch(run, lambda state: state.slosh_force_n > REAL_SLOSH_N)
        yield rules.SloshRow(fill=fill, peak_hz=motion.slosh_peak_hz, **cells)


def shift(ground: ProvingGround) -> Iterator[rules.ShiftRow]:
    loads = _pinched_loads(ground)
    for share in (0.2, 0.3, 0.4) if loads else ():
        assert loads
        weight = {"mass": share * loads.heaviest_kg, "travel": 0.1, "friction": 0.03, "loose_after": 0.6}
        run = _carry(
            ground, ("shift", share), {"truth": {"mass": 0.3 * loads.heaviest_kg, "ballast": weight}}
        )
        yield rules.ShiftRow(**_watch(run, lambda state: abs(state.ballast_m) > REAL_SHIFT_M)[0])


def load_loss(ground: ProvingGround) -> Iterator[rules.LoadLossRow]:
    """The load slides off forward, at another phase of the step each time."""
    loads = ground.plan.loads if ground.subject.robot.hold else None
    for index, share in enumerate((1.0, 0.7, 0.4)) if loads else ():
        assert loads
        handling = [{"at_s": 3.5, "action": "PUT"}, {"at_s": 10.0 + 0.17 * index, "action": "SLIDE"}]
        mass_kg = round(share * loads.heaviest_kg, 2)
        run = _carry(ground, ("load-loss", share), {"truth": {"mass": mass_kg}, "handling": handling})
        yield rules.LoadLossRow(mass_kg=mass_kg, latency_s=loss_latency_s(run))


def loss_latency_s(run: Run) -> float | None:
    """Tick until the guard says LOST. None if it has not a second after the load's last touch."""
    load = run.load
    assert isinstance(load, SimulatedTote)
    while run.ending is None and not (load.touched_s and run.duration_s > load.touched_s + 1.0):
        run.tick()
        if any(hold.verdict is HoldVerdict.LOST for hold in found(run.limiter.findings, GraspHold)):
            return max(run.duration_s - load.touched_s, 0.0)
    return None


def _pinched_loads(ground: ProvingGround) -> Loads | None:
    return None if ground.subject.robot.hold else ground.plan.loads


def _carry(ground: ProvingGround, name: tuple[object, ...], payload: object) -> Run:
    return ground.run(name, [ground.segment(ground.home, 12.0)], CARRY_S, CARRY_MPS, payload=payload)


def _watch(run: Run, moves: Callable[[LoadState], bool]) -> tuple[dict[str, Any], LoadMotion]:
    """A second guard sees the same samples and no manifest, so that a label cannot pass the trial."""
    staging, load = run.staging, run.load
    assert load
    blind = Guard(
        staging.robot, staging.site, staging.scenario.policy, staging.admitted, staging.scenario.mode
    )
    motion, began_s, rigid_s = LoadMotion(verdict=MotionVerdict.UNKNOWN), math.inf, 0.0
    while run.ending is None and run.duration_s < began_s + AFTER_MOTION_S:
        run.tick()
        blind.step(replace(run.frame, hints=None))
        motion = next(reversed(found(blind.findings, LoadMotion)), motion)
        if began_s > run.duration_s and run.world.t_ns % LOOK_NS == 0 and not run.controller.standing:
            began_s = run.duration_s if moves(load.state(0)) else math.inf
        rigid_s += (began_s < math.inf and motion.verdict is MotionVerdict.RIGID) * TICK_NS / NS_PER_S
        if motion.verdict in (MotionVerdict.SLOSHING, MotionVerdict.SHIFTED):
            return {"rigid_s": rigid_s, "latency_s": max(run.duration_s - began_s, 0.0)}, motion
    return {"rigid_s": rigid_s}, motion
