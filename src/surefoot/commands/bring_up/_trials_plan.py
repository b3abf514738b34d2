"""`trials plan`: the fewest trials for a mode, each with its rig, its count and a table to fill in."""

import math
import shlex
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from surefoot.commands.bring_up._admit import asked_cases, evidence_for, supplying_words
from surefoot.commands.bring_up._subject import Name, Warn, robot_at_site
from surefoot.commands.bring_up._trials_logs import MEASURES
from surefoot.core.errors import InputError, RefusedError, suggest
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.evidence.bring_up_results import PlannedTrial, TrialPlan
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.evidence.store.holdings import Holdings, HoldingStatus
from surefoot.evidence.store.shortest_way import CONDITION_OF, fewest, for_mode, payload_class_of
from surefoot.evidence.store.unknown_weather import stand_ins_relied_on, unknown_weather
from surefoot.evidence.trials.foresight import Foresight
from surefoot.evidence.trials.procedures import NUMBER, PROCEDURES, is_unfilled, planned_rows
from surefoot.evidence.trials.steps import STEPS
from surefoot.evidence.trials.table import blank_table, columns, read_cells
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.scope import WALKS, Scope

_OUTSIDE = "The outside system signs a statement with its own key."


def trials_plan(
    *,
    robot: Name,
    site: Name | None = None,
    mode: str = AdmittedMode.WALK_FLAT,
    zone: str | None = None,
    ground: GroundClass | None = None,
    condition: Condition | None = None,
    stiffness: float | None = None,
    speed: float | None = None,
    payload_class: PayloadClass | None = None,
    mass: float = 0.0,
    offset: float = 0.0,
    simulated: bool = False,
    store: Name | None = None,
    out: Name = DEFAULT_OUT,
    warn: Warn = lambda _: None,
) -> TrialPlan:
    """For every zone that can give the mode, in its attested condition. What the store holds is left out."""
    if (spelt := mode.upper().replace("-", "_")) not in tuple(AdmittedMode):
        raise InputError(f"there is no mode called '{mode}'", suggest(spelt, AdmittedMode), place="--mode")
    mode = AdmittedMode(spelt)
    described, place = robot_at_site(robot, site, warn, simulated)
    for option, value in (
        ("--stiffness", stiffness),
        ("--speed", speed),
        ("--mass", mass),
        ("--offset", offset),
    ):
        if value is not None and not (
            0.0 < value < math.inf or (value == 0 and option in ("--mass", "--offset"))
        ):
            raise InputError(f"{value} cannot be right", "Give a number above 0.", place=option)
    load = _load(described, mode, payload_class, mass, offset)
    if mode is AdmittedMode.OUTDOOR_COMPLIANT and stiffness is None:
        raise InputError(f"{mode} needs the softest ground", "Give it in N/m.", place="--stiffness")
    gates = gates_once_signed(described, place, str(site or described.site), store)
    attested = {each.name: each.condition for each in place.zones}
    condition = condition or CONDITION_OF.get(mode)
    ground = ground or (None if place.zones else GroundClass.PAVED)
    shape: dict[str, Any] = {"stiffness_n_per_m": stiffness or math.inf, "mass_kg": mass, "offset_m": offset}
    cases = [
        (name, shaped)
        for name, case in asked_cases(place, zone, ground, condition)
        if (condition or case.condition is attested.get(name or "", Condition.DRY))
        and (shaped := for_mode(gates, mode, replace(case, payload_class=load, **shape)))
    ]
    if not cases:
        raise RefusedError(f"No zone of {place.name} can give {mode} as asked, whatever is tried there.")
    foresight = Foresight(described, place, _passed(described, place, str(site or described.site), store))
    impossible = list(dict.fromkeys(filter(None, (foresight.impossible(case) for _, case in cases))))
    cases = [(name, case) for name, case in cases if not foresight.impossible(case)]
    if not cases:
        raise RefusedError(f"{described.name} cannot be given {mode}. {' '.join(impossible)}")
    doubts = dict.fromkeys(filter(None, (foresight.doubtful(name, case) for name, case in cases)))
    needs = fewest(gates, mode, (case for _, case in cases), speed or 0.0)

    folder = Path(out) / "trials"
    caps = commissioning_caps(described, place, speed)
    subject = ["--robot", str(robot), *(["--site", str(site)] if site else [])]
    stored = ["--store", str(store)] if store else []
    trials = [
        planned
        for kind, own in groupby(needs, key=lambda need: need.kind)
        for planned in _planned(kind, list(own), caps, folder, [*subject, *stored], warn)
    ]
    policy = None
    if any(need.kind in WALKS for need in needs):
        text = "version: 1\nguard: {{commissioning_speed_mps: {:g}, commissioning_braking_mps2: {:g}}}\n"
        policy = write_text(folder / f"commissioning-{caps[0]:g}.yaml", text.format(*caps))
    protections = (case.protection for _, case in cases if gates.missing(case) != gates.missing(_bare(case)))
    unknown = unknown_weather(described, place)
    unsensed = dict.fromkeys(
        weather.sentence
        for name, case in cases
        for weather in unknown.get(name, ())
        if weather.refuses(gates, case)
    )
    return TrialPlan(
        robot=described.name,
        site=place.name,
        mode=mode,
        cases=tuple(f"{f'{name}: ' if name else ''}{case.walk.detail}" for name, case in cases),
        restrictions=tuple(dict.fromkeys(filter(None, protections))),
        trials=tuple(trials),
        policy=policy,
        first=(*_obstacles(described, place), *unsensed, *impossible, *doubts),
        stand_ins=stand_ins_relied_on(described, place),
        then=tuple(map(shlex.join, _signing(str(site or described.site), subject, stored, simulated))),
    )


def _bare(case: Case) -> Case:
    return replace(case, protection=None)


def _load(
    robot: Robot, mode: AdmittedMode, asked: PayloadClass | None, mass_kg: float, offset_m: float
) -> PayloadClass | None:
    usual = payload_class_of(mode)
    if usual is None and (asked or mass_kg or offset_m):
        raise InputError(f"{mode} is a mode of the empty robot", "Give a CARRY mode.", place="--mode")
    if usual and robot.hands is None:
        raise InputError(f"{robot.name} has no hands", "Describe its hands first.", place="--mode")
    if usual and not (mass_kg and offset_m):
        remedy = "Give the heaviest in kg with --mass, and the farthest from the pelvis in m with --offset."
        raise InputError(f"{mode} needs a load", remedy)
    return asked or (PayloadClass.UNKNOWN if usual and robot.hold else usual)


def gates_once_signed(robot: Robot, site: Site, site_name: str, store: Name | None) -> Gates:
    return Gates(robot, site, _passed(robot, site, site_name, store)).once_signed()


def _passed(robot: Robot, site: Site, site_name: str, store: Name | None) -> AdmittedSet:
    """A trial that has passed need not be made again, though it still awaits its signatures."""
    evidence, history = evidence_for(robot, site, site_name, store, None)
    if history:
        holdings = Holdings(history, site.name)
        good = (HoldingStatus.IN_FORCE, HoldingStatus.UNSIGNED)
        passed = (each for each in holdings.records if holdings.status_for(each, robot, site)[0] in good)
        evidence = evidence.holding(each.trial for each in passed)
    return evidence


def commissioning_caps(robot: Robot, site: Site, speed_mps: float | None) -> tuple[float, float]:
    """The speed on trial, and the least braking that stops it within the site's distance and time."""
    policy = Policy()
    speed_mps = speed_mps or policy.guard.commissioning_speed_mps
    delay_s = robot.controller.reaction_s + policy.people.separation.finish_step_s
    left_m = site.stopping_budget_m - speed_mps * delay_s
    left_s = site.stopping_time_s - delay_s
    if speed_mps > robot.controller.forward_mps:
        remedy = f"Give {robot.controller.forward_mps:g} or less, or raise controller.forward_mps."
        raise InputError(f"{robot.name} does not walk at {speed_mps:g} m/s", remedy, place="--speed")
    if min(left_m, left_s) <= 0:
        cause = f"no braking stops {speed_mps:g} m/s within the budget of {site.name}"
        raise InputError(cause, "Give a lower speed.", place="--speed")
    braking = max(speed_mps**2 / (2.0 * left_m), speed_mps / left_s, policy.guard.commissioning_braking_mps2)
    return speed_mps, math.ceil(braking * 20 - 1e-9) / 20


def _planned(
    kind: TrialKind, needs: list[Scope], caps: tuple[float, float], folder: Path, words: list[str], warn: Warn
) -> list[PlannedTrial]:
    if kind is TrialKind.ATTESTATION:
        commands = (shlex.join(["surefoot", *supplying_words(need), *words]) for need in needs)
        return [
            PlannedTrial(kind, n.detail, 1, _OUTSIDE, None, c) for n, c in zip(needs, commands, strict=True)
        ]
    procedure = PROCEDURES[kind]
    table = folder / f"{kind}.csv"
    # A table that holds results may be the log of a record, so it is never written to.
    copies = (folder / f"{kind}-{number}.csv" for number in range(2, 10**6))
    while table.exists() and not all(is_unfilled(cells) for _, cells in read_cells(table)):
        warn(f"{table} holds results, and is left as it is.")
        table = next(copies)
    rows = [row for need in needs for row in planned_rows(need, *caps)]
    names = [NUMBER, *columns(STEPS[kind].row), *(["log"] if kind in MEASURES else [])]
    numbered = [{NUMBER: number, **row} for number, row in enumerate(rows, 1)]
    write_text(table, blank_table(procedure.rig, names, numbered))
    command = shlex.join(["surefoot", "trials", "judge", kind, str(table), *words])
    return [PlannedTrial(kind, need.detail, procedure.count, procedure.rig, table, command) for need in needs]


def _obstacles(robot: Robot, site: Site) -> list[str]:
    found = []
    if not (robot.simulated or robot.controller.digest):
        found.append("List the controller's weights and gains under controller.files, or no walk will count.")
    if not (robot.simulated or site.trust):
        found.append("Name a key under the site's 'trust'. `surefoot changeset keygen` makes one.")
    return found


def _signing(site: str, subject: list[str], stored: list[str], simulated: bool) -> list[list[str]]:
    return [
        ["surefoot", "changeset", "propose", site, "--reason", "TEXT", *stored],
        ["surefoot", "changeset", "sign", "FILE", "--key", "KEY"],
        ["surefoot", "changeset", "apply", "FILE", "--site", site, *stored],
        ["surefoot", "admit", *subject, *stored, *(["--simulated"] if simulated else [])],
    ]
