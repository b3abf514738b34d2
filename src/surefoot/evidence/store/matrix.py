"""Every case that a site raises, with what is admitted and what the rest lacks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

from surefoot.core.evidence.bring_up_results import MatrixRow, Missing
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.records.admission import AdmittedMode
from surefoot.core.site import Site
from surefoot.evidence.store.unknown_weather import STAND_IN, UnknownWeather
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.rows import carry_row, ground_row
from surefoot.guard.gates.scope import Scope, widest

CONDITIONS = tuple(condition for condition in Condition if condition is not Condition.UNKNOWN)


Explain = Callable[[Scope], Missing]


def site_cases(site: Site) -> list[tuple[str | None, Case]]:
    """Each zone in each of its conditions. A site without zones raises every ground."""
    if not site.zones:
        return [(None, Case(ground, condition)) for ground in GroundClass for condition in CONDITIONS]
    return [
        (zone.name, Case.in_zone(zone, condition))
        for zone in site.zones
        for condition in CONDITIONS
        if condition in zone.conditions
    ]


def matrix(
    gates: Gates,
    cases: Iterable[tuple[str | None, Case]],
    unknown: Mapping[str | None, list[UnknownWeather]],
    explain: Explain,
) -> tuple[list[MatrixRow], list[MatrixRow], list[Missing]]:
    """The rows that are admitted, those that are refused, and each missing record once."""
    admitted: list[MatrixRow] = []
    refused: list[MatrixRow] = []
    needs: dict[Scope, None] = {}
    unsensed: dict[str, Missing] = {}
    # A site's zones are many, and their cases few.
    row_of = cache(lambda case: carry_row(gates, case) if case.payload_class else ground_row(gates, case))
    counted = set()
    for zone, case in cases:
        verdict = row_of(case)
        for weather in unknown.get(zone, ()):
            if weather.refuses(gates, case):
                unsensed[weather.area.name] = Missing(STAND_IN, weather.area.name, weather.sentence, "")
                # The rest of a zone is still walked where only one of its sub-zones is refused.
                if weather.area.subzone is None:
                    lacking = (f"{STAND_IN} ({weather.judged.cause})", *verdict.missing)
                    verdict = replace(verdict, modes_admitted=(), missing=lacking)
        (admitted if verdict.modes_admitted else refused).append(MatrixRow(zone, verdict))
        if (case, verdict.modes_admitted) in counted:
            continue
        counted.add((case, verdict.modes_admitted))
        needs |= dict.fromkeys(gates.lacking(case))
        held_through_falls = (
            verdict.modes_admitted and AdmittedMode.CARRY_RELEASE not in verdict.modes_admitted
        )
        if case.payload_class is PayloadClass.RIGID and held_through_falls:
            mass_kg = case.mass_kg or max(walk.mass_kg for walk in gates.passed(case))
            needs |= dict.fromkeys(gates.missing_for_release(mass_kg))
    return admitted, refused, [*unsensed.values(), *map(explain, widest(needs))]


def with_loads(
    cases: list[tuple[str | None, Case]],
    classes: Iterable[PayloadClass | None],
    mass_kg: float,
    offset_m: float,
) -> list[tuple[str | None, Case]]:
    """None among the classes is the empty robot."""
    kinds = list(classes)
    return [
        (zone, replace(case, payload_class=kind, mass_kg=mass_kg, offset_m=offset_m) if kind else case)
        for zone, case in cases
        for kind in kinds
    ]
