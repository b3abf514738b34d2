"""The bounds of the robot itself: what it can do at best, and the stops when it cannot tell its own state."""

import math

from surefoot.core.bound import Bound
from surefoot.core.limits import Limits
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot

EMERGENCY_STOP = Bound("emergency_stop", stop=True, hold_mps=0.0, reason="The emergency stop is pressed.")
NO_STATE = Bound(
    "state",
    stop=True,
    hold_mps=0.0,
    reason="The base estimate is settling, or the IMU or encoders are silent.",
)
NO_POSITION = Bound(
    "position", speed_mps=0.0, stop=True, hold_mps=0.0, reason="The base estimate is not valid."
)
UNCONFIRMED_POSITION = Bound(
    "localisation",
    stop=True,
    hold_mps=0.0,
    reason="The fix has jumped far, or the robot may have been moved. The operator must confirm its position.",
)


def state_bounds(
    emergency_stop: bool, state_valid: bool, sensors: tuple[Bound, ...] = ()
) -> tuple[Bound, ...]:
    """`sensors` are the stops for failed sensors. They come before the state's, since they name its cause."""
    stops = (EMERGENCY_STOP, *sensors) if emergency_stop else sensors
    return stops if state_valid else (*stops, NO_STATE)


def localisation_bounds(position: SitePosition) -> tuple[Bound, ...]:
    """A lost or failed fix has no bound of its own: σ grows, and keeps the robot farther from every border."""
    return (UNCONFIRMED_POSITION,) if position.status is PositionStatus.UNCONFIRMED else ()


def runaway_bounds(runaway: str, robot: Robot) -> tuple[Bound, ...]:
    """`runaway` says how the robot broke a stop. A command of zero has failed, so a stronger stop is asked for."""
    if not runaway:
        return ()
    named = robot.controller.stronger_stop
    remedy = f"Make the stop '{named}'." if named else "Stop it by other means."
    return (Bound("runaway", stop=True, runaway=True, hold_mps=0.0, reason=f"{runaway} {remedy}"),)


def braking_in_force_mps2(terrain: TerrainView, limits: Limits | None) -> float:
    """The ground's braking, or less where the last limits hold what a load or heat has taken off it."""
    return min(terrain.braking_mps2, limits.acceleration_mps2 if limits else math.inf)


def controller_bound(robot: Robot, hold_mps: float = 0.0) -> Bound:
    """What the robot can do at best, which makes every limit finite."""
    traits = robot.controller
    half_sole = (robot.soles.length_m / 2, robot.soles.width_m / 2)
    return Bound(
        "robot",
        forward_mps=traits.forward_mps,
        backward_mps=traits.backward_mps,
        sideways_mps=traits.sideways_mps,
        yaw_radps=traits.yaw_radps,
        acceleration_mps2=traits.acceleration_mps2,
        step_length_m=traits.step_length_m,
        step_width_m=traits.step_width_m,
        mu=traits.mu,
        liftoff_mps=traits.liftoff_mps,
        hold_mps=hold_mps,
        cadence_hz=traits.cadence_hz,
        cop_m=(half_sole, half_sole),
    )
