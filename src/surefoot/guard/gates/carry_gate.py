"""The top gate: a load is carried only where the empty robot is admitted, and on trials of its own."""

from surefoot.core.evidence.key import TrialKind
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.admission import AdmittedMode
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.outdoor_gate import OutdoorGroundAdmissionGate
from surefoot.guard.gates.scope import Scope


class PayloadCarryAdmissionGate:
    def __init__(self, ground: OutdoorGroundAdmissionGate, meets_people: bool, is_borne: bool) -> None:
        self._is_borne = is_borne
        self._ground = ground
        self._meets_people = meets_people

    def needs(self, case: Case) -> list[Scope]:
        needs = self._ground.needs(case)
        if not case.payload_class:
            return needs
        # Any load may turn out to slosh or shift, so every class needs both trials.
        watching = [TrialKind.GRASP_SLIP, TrialKind.SLOSH, TrialKind.SHIFT]
        if self._is_borne:
            # A borne load is never called rigid, so its walks carry those loads instead.
            watching = [TrialKind.LOAD_LOSS]
        needs += [Scope(TrialKind.REFERENCE_MASS, mass_kg=case.mass_kg), *map(Scope, watching), case.walk]
        if self._meets_people:
            needs.append(Scope(TrialKind.LOADED_DUMMY, mass_kg=case.mass_kg))
        return needs

    def release_needs(self, mass_kg: float) -> list[Scope]:
        """Only a rigid load is ever let go. Without these it is held through a fall."""
        return [
            Scope(TrialKind.DROP, payload_class=PayloadClass.RIGID, mass_kg=mass_kg),
            Scope(TrialKind.LOADED_FALL, released=True, mass_kg=mass_kg),
        ]

    def modes(self, case: Case) -> list[AdmittedMode]:
        if not case.payload_class:
            return self._ground.modes(case)
        modes = [AdmittedMode.CARRY_FLAT]
        if case.step_m > 0:
            modes.append(AdmittedMode.CARRY_STAIRS)
        if case.outdoor:
            modes.append(AdmittedMode.CARRY_OUTDOOR)
        if case.payload_class is PayloadClass.LIQUID:
            modes.append(AdmittedMode.CARRY_LIQUID)
        return modes
