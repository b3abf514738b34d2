"""The simulated stand and walk, which every torque, rate and hand acceleration comes from.

The work is done on a level floor with no rig. The reference controller walks until a stride repeats, and the speed
limit is lowered until a stride repeats there too. Check: `steady`.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.files.digest import file_digest
from surefoot.core.robot import Robot
from surefoot.core.robot.design import Design
from surefoot.design.gaits.cycle import Cycle, NoCycle, gait_cycle
from surefoot.design.ledger.duty.recording import Recording
from surefoot.design.ledger.duty.rehearsed import loose_cycle, rehearse
from surefoot.design.ledger.sheet import Lacks, Sheet
from surefoot.design.ledger.subject import LedgerSubject
from surefoot.sim.loop.controller_import import chosen_controller

STANDING, WALKING = "standing", "walking"
PACES = (STANDING, WALKING)
MIXED_ROWS = 4000
RUNG = 0.8
SLOWEST_MPS = 0.1
_SHAPES_THE_GAIT = ("torque_limit_nm", "armature_kgm2", "damping_nms", "friction_nm")


def loads(sheet: Sheet) -> list[tuple[float, float]]:
    """Each mass that the robot bears, with its share of the time. A log's torques hold its loads already."""
    load_kg, share = sheet.also("design.duty.payload_kg", "design.duty.loaded_share")
    return [(0.0, 1.0 - share), (load_kg, share)] if load_kg and not sheet.subject.recording else [(0.0, 1.0)]


def stride(sheet: Sheet, pace: str, load_kg: float | None = None) -> Cycle:
    """It joins the inputs of the next entries. By default its rows are of each load, by its share of the time."""
    sheet.also(f"gait.{pace}_period")
    borne = loads(sheet) if load_kg is None else [(load_kg, 1.0)]
    cycles = [cycle for kg, _ in borne if isinstance(cycle := _cycle(sheet, pace, kg), Cycle)]
    if len(borne) == 1:
        return cycles[0]
    picks = [
        np.linspace(0, len(cycle.dq) - 1, round(MIXED_ROWS * share)).astype(int)
        for cycle, (_, share) in zip(cycles, borne, strict=True)
    ]
    rows = (
        np.vstack([getattr(cycle, name)[pick] for cycle, pick in zip(cycles, picks, strict=True)])
        for name in ("torque_nm", "dq")
    )
    return loose_cycle(cycles[0].joint_names, cycles[0].period_s, cycles[0].speed_mps, *rows)


def whole_stride(sheet: Sheet, pace: str) -> Cycle:
    """With its rows in order, and the hands' motion."""
    cycle = stride(sheet, pace, 0.0)
    if not len(cycle.q):
        raise Lacks("a stride of the reference controller, which neither a log nor another controller gives")
    return cycle


def billed(subject: LedgerSubject) -> str:
    if subject.recording:
        return f"the {subject.recording.duration_s / 60:.1f} minutes of {subject.recording.name}"
    controller = chosen_controller(subject.robot, subject.controller)
    if controller:
        return f"{Path(controller).name}, simulated"
    name = subject.robot.controller.name
    instead = "" if name in ("reference", "unstated") else f", and not '{name}'. Give --controller or --log"
    return f"the reference controller, simulated{instead}"


def steady(sheet: Sheet) -> None:
    sheet.read("design.duty.speed_mps", "site.gravity_mps2", "body.mass", "controller.com_height_m", "model")
    sheet.also(
        *(f"actuators.{i}.{key}" for i in range(len(sheet.robot.actuators)) for key in _SHAPES_THE_GAIT)
    )
    try:
        cycles = {pace: _cycle(sheet, pace, 0.0) for pace in PACES}
        loaded = [_cycle(sheet, WALKING, kg) for kg, _ in loads(sheet) if kg]
    except InputError as error:
        raise Lacks(f"a robot that its controller can walk ({error.cause})") from None
    troubles = [cycle for cycle in (*cycles.values(), *loaded) if isinstance(cycle, str)]
    sheet.add(
        "gait.falls", len(troubles), "1", "of a stand and a walk, those that never settle", simulated=True
    )
    for pace, cycle in cycles.items():
        if isinstance(cycle, Cycle):
            sheet.add(
                f"gait.{pace}_period", cycle.period_s, "s", f"the recorded stretch, {pace}", simulated=True
            )
            if pace == WALKING:
                sheet.add("gait.speed", cycle.speed_mps, "m/s", "one stride over its time", simulated=True)
    remedy = "Lower design.duty.speed_mps, or raise the drives' torque limits."
    sheet.at_most(
        "gait.steady", "gait.falls", 0.0, "The robot stands, and walks at its working speed", remedy
    )
    if troubles:
        raise Lacks(f"a steady gait (the robot {troubles[0]})")


def ceiling(sheet: Sheet) -> None:
    """The limit on speed is no higher than the reference gait is seen to keep up."""
    if not {"speed.limit", "gait.falls"} <= sheet.entries.keys():
        return
    limit_mps, working_mps, _ = sheet.read("speed.limit", "design.duty.speed_mps", "gait.falls")
    if sheet.subject.recording or chosen_controller(sheet.robot, sheet.subject.controller):
        return
    speed_mps = limit_mps
    is_steady = not sheet.entries["gait.falls"].value
    while speed_mps > (working_mps if is_steady else SLOWEST_MPS) and isinstance(
        _cycle(sheet, WALKING, 0.0, speed_mps), str
    ):
        speed_mps *= RUNG
    if speed_mps < limit_mps:
        sheet.binding = "gait"
        formula = f"the other bounds give {limit_mps:.2f} m/s, at which the gait does not settle"
        sheet.read("design.duty.speed_mps", "gait.falls", *sheet.entries["speed.limit"].inputs)
        sheet.add("speed.limit", max(speed_mps, working_mps * is_steady), "m/s", formula, simulated=True)


def _recorded(sheet: Sheet, work: Recording, pace: str) -> Cycle:
    """A log with only one of the two paces gives that for both."""
    assert sheet.robot.design.duty
    seconds = work.walks(sheet.build.leg_joints) == (pace == WALKING)
    rows = seconds[work.second] if seconds.any() else slice(None)
    speed_mps = sheet.robot.design.duty.speed_mps
    return loose_cycle(
        sheet.build.body.joint_names,
        float(seconds.sum()),
        speed_mps,
        work.torque_nm[rows],
        work.rate_radps[rows],
    )


def _cycle(sheet: Sheet, pace: str, load_kg: float, speed_mps: float | None = None) -> Cycle | str:
    robot = sheet.robot
    subject = sheet.subject
    assert robot.design.duty
    if subject.recording:
        return _recorded(sheet, subject.recording, pace)
    # Without what cannot change the motion, so that a sweep of it simulates once.
    losses = {"gear_ratio": None, "gear_efficiency": 1.0, "motor_constant": None, "thermal": None}
    bare = {"design": Design(), "electronics": None, "battery": None, "dock": None}
    drives = tuple(drive.model_copy(update=losses) for drive in robot.actuators)
    sensors = robot.sensors.model_copy(update={"lidar": None, "camera": None})
    moving = robot.model_copy(update={**bare, "actuators": drives, "sensors": sensors})
    model_digest = file_digest(robot.model.file) if robot.model.file else ""
    gravity_mps2 = subject.site.gravity_mps2
    speed_mps = speed_mps or robot.design.duty.speed_mps
    described = (moving.model_dump_json(exclude_unset=True, by_alias=True), model_digest)
    if load_kg or chosen_controller(robot, subject.controller):
        return _rehearsed(*described, subject.file, subject.controller, gravity_mps2, speed_mps, load_kg)[
            PACES.index(pace)
        ]
    return _simulated(*described, gravity_mps2, speed_mps if pace == WALKING else 0.0)


@lru_cache(maxsize=16)
def _simulated(robot: str, _model_digest: str, gravity_mps2: float, speed_mps: float) -> Cycle | str:
    try:
        return gait_cycle(Robot.model_validate_json(robot), gravity_mps2, speed_mps)
    except NoCycle as error:
        return error.cause


@lru_cache(maxsize=16)
def _rehearsed(
    robot: str,
    _model_digest: str,
    file: str,
    controller: str | None,
    gravity_mps2: float,
    speed_mps: float,
    load_kg: float,
) -> tuple[Cycle | str, Cycle | str]:
    try:
        return rehearse(Robot.model_validate_json(robot), file, controller, gravity_mps2, speed_mps, load_kg)
    except NoCycle as error:
        return error.cause, error.cause


PARTS = (steady, ceiling)
