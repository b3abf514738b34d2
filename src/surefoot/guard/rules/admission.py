"""The stop for a robot whose evidence admits nothing at all. `governor` judges each ground's evidence."""

import math

from surefoot.core.bound import Bound
from surefoot.core.evidence.key import GRAVITY_TOLERANCE
from surefoot.core.kinds import Mode
from surefoot.guard.gates.approval import unsigned_separation
from surefoot.guard.setup import Setup


def evidence_bounds(setup: Setup) -> tuple[Bound, ...]:
    """A stop, in service, if the set has no walking trial left or was earned under another gravity.

    In commissioning, a stop if a real robot's policy for people is looser than the signed one.
    """
    admitted = setup.admitted
    if setup.mode is Mode.COMMISSIONING and not setup.robot.simulated:
        unsigned = unsigned_separation(setup.policy, admitted)
        return (Bound("admission", stop=True, hold_mps=0.0, reason=unsigned),) if unsigned else ()
    reasons = [refusal.reason for refusal in admitted.refusals if not admitted.walks]
    if not math.isclose(admitted.gravity_mps2, setup.site.gravity_mps2, rel_tol=GRAVITY_TOLERANCE):
        reasons.insert(
            0, f"The evidence is for gravity {admitted.gravity_mps2:g} m/s², not {setup.site.gravity_mps2:g}."
        )
    if not admitted.walks:
        reasons.append("No walking trial is in force. `surefoot admit` lists what is missing.")
    stops = reasons and setup.mode is Mode.SERVICE
    return (Bound("admission", stop=True, hold_mps=0.0, reason=reasons[0]),) if stops else ()
