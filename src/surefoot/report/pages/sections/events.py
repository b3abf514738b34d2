"""What happened, in order."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from surefoot.core.records.carry import Collision, GraspHold, HoldVerdict
from surefoot.core.records.feet import Grip, PatchClass, Step
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.core.records.payload import IdentityVerdict, LoadMotion, ManifestDiscrepancy, PayloadIdentity
from surefoot.core.records.people import FallFinding
from surefoot.core.records.position import RunawayReset
from surefoot.core.records.terrain import Agreement, Caution, CautionChange
from surefoot.core.units import told_apart
from surefoot.report.blocks import Link, Table, number
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.ground import slide_text, stiffness_text
from surefoot.report.pages.sections.people import cause_text
from surefoot.report.pages.sections.weighing import mass_text
from surefoot.report.pages.walk import LoggedWalk, stretch_starts

T = TypeVar("T")
Event = tuple[float, str, str]

FLICKER_S = 0.1
SETTLED_STEPS = 3
EFFECT_S = 0.3
AFTER_A_FALL = ("Fall", "Stop", "Grasp", "Sensor")


def events_section(walk: LoggedWalk) -> PageSection:
    events = sorted(
        [*_stops(walk), *_sensors(walk), *_ground(walk), *_load(walk)], key=lambda event: event[0]
    )
    fall_s = next((t_s for t_s, _ in walk.found(FallFinding)), math.inf)
    view = f"{walk.log.path.stem}-view.html"
    rows = [
        [Link(number(t_s, 2), view, f"t={t_s:.2f}"), what, detail]
        for t_s, what, detail in _without_repeats(events, fall_s)
    ]
    table = Table(["Time (s)", "Event", "Detail"], rows, open_rows=40)
    lead = (
        f"What lasted under {FLICKER_S} s is left out, and so are repeats after a fall. A time links to its moment "
        "in 3D, once `surefoot view` has written its page to this folder."
    )
    return PageSection("What happened", lead, [table])


def _without_repeats(events: Sequence[Event], fall_s: float) -> Iterator[Event]:
    """A falling robot's sensors say much, again and again, that is only the fall."""
    told = set()
    for event in events:
        if event[0] < fall_s:
            yield event
        elif event[1] not in told and event[1].startswith(AFTER_A_FALL):
            told.add(event[1])
            yield event


def _effect(walk: LoggedWalk, step: Step) -> str:
    """What a slip did to the admitted friction, and to the speed limit."""
    before = [each for each in walk.allowed if each.t_s <= step.t_start_s]
    after = [each for each in walk.allowed if step.t_start_s < each.t_s <= step.t_end_s + EFFECT_S]
    if not (before and after and (least := min(after, key=lambda each: each.mu)).mu < before[-1].mu):
        return "The admitted μ was already lower."
    speed_mps = next((each for each in after if each.mu == least.mu and not each.stop), least).speed_mps
    old, new = told_apart(before[-1].mu, least.mu)
    return (
        f"That took the admitted μ from {old} to {new}, "
        f"and the speed limit from {before[-1].speed_mps:.2f} to {speed_mps:.2f} m/s."
    )


def _lasting(found: Sequence[tuple[float, T]], key: Callable[[T], object]) -> list[tuple[float, T]]:
    """The start of each stretch in which `key` is constant, without the flickers between."""
    starts = stretch_starts(found, key)
    ends_s = [*(t_s for t_s, _ in starts[1:]), math.inf]
    kept = [start for start, end_s in zip(starts, ends_s, strict=False) if end_s - start[0] >= FLICKER_S]
    return stretch_starts(kept, key)


def _stops(walk: LoggedWalk) -> Iterator[Event]:
    changes = _lasting([(each.t_s, each) for each in walk.allowed], lambda each: each.stop and each.bound)
    for index, (t_s, allowed) in enumerate(changes):
        if allowed.stop:
            yield t_s, f"Stop: {allowed.bound}", allowed.reason
        elif index:
            yield t_s, "May walk", ""
    for t_s, reset in walk.found(RunawayReset):
        yield t_s, "Runaway reset", reset.note
    for t_s, fall in walk.found(FallFinding):
        yield t_s, "Fall", f"{cause_text(fall)} Impact in {number(fall.time_left_s, 0, 'ms', 1e3)}."


def _sensors(walk: LoggedWalk) -> Iterator[Event]:
    failed = set()
    for t_s, health in walk.found(SensorHealth):
        if health.status is not SensorStatus.OK:
            failed.add(health.sensor)
            taken_back = " What the feet learnt from it is taken back." if health.retracts else ""
            yield t_s, f"Sensor {health.sensor} {health.status}", health.reason + taken_back
        elif health.sensor in failed:
            yield t_s, f"Sensor {health.sensor} OK", ""


def _ground(walk: LoggedWalk) -> Iterator[Event]:
    known = [step for step in walk.steps if step.patch.class_ is not PatchClass.UNKNOWN]
    met, told = {PatchClass.FIRM}, PatchClass.FIRM
    for kind, group in groupby(known, lambda step: step.patch.class_):
        steps = list(group)
        if kind is not told and (kind not in met or len(steps) >= SETTLED_STEPS):
            met, told = met | {kind}, kind
            stiffness = stiffness_text(steps[0].patch, "kN/m")
            yield steps[0].t_start_s, f"{kind} ground", f"A foot measures {stiffness}."
    for step in walk.steps:
        if step.slip.verdict is Grip.SLIP:
            slid = f"Step {step.touchdown_id}: foot {step.foot} slid {slide_text(step, 'mm')}"
            used = number(step.slip.mu_utilized)
            yield step.t_start_s, "SLIP", f"{slid}, using μ = {used}. {_effect(walk, step)}"
    for t_s, change in _lasting(walk.found(CautionChange), lambda change: change.caution):
        if change.caution is Caution.PROBE:
            yield t_s, "Probe", change.reason
    surfaces = walk.surfaces
    for area in dict.fromkeys((each.zone_id, each.subzone_id) for _, each in surfaces):
        own = [(t_s, each) for t_s, each in surfaces if (each.zone_id, each.subzone_id) == area]
        for t_s, surface in _lasting(own, lambda each: (each.condition, each.verdict)):
            if surface.verdict is Agreement.DISAGREES:
                yield t_s, f"Zone {area[1] or area[0]} is {surface.condition}", "; ".join(surface.evidence)


def _load(walk: LoggedWalk) -> Iterator[Event]:
    for t_s, identity in walk.found(PayloadIdentity):
        weighed = identity.verdict is IdentityVerdict.IDENTIFIED
        detail = f"It weighs {mass_text(identity)}." if weighed else identity.reason
        yield t_s, f"Load {identity.verdict}", detail
    for t_s, filed in walk.found(ManifestDiscrepancy):
        yield t_s, "Wrong manifest filed", f"It says {filed.manifest_mass_kg:g} kg, and changes no model."
    for t_s, motion in stretch_starts(walk.found(LoadMotion), lambda motion: motion.verdict):
        yield t_s, f"Load {motion.verdict}", motion.reason
    for t_s, hold in stretch_starts(walk.found(GraspHold), lambda hold: hold.verdict):
        if hold.verdict is not HoldVerdict.HOLDING:
            yield t_s, f"Grasp {hold.verdict}", hold.reason
    for t_s, hit in walk.found(Collision):
        yield t_s, "Collision", f"A push at the {hit.place} that neither the feet nor the load explain."
