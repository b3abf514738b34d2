"""What happened, in order."""

from collections.abc import Iterator
from itertools import groupby

from surefoot.core.records.carry import Collision, GraspHold, HoldVerdict
from surefoot.core.records.feet import Grip, PatchClass
from surefoot.core.records.payload import IdentityVerdict, LoadMotion, ManifestDiscrepancy, PayloadIdentity
from surefoot.core.records.people import FallFinding
from surefoot.core.records.terrain import Agreement, Caution, CautionChange, SurfaceCondition
from surefoot.report.blocks import Table, number
from surefoot.report.page import Section
from surefoot.report.sections.ground import stiffness_text
from surefoot.report.sections.weighing import mass_text
from surefoot.report.walk import Walk

Event = tuple[float, str, str]


def events_section(walk: Walk) -> Section:
    events = sorted([*_stops(walk), *_ground(walk), *_load(walk)], key=lambda event: event[0])
    rows = [[number(t_s, 2), what, detail] for t_s, what, detail in events]
    return Section("What happened", "", [Table(["Time (s)", "Event", "Detail"], rows, open_rows=40)])


def _stops(walk: Walk) -> Iterator[Event]:
    for (stop, bound), group in groupby(walk.allowed, lambda each: (each.stop, each.stop and each.bound)):
        first = next(group)
        if stop:
            yield first.t_s, f"Stop: {bound}", first.reason
        elif first is not walk.allowed[0]:
            yield (
                first.t_s,
                "May walk",
                f"At up to {number(first.speed_mps, 2, 'm/s')}, bound by {first.bound}.",
            )
    for t_s, fall in walk.found(FallFinding):
        yield t_s, "Fall", f"{fall.cause} Impact in {number(fall.time_left_s, 0, 'ms', 1e3)}."


def _ground(walk: Walk) -> Iterator[Event]:
    known = [step for step in walk.steps if step.patch.class_ is not PatchClass.UNKNOWN]
    for kind, group in groupby(known, lambda step: step.patch.class_):
        step = next(group)
        if step is not known[0] or kind is not PatchClass.FIRM:
            yield step.t_start_s, f"{kind} ground", f"Stiffness {stiffness_text(step.patch, 'kN/m')}."
    for step in walk.steps:
        if step.slip.verdict is Grip.SLIP:
            slide = number(step.slip.displacement_m, 0, "mm", 1e3)
            yield (
                step.t_start_s,
                "SLIP",
                f"Foot {step.foot} slid {slide}, using μ = {number(step.slip.mu_utilized)}.",
            )
    for t_s, change in walk.found(CautionChange):
        if change.caution is Caution.PROBE:
            yield t_s, "Probe", change.reason
    for t_s, surface in walk.found(SurfaceCondition):
        if surface.verdict is Agreement.DISAGREES:
            yield t_s, f"Zone {surface.zone_id} is {surface.condition}", "; ".join(surface.evidence)


def _load(walk: Walk) -> Iterator[Event]:
    for t_s, identity in walk.found(PayloadIdentity):
        weighed = identity.verdict is IdentityVerdict.IDENTIFIED
        yield (
            t_s,
            f"Load {identity.verdict}",
            f"It weighs {mass_text(identity)}." if weighed else identity.reason,
        )
    for t_s, filed in walk.found(ManifestDiscrepancy):
        yield t_s, "Wrong manifest filed", f"It says {filed.manifest_mass_kg:g} kg, and changes no model."
    for verdict, motions in groupby(walk.found(LoadMotion), lambda found: found[1].verdict):
        t_s, motion = next(motions)
        yield t_s, f"Load {verdict}", motion.reason
    for held, holds in groupby(walk.found(GraspHold), lambda found: found[1].verdict):
        t_s, hold = next(holds)
        if held is not HoldVerdict.HOLDING:
            yield t_s, f"Grasp {held}", hold.reason
    for t_s, hit in walk.found(Collision):
        yield t_s, "Collision", f"{number(hit.torque_nm, 0, 'N·m')} at {hit.joint} is unexplained."
