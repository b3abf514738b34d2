"""What the simulator's referee found against a run, and the people who were truly there."""

import math
from collections.abc import Sequence

from surefoot.core.units import NS_PER_S, told_apart
from surefoot.report.blocks import Fact, Table, Tone, counted, number
from surefoot.report.chart import TONE_COLOURS, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.sections.course import PERSON_COLOUR
from surefoot.report.pages.traces import series
from surefoot.report.pages.walk import LoggedWalk
from surefoot.sim.loop.trespass import Trespass, TrespassKind
from surefoot.sim.loop.violations import Violation

_LEAD = (
    "In a violation the robot travels toward someone, meets neither separation nor force limiting, and has "
    "not been braking as admitted since the person could first be seen."
)


def violations_text(
    violations: Sequence[Violation], release_violation: str | None, trespasses: Sequence[Trespass]
) -> str:
    """The sentences that follow an outcome's reason. Empty for a clean run."""
    sentences = []
    if violations:
        sentences.append(f"It had {counted(len(violations), 'violation')} of separation. {violations[0]}")
    if release_violation:
        sentences.append(release_violation)
    # A wall ends the run, so the reason has already named it.
    if others := [each for each in trespasses if each.kind is not TrespassKind.WALL]:
        sentences.append(
            f"It had {counted(len(others), 'violation')} of the site's zones or map. {others[0]}"
        )
    return " ".join(sentences)


def trespass_section(trespasses: Sequence[Trespass]) -> PageSection:
    rows = [[each.kind, str(each)] for each in trespasses]
    return PageSection(
        "Violations of the site",
        "By simulator truth.",
        [Table(["Kind", "What happened"], rows, open_rows=50)],
    )


def true_people_section(walk: LoggedWalk, violations: Sequence[Violation]) -> PageSection | None:
    """It is drawn from truth, so it shows the people whom no guard saw."""
    crowds = [crowd for _, crowd in walk.log.truth("CrowdTruth") if crowd["people"]]
    if not crowds:
        return None
    times_s = [crowd["t_ns"] / NS_PER_S for crowd in crowds]
    nearest_m = [
        min(math.dist(person["position_m"], crowd["robot_m"]) for person in crowd["people"])
        for crowd in crowds
    ]
    closest_m, closest_s = min(zip(nearest_m, times_s, strict=True))
    facts = [
        Fact("People", str(len(crowds[0]["people"]))),
        Fact("Closest", number(closest_m, 2, "m"), f"at {closest_s:.1f} s"),
        Fact("Violations", str(len(violations))),
    ]
    traces = [series("Nearest person", times_s, nearest_m, PERSON_COLOUR)]
    if violations:
        starts_s = [each.t_s for each in violations]
        kept_m = [each.kept_m for each in violations]
        traces.append(points("A violation starts", starts_s, kept_m, TONE_COLOURS[Tone.BAD], size=10))
    chart = walk.over_time("True distance", "Distance (m)", traces, layout={"yaxis": {"rangemode": "tozero"}})
    columns = (
        "Starts (s)",
        "Person",
        "Kept (m)",
        "Owed (m)",
        "Robot's speed (m/s)",
        "Closing (m/s)",
        "Closest (m)",
    )
    rows = [
        [number(each.t_s, 1), str(each.person), *told_apart(each.kept_m, each.owed_m)]
        + [number(value) for value in (each.speed_mps, each.closing_mps, each.closest_m)]
        for each in violations
    ]
    return PageSection(
        "People, by simulator truth", _LEAD, [Table(columns, rows, "Violations", 50), chart], facts
    )
