"""`check`: can this log be trusted, and for what?"""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.kinds import Exit
from surefoot.core.policy import Policy
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.units import DEFAULT_GRAVITY_MPS2, NS_PER_S
from surefoot.logs.checks.draft import draft_map
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.inventory import StreamFacts
from surefoot.logs.checks.physics import check_log
from surefoot.logs.checks.support import Support, support
from surefoot.logs.mapping.columns import FEET
from surefoot.logs.mapping.frames import has_body, has_odometry
from surefoot.logs.mapping.log import Log, open_log
from surefoot.logs.mapping.problems import Problem, Severity
from surefoot.logs.mapping.recognition import offers
from surefoot.logs.run.reader import RunLog

if TYPE_CHECKING:
    from surefoot.guard.physics.model.body import Body


class CheckVerdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    INCOMPLETE = "INCOMPLETE"


@dataclass(frozen=True, slots=True, kw_only=True)
class LogCheck:
    version: int = 1
    verdict: CheckVerdict
    log: Path
    gravity_mps2: float
    streams: tuple[StreamFacts, ...]
    problems: tuple[Problem, ...]
    """The worst first."""
    checks: tuple[str, ...]
    """The checks that the log had the data for. No other has passed."""
    commands: dict[str, Support]
    map: Path | None
    """The first map, unless one was given or the log is a run log. An earlier first map that differs is never
    replaced.
    """

    @property
    def exit_code(self) -> Exit:
        codes = {CheckVerdict.PASS: Exit.GOOD, CheckVerdict.FAIL: Exit.BAD}
        return codes.get(self.verdict, Exit.NOT_ENOUGH_EVIDENCE)


def check(
    log: str | PathLike[str],
    *,
    map: str | PathLike[str] | None = None,
    robot: str | PathLike[str] | Robot | None = None,
    mass: float | None = None,
    gravity: float | None = None,
    out: str | PathLike[str] = DEFAULT_OUT,
) -> LogCheck:
    """`mass` in kg stands in for the robot's, and `gravity` is in m/s²."""
    for option, value in (("--mass", mass), ("--gravity", gravity)):
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"{option} is {value}", "Give a number above zero.")
    opened = open_log(log, map)
    gravity = gravity or opened.gravity_mps2 or DEFAULT_GRAVITY_MPS2
    found = Findings(opened.found)
    streams, live = run_checks(opened, robot or opened.robot, mass, gravity, found)
    _check_sensors(opened, robot, live, gravity, found)
    commands = support(opened.columns, live, opened.timed)
    _report_unread(opened, commands, found)
    problems = sorted(opened.problems, key=lambda problem: -list(Severity).index(problem.severity))
    worst = problems[0].severity if problems else Severity.NOTE
    return LogCheck(
        verdict=CheckVerdict.PASS if worst is Severity.NOTE else CheckVerdict(worst),
        log=opened.path,
        gravity_mps2=gravity,
        streams=tuple(streams),
        problems=tuple(problems),
        checks=tuple(found.made),
        commands=commands,
        map=None
        if opened.is_mapped
        else _written(draft_map(opened), Path(out), opened.path.resolve().stem[:200]),
    )


def run_checks(
    log: Log, robot: str | PathLike[str] | Robot | None, mass: float | None, gravity: float, found: Findings
) -> tuple[list[StreamFacts], frozenset[str]]:
    """Every check of a log, for each command that draws on one. Gives its streams, and the columns that change."""
    expected = Expected(gravity)
    body: Body | None = None
    if robot:
        # MuJoCo and Numba take seconds to load, and most checks need neither.
        from surefoot.commands import _check_body

        body = _check_body.body_for(robot, log, gravity, found)
        expected = _check_body.expectations(body, log, found)
    expected = replace(expected, mass_kg=mass or expected.mass_kg)
    streams, live = check_log(log, expected, found)
    if body and not any(problem.severity is Severity.FAIL for problem in log.problems):
        _check_body.check_torques(body, log, live, expected, found)
    return streams, live


def failed_checks(log: Log, robot: Robot | None, mass: float | None, gravity: float) -> list[Problem]:
    """The problems for which `check` fails this log. All that it finds join the log's problems."""
    run_checks(log, robot, mass, gravity, Findings(log.found))
    return [problem for problem in log.problems if problem.severity is Severity.FAIL]


def _check_sensors(
    log: Log, robot: str | PathLike[str] | Robot | None, live: frozenset[str], gravity: float, found: Findings
) -> None:
    """What only the guard's monitor can tell. A run holds its findings; another log is replayed, if it has odometry."""
    if log.run:
        for t_ns, _, health in reversed(list(RunLog(log.path).thinly([SensorHealth]))):
            if isinstance(health, SensorHealth) and health.status is not SensorStatus.OK:
                found.incomplete(
                    "sensor_fault", health.sensor, f"at t = {t_ns / NS_PER_S:.3f} s. {health.reason}"
                )
    elif (
        robot
        and has_body(log)
        and has_odometry(log)
        and any(name.startswith(("tau_", *FEET)) for name in live)
    ):
        if any(problem.severity is Severity.FAIL for problem in log.problems):
            return
        from surefoot.analysis.robot_draft.guess import resolve_robot
        from surefoot.analysis.survey.body_source import body_frames, body_setup
        from surefoot.analysis.survey.body_survey import report_contradictions, survey_body

        described = robot if isinstance(robot, Robot) else resolve_robot(robot, lambda _: None)
        site = Site(name="unstated", gravity_mps2=gravity, stopping_budget_m=1.0, stopping_time_s=1.0)
        setup = body_setup(log, described, site, Policy(), sensed=any(f"{foot}fz" in live for foot in FEET))
        found.ran("odometry against the IMU and the legs")
        report_contradictions(survey_body(setup, body_frames(log, setup)).sensor_faults, log.found)


def _report_unread(log: Log, commands: dict[str, Support], found: Findings) -> None:
    read = {stream.channel for stream in log.streams}
    for offer in () if log.is_mapped else offers(log.sources[0]):
        if offer.doubt and offer.stream.topic not in read:
            found.note("needs_map", offer.stream.topic or "", f"was not read, because {offer.doubt}. Map it.")
    if not log.columns:
        found.incomplete(
            "unknown_streams", log.path.name, "no stream is one that Surefoot knows. Write a map."
        )
    elif not any(command.supported for command in commands.values()):
        found.incomplete("unsupported", log.path.name, "has too little for weigh, and for survey.")
    elif not found.made:
        found.incomplete("too_short", log.path.name, "has too few samples for any check.")


def _written(text: str, folder: Path, stem: str) -> Path:
    """Never over a map that differs, which its owner may have edited."""
    names = (folder / f"{stem}.map{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    return write_text(next(p for p in names if not p.is_file() or p.read_bytes() == text.encode()), text)
