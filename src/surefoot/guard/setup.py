"""What a guard is built from. None of it changes while the guard runs."""

from dataclasses import dataclass

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.physics.model.body import Body


@dataclass(frozen=True, slots=True)
class Setup:
    robot: Robot
    site: Site
    policy: Policy
    admitted: AdmittedSet
    """Only the records that the gates passed."""
    mode: Mode
    body: Body
    """The robot's model. The state estimator poses it on each tick, and the other estimators only read it."""
