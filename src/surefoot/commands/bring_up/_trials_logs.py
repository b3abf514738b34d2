"""The robot's side of a trial's rows, measured from its logs by the functions behind `survey` and `weigh`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from surefoot.commands._survey import survey
from surefoot.commands._weigh import weigh
from surefoot.core.errors import InputError
from surefoot.core.evidence.key import TrialKind, key_of
from surefoot.core.kinds import Mode
from surefoot.core.records.carry import JointHeat
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.payload import MotionVerdict
from surefoot.core.records.people import FallFinding
from surefoot.core.units import NS_PER_S
from surefoot.evidence.trials.rigs.feet import step_cells
from surefoot.evidence.trials.rigs.hands import identity_cells
from surefoot.evidence.trials.rigs.proving_ground import known
from surefoot.evidence.trials.row import Subject
from surefoot.evidence.trials.walk_measures import heat_margin_c, measure_stop
from surefoot.guard.gates.scope import WALKS
from surefoot.logs.mapping.log import open_log
from surefoot.logs.mapping.problems import Severity
from surefoot.logs.run.reader import RunLog

Cells = dict[str, Any]
ONSET_SLACK_S = 0.05


@dataclass(frozen=True, slots=True)
class LogReader:
    subject: Subject
    robot: str | Path
    """The robot's description, as the user named it."""
    map: str | Path | None

    def measure(self, kind: TrialKind, log: Path, given: Mapping[str, str]) -> list[Cells]:
        """The rows that one log gives. `given` is the rest of its row in the table."""
        if kind not in MEASURES:
            remedy = f"Give a table of results. Logs serve these steps: {', '.join(MEASURES)}."
            raise InputError(f"a {kind} trial rests on outside instruments, which no log holds", remedy, log)
        run = open_log(log, self.map).run
        if run:
            made_with = key_of(run.robot, run.site).of(kind)
            if differences := made_with.differences(key_of(self.subject.robot, self.subject.site)):
                cause = f"was made with {' and '.join(differences)}"
                raise InputError(cause, "Evidence is never pooled across these. Run the trial again.", log)
        origin = {"origin": "simulated"} if run and run.robot.simulated else {}
        return [{**cells, **origin} for cells in MEASURES[kind](self, log, given)]

    def steps(self, log: Path) -> tuple[Step, ...]:
        found = survey(log, robot=self.robot, map=self.map, gravity=self.subject.site.gravity_mps2, out=None)
        for problem in found.problems:
            if problem.severity is Severity.FAIL:
                raise InputError(f"cannot be trusted: {problem.message}", "See `surefoot check`.", log)
        return found.steps


def _plate(reader: LogReader, log: Path, given: Mapping[str, str]) -> list[Cells]:
    return [step_cells(step) for step in reader.steps(log) if step.landed]


def _slip_onset(reader: LogReader, log: Path, given: Mapping[str, str]) -> list[Cells]:
    """Only a confirmed slip says where the friction ends."""
    slips = (step.slip for step in reader.steps(log) if step.slip.verdict is Grip.SLIP)
    return [{"mu": slip.mu_utilized} for slip in slips if slip.mu_utilized > 0]


def _induced_slip(reader: LogReader, log: Path, given: Mapping[str, str]) -> list[Cells]:
    try:
        foot = given["foot"][0].upper()
        onset_s = float(given["onset_s"])
    except (KeyError, ValueError):
        remedy = (
            "Give it in a table whose row has 'foot' (L or R), 'onset_s' on the log's clock, and 'slid_m'."
        )
        raise InputError("nothing says which foot slid, and when", remedy, log) from None
    for step in reader.steps(log):
        if step.foot == foot and step.t_start_s - ONSET_SLACK_S <= onset_s <= step.t_end_s:
            return [{"verdict": step.slip.verdict, "latency_s": step.slip.t_ns / NS_PER_S - onset_s}]
    raise InputError(f"foot {foot} is in no stance at {onset_s} s", "Give 'onset_s' on the log's clock.", log)


def _reference_mass(reader: LogReader, log: Path, given: Mapping[str, str]) -> list[Cells]:
    gravity = reader.subject.site.gravity_mps2
    return [
        identity_cells(weigh(log, robot=reader.robot, map=reader.map, gravity=gravity, out=None).identity)
    ]


def _moving_load(reader: LogReader, log: Path, given: Mapping[str, str]) -> list[Cells]:
    """A log gives one verdict, on the samples that it names."""
    gravity = reader.subject.site.gravity_mps2
    weighed = weigh(log, robot=reader.robot, map=reader.map, gravity=gravity, out=None)
    motion = weighed.motion
    lasted_s = max((motion.t_end_ns - motion.t_start_ns) / NS_PER_S, 0.0)
    # A label makes any load SLOSHING. Only a measured peak counts.
    recognised = motion.verdict is MotionVerdict.SHIFTED or motion.slosh_peak_hz is not None
    rigid_s = max(lasted_s, 2.0) if motion.verdict is MotionVerdict.RIGID else 0.0
    return [
        {"rigid_s": rigid_s, "latency_s": lasted_s if recognised else None, "peak_hz": motion.slosh_peak_hz}
    ]


def _walk(reader: LogReader, log: Path, given: Mapping[str, str]) -> list[Cells]:
    """From the guard's own estimate of one walk in commissioning, which the emergency stop ended."""
    run = RunLog(log)
    pressed = [
        t_ns for t_ns, binding in run.limits("t_ns", "binding") if binding.get("stop") == "emergency_stop"
    ]
    states = [state for state in run.states() if state.valid]
    if not (
        run.complete
        and run.header.mode is Mode.COMMISSIONING
        and pressed
        and states
        and states[0].t_ns < pressed[0]
    ):
        remedy = "Give the whole log of one walk in commissioning mode, ended by the emergency stop."
        raise InputError("is not the log of a walking trial", remedy, log)
    track = np.array([(state.t_ns / NS_PER_S, *state.com_m[:2]) for state in states])
    caps = run.header.policy.guard
    slides = (known(step.slip.displacement_m) for _, step in run.findings(Step))
    cells = {
        **measure_stop(track, pressed[0] / NS_PER_S),
        "speed_mps": caps.commissioning_speed_mps,
        "braking_mps2": caps.commissioning_braking_mps2,
        "slide_m": max((slide for slide in slides if slide is not None), default=None),
        "finished": not run.findings(FallFinding) and given.get("finished", "true"),
        "heat_margin_c": heat_margin_c(heat for _, heat in run.findings(JointHeat)),
    }
    return [cells]


MEASURES: dict[TrialKind, Callable[[LogReader, Path, Mapping[str, str]], list[Cells]]] = {
    TrialKind.PLATE: _plate,
    TrialKind.SLIP_ONSET: _slip_onset,
    TrialKind.INDUCED_SLIP: _induced_slip,
    **dict.fromkeys(WALKS, _walk),
    TrialKind.REFERENCE_MASS: _reference_mass,
    TrialKind.SLOSH: _moving_load,
    TrialKind.SHIFT: _moving_load,
}
