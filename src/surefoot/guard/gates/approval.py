"""Whether a site and its records are the ones that were signed."""

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.evidence.change_set import Approval
from surefoot.core.robot import Robot
from surefoot.core.site import Site, Trust
from surefoot.guard.gates.record import trial_id
from surefoot.guard.gates.scope import kind_of
from surefoot.guard.gates.signing import verifies


def signed_by(approval: Approval, trust: Trust) -> list[str]:
    """The trusted signers whose signatures are good."""
    change_id = approval.change.id
    good = {each.key for each in approval.signatures if verifies(each.key, change_id, each.signature)}
    return [signer.name for signer in trust.signers if signer.key in good]


def short_of_signatures(approval: Approval, trust: Trust) -> str:
    """Empty if enough trusted keys have signed."""
    names = signed_by(approval, trust)
    if len(names) >= trust.required:
        return ""
    others = len({each.key for each in approval.signatures}) - len(names)
    ignored = (
        f" {others} more came from a key that the site does not trust, or did not verify." if others else ""
    )
    return (
        f"The change set has {len(names)} of the {trust.required} trusted signatures that it needs.{ignored}"
    )


def unapproved(robot: Robot, site: Site, admitted: AdmittedSet) -> str:
    """Why the zones or the records are not the signed ones. Empty if they are.

    Only a simulated robot, at a site that trusts no keys, does without signatures.
    """
    approval = admitted.approval
    if site.trust is None:
        return (
            ""
            if robot.simulated
            else f"The site {site.name} trusts no keys, so nothing can be signed for it."
        )
    if approval is None:
        return "No signed change set has put any evidence in force."
    if short := short_of_signatures(approval, site.trust):
        return short
    change = approval.change
    if change.site_sha256 != site.sha256:
        return (
            f"The site's description is not the one that change set {change.number} of {change.site} signed."
        )
    key = admitted.key
    signed = set(change.records)
    for trial in admitted.records:
        if trial_id(key, trial) not in signed:
            return f"A {kind_of(trial)} record is not one that change set {change.number} signed."
    return ""
