"""The bounds that the feet's findings set. No hint is read here, so none can loosen them."""

import math

from surefoot.core.bound import Bound
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.feet.feet_estimator import FootReview
from surefoot.guard.setup import Setup


def foot_bounds(review: FootReview, terrain: TerrainView, setup: Setup) -> tuple[Bound, ...]:
    policy = setup.policy.feet
    bounds = [Bound("cop_authority", cop_m=review.cop_authority_m)]
    if review.liftoff_mps < math.inf:
        # Lifting slowly out of mud uses most of the swing time, so speed is capped too.
        bounds.append(Bound("suction", policy.sinkage.peeling_speed_mps, liftoff_mps=review.liftoff_mps))
    if review.slip_suspected:
        bounds.append(_slip_reaction(terrain, setup))
    return tuple(bounds)


def slip_ceiling_bounds(mu_at_slip: float, setup: Setup) -> tuple[Bound, ...]:
    """μ = μ_slip / safety factor. There is no bound where no slip's ceiling holds."""
    if mu_at_slip == math.inf:
        return ()
    return (Bound("slip_ceiling", mu=mu_at_slip / setup.policy.feet.traction.safety_factor),)


def _slip_reaction(terrain: TerrainView, setup: Setup) -> Bound:
    """A share of the speed that the ground allows, and of the step L = 2·z·μ that friction allows.

    z is the height of the centre of mass.
    """
    slip = setup.policy.feet.slip
    controller = setup.robot.controller
    step_m = min(controller.step_length_m, 2 * controller.com_height_m * terrain.mu_admitted)
    return Bound(
        "slip_reaction",
        speed_mps=slip.reaction_share * min(terrain.speed_mps, controller.forward_mps),
        step_length_m=slip.reaction_share * step_m if "shorten_next_step" in slip.on_slip else math.inf,
        reason="A foot slipped, or may have.",
    )
