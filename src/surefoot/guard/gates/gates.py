"""The four gates over one admitted set. They fail closed: what they do not pass is taken out of it."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace

from surefoot.core.evidence.admitted import AdmittedSet, AnyTrial, DropTrial, Refusal, WalkTrial
from surefoot.core.evidence.key import key_of
from surefoot.core.kinds import Condition, FallProtection, Mode, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.gates.approval import unapproved
from surefoot.guard.gates.carry_gate import PayloadCarryAdmissionGate
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.fall_safe_gate import FallSafeAdmissionGate
from surefoot.guard.gates.outdoor_gate import OutdoorGroundAdmissionGate
from surefoot.guard.gates.scope import Scope, scopes_of
from surefoot.guard.gates.standing import void
from surefoot.guard.gates.terrain_gate import TerrainLocomotionAdmissionGate

_NAMED = 3
"""How many missing records one sentence names."""


class Gates:
    def __init__(self, robot: Robot, site: Site, admitted: AdmittedSet, policy: Policy | None = None) -> None:
        """`policy` is the one that is to run in service, which must be no looser than the signed one."""
        self.key = key_of(robot, site)
        self.unapproved = unapproved(robot, site, admitted, policy)
        """Why none of the set counts. Empty if it is the signed one."""
        self._site = site
        self._admitted = admitted
        terrain = TerrainLocomotionAdmissionGate(robot, FallSafeAdmissionGate(site))
        self._top = PayloadCarryAdmissionGate(
            OutdoorGroundAdmissionGate(robot, terrain), terrain.meets_people, robot.hold is not None
        )
        made_with = admitted.key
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

    def covering(self, case: Case) -> list[Scope]:
        """The walking trials that cover the case."""
        needed = case.walk
        return [scope for scope in self._held if scope.covers(needed)]

    def offered(self, case: Case) -> list[AdmittedMode]:
        """The modes that the case gives once it is passed."""
        return self._top.modes(case)

    def passed(self, case: Case) -> list[Scope]:
        """The covering trials that the gates pass as far as they went."""
        return [walk for walk in self.covering(case) if not self.missing(case.as_far_as(walk))]

    def lacking(self, case: Case) -> list[Scope]:
        """Empty if a trial that covers the case has passed. Otherwise what the nearest one lacks."""
        walks = [case.as_far_as(scope) for scope in self.covering(case)]
        return min(map(self.missing, walks or [case]), key=len)

    def modes(self, case: Case) -> tuple[AdmittedMode, ...]:
        """All that are admitted for the case's ground and load."""
        if not self.restrictions(case):
            case = replace(case, protection=None)
        walks = self.passed(case)
        modes = {mode for walk in walks for mode in self._top.modes(case.as_far_as(walk))}
        if walks and case.payload_class is PayloadClass.RIGID and not self.missing_for_release(case.mass_kg):
            modes.add(AdmittedMode.CARRY_RELEASE)
        return tuple(mode for mode in AdmittedMode if mode in modes)

    def in_force(self, mode: Mode = Mode.SERVICE) -> AdmittedSet:
        """The records that the guard may use, and why the other walking trials were refused.

        In commissioning a drop test alone allows a release, or no fall with one could ever be tried.
        """
        kept: list[AnyTrial] = [each for each in self._trials if not isinstance(each, WalkTrial | DropTrial)]
        drops = [each for each in self._trials if isinstance(each, DropTrial)]
        kept += drops if mode is Mode.COMMISSIONING else self._fallen_with(drops)
        refusals: list[Refusal] = []
        confined: list[WalkTrial] = []
        for trial in self._admitted.walks:
            anywhere = list[Condition]()
            protected = list[Condition]()
            for scope in scopes_of(trial):
                case = Case.tried(scope, outdoor=True)
                best = self._best_zone(case) if trial in self._trials else None
                if best is None:
                    lacking = self.missing(case)
                    refusals += [self._refusal(case, lacking, outdoors_only=False)] if lacking else []
                    continue
                (protected if best.protection else anywhere).append(case.condition)
                if lacking := self.missing(replace(best, outdoor=True)):
                    refusals.append(self._refusal(case, lacking, outdoors_only=True))
                if lacking := self.missing(replace(best, protection=None)):
                    refusals.append(self._refusal(case, lacking, outdoors_only=False))
            kept += _only_in(trial, anywhere)
            confined += _only_in(trial, protected)
        found = {"refusals": tuple(refusals), "protected_only": tuple(confined)}
        return self._admitted.holding([*kept, *confined]).model_copy(update=found)

    def restrictions(self, case: Case) -> tuple[FallProtection, ...]:
        """What the case's modes are admitted under, in place of trials."""
        bare = replace(case, protection=None)
        return (case.protection,) if case.protection and self.passed(case) != self.passed(bare) else ()

    def _count(self, trials: list[AnyTrial]) -> None:
        self._trials = trials
        self._held = [scope for trial in trials for scope in scopes_of(trial)]
        self._met: dict[Scope, bool] = {}

    def _fallen_with(self, drops: list[DropTrial]) -> Iterator[DropTrial]:
        """Each drop test, as far up its band as a load was let go in a fall."""
        tried_kg = max((scope.mass_kg for scope in self._held if scope.released), default=0.0)
        for drop in drops:
            band_kg = (drop.mass_band_kg[0], min(drop.mass_band_kg[1], tried_kg))
            if not self.missing_for_release(band_kg[1]):
                yield drop.model_copy(update={"mass_band_kg": band_kg})

    def _best_zone(self, case: Case) -> Case | None:
        """The case with the least help that gets it passed: a roof, fall protection, or both.

        Only help that one of the site's zones gives is counted. None if no such help is enough.
        """
        zones = [zone for zone in self._site.zones if zone.ground is case.ground]
        distinct = dict.fromkeys(
            (protection, indoor)
            for zone in zones
            for protection in (None, zone.fall_protection)
            for indoor in (False, zone.indoor)
        )
        helps = sorted(distinct, key=lambda given: (given[0] is not None, given[1]))
        helped = (replace(case, protection=protection, outdoor=not indoor) for protection, indoor in helps)
        return next((each for each in (case, *helped) if not self.missing(each)), None)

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


def _only_in(trial: WalkTrial, conditions: list[Condition]) -> list[WalkTrial]:
    return [trial.model_copy(update={"conditions": tuple(conditions)})] if conditions else []


def gates_for(robot: Robot, site: Site, admitted: AdmittedSet, mode: Mode, policy: Policy | None) -> Gates:
    """Only service holds a robot to the signed policy: trials and shadow runs are how another is tried."""
    return Gates(robot, site, admitted, policy if mode is Mode.SERVICE else None)


def in_force(
    robot: Robot, site: Site, admitted: AdmittedSet, mode: Mode = Mode.SERVICE, policy: Policy | None = None
) -> AdmittedSet:
    return gates_for(robot, site, admitted, mode, policy).in_force(mode)
