"""Whether a robot, its site, its policy and its records are the ones that were signed."""

from datetime import datetime, timedelta

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.evidence.change_set import Approval, Change
from surefoot.core.files.values import signed
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site, Trust
from surefoot.guard.gates.record import trial_id
from surefoot.guard.gates.scope import kind_of
from surefoot.guard.gates.signing import verifies
from surefoot.guard.gates.tightening import loosening

CLOCK_SLACK = timedelta(days=1)
"""A clock that is further than this behind the proposal is wrong, and cannot judge an expiry."""
_SIGN_POLICY = "Sign it with `surefoot changeset propose --policy`"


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


def unapproved(robot: Robot, site: Site, admitted: AdmittedSet, policy: Policy | None = None) -> str:
    """Why what is about to run is not what was signed. Empty if it is.

    Only a simulated robot, at a site that trusts no keys, does without signatures. It is still held to the policy.
    """
    if site.trust is not None:
        why = _unsigned(robot, site, site.trust, admitted)
    else:
        why = (
            ""
            if robot.simulated
            else f"The site {site.name} trusts no keys, so nothing can be signed for it."
        )
    return why or (unsigned_policy(policy, admitted) if policy else "")


def unsigned_policy(given: Policy, admitted: AdmittedSet) -> str:
    """Why the policy may not run in service. Where no policy is signed, the defaults stand for one."""
    signed_values = admitted.approval.change.policy if admitted.approval else None
    held_to = signed(Policy()) if signed_values is None else signed_values
    if looser := loosening("policy", admitted.policy_with(given), held_to):
        return f"An unsigned policy may only tighten, and {looser}. {_SIGN_POLICY}, or try it in shadow mode."
    return ""


def unsigned_separation(policy: Policy, in_force: AdmittedSet) -> str:
    """Why the policy may not run in commissioning, where every key is free but those that protect people."""
    signed_values = in_force.approval.change.policy if in_force.approval and in_force.records else None
    people = (signed(Policy()) if signed_values is None else signed_values).get("people", {})
    assert isinstance(people, dict)
    if looser := loosening("policy.people", policy.people, people):
        return f"An unsigned policy may only tighten, and {looser}. {_SIGN_POLICY}."
    return ""


def _unsigned(robot: Robot, site: Site, trust: Trust, admitted: AdmittedSet) -> str:
    approval = admitted.approval
    if approval is None:
        return "No signed change set has put any evidence in force."
    if short := short_of_signatures(approval, trust):
        return short
    change = approval.change
    if not change.signs(site):
        return (
            f"The site's description is not the one that change set {change.number} of {change.site} signed."
        )
    if site.change_set > change.number:
        return (
            f"The admitted set is from change set {change.number}, and {site.name} is at {site.change_set}. "
            "Run `surefoot admit` again."
        )
    key = admitted.key
    records = set(change.records)
    for trial in admitted.records:
        if trial_id(key, trial) not in records:
            return f"A {kind_of(trial)} record is not one that change set {change.number} signed."
    return _expired(change, admitted.read_at) or _unsigned_robot(robot, change)


def _expired(change: Change, read_at: datetime | None) -> str:
    if change.expires is None or read_at is None:
        return ""
    if read_at >= change.expires:
        return (
            f"Change set {change.number} expired on {change.expires:%Y-%m-%d}. "
            "Renew it with `surefoot changeset propose`."
        )
    if read_at < datetime.fromisoformat(change.proposed) - CLOCK_SLACK:
        return f"The clock says {read_at:%Y-%m-%d}, before change set {change.number} was proposed. Set the clock."
    return ""


def _unsigned_robot(robot: Robot, change: Change) -> str:
    remedy = "Sign it with `surefoot changeset propose --robot`."
    if change.robots is None and robot.simulated:
        return ""
    if change.robots is None:
        return f"Change set {change.number} is older than the signing of robot, policy and start. {remedy}"
    if robot.name not in change.robots:
        return f"Change set {change.number} did not sign the description of {robot.name}. {remedy}"
    described = robot.model_copy(update={"sensors": robot.described_sensors or robot.sensors})
    if looser := loosening("robot", described, change.robots[robot.name]):
        return f"The robot is not the one that change set {change.number} signed: {looser}. {remedy}"
    return ""
