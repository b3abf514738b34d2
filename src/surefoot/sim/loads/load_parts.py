"""Which parts a robot's hands and drives, and a scenario's load, add to the world."""

from surefoot.core.robot import Robot
from surefoot.sim.loads.load import SimulatedLoad
from surefoot.sim.loads.load_scenario import Payload
from surefoot.sim.loads.tote import SimulatedTote
from surefoot.sim.sensors.hand_sensors import TouchSensors, WristSensors
from surefoot.sim.world.drive_heat import DriveHeat, Warmth
from surefoot.sim.world.part import WorldPart


def simulated_load(robot: Robot, payload: Payload | None) -> SimulatedLoad | None:
    if payload is None:
        return None
    return SimulatedTote(payload) if robot.hold else SimulatedLoad(payload.truth)


def load_parts(robot: Robot, load: SimulatedLoad | None, warmth: Warmth) -> list[WorldPart]:
    sensors = robot.sensors
    parts: list[WorldPart] = [load] if load else []
    pinched = None if robot.hold else load
    if sensors.wrists:
        parts.append(WristSensors(sensors.wrists, pinched))
    if sensors.touch:
        parts.append(TouchSensors(sensors.touch, pinched))
    if sensors.windings or any(drive.thermal for drive in robot.actuators):
        parts.append(DriveHeat(warmth))
    return parts
