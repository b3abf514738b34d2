"""`admit`: what the gates admit, and for the rest, what is missing and which command supplies it."""

import math
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.commands.bring_up._subject import Name, Warn, robot_at_site, safe_name
from surefoot.core.errors import InputError, RefusedError, suggest
from surefoot.core.evidence.admitted import AdmittedSet, load_admitted
from surefoot.core.evidence.bring_up_results import Admission, Missing
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import builtin_names
from surefoot.core.files.digest import SHORT
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE, write_text
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.evidence.store.change_sets import renewal_due
from surefoot.evidence.store.currency import require_current
from surefoot.evidence.store.history import History, history_of
from surefoot.evidence.store.holdings import Holdings, HoldingStatus
from surefoot.evidence.store.issues import open_issues
from surefoot.evidence.store.matrix import CONDITIONS, matrix, site_cases, with_loads
from surefoot.evidence.store.set_file import admitted_text
from surefoot.evidence.store.unknown_weather import stand_ins_relied_on, unknown_weather
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.scope import Scope

_HEADING = (
    "The evidence in force. The guard checks it against the change set's signatures, so do not edit it."
)


def admit(
    *,
    robot: Name = "porter",
    site: Name | None = None,
    store: Name | None = None,
    admitted: Name | None = None,
    simulated: bool = False,
    zone: str | None = None,
    ground: GroundClass | None = None,
    condition: Condition | None = None,
    payload_class: PayloadClass | None = None,
    mass: float = 0.0,
    offset: float = 0.0,
    out: Name = DEFAULT_OUT,
    warn: Warn = lambda _: None,
) -> Admission:
    """From a store, whose admitted set it writes for the guard, or from such a set.

    `zone` and the arguments after it ask about one case.
    """
    described, place = robot_at_site(robot, site, warn, simulated)
    for option, value in (("--mass", mass), ("--offset", offset)):
        if not 0.0 <= value < math.inf:
            raise InputError(f"{value} cannot be right", "Give a number from 0 up.", place=option)
    payload_class = payload_class or (PayloadClass.RIGID if mass or offset else None)
    grounds = asked_cases(place, zone, ground, condition)
    evidence, history = evidence_for(described, place, str(site or described.site), store, admitted)
    asked = bool(zone or ground or condition or payload_class)
    classes = [payload_class] if asked else [None, *_classes(described, place, evidence)]
    gates = Gates(described, place, evidence)
    words = ["--robot", str(robot), *(["--site", str(site)] if site else [])]
    stored = ["--store", str(store)] if store else []
    advice = _Advice(
        described, place, gates, Holdings(history, place.name) if history else None, words, stored
    )
    cases = with_loads(grounds, classes, mass, offset)
    unknown = unknown_weather(described, place)
    passed, refused, missing = matrix(gates, cases, unknown, advice.on)
    if gates.unapproved:
        # Unsigned, nothing counts. What would still be missing once it is signed is listed after that.
        signed = gates.once_signed()
        missing = [advice.on_signing(gates.unapproved), *matrix(signed, cases, unknown, advice.on)[2]]
    elif evidence.approval and (change := evidence.approval.change).expires and renewal_due(change):
        warn(f"change set {change.number} expires on {change.expires:%Y-%m-%d}. Propose and sign it again.")
    file = None
    if history:
        name = f"{safe_name(described.name)}-{safe_name(place.name)}-admitted.yaml"
        file = write_text(Path(out) / name, admitted_text(evidence, _HEADING))
    return Admission(
        verdict="ADMITTED" if passed and not (asked and refused) else "REFUSED",
        key=gates.key,
        simulated=described.simulated,
        admitted=tuple(passed),
        refused=tuple(refused),
        missing=tuple(replace(each, command=each.command or advice.proposal()) for each in missing),
        stand_ins=stand_ins_relied_on(described, place),
        issues=tuple(issue for issue in open_issues(history) if issue.site == place.name) if history else (),
        file=file,
    )


def evidence_for(
    robot: Robot, site: Site, site_name: str, store: Name | None, admitted: Name | None
) -> tuple[AdmittedSet, History | None]:
    if store is not None and admitted is not None:
        raise InputError("there are two sources of evidence", "Give either --store or --admitted.")
    if admitted is not None:
        given = load_admitted(admitted)
        require_current(given)
        return given, None
    if store is None and site_name in builtin_names("admitted"):
        return load_admitted(site_name), None
    if store is None and not DEFAULT_STORE.exists():
        return AdmittedSet.empty(robot, site), None
    with history_of(Path(store or DEFAULT_STORE)) as history:
        return Holdings(history, site.name).admitted_set(robot, site), history


def asked_cases(
    site: Site, zone: str | None, ground: GroundClass | None, condition: Condition | None
) -> list[tuple[str | None, Case]]:
    names = [each.name for each in site.zones]
    if zone is not None and zone not in names:
        raise InputError(
            f"{site.name} has no zone '{zone}'", suggest(zone, names) if names else "Leave --zone out."
        )
    if condition is Condition.UNKNOWN:
        raise InputError("UNKNOWN is never admitted as such", suggest("", CONDITIONS), place="--condition")
    cases = [
        (name, case)
        for name, case in site_cases(site)
        if zone in (None, name) and ground in (None, case.ground) and condition in (None, case.condition)
    ]
    if not cases:
        remedy = "Add the ground or the condition to a zone, through `surefoot changeset propose`."
        raise RefusedError(f"No zone of {site.name} may be walked so. {remedy}")
    return cases


def supplying_words(need: Scope) -> list[str]:
    if need.kind is TrialKind.ATTESTATION:
        return ["evidence", "attest", need.name, "--key", "KEY", "--statement", "TEXT"]
    return ["trials", "judge", need.kind, f"{need.kind}.csv"]


def _classes(robot: Robot, site: Site, evidence: AdmittedSet) -> list[PayloadClass]:
    handled = {PayloadClass.UNKNOWN} if robot.hold else {each.payload_class for each in site.containers}
    known = {walk.payload_class for walk in evidence.walks} | handled
    return [kind for kind in PayloadClass if robot.hands and kind in known]


@dataclass(frozen=True, slots=True)
class _Advice:
    robot: Robot
    site: Site
    gates: Gates
    holdings: Holdings | None
    subject: list[str]
    stored: list[str]
    """These two are the words that name the robot and the site, and the store."""

    def on(self, need: Scope) -> Missing:
        why = self.gates.why_void(need)
        for record in reversed(self.holdings.records) if self.holdings else ():
            if self.holdings and record.key.robot == self.robot.name and record.scope.covers(need):
                status, reason = self.holdings.status_for(record, self.robot, self.site)
                sentence = f"Record {record.id[:SHORT]} {reason}."
                if status is HoldingStatus.UNSIGNED:
                    return replace(self.on_signing(sentence), step=need.kind, detail=need.detail)
                why = why or sentence
        words = supplying_words(need)
        return Missing(
            need.kind, need.detail, why, shlex.join(["surefoot", *words, *self.subject, *self.stored])
        )

    def on_signing(self, why: str) -> Missing:
        return Missing("change-set", self.site.name, why, self.proposal())

    def proposal(self) -> str:
        """The next command towards a signed site."""
        file = self.subject[3] if len(self.subject) > 2 else "SITE"
        words = (
            ["propose", file, "--reason", "TEXT", *self.stored] if self.site.trust else ["keygen", "NAME.key"]
        )
        return shlex.join(["surefoot", "changeset", *words])
