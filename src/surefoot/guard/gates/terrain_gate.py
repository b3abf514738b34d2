"""The gate for walking at all. It is the only one that an empty robot indoors must pass."""

from surefoot.core.evidence.key import TrialKind
from surefoot.core.kinds import Condition
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.robot import Robot
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.fall_safe_gate import FallSafeAdmissionGate
from surefoot.guard.gates.scope import Scope


class TerrainLocomotionAdmissionGate:
    def __init__(self, robot: Robot, falls: FallSafeAdmissionGate) -> None:
        self._falls = falls
        self._soles = [] if robot.simulated else [Scope(TrialKind.TREAD)]
        """A simulated sole does not wear."""
        self.meets_people = robot.sensors.people is not None or robot.sensors.lidar is not None
        """A robot that cannot sense people walks only in zones that are closed to them."""

    def needs(self, case: Case) -> list[Scope]:
        friction = Scope(TrialKind.SLIP_ONSET, case.ground, case.condition)
        needs = [*self._falls.needs(case), *self._soles, friction, case.unloaded.walk]
        if self.meets_people:
            icy = case.condition is Condition.FROZEN_POSSIBLE
            needs.append(Scope(TrialKind.DUMMY, condition=Condition.FROZEN if icy else case.condition))
        return needs

    def modes(self, case: Case) -> list[AdmittedMode]:
        modes = [*self._falls.modes(case), AdmittedMode.WALK_FLAT]
        if case.slope_deg > 0:
            modes.append(AdmittedMode.WALK_SLOPE)
        if case.step_m > 0:
            modes.append(AdmittedMode.WALK_STAIRS)
        return modes
