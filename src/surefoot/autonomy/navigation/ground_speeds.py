"""How fast a robot may expect to walk in each zone and sub-zone of a site, by the guard's own rules."""

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Condition, Mode, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site, Zone
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.walk_trials import EMPTY, Load
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules.governor import GroundConditions, SpeedGovernor
from surefoot.guard.rules.zone_refusal import zone_refusal
from surefoot.guard.terrain.surface_condition import Judged


class GroundSpeeds:
    """An expectation only: the guard measures the ground, and may allow less."""

    def __init__(self, robot: Robot, site: Site, policy: Policy, admitted: AdmittedSet, mode: Mode) -> None:
        self._admitted = in_force(robot, site, admitted, mode)
        mass_kg = Body(robot, site.gravity_mps2).empty_mass_kg
        self._governor = SpeedGovernor(robot, mass_kg, site, policy, self._admitted, mode)
        self._known: dict[GroundConditions, tuple[float, str]] = {}

    def speed(
        self, zone: Zone, condition: Condition, payload_class: PayloadClass, mass_kg: float
    ) -> tuple[float, str]:
        """In m/s, and the reason if it is zero. A mass of zero is the empty robot.

        Ground of unknown condition gets its best, since the robot learns the condition only by going there.
        """
        conditions = zone.conditions if condition is Condition.UNKNOWN else (condition,)
        # How far out the load is held is the robot's choice.
        loads = {Load(payload_class, mass_kg, trial.offset_band_m[0]) for trial in self._admitted.walks}
        cases = (
            self._allowed(zone, each, load)
            for each in conditions or (condition,)
            for load in (loads if mass_kg and loads else (EMPTY,))
        )
        return max(cases)

    def _allowed(self, zone: Zone, condition: Condition, load: Load) -> tuple[float, str]:
        refusal = zone_refusal(zone, Judged(condition, (condition,), "it was last found so"), self._admitted)
        given = GroundConditions(
            ground=zone.ground,
            conditions=(condition,),
            slope_deg=zone.slope_deg,
            step_m=zone.step_m,
            load=load,
            refusal=refusal,
            protected=zone.fall_protection is not None,
        )
        if given not in self._known:
            allowed = self._governor.allow(given)
            reason = next((bound.reason for bound in allowed.bounds if bound.stop), "")
            self._known[given] = (allowed.speed_mps, reason)
        return self._known[given]
