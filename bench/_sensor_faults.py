"""Runs a walk in which sensors fail in turn, beside a second guard that is given the same walk's sound samples."""

import math
from dataclasses import dataclass, field, replace

from surefoot import Guard
from surefoot.core.errors import InputError
from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.core.health.streams import described_streams
from surefoot.core.records.feet import PatchClass, Step
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.sim.scenarios.fault_script import GROUPS, Fault, FaultKind, can_have, streams_of
from surefoot.sim.sensors.faults import FaultInjector

RETURN_S = 3.0
CEILINGS = (
    "forward_mps",
    "backward_mps",
    "sideways_mps",
    "yaw_radps",
    "mu",
    "acceleration_mps2",
    "step_length_m",
)
SAME = 0.02
"""Two guards whose filters have had different samples agree on a limit to within this share."""


@dataclass
class Case:
    """What came of one fault. A time is None if the thing never happened."""

    sensor: str
    kind: str
    start_s: float
    end_s: float
    allowed_s: float
    named_s: float | None = None
    status: str = ""
    others: list = field(default_factory=list)
    """Sound sensors that were blamed too."""
    looser: list = field(default_factory=list)
    learnt: list = field(default_factory=list)
    back_s: float | None = None
    whole: bool = False
    """The run lasted until the limits were due back."""
    ending: str = ""


def false_alarms(findings):
    """The reasons for which a sensor was failed, among the findings of a run that had no fault."""
    sound = (SensorStatus.OK, SensorStatus.UNHEARD)
    return [each.reason for each in findings if isinstance(each, SensorHealth) and each.status not in sound]


def cells(robot):
    """Each stream, and each group of streams that one driver sends, with each kind of fault that it can have."""
    streams = described_streams(robot)
    groups = {name: own for name, own in GROUPS.items() if set(own) <= set(streams)}
    named = {name: (name,) for name in streams if name != "beacon"} | groups
    return [
        (name, kind)
        for name, own in named.items()
        for kind in FaultKind
        if all(can_have(s, kind) for s in own)
    ]


def in_turn(robot, wanted, random, first_s):
    """One fault after another, with some walking between."""
    faults = []
    for sensor, kind in wanted:
        fault = Fault(sensor=sensor, kind=kind)
        length_s = max(
            random.uniform(0.5, 1.0), 24 * _period_s(fault, robot) * (kind in ("slow", "bursty", "dropouts"))
        )
        length_s = max(length_s, 5 * _period_s(fault, robot))
        start_s = first_s + random.uniform(0.0, 1.0)
        faults.append(fault.model_copy(update={"start": start_s, "length": length_s}))
        first_s = start_s + length_s + RETURN_S + 1.5
    return faults


def _period_s(fault, robot):
    return 1.0 / described_streams(robot)[streams_of(fault, robot)[0]].rate_hz


def watched(run, faults):
    """If the run's scenario lacks the faults, only the second guard hears them, and the robot walks on unharmed."""
    staging = run.staging
    robot = staging.robot
    second = Guard(robot, staging.site, staging.scenario.policy, staging.admitted, staging.scenario.mode)
    injector = None if staging.scenario.faults else FaultInjector(faults, robot, staging.site.gravity_mps2)
    faulty, sound = (second, run.limiter) if injector else (run.limiter, second)
    cases = []
    for fault in faults:
        allowed_s = max(0.25, 3 * _period_s(fault, robot))
        case = Case(fault.sensor, fault.kind.value, fault.start, fault.start + fault.length, allowed_s)
        streams = set(streams_of(fault, robot))
        # The torques come in the joints' samples.
        shared = streams | ({"joint_torque"} if "joints" in streams else set())
        tags = (set(), set())
        known = _ceilings(faulty) - _ceilings(sound)
        while run.ending is None and run.duration_s < case.end_s + RETURN_S:
            try:
                run.tick()
            except InputError:
                # A policy that is fed NaN gives NaN, which ends the run. Its fault is judged in open loop.
                return [*cases, replace(case, ending="NO TORQUE", whole=False)]
            # The robot does not obey the second guard, so that one's runaways are reset.
            heard = replace(
                run.sensed, operator=OperatorSample(run.sensed.t_ns, OperatorAction.RESET_RUNAWAY)
            )
            limits = second.step(injector.spoil(heard) if injector else heard)
            limits, clean = (limits, run.limits) if injector else (run.limits, limits)
            if run.duration_s > case.start_s:
                _see(case, run.duration_s, limits, clean, streams, shared)
                for own, guard in zip(tags, (faulty, sound), strict=True):
                    own.update(
                        tag for each in guard.findings if isinstance(each, Step) for tag in _tags(each)
                    )
        case.learnt = sorted({*(tags[0] - tags[1]), *(_ceilings(faulty) - _ceilings(sound) - known)})
        case.whole = run.ending is None
        case.ending = run.ending.outcome.value if run.ending else ""
        if run.duration_s > case.start_s:
            cases.append(case)
    return cases


def _see(case, t_s, limits, clean, streams, shared):
    blamed = {
        each.sensor: each.status for each in limits.sensor_faults if each.status is not SensorStatus.UNHEARD
    }
    if case.named_s is None and (right := streams & set(blamed)):
        case.named_s = t_s - case.start_s
        case.status = blamed[min(right)].value
    case.others = sorted(
        {*case.others, *(set(blamed) - shared - {each.sensor for each in clean.sensor_faults})}
    )
    if blamed and t_s > case.start_s + case.allowed_s:
        looser = [
            name for name in CEILINGS if getattr(limits, name) > (1 + SAME) * getattr(clean, name) + 1e-9
        ]
        case.looser = sorted({*case.looser, *looser})
    is_back = (
        not blamed and limits.forward_mps >= 0.9 * clean.forward_mps and limits.mu >= clean.mu * (1 - SAME)
    )
    if t_s > case.end_s and is_back and case.back_s is None:
        case.back_s = t_s - case.end_s


def _tags(step):
    soft = [step.patch.class_.value] * (step.patch.class_ in (PatchClass.COMPLIANT, PatchClass.LAYERED))
    return [*soft, *(tag.value for tag in step.sinkage.tags if tag.value != "UNKNOWN")]


def _ceilings(guard):
    saved = guard.snapshot()
    slipped = saved["feet"]["traction"]["ceilings"] or saved["terrain"]["ceilings"]
    return {"ceiling"} if slipped else set()


def misses(case):
    """The figures that this case does not reach."""
    found = {
        "not named in time": not (case.named_s or math.inf) <= case.allowed_s,
        "another blamed": case.others,
        "looser": case.looser,
        "learnt": case.learnt,
        "not back in time": case.whole and case.back_s is None,
    }
    return [name for name, missed in found.items() if missed]
