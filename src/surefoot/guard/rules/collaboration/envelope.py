"""The protective separation distance of ISO/TS 15066, sized from the site's stopping budget."""

from dataclasses import dataclass, replace
from typing import Self

from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site


def protective_distance_m(
    approach_mps: float, reaction_s: float, stopping_s: float, robot_travel_m: float, margin_m: float
) -> float:
    """S = v_h·(T_r + T_s) + S_r + S_s + C + Z.

    The person approaches at v_h while the robot reacts for T_r and brakes for T_s. The robot travels
    S_r + S_s meanwhile. The margin is the person's reach C and the allowances Z.
    """
    return approach_mps * (reaction_s + stopping_s) + robot_travel_m + margin_m


@dataclass(frozen=True, slots=True)
class Envelope:
    """Separation between the robot's axis and a person's centre. No ground or load enters it.

    A *share* is the robot's speed over the fastest from which it can stop, on this ground and with this
    load, within the site's budget and time. At a share s a stop takes at most s times the budget, and a
    time that runs from the settling time at 0 to the site's at 1.
    """

    approach_mps: float
    reaction_s: float
    settling_s: float
    stopping_time_s: float
    stopping_budget_m: float
    sensing_travel_m: float
    """How far the robot goes at top speed before it knows of the person. The budget covers the rest."""
    margin_m: float

    @classmethod
    def of(cls, robot: Robot, site: Site, policy: Policy) -> Self:
        rules = policy.people.separation
        sensor = robot.sensors.people
        sensing_s = sensor.latency_s + 1.0 / sensor.rate_hz if sensor else 0.0
        return cls(
            rules.approach_mps,
            sensing_s + robot.controller.reaction_s + rules.finish_step_s,
            min(rules.settling_s, site.stopping_time_s / 2.0),
            site.stopping_time_s,
            site.stopping_budget_m,
            sensing_s * robot.controller.forward_mps,
            rules.intrusion_m + rules.robot_radius_m,
        )

    def shuffling(self, double_support_s: float) -> Self:
        """A stop takes two shifts of weight, which on ice are slow. The whole envelope stays as it is."""
        settling_s = min(2.0 * double_support_s, 0.9 * self.stopping_time_s)
        return replace(self, settling_s=settling_s) if settling_s > self.settling_s else self

    def owed_m(self, share: float = 1.0, person_mps: float = 0.0, toward: float = 1.0) -> float:
        """`toward` is the part of the robot's travel that is toward the person."""
        return protective_distance_m(
            max(self.approach_mps, person_mps),
            self.reaction_s,
            self.settling_s + share * (self.stopping_time_s - self.settling_s),
            share * toward * (self.sensing_travel_m + self.stopping_budget_m),
            self.margin_m,
        )

    def share(self, distance_m: float, person_mps: float = 0.0, toward: float = 1.0) -> float:
        """The inverse of `owed_m`, not clipped: below 0 too close to move, above 1 outside the envelope."""
        walking_mps = max(self.approach_mps, person_mps)
        still_m = protective_distance_m(walking_mps, self.reaction_s, self.settling_s, 0.0, self.margin_m)
        travel_m = toward * (self.sensing_travel_m + self.stopping_budget_m)
        return (distance_m - still_m) / (walking_mps * (self.stopping_time_s - self.settling_s) + travel_m)
