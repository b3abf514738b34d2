"""The guard's last stage. The others already work from what the gates passed; this one files the verdicts."""

import math
from dataclasses import replace
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.evidence.key import GRAVITY_TOLERANCE
from surefoot.core.frame import Frame
from surefoot.core.kinds import Mode
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.rows import carry_row, ground_row
from surefoot.guard.situation import Setup, Situation

SIGMAS = 3.0


def evidence_bounds(setup: Setup) -> tuple[Bound, ...]:
    """A stop, in service, if the set has no walking trial left or was earned under another gravity."""
    admitted = setup.admitted
    reasons = [refusal.reason for refusal in admitted.refusals if not admitted.walks]
    if not math.isclose(admitted.gravity_mps2, setup.site.gravity_mps2, rel_tol=GRAVITY_TOLERANCE):
        reasons.insert(
            0, f"The evidence is for gravity {admitted.gravity_mps2:g} m/s², not {setup.site.gravity_mps2:g}."
        )
    if not admitted.walks:
        reasons.append("No walking trial is in force. `surefoot admit` lists what is missing.")
    stops = reasons and setup.mode is Mode.SERVICE
    return (Bound("admission", stop=True, reason=reasons[0]),) if stops else ()


class AdmissionStage:
    def __init__(self, setup: Setup, gates: Gates) -> None:
        self._gates = gates
        self._bounds = evidence_bounds(setup)
        self._terrain: object = None
        self._asked: object = None

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        terrain = now.terrain
        load = now.payload
        if terrain is self._terrain:
            return self._bounds
        self._terrain = terrain
        zone = terrain.zone
        asked = (zone, terrain.here.condition, terrain.trial, load.payload_class, load.mass_kg > 0)
        if zone is not None and asked != self._asked:
            case = Case.in_zone(zone, terrain.here.condition, terrain.stiffness_n_per_m or math.inf)
            now.findings.append(ground_row(self._gates, case, frame.t_ns))
            if load.payload_class and load.mass_kg > 0:
                heaviest_kg = round(load.mass_kg + SIGMAS * load.sigma_mass, 2)
                offset_m = round(math.hypot(*load.offset_m[:2]), 2)
                case = replace(case, payload_class=load.payload_class, mass_kg=heaviest_kg, offset_m=offset_m)
                now.findings.append(carry_row(self._gates, case, frame.t_ns))
        self._asked = asked
        return self._bounds

    def snapshot(self) -> dict[str, Any]:
        return {}

    def restore(self, saved: dict[str, Any]) -> None:
        """It learns nothing, so there is nothing to restore."""
