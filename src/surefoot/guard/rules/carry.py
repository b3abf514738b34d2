"""The bounds of heat, of the grasp, and of what else may end a carry."""

import math

from surefoot.core.bound import Bound
from surefoot.core.policy.carry import CarryPolicy
from surefoot.core.records.carry import HEAT_BOUND
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.carry.carry_heat import HeatView
from surefoot.guard.carry.carry_status import CarryStatus, LoadedLimits
from surefoot.guard.carry.grasp_trouble import GraspView, Trouble
from surefoot.guard.physics.stopping import budget_speed
from surefoot.guard.setup import Setup

HOLD_FACTOR = 1.5
DERATE_STEPS = 50
"""The derate is rounded down to one part in this many, so that the bound does not change every second."""


def carry_bounds(
    status: CarryStatus, loaded: LoadedLimits | None, terrain: TerrainView, setup: Setup
) -> tuple[Bound, ...]:
    policy = setup.policy.carry
    bounds = [*heat_bounds(status.heat, terrain, setup), *grasp_bounds(status.grasp, policy)]
    if status.collided:
        bounds.append(Bound("collision", stop=True, reason="Something other than the load pushed the robot."))
    if loaded:
        bounds += loaded.bounds
    if status.spare_mps2 < math.inf:
        bounds.append(hold_bound(status.spare_mps2, terrain, setup))
    if status.overdrawn_joint:
        why = f"The carry needs more torque at {status.overdrawn_joint} than the drives are allowed."
        bounds.append(Bound("torque_budget", stop=True, set_down=True, reason=why))
    if status.delicate_near_people:
        # A fall must either drop a load or land on it.
        why = "A load that may be neither dropped nor crushed is not carried near people."
        bounds.append(Bound("delicate_load", stop=True, reason=why))
    return tuple(bounds)


def hold_bound(spare_mps2: float, terrain: TerrainView, setup: Setup) -> Bound:
    """a = a_spare / factor, and the speed is the one from which that still stops within the budget."""
    site = setup.site
    braking_mps2 = math.floor(10.0 * max(spare_mps2, 0.0) / HOLD_FACTOR) / 10.0
    why = "A harder stop would take the load off its hold."
    if braking_mps2 == 0.0:
        return Bound("hold", stop=True, reason=why)
    speed_mps = budget_speed(site.stopping_budget_m, site.stopping_time_s, braking_mps2, terrain.latency_s)
    return Bound("hold", speed_mps=speed_mps, acceleration_mps2=braking_mps2, reason=why)


def heat_bounds(heat: HeatView, terrain: TerrainView, setup: Setup) -> list[Bound]:
    bounds = []
    if heat.rest_reason:
        bounds.append(Bound(HEAT_BOUND, stop=True, set_down=True, reason=heat.rest_reason))
    if heat.overheated:
        bounds.append(Bound("overheated", stop=True, reason="A winding is at its temperature limit."))
    if heat.unread:
        why = "The winding temperatures are not being read."
        bounds.append(Bound("heat_unknown", speed_mps=setup.policy.carry.heat.unread_mps, reason=why))
    if heat.leg_derate < 1.0:
        # a = a_ground · derate, and the speed is the one from which that still stops within the budget.
        site = setup.site
        braking_mps2 = terrain.braking_mps2 * math.floor(DERATE_STEPS * heat.leg_derate) / DERATE_STEPS
        speed_mps = budget_speed(
            site.stopping_budget_m, site.stopping_time_s, braking_mps2, terrain.latency_s
        )
        why = "A leg's drive is hot."
        bounds.append(Bound("derate", speed_mps=speed_mps, acceleration_mps2=braking_mps2, reason=why))
    return bounds


def grasp_bounds(grasp: GraspView, policy: CarryPolicy) -> tuple[Bound, ...]:
    """Slow first, then set down. The posture sees to gripping harder."""
    if grasp.trouble is Trouble.UNHELD:
        return (Bound("grasp", stop=True, reason=grasp.reason),)
    if grasp.trouble is Trouble.GIVEN_UP:
        return (Bound(grasp.given_up_for, stop=True, set_down=True, reason=grasp.reason),)
    if grasp.trouble is Trouble.SLIPPING:
        return (Bound("grasp", speed_mps=policy.grasp.slow_mps, reason=grasp.reason),)
    if grasp.trouble is Trouble.STRAINED:
        why = "The load takes most of the grip that the hands have."
        return (Bound("grip_limit", speed_mps=policy.grasp.strained_mps, reason=why),)
    return ()
