"""The bounds of the strategies that a simulated guard is compared against. The guard itself uses none."""

from surefoot.core.bound import Bound
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.guard.feet.authority.cop_authority import stiffness_authority
from surefoot.guard.physics.gait import Walker, gait_within
from surefoot.guard.terrain.sight.foothold_shaper import swing_clearance

BISECTIONS = 30


def softness_bound(robot: Robot, policy: Policy, weight_n: float, k_n_per_m: float, snow: bool) -> Bound:
    """What the guard would allow the feet, had they measured the stiffness k. They would sink by W/k."""
    sole_m = (robot.soles.length_m, robot.soles.width_m)
    authority = stiffness_authority(k_n_per_m, sole_m, weight_n, policy.feet.authority)
    clearance = swing_clearance(weight_n / k_n_per_m, snow, policy.terrain.footholds)
    return Bound("softest", cop_m=(authority, authority), swing_clearance_m=clearance)


def rigid_clearance_bound(policy: Policy) -> Bound:
    """The swing's clearance on ground that is believed not to yield."""
    return Bound("clearance", swing_clearance_m=policy.terrain.footholds.clearance_margin_m)


def constant_speed_bound(speed_mps: float, walker: Walker, most_mu: float, gravity_mps2: float) -> Bound:
    """The gait that reaches this speed on the least friction μ, braking at μ·g."""
    too_little = 0.0
    mu = most_mu
    for _ in range(BISECTIONS):
        middle = (too_little + mu) / 2
        if gait_within(middle, walker).speed_mps >= speed_mps:
            mu = middle
        else:
            too_little = middle
    gait = gait_within(mu, walker)
    return Bound(
        "slow",
        speed_mps=speed_mps,
        mu=mu,
        acceleration_mps2=mu * gravity_mps2,
        step_length_m=gait.step_length_m,
        step_width_m=gait.step_width_m,
        double_support_s=gait.double_support_s,
    )
