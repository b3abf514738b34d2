"""The bounds that the feet's findings set."""

import math

from surefoot.core.bound import Bound
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot
from surefoot.guard.feet.feet_findings import FeetFindings
from surefoot.guard.situation import Setup


class FeetBounds:
    def __init__(self, setup: Setup) -> None:
        self._policy = setup.policy.feet
        self._controller = setup.robot.controller
        self._peel_n = self._policy.sinkage.peel_torque_share * _leg_pull_n(setup.robot)
        self._basis: object = None
        self.bounds: tuple[Bound, ...] = ()
        """The same object until one of them changes."""

    def update(self, found: FeetFindings, terrain: TerrainView, torque_scale: float, reacting: bool) -> None:
        """For the ground under either foot, and that which either last stood on."""
        grounds = {footing.ground_class for footing in terrain.underfoot}
        grounds.update(ground for ground, _ in found.surfaces)
        ceilings = (mu for ground, mu in found.traction.ceilings if ground in grounds or ground is None)
        ceiling = min(ceilings, default=math.inf)
        peel_n = self._peel_n * min(torque_scale, 1.0) if torque_scale > 0 else 0.0
        lifts = (
            history.liftoff_mps(peel_n) for ground, history in found.histories.items() if ground in grounds
        )
        liftoff = min(lifts, default=math.inf)
        cop = (found.views[0].cop_authority_m, found.views[1].cop_authority_m)
        reaction = (terrain.speed_mps, terrain.mu_admitted) if reacting else None
        if (basis := (cop, ceiling, liftoff, reaction)) == self._basis:
            return
        bounds = [Bound("cop_authority", cop_m=cop)]
        if ceiling < math.inf:
            bounds.append(Bound("slip_ceiling", mu=ceiling / self._policy.traction.safety_factor))
        if liftoff < math.inf:
            bounds.append(Bound("suction", self._policy.sinkage.peeling_speed_mps, liftoff_mps=liftoff))
        if reaction:
            bounds.append(self._reaction(*reaction))
        self._basis = basis
        self.bounds = tuple(bounds)

    def _reaction(self, speed_mps: float, mu: float) -> Bound:
        """A share of what the governor allows, and of the step 2·z·μ that friction does."""
        slip = self._policy.slip
        controller = self._controller
        step_m = min(controller.step_length_m, 2 * controller.com_height_m * mu)
        return Bound(
            "slip_reaction",
            speed_mps=slip.reaction_share * min(speed_mps, controller.forward_mps),
            step_length_m=slip.reaction_share * step_m if "shorten_next_step" in slip.on_slip else math.inf,
            reason="A foot slipped, or may have.",
        )


def _leg_pull_n(robot: Robot) -> float:
    """The pull at the sole that takes the whole torque of the weakest knee or hip, with the leg bent."""

    def lifts(joint: str) -> bool:
        return ("knee" in joint or "hip" in joint) and "yaw" not in joint

    drives = [drive for drive in robot.actuators if any(lifts(joint.lower()) for joint in drive.joints)]
    weakest = min((drive.torque_limit_nm for drive in drives or robot.actuators), default=math.inf)
    return weakest / (0.3 * robot.controller.com_height_m)
