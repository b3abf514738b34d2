"""The four gates over one admitted set. They fail closed: what they do not pass is taken out of it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

from surefoot.admission.approval import key_in, unapproved
from surefoot.admission.carry_gate import PayloadCarryAdmissionGate
from surefoot.admission.case import Case
from surefoot.admission.fall_safe_gate import FallSafeAdmissionGate
from surefoot.admission.outdoor_gate import OutdoorGroundAdmissionGate
from surefoot.admission.scope import Scope, scopes_of
from surefoot.admission.standing import void
from surefoot.admission.terrain_gate import TerrainLocomotionAdmissionGate
from surefoot.core.evidence import AdmittedSet, AnyTrial, DropTrial, Refusal, WalkTrial
from surefoot.core.evidence_key import key_of
from surefoot.core.kinds import Mode, PayloadClass
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.robot import Robot
from surefoot.core.site import Site

_NAMED = 3
"""How many missing records one sentence names."""


class Gates:
    def __init__(self, robot: Robot, site: Site, admitted: AdmittedSet) -> None:
        self.key = key_of(robot, site)
        self.unapproved = unapproved(robot, site, admitted)
        """Why none of the set counts. Empty if it is the signed one."""
        self._site, self._admitted = site, admitted
        terrain = TerrainLocomotionAdmissionGate(robot, FallSafeAdmissionGate(site))
        self._top = PayloadCarryAdmissionGate(
            OutdoorGroundAdmissionGate(robot, terrain), terrain.meets_people
        )
        made_with = key_in(admitted)
        judged = [(trial, void(trial, made_with, self.key, robot, site)) for trial in admitted.records]
        self._void = [(scope, why) for trial, why in judged if why for scope in scopes_of(trial)]
        self._valid = [trial for trial, why in judged if not why]
        self._count([] if self.unapproved else self._valid)

    def once_signed(self) -> "Gates":
        """For advice: the same gates as they would stand with the signatures."""
        signed = copy(self)
        signed._count(self._valid)
        return signed

    def missing(self, case: Case) -> list[Scope]:
        """Empty if the case is admitted."""
        return self._unmet(self._top.needs(case))

    def missing_for_release(self, mass_kg: float) -> list[Scope]:
        return self._unmet(self._top.release_needs(mass_kg))

    def why_void(self, need: Scope) -> str:
        """If the set holds a record for this need that does not count, why not."""
        return next((f"The record {why}." for scope, why in self._void if scope.covers(need)), "")

    def passed(self, case: Case) -> list[Scope]:
        """The walking trials that cover the case, and that the gates pass as far as they went."""
        walks = (scope for scope in self._held if scope.covers(case.walk))
        return [walk for walk in walks if not self.missing(Case.tried(walk, case.outdoor))]

    def lacking(self, case: Case) -> list[Scope]:
        """Empty if a trial that covers the case has passed. Otherwise what the nearest one lacks."""
        walks = [Case.tried(scope, case.outdoor) for scope in self._held if scope.covers(case.walk)]
        return min(map(self.missing, walks or [case]), key=len)

    def modes(self, case: Case) -> tuple[AdmittedMode, ...]:
        """All that are admitted for the case's ground and load."""
        walks = self.passed(case)
        modes = {mode for walk in walks for mode in self._top.modes(Case.tried(walk, case.outdoor))}
        if walks and case.payload_class is PayloadClass.RIGID and not self.missing_for_release(case.mass_kg):
            modes.add(AdmittedMode.CARRY_RELEASE)
        return tuple(mode for mode in AdmittedMode if mode in modes)

    def in_force(self, mode: Mode = Mode.SERVICE) -> AdmittedSet:
        """The records that the guard may use, and why the other walking trials were refused.

        In commissioning a drop test alone allows a release, or no fall with one could ever be tried.
        """
        trying = mode is Mode.COMMISSIONING
        kept: list[AnyTrial] = [
            trial
            for trial in self._trials
            if not isinstance(trial, WalkTrial)
            and (
                trying
                or not isinstance(trial, DropTrial)
                or not self.missing_for_release(trial.mass_band_kg[1])
            )
        ]
        refusals: list[Refusal] = []
        for trial in self._admitted.walks:
            conditions = []
            for scope in scopes_of(trial):
                case = Case.tried(scope, outdoor=True)
                lacking = self.missing(case)
                if trial not in self._trials and not lacking:
                    continue
                indoors = trial in self._trials and self._holds_indoors(case)
                if lacking:
                    refusals.append(self._refusal(case, lacking, indoors))
                if indoors or not lacking:
                    conditions.append(case.condition)
            if conditions:
                kept.append(trial.model_copy(update={"conditions": tuple(conditions)}))
        return self._admitted.holding(kept).model_copy(update={"refusals": tuple(refusals)})

    def _count(self, trials: list[AnyTrial]) -> None:
        self._trials = trials
        self._held = [scope for trial in trials for scope in scopes_of(trial)]
        self._met: dict[Scope, bool] = {}

    def _holds_indoors(self, case: Case) -> bool:
        indoors = any(zone.indoor and zone.ground is case.ground for zone in self._site.zones)
        return indoors and not self.missing(replace(case, outdoor=False))

    def _refusal(self, case: Case, lacking: list[Scope], outdoors_only: bool) -> Refusal:
        more = f" and {len(lacking) - _NAMED} more" if len(lacking) > _NAMED else ""
        named = f"Evidence is missing: {'; '.join(map(str, lacking[:_NAMED]))}{more}."
        cause = next(filter(None, map(self.why_void, lacking)), "")
        return Refusal(
            ground=case.ground,
            condition=case.condition,
            payload_class=case.payload_class,
            reason=self.unapproved or f"{named} {cause}".strip(),
            outdoors_only=outdoors_only,
        )

    def _unmet(self, needs: Iterable[Scope]) -> list[Scope]:
        asked = list(dict.fromkeys(needs))
        for need in asked:
            if need not in self._met:
                self._met[need] = any(scope.covers(need) for scope in self._held)
        return [need for need in asked if not self._met[need]]


def in_force(robot: Robot, site: Site, admitted: AdmittedSet, mode: Mode = Mode.SERVICE) -> AdmittedSet:
    return Gates(robot, site, admitted).in_force(mode)
