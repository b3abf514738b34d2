"""Which parts a robot's hands and drives, and a scenario's load, add to the world."""

from surefoot.core.robot import Robot
from surefoot.sim.loads.load import SimulatedLoad
from surefoot.sim.sensors.hand_sensors import TouchSensors, WristSensors
from surefoot.sim.world.drive_heat import DriveHeat, Warmth
from surefoot.sim.world.part import WorldPart


def load_parts(robot: Robot, load: SimulatedLoad | None, warmth: Warmth) -> list[WorldPart]:
    sensors = robot.sensors
    parts: list[WorldPart] = [load] if load else []
    if sensors.wrists:
        parts.append(WristSensors(sensors.wrists, load))
    if sensors.touch:
        parts.append(TouchSensors(sensors.touch, load))
    if sensors.windings or any(drive.thermal for drive in robot.actuators):
        parts.append(DriveHeat(warmth))
    return parts
