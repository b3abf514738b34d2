"""The bounds that belong to no stage."""

from surefoot.core.bound import Bound
from surefoot.core.robot import Robot

EMERGENCY_STOP = Bound("emergency_stop", stop=True, reason="The emergency stop is pressed.")
NO_STATE = Bound(
    "state", stop=True, reason="The base estimate is settling, or the IMU or encoders are silent."
)


def controller_bound(robot: Robot) -> Bound:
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
        cadence_hz=traits.cadence_hz,
        cop_m=(half_sole, half_sole),
    )
