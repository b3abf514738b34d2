"""The gate for ground that yields, and for weather."""

import math

from surefoot.core.evidence.key import Sky, TrialKind
from surefoot.core.kinds import Condition
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.robot import Robot
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.scope import Scope
from surefoot.guard.gates.terrain_gate import TerrainLocomotionAdmissionGate


class OutdoorGroundAdmissionGate:
    def __init__(self, robot: Robot, terrain: TerrainLocomotionAdmissionGate) -> None:
        self._terrain = terrain
        # A sensor that the robot does not have needs no trial: the guard does without it.
        self._weather = [Scope(TrialKind.DEPTH, sky=sky) for sky in Sky if robot.sensors.depth]
        if robot.sensors.surface:
            self._weather.append(Scope(TrialKind.FROST))

    def needs(self, case: Case) -> list[Scope]:
        needs = self._terrain.needs(case)
        if case.outdoor or case.stiffness_n_per_m < math.inf:
            needs += [Scope(TrialKind.PLATE, case.ground), Scope(TrialKind.INDUCED_SLIP)]
        return needs + self._weather if case.outdoor else needs

    def modes(self, case: Case) -> list[AdmittedMode]:
        modes = self._terrain.modes(case)
        if not case.outdoor:
            return modes
        modes.append(AdmittedMode.OUTDOOR_FIRM)
        if case.stiffness_n_per_m < math.inf:
            modes.append(AdmittedMode.OUTDOOR_COMPLIANT)
        if case.condition is Condition.WET:
            modes.append(AdmittedMode.OUTDOOR_WET)
        if case.condition in (Condition.FROZEN_POSSIBLE, Condition.FROZEN):
            modes.append(AdmittedMode.OUTDOOR_FROZEN)
        return modes
