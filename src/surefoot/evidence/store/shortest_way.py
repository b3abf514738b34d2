"""The fewest records that would get one mode admitted."""

from collections.abc import Iterable
from dataclasses import replace

from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.records.admission import AdmittedMode
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.scope import WALKS, Scope, widest

CONDITION_OF = {AdmittedMode.OUTDOOR_WET: Condition.WET, AdmittedMode.OUTDOOR_FROZEN: Condition.FROZEN}


def payload_class_of(mode: AdmittedMode) -> PayloadClass | None:
    """The class that a mode is about, unless another is asked for."""
    if mode is AdmittedMode.CARRY_LIQUID:
        return PayloadClass.LIQUID
    return PayloadClass.RIGID if mode.startswith("CARRY") else None


def for_mode(gates: Gates, mode: AdmittedMode, case: Case) -> Case | None:
    """The case as it must be passed to give that mode. None if no evidence would make it give it."""
    if mode is AdmittedMode.CARRY_RELEASE:
        return case if case.payload_class is PayloadClass.RIGID else None
    if mode is AdmittedMode.FALL_SAFE:
        case = replace(case, protection=None)
    return case if mode in gates.offered(case) else None


def fewest(gates: Gates, mode: AdmittedMode, cases: Iterable[Case], speed_mps: float = 0.0) -> list[Scope]:
    """In the order of a bring-up. A walk is tried again if it was not shown at `speed_mps`."""
    needs: list[Scope] = []
    for case in cases:
        lacking = gates.lacking(case)
        if speed_mps and not any(walk.speed_mps >= speed_mps for walk in gates.covering(case)):
            lacking = [*lacking, case.walk]
        needs += [replace(need, speed_mps=speed_mps) if need.kind in WALKS else need for need in lacking]
        if mode is AdmittedMode.CARRY_RELEASE:
            needs += gates.missing_for_release(case.mass_kg)
    return widest(needs)
