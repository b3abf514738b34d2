"""Files the gates' verdict whenever the ground or the load changes. The rules already work from what they passed."""

import math
from dataclasses import replace

from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import SIGMAS
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.rows import carry_row, ground_row


class VerdictFiler:
    def __init__(self, gates: Gates) -> None:
        self._gates = gates
        self._last_terrain: TerrainView | None = None
        self._last_question: object = None

    def update(self, t_ns: int, terrain: TerrainView, payload: PayloadView, findings: list[object]) -> None:
        if terrain is self._last_terrain:
            return
        self._last_terrain = terrain
        zone = terrain.zone
        question = (zone, terrain.here.condition, terrain.trial, payload.payload_class, payload.mass_kg > 0)
        if zone is not None and question != self._last_question:
            case = Case.in_zone(zone, terrain.here.condition, terrain.stiffness_n_per_m or math.inf)
            findings.append(ground_row(self._gates, case, t_ns))
            if payload.payload_class and payload.mass_kg > 0:
                loaded = replace(
                    case,
                    payload_class=payload.payload_class,
                    mass_kg=round(payload.mass_kg + SIGMAS * payload.sigma_mass, 2),
                    offset_m=round(math.hypot(*payload.offset_m[:2]), 2),
                )
                findings.append(carry_row(self._gates, loaded, t_ns))
        self._last_question = question
