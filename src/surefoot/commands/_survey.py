"""`survey`: what each step in a log found."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from surefoot.analysis.survey.calibration import Reference, calibrate
from surefoot.analysis.survey.table_survey import SurveyFindings, in_order, survey_table
from surefoot.analysis.survey.withheld import withheld
from surefoot.commands._check import failed_checks
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import Exit
from surefoot.core.policy import Policy, load_policy
from surefoot.core.records.feet import Grip, PatchClass, Step, TractionBound
from surefoot.core.robot import Robot
from surefoot.core.site import Site, load_site
from surefoot.core.units import DEFAULT_GRAVITY_MPS2, NS_PER_S
from surefoot.logs.mapping.columns import FEET
from surefoot.logs.mapping.frames import has_body
from surefoot.logs.mapping.log import Log, open_log
from surefoot.logs.mapping.problems import Problem, Problems, Severity, is_whole
from surefoot.logs.run.pieces import refuse_options, segment_stems
from surefoot.logs.run.reader import RunLog
from surefoot.logs.run.span import span_of
from surefoot.report.pages.page import write_page
from surefoot.report.pages.survey_page import survey_page


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    version: int = 1
    log: Path
    gravity_mps2: float
    weight_n: float
    """What scales the contact thresholds: from `mass`, else the robot, else the forces."""
    steps: tuple[Step, ...]
    traction: tuple[TractionBound, ...]
    problems: tuple[Problem, ...]
    failure: str | None = None
    """Why `check` fails this log, if it does."""
    zero_s: float = 0.0
    """Fields hold the log's own stamps. The page counts from this one."""
    report: Path | None

    @property
    def exit_code(self) -> Exit:
        """A slip is a finding, not a failure. A log that `check` fails is one."""
        if self.failure and self.steps:
            return Exit.BAD
        judged = any(
            step.patch.class_ is not PatchClass.UNKNOWN
            or step.slip.verdict is not Grip.UNKNOWN
            or set(step.sinkage.tags) - {"UNKNOWN"}
            for step in self.steps
        )
        return Exit.GOOD if judged else Exit.NOT_ENOUGH_EVIDENCE


def survey(
    log: str | PathLike[str],
    *,
    robot: str | PathLike[str] | None = None,
    mass: float | None = None,
    map: str | PathLike[str] | None = None,
    gravity: float | None = None,
    policy: str | PathLike[str] | None = None,
    start: float | None = None,
    end: float | None = None,
    out: str | PathLike[str] | None = DEFAULT_OUT,
    warn: Callable[[str], None] = lambda _: None,
) -> Survey:
    """Find the steps in a log, and judge the ground and the grip of each. `out=None` writes no report.

    A folder of segments gives the steps that its guard found. `start` and `end` are in the page's seconds.
    """
    for option, value, unit in (("--mass", mass, "kg"), ("--gravity", gravity, "m/s²")):
        if value is not None and not 1e-3 < value < 1e5:
            raise InputError(f"{value} cannot be right", f"Give a positive number, in {unit}.", place=option)
    if robot is not None and mass is not None:
        raise InputError("a robot has its own mass", "Give either --robot or --mass.", place="--mass")
    span_of(0, start, end)
    if segment_stems(Path(log)):
        given = {"robot": robot, "mass": mass, "map": map, "gravity": gravity, "policy": policy}
        refuse_options(Path(log), given)
        return _logged(RunLog(log, start, end), out, warn)
    opened = open_log(log, map)
    described = opened.robot if robot is None else _resolve(robot, warn)
    rules = opened.run.policy if opened.run and policy is None else load_policy(policy)
    site = site_of(opened, described, gravity)
    faults = failed_checks(opened, described, mass, site.gravity_mps2)
    found = _find(opened, described, site, rules, mass)
    for problem in opened.problems:
        warn(problem.message)
    failure = f"The log cannot be trusted. {faults[0].message}" if faults else None
    found = withheld(found, faults)
    from_ns, until_ns = span_of(opened.zero_ns, start, end)
    result = Survey(
        log=opened.path,
        gravity_mps2=site.gravity_mps2,
        weight_n=found.weight_n,
        steps=tuple(step for step in found.steps if from_ns <= step.t_start_s * NS_PER_S <= until_ns),
        traction=found.traction,
        problems=opened.problems,
        failure=failure,
        zero_s=opened.zero_ns / NS_PER_S,
        report=None,
    )
    return _with_page(result, described, bool(opened.run and "scenario" in opened.run.metadata), out)


def _logged(run: RunLog, out: str | PathLike[str] | None, warn: Callable[[str], None]) -> Survey:
    from surefoot.guard.physics.model.body import Body

    gravity_mps2 = run.header.site.gravity_mps2
    with run.header.loadable_robot() as robot:
        weight_n = Body(robot, gravity_mps2).mass_kg * gravity_mps2
    steps = []
    bounds = {}
    for _, _, found in run.thinly((Step, TractionBound)):
        if isinstance(found, Step):
            steps.append(found)
        elif isinstance(found, TractionBound):
            bounds[found.ground_class, found.condition] = found
    problems = Problems()
    if not run.complete:
        message = "A segment is cut, missing or dropped, and its steps with it."
        problems.add("cut", Severity.INCOMPLETE, None, message)
        warn(message)
    result = Survey(
        log=run.path,
        gravity_mps2=gravity_mps2,
        weight_n=weight_n,
        steps=tuple(in_order(steps)),
        traction=tuple(bounds.values()),
        problems=tuple(problems),
        zero_s=run.zero_s,
        report=None,
    )
    return _with_page(result, run.header.robot, run.simulated, out)


def _with_page(
    result: Survey, robot: Robot | None, simulated: bool, out: str | PathLike[str] | None
) -> Survey:
    if out is None:
        return result
    page = survey_page(
        result.log.name,
        result.steps,
        result.traction,
        result.gravity_mps2,
        result.weight_n,
        [problem.message for problem in result.problems],
        (robot.soles.length_m, robot.soles.width_m) if robot else None,
        simulated=simulated,
        failure=result.failure,
        is_whole=is_whole(result.problems),
        zero_s=result.zero_s,
    )
    return replace(result, report=write_page(page, Path(out) / f"{result.log.stem[:200]}-survey.html"))


def _resolve(robot: str | PathLike[str], warn: Callable[[str], None]) -> Robot:
    # MuJoCo is slow to import, and a table of foot columns does without it.
    from surefoot.analysis.robot_draft.guess import resolve_robot

    return resolve_robot(robot, warn)


def site_of(log: Log, robot: Robot | None, gravity: float | None) -> Site:
    """A run's own site. Otherwise one without zones, since nothing says where the log was made."""
    if log.run:
        return log.run.site.model_copy(update={"gravity_mps2": gravity or log.run.site.gravity_mps2})
    usual = (
        load_site(robot.site).gravity_mps2 if robot and robot.site and not gravity else DEFAULT_GRAVITY_MPS2
    )
    return Site(name="unstated", gravity_mps2=gravity or usual, stopping_budget_m=1.0, stopping_time_s=1.0)


def _find(log: Log, robot: Robot | None, site: Site, policy: Policy, mass: float | None) -> SurveyFindings:
    """From the foot's own columns where they give its motion, else from the body's."""
    forced = [prefix for prefix in FEET if log.has(prefix + "fz")]
    if not forced and not has_body(log) and not log.run:
        raise log.lacks("left_fz or right_fz, or joint columns with a base IMU")
    if not log.timed:
        raise log.lacks("a time column, t or t_ns")
    if not forced and robot is None:
        cause = "has body columns and no left_fz or right_fz"
        raise InputError(cause, "Give --robot, so that the feet can be found from the joints.", log.path)
    feet = (
        []
        if log.run
        else [found for prefix in forced if (found := calibrate(log, prefix, site.gravity_mps2))]
    )
    placed = any(found.planar is not Reference.NONE or found.height is not Reference.NONE for found in feet)
    if robot is None:
        if has_body(log) and not placed:
            log.found.add(
                "robot_needed", Severity.NOTE, None, "With --robot, the body columns could judge the feet."
            )
        weight_n = (
            mass * site.gravity_mps2 if mass else max((found.weight_n for found in feet), default=math.nan)
        )
    else:
        from surefoot.analysis.survey.body_source import body_frames, body_setup
        from surefoot.analysis.survey.body_survey import survey_body

        setup = body_setup(log, robot, site, policy, sensed=bool(feet))
        if log.run or (has_body(log) and not placed):
            return survey_body(setup, body_frames(log, setup))
        weight_n = setup.body.mass_kg * site.gravity_mps2
    borne_n = max((found.weight_n for found in feet), default=weight_n)
    if feet and not 0.45 < borne_n / weight_n < 1.6:
        message = f"The feet bear {borne_n:,.0f} N, but the robot should weigh {weight_n:,.0f} N."
        log.found.add("weight", Severity.NOTE, None, f"{message} Check the mass, the gravity and the units.")
    sole_m = (robot.soles.length_m, robot.soles.width_m) if robot else None
    return survey_table(log, feet, policy.feet, weight_n, site.gravity_mps2, sole_m)
