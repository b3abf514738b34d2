"""The limits of use: what the gates admit in each zone, and the most that the guard then allows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.core.evidence.admitted import AdmittedSet, WalkTrial
from surefoot.core.evidence.bring_up_results import Missing
from surefoot.core.kinds import FallProtection, Mode
from surefoot.evidence.dossier.contents import DossierContents
from surefoot.evidence.store.matrix import matrix, site_cases
from surefoot.evidence.store.unknown_weather import unknown_weather
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.scope import scopes_of
from surefoot.guard.gates.walk_trials import Load
from surefoot.guard.rules.governor import GroundConditions, SpeedGovernor

_FIXED_BOUNDS = ("trial", "friction", "torque", "gait")
"""These follow from the descriptions. Every other bound rests on a measurement, and can only lower the speed."""


@dataclass(frozen=True, slots=True)
class Use:
    """What one walking trial admits on one ground."""

    trial: WalkTrial
    speed_mps: float
    bound: str
    mu: float
    restrictions: tuple[FallProtection, ...]


@dataclass(frozen=True, slots=True)
class GroundUses:
    zones: tuple[str, ...]
    """All that raise this case. Empty at a site that has no zones."""
    case: Case
    uses: tuple[Use, ...]
    missing: tuple[str, ...]
    """Why there is no use, if there is none."""


def limits_of_use(contents: DossierContents, gates: Gates) -> list[GroundUses]:
    cases = site_cases(contents.site)
    unknown = unknown_weather(contents.robot, contents.site)
    alike: dict[tuple[Case, tuple[str, ...] | None], list[str]] = defaultdict(list)
    for zone, case in cases:
        _, refused, _ = matrix(gates, [(zone, case)], unknown, lambda need: Missing(need.kind, "", "", ""))
        alike[case, refused[0].admission.missing if refused else None] += [zone] if zone else []
    in_force = gates.in_force()
    found = []
    for (case, missing), zones in alike.items():
        uses = tuple(_uses(contents, gates, in_force, case)) if missing is None else ()
        found.append(GroundUses(tuple(zones), case, uses, missing or ()))
    return found


def _uses(contents: DossierContents, gates: Gates, in_force: AdmittedSet, ground: Case) -> Iterator[Use]:
    for trial in sorted(in_force.walks, key=lambda each: (each.payload_class or "", -each.speed_mps)):
        load = Load(trial.payload_class, trial.mass_band_kg[1], trial.offset_band_m[1])
        case = replace(ground, payload_class=load.payload_class, mass_kg=load.mass_kg, offset_m=load.offset_m)
        if set(scopes_of(trial)).isdisjoint(gates.passed(case)):
            continue
        alone = in_force.model_copy(update={"walks": (trial,), "protected_only": ()})
        governor = SpeedGovernor(
            contents.robot, contents.body.mass_kg, contents.site, contents.policy, alone, Mode.SERVICE
        )
        allowed = governor.allow(
            GroundConditions(
                case.ground, (case.condition,), slope_deg=case.slope_deg, step_m=case.step_m, load=load
            )
        )
        speeds = {bound.name: bound.speed_mps for bound in allowed.bounds if bound.name in _FIXED_BOUNDS}
        speeds["robot"] = contents.robot.controller.forward_mps
        binding = min(speeds, key=speeds.__getitem__)
        needs_protection = case.protection and trial in in_force.protected_only
        restrictions = (case.protection,) if case.protection and needs_protection else ()
        yield Use(trial, speeds[binding], binding, allowed.mu, restrictions)
