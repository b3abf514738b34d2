"""What each drive loses in the gait, with its winding at the reference temperature.

The stride's torques and rates pass through each gearbox. Copper loss is billed at the rotor.
"""

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.robot.energy import Electronics
from surefoot.design.ledger.budgets.gait import PACES, WALKING, stride
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Lacks, Sheet
from surefoot.sim.devices.power import PowerModel


def drive_key(sheet: Sheet, joint: str) -> str:
    drive = sheet.robot.actuator(joint)
    if drive is None:
        raise Lacks(f"an entry in 'actuators' for the joint '{joint}'")
    return f"actuators.{sheet.robot.actuators.index(drive)}"


def power_model(sheet: Sheet) -> PowerModel:
    """A drive's own losses do not depend on the electronics, so a robot that has none still gets them."""
    robot = sheet.robot
    electronics = robot.electronics or Electronics(awake_w=0.0, docked_w=0.0)
    try:
        return PowerModel(robot.model_copy(update={"electronics": electronics}), sheet.build.body.joint_names)
    except InputError as error:
        raise Lacks(f"'gear_ratio' and 'motor_constant' in 'actuators' ({error.cause})") from None


def losses(sheet: Sheet) -> None:
    sheet.read("gait.walking_period", "gait.standing_period")
    model, joints = power_model(sheet), sheet.build.body.joint_names
    cycles = {pace: stride(sheet, pace) for pace in PACES}
    flows = {pace: model.flows(cycle.torque_nm, cycle.dq) for pace, cycle in cycles.items()}
    copper_w = np.max([each.copper_w.mean(axis=0) for each in flows.values()], axis=0)
    gear_w = flows[WALKING].gear_w.mean(axis=0)
    for index, joint in enumerate(joints):
        key = drive_key(sheet, joint)
        sheet.read(
            "gait.walking_period", "gait.standing_period", f"{key}.gear_ratio", f"{key}.gear_efficiency"
        )
        sheet.add(f"power.gear.{joint}", gear_w[index], "W", "the mean of (τ_rotor·N − τ)·ω", simulated=True)
        sheet.also(f"{key}.motor_constant")
        formula = "the mean of (τ_rotor/K_m)² at 25 °C, walking or standing, whichever is more"
        sheet.add(f"power.copper.{joint}", copper_w[index], "W", formula, simulated=True)
    series = {"Copper, at 25 °C": (list(joints), copper_w), "Gearbox": (list(joints), gear_w)}
    sheet.plots.append(Plot("power", "Where the drives lose it", "", "W", {**series}))


PARTS = (losses,)
