"""What can be told before any trial is made: the cases in which the guard would hold this robot whatever passed."""

import math

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Condition
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.gates.case import Case
from surefoot.guard.physics.friction import spare_friction
from surefoot.guard.physics.model.body import Body

_ICY = (Condition.FROZEN, Condition.FROZEN_POSSIBLE)


class Foresight:
    """A controller that takes only a velocity is judged by the slowest pace of its measured gait."""

    def __init__(self, robot: Robot, site: Site, evidence: AdmittedSet) -> None:
        self._robot = robot
        self._site = site
        self._evidence = evidence
        self._policy = evidence.policy_with(Policy())
        self._slowest = next(iter(robot.controller.paces), None)

    def impossible(self, case: Case) -> str:
        """Why no trial can get the robot walking there. Empty if one may."""
        friction = self._evidence.friction_for(case.ground, case.condition)
        if friction and (why := self._too_slippery(case, friction.mu_p05)):
            return f"{why} The trials found {friction.mu_p05:.2f}. Keep it off that ground, or use a gentler gait."
        if (
            self._slowest
            and "clearance" not in self._robot.controller.accepts
            and case.stiffness_n_per_m < math.inf
        ):
            gravity_mps2 = self._site.gravity_mps2
            mass_kg = Body(self._robot, gravity_mps2).mass_kg + case.mass_kg
            sinkage_m = mass_kg * gravity_mps2 / case.stiffness_n_per_m
            if sinkage_m > self._slowest.clearance_m:
                return (
                    f"The bound 'clearance.gait' would stop it on {case.walk.detail}: a foot sinks "
                    f"{sinkage_m * 1000:.0f} mm, and the gait lifts it {self._slowest.clearance_m * 1000:.0f} mm. "
                    "Ask for a firmer ground, or use a gait that lifts its feet higher."
                )
        return ""

    def doubtful(self, zone_name: str | None, case: Case) -> str:
        """What will hold the robot unless something else changes first."""
        zone = next((each for each in self._site.zones if each.name == zone_name), None)
        if zone and self._robot.sensors.people is None and not zone.closed_to_people:
            return (
                f"The bound 'person_sensing' will stop {self._robot.name} in {zone.name}, since it cannot sense "
                "people. Describe such a sensor, or sign the zone 'closed_to_people'."
            )
        ice_mu = self._policy.guard.commissioning_frozen_mu * self._policy.feet.traction.safety_factor
        untried = self._evidence.friction_for(case.ground, case.condition) is None
        if untried and case.condition in _ICY and (why := self._too_slippery(case, ice_mu)):
            return f"{why} Ice gives about {ice_mu:.2f}, so pull the sled before any walk."
        return ""

    def _too_slippery(self, case: Case, mu: float) -> str:
        accepts = self._robot.controller.accepts
        if self._slowest is None or ("step" in accepts and "friction" in accepts):
            return ""
        factor = self._policy.feet.traction.safety_factor
        slope_rad = math.radians(case.slope_deg)
        if self._slowest.mu <= spare_friction(mu / factor, slope_rad):
            return ""
        needed = factor * (self._slowest.mu + math.tan(slope_rad))
        return f"The bound 'gait' would stop it on {case.walk.detail}: its slowest pace needs a μ of {needed:.2f}."
