"""The lowest gate: a robot may not walk where it has not been shown to fall safely, unless the
zone is signed as one where a fall can hurt nobody.
"""

from surefoot.core.evidence.key import TrialKind
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.site import Site
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.scope import Scope


class FallSafeAdmissionGate:
    def __init__(self, site: Site) -> None:
        self._outside = [Scope(TrialKind.ATTESTATION, name=system.name) for system in site.attestations]

    def needs(self, case: Case) -> list[Scope]:
        """A fall onto this ground and any edge in it, a loaded fall, and the site's outside attestations."""
        if case.protection:
            return [*self._outside]
        needs = [*self._outside, Scope(TrialKind.FALL, case.ground, case.condition, step_m=case.step_m)]
        if case.payload_class:
            needs.append(Scope(TrialKind.LOADED_FALL, mass_kg=case.mass_kg))
        return needs

    def modes(self, case: Case) -> list[AdmittedMode]:
        return [] if case.protection else [AdmittedMode.FALL_SAFE]
