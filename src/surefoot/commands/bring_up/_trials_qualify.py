"""`trials qualify`: from a learned policy to a proposed change set, in simulation."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.commands._simulate import simulate
from surefoot.commands.bring_up._changeset import changeset_propose
from surefoot.commands.bring_up._robot_gait import robot_gait
from surefoot.commands.bring_up._robot_logs import editable_description, editing
from surefoot.commands.bring_up._subject import Name, Warn, robot_at_site, safe_name
from surefoot.commands.bring_up._trials import trials_simulate
from surefoot.commands.bring_up._trials_plan import commissioning_caps, gates_once_signed
from surefoot.core.errors import InputError
from surefoot.core.evidence.bring_up_results import Qualification, QualifiedWalk, TrialRefusal, TrialResult
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE, write_text
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.kinds import PayloadClass
from surefoot.core.robot import MOST_LEAST_SPEED_MPS, Robot
from surefoot.core.site import Site
from surefoot.core.units import NS_PER_S
from surefoot.evidence.store.change_sets import NO_TRUST
from surefoot.evidence.store.matrix import site_cases
from surefoot.evidence.trials.bring_up import RIGS
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.scope import WALKS
from surefoot.logs.run.reader import RunLog
from surefoot.sim.loop.controller_import import chosen_controller
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.scenarios.grounds import true_ground
from surefoot.sim.scenarios.physics import Contacts
from surefoot.sim.scenarios.segment import SoilTruth

LADDER_MPS = (0.0, 0.15, 0.25, 0.35, 0.6, 0.8)
RUNG_S = 4.5
"""The first log walks for this long at each of these that is under the speed, and then at the speed."""
WALKING_SHARE = 0.4
"""A robot that makes this share of its command is walking."""
SURE_MPS = 0.05
"""It is added to the least command at which a policy walked, since it sets off only just there."""
SLOWER = 0.75
SLOWEST_MPS = 0.3
"""A walk that fails is tried again at that share of its speed, down to this."""
FRICTION_SHARES = (0.85, 1.15)
SOFTEST_SHARE = 0.4
"""Of the simulator's usual values for a ground: the range of the samples, and the softest that is walked on."""
LOAD_FACTOR = 1.25
LOAD_MARGIN_KG = 0.6
"""The ballast is so much heavier than the load, since a load counts as its weighed mass plus 3σ."""
MOST_LOAD_KG = 50.0

_PLAN_HEADING = "The trials that `surefoot trials qualify` made. `surefoot trials simulate` makes them again."


def trials_qualify(
    *,
    robot: Name,
    site: Name,
    controller: str | None = None,
    speed: float | None = None,
    load: Sequence[float] = (),
    contacts: Contacts = "soil",
    model_error: bool = True,
    seed: int = 0,
    store: Name = DEFAULT_STORE,
    out: Name = DEFAULT_OUT,
    progress: Callable[[str], None] = lambda _: None,
    warn: Warn = lambda _: None,
) -> Qualification:
    """Measures the gait into the description, makes the trials that each zone needs, and proposes those that pass."""
    robot_file = editable_description(robot)
    described, place = robot_at_site(robot, site, warn, simulated=True)
    if chosen_controller(described, controller) is None:
        remedy = "Name its YAML file as 'controller.policy', or give --controller."
        raise InputError(f"{described.name} has no policy to qualify", remedy, robot_file)
    if not place.zones:
        raise InputError(f"{place.name} has no zones", "`surefoot site init` drafts a site with one.", site)
    if place.trust is None:
        raise InputError(f"{place.name} trusts no keys, so nothing can be proposed for it", NO_TRUST, site)
    if speed is not None and not 0.0 < speed < math.inf:
        raise InputError(f"{speed} cannot be right", "Give a number above 0.", place="--speed")
    if load and described.hold is None:
        raise InputError(f"{described.name} has no hold to carry in", "Describe 'hold'.", robot_file)
    if not all(0.0 < each <= MOST_LOAD_KG for each in load):
        raise InputError("that cannot be a load", f"Give kilograms, up to {MOST_LOAD_KG:g}.", place="--load")
    speed_mps, _ = commissioning_caps(described, place, speed or described.controller.forward_mps)
    folder = Path(out) / safe_name(place.name)
    physics = {"contacts": contacts, "model_error": model_error and {"unit": seed}}
    named: dict[str, Any] = {"robot": _from(folder, robot_file), "physics": physics}

    progress("the gait")
    script = write_text(folder / "first-log.yaml", commented_yaml(named | _ladder(speed_mps), "", {}))
    first = simulate(script, seed=seed, strategy="none", controller=controller, out=folder)
    paces = robot_gait(first.log, robot=robot, update=True, warn=warn).paces
    found = Qualification(robot=described.name, site=place.name, first_log=first.log, paces=paces)
    if not paces:
        remedy = "Check the policy's joint order, gains and observations against its own code."
        refusal = TrialRefusal("gait", f"No five strides were measured at one speed. {first.reason} {remedy}")
        return replace(found, refusals=(refusal,))
    if least_mps := _least_speed_mps(first.log, speed_mps):
        with editing(robot_file) as document:
            document["controller"]["least_speed_mps"] = least_mps
    if first.outcome is Outcome.FELL:
        warn(f"unguarded, on a dry floor: {first.reason}")

    attested = {zone.name: zone.condition for zone in place.zones}
    cases = [(zone, case) for zone, case in site_cases(place) if zone and case.condition is attested[zone]]
    bands_kg = sorted({round(LOAD_FACTOR * each + LOAD_MARGIN_KG, 2) for each in load})
    cases += [
        (zone, replace(case, payload_class=PayloadClass.UNKNOWN, mass_kg=kg))
        for kg in bands_kg
        for zone, case in cases
    ]
    gates = gates_once_signed(described, place, str(site), None)
    needed = {need.kind for _, case in cases for need in gates.lacking(case)} | {
        case.walk.kind for _, case in cases
    }
    plan = named | {"site": _from(folder, Path(site)), "or_slower": True}
    plan |= {"loads": {"heaviest_kg": bands_kg[-1]}} if bands_kg else {}
    plan["steps"] = [kind.value for kind in RIGS if kind in needed]
    plan["grounds"] = list({(case.ground, case.condition): _samples(case) for _, case in cases}.values())

    def tried(speeds_mps: dict[Case, float], **options: Any) -> tuple[TrialResult, ...]:
        plan["walks"] = [_walk(case, each, described, place) for case, each in speeds_mps.items()]
        file = write_text(folder / "plan.yaml", commented_yaml(plan, _PLAN_HEADING, {}))
        made = trials_simulate(file, controller=controller, seed=seed, out=out, progress=progress, **options)
        return made.results

    speeds_mps: dict[Case, float] = {}
    refusals: list[TrialRefusal] = []
    for case in dict.fromkeys(_as_tried(case) for _, case in cases):
        for trying_mps in _descending(speed_mps):
            *_, result = tried({case: trying_mps}, only=[case.walk.kind])
            if result.verdict == "PASS":
                speeds_mps[case] = trying_mps
                break
        else:
            refusals.append(_refusal(result))
    if not speeds_mps:
        return replace(found, refusals=tuple(refusals))
    results = tried(speeds_mps, store=store)
    refusals += [_refusal(result) for result in results if result.verdict != "PASS"]
    reason = f"Simulated qualification of the controller {described.controller.name}"
    proposal = changeset_propose(site, reason=reason, robots=[robot], store=store, out=out)
    admitted = _admitted(robot, site, store, cases, refusals)
    return replace(
        found, trials=results, admitted=admitted, refusals=tuple(refusals), change_set=proposal.file
    )


def _from(folder: Path, file: Path) -> str:
    return os.path.relpath(file.resolve(), folder.resolve()) if file.exists() else str(file)


def _rungs_mps(speed_mps: float) -> list[float]:
    return [*(each for each in LADDER_MPS if each < speed_mps), speed_mps]


def _least_speed_mps(first_log: Path, speed_mps: float) -> float:
    """Zero for a policy that walks on the lowest rung. The places are the state estimator's."""
    places_m = {
        int(state.t_ns / NS_PER_S // RUNG_S): state.position_m[:2] for state in RunLog(first_log).states()
    }
    for rung, command_mps in enumerate(_rungs_mps(speed_mps)[1 : len(places_m)], 1):
        if math.dist(places_m[rung], places_m[rung - 1]) >= WALKING_SHARE * command_mps * RUNG_S:
            return 0.0 if rung == 1 else min(round(command_mps + SURE_MPS, 2), MOST_LEAST_SPEED_MPS)
    return 0.0


def _ladder(speed_mps: float) -> dict[str, Any]:
    """A scenario that gains speed in steps, on a floor that grips."""
    commands = [
        {"at_s": rung * RUNG_S, "velocity": [each, 0, 0]} for rung, each in enumerate(_rungs_mps(speed_mps))
    ]
    floor = {"length": 1000, "ground": "PAVED", "indoor": True, "closed_to_people": True}
    return {"speed": speed_mps, "commands": commands, "time_limit": len(commands) * RUNG_S, "course": [floor]}


def _descending(speed_mps: float) -> Iterator[float]:
    yield speed_mps
    while (speed_mps := round(SLOWER * speed_mps, 2)) >= SLOWEST_MPS:
        yield speed_mps


def _as_tried(case: Case) -> Case:
    """Zones that differ only in what no walking trial tells share one."""
    return replace(case, outdoor=True, protection=None)


def _samples(case: Case) -> dict[str, Any]:
    usual = true_ground(case.ground, case.condition, SoilTruth())
    friction = [round(share * usual.friction, 3) for share in FRICTION_SHARES]
    where = {"ground": case.ground.value, "condition": case.condition.value}
    return where | {"friction": friction, "indoor": not case.outdoor}


def _walk(case: Case, speed_mps: float, robot: Robot, site: Site) -> dict[str, Any]:
    stiffness = true_ground(case.ground, case.condition, SoilTruth()).stiffness
    return {
        "ground": case.ground.value,
        "conditions": [case.condition.value],
        "speed_mps": speed_mps,
        "braking_mps2": commissioning_caps(robot, site, speed_mps)[1],
        "softest_n_per_m": SOFTEST_SHARE * stiffness if math.isfinite(stiffness) else None,
        "slope_deg": 0.0 if case.step_m else case.slope_deg,
        "step_m": case.step_m,
    } | (
        {"payload_class": case.payload_class.value, "heaviest_kg": case.mass_kg} if case.payload_class else {}
    )


def _refusal(result: TrialResult) -> TrialRefusal:
    return TrialRefusal(f"{result.step} {result.detail}".strip(), result.reason)


def _admitted(
    robot: Name, site: Name, store: Name, cases: list[tuple[str, Case]], refusals: list[TrialRefusal]
) -> tuple[QualifiedWalk, ...]:
    """What the gates will pass once the proposal is signed. What a zone still lacks is added to `refusals`."""
    described, place = robot_at_site(robot, site, lambda _: None, simulated=True)
    gates = gates_once_signed(described, place, str(site), store)
    admitted = []
    for zone, case in cases:
        if walks := gates.passed(case):
            speed_mps = max(walk.speed_mps for walk in walks)
            admitted.append(
                QualifiedWalk(zone, case.ground, case.condition, speed_mps, gates.modes(case), case.mass_kg)
            )
        elif lacking := [need.kind for need in gates.lacking(case) if need.kind not in (*WALKS, *RIGS)]:
            steps = ", ".join(dict.fromkeys(map(TrialKind, lacking)))
            refusals.append(
                TrialRefusal(zone, f"No simulation can supply: {steps}. See `surefoot trials plan`.")
            )
    return tuple(admitted)
