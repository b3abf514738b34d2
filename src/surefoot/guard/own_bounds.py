"""The bounds that belong to no stage."""

import math

from surefoot.core.bound import Bound
from surefoot.core.kinds import Mode
from surefoot.core.robot import Robot
from surefoot.guard.situation import Setup

EMERGENCY_STOP = Bound("emergency_stop", stop=True, reason="The emergency stop is pressed.")
NO_STATE = Bound(
    "state", stop=True, reason="The base estimate is settling, or the IMU or encoders are silent."
)


def controller_bound(robot: Robot) -> Bound:
    """What the robot can do at best, which makes every limit finite."""
    traits, half_sole = robot.controller, (robot.soles.length_m / 2, robot.soles.width_m / 2)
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


def evidence_bounds(setup: Setup) -> tuple[Bound, ...]:
    """A stop, in service, if the admitted set was earned by another robot, sole, controller or site."""
    robot, site, admitted = setup.robot, setup.site, setup.admitted
    keys = {
        "robot": (admitted.robot, robot.name),
        "sole material": (admitted.sole_material, robot.soles.material),
        "controller": (admitted.controller, robot.controller.name),
        "site": (admitted.site, site.name),
    }
    wrong = [f"{name} '{theirs}', not '{ours}'" for name, (theirs, ours) in keys.items() if theirs != ours]
    if not math.isclose(admitted.gravity_mps2, site.gravity_mps2, rel_tol=0.01):
        wrong.append(f"gravity {admitted.gravity_mps2} m/s², not {site.gravity_mps2}")
    if not wrong or setup.mode is not Mode.SERVICE:
        return ()
    return (Bound("admission", stop=True, reason=f"The admitted set is for {'; '.join(wrong)}."),)
