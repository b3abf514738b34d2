"""The simulated stand and walk, which every torque, rate and hand acceleration comes from."""

from functools import lru_cache

from surefoot.core.errors import InputError
from surefoot.core.files.digest import file_digest
from surefoot.core.robot import Robot
from surefoot.core.robot.design import Design
from surefoot.design.gaits.cycle import Cycle, NoCycle, gait_cycle
from surefoot.design.ledger.sheet import Lacks, Sheet

STANDING, WALKING = "standing", "walking"
PACES = (STANDING, WALKING)
_SHAPES_THE_GAIT = ("torque_limit_nm", "armature_kgm2", "damping_nms", "friction_nm")


def stride(sheet: Sheet, pace: str) -> Cycle:
    """It joins the inputs of the next entries."""
    sheet.also(f"gait.{pace}_period")
    cycle = _cycle(sheet, pace)
    assert isinstance(cycle, Cycle)
    return cycle


def steady(sheet: Sheet) -> None:
    sheet.read("design.duty.speed_mps", "site.gravity_mps2", "body.mass", "controller.com_height_m", "model")
    sheet.also(
        *(f"actuators.{i}.{key}" for i in range(len(sheet.robot.actuators)) for key in _SHAPES_THE_GAIT)
    )
    try:
        cycles = {pace: _cycle(sheet, pace) for pace in PACES}
    except InputError as error:
        raise Lacks(f"a model that the reference controller can walk ({error.cause})") from None
    troubles = [cycle for cycle in cycles.values() if isinstance(cycle, str)]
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


def _cycle(sheet: Sheet, pace: str) -> Cycle | str:
    robot = sheet.robot
    assert robot.design.duty
    # Without what cannot change the motion, so that a sweep of it simulates once.
    losses = {"gear_ratio": None, "gear_efficiency": 1.0, "motor_constant": None, "thermal": None}
    bare = {"design": Design(), "electronics": None, "battery": None, "dock": None}
    drives = tuple(drive.model_copy(update=losses) for drive in robot.actuators)
    sensors = robot.sensors.model_copy(update={"lidar": None, "camera": None})
    return _simulated(
        robot.model_copy(update={**bare, "actuators": drives, "sensors": sensors}),
        file_digest(robot.model.file) if robot.model.file else "",
        sheet.subject.site.gravity_mps2,
        robot.design.duty.speed_mps if pace == WALKING else 0.0,
    )


@lru_cache(maxsize=16)
def _simulated(robot: Robot, _model_digest: str, gravity_mps2: float, speed_mps: float) -> Cycle | str:
    try:
        return gait_cycle(robot, gravity_mps2, speed_mps)
    except NoCycle as error:
        return error.cause


PARTS = (steady,)
