"""`changeset`: keys, and a change to a site from proposal to force."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.commands.bring_up._subject import Name, Warn, safe_name
from surefoot.core.errors import InputError
from surefoot.core.evidence.bring_up_results import ChangeSummary, Issues, NewKey
from surefoot.core.evidence.change_set import Signature
from surefoot.core.files.description import BUILTIN, locate, read_text
from surefoot.core.files.digest import SHORT, file_digest
from surefoot.core.files.outputs import DEFAULT_OUT, DEFAULT_STORE, replacing, write_text
from surefoot.core.files.values import stated
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.policy import load_policy
from surefoot.core.records.terrain import SurfaceCondition
from surefoot.core.robot import load_robot
from surefoot.core.site import Trust, load_site
from surefoot.evidence.store import change_sets
from surefoot.evidence.store.difference import EXPIRES, differences
from surefoot.evidence.store.entries import ChangeSet
from surefoot.evidence.store.exchange import read_change_set, write_change_set
from surefoot.evidence.store.history import History, history_of
from surefoot.evidence.store.issues import disagreements, open_issues
from surefoot.guard.gates.approval import signed_by
from surefoot.guard.gates.signing import make_key, signer


def changeset_keygen(file: Name) -> NewKey:
    return NewKey(file=Path(file), public_key=make_key(Path(file)))


def changeset_propose(
    site: Name,
    *,
    reason: str,
    resolve: Sequence[str] = (),
    robots: Sequence[Name] = (),
    policy: Name | None = None,
    valid_days: float | None = None,
    store: Name = DEFAULT_STORE,
    out: Name = DEFAULT_OUT,
) -> ChangeSummary:
    """The site as its file now describes it, with every record of it that has passed and still stands.

    A robot that is not among `robots` is signed as it last was, or as it was judged in a trial since.
    """
    described = load_site(site)
    terms = change_sets.Terms(
        robots=tuple(load_robot(robot) for robot in robots),
        policy=None if policy is None else load_policy(policy),
        valid_days=change_sets.VALID_DAYS if valid_days is None else valid_days,
    )
    with history_of(Path(store), create=True) as history:
        change_set = change_sets.propose(history, described, reason, resolve, terms)
    return _written(history, change_set, out, renewing=valid_days is not None)


def changeset_rollback(
    site: Name, *, reason: str, to: int | None = None, store: Name = DEFAULT_STORE, out: Name = DEFAULT_OUT
) -> ChangeSummary:
    """Propose going back to an earlier change set's state, by default the one before the last."""
    with history_of(Path(store)) as history:
        change_set = change_sets.roll_back(history, load_site(site).name, reason, to)
    return _written(history, change_set, out)


def changeset_diff(file: Name, *, store: Name = DEFAULT_STORE) -> ChangeSummary:
    change_set = read_change_set(Path(file))
    with history_of(Path(store)) as history:
        return _summary(history, change_set, Path(file))


def changeset_sign(file: Name, *, key: Name) -> ChangeSummary:
    """Adds a signature to the file. It needs no store, so it can be done where the key is kept."""
    change_set = read_change_set(Path(file))
    (public, sign) = signer(Path(key))
    others = tuple(each for each in change_set.signatures if each.key != public)
    signatures = (*others, Signature(key=public, signature=sign(change_set.change.id)))
    signed = change_set.model_copy(update={"signatures": signatures})
    return _bare(signed, write_change_set(Path(file), signed), signed.site.trust)


def changeset_apply(
    file: Name,
    *,
    site: Name,
    store: Name = DEFAULT_STORE,
    out: Name = DEFAULT_OUT,
    warn: Warn = lambda _: None,
) -> ChangeSummary:
    """Put it in force, note its number in the site's file, and write out the site as it then stands."""
    change_set = read_change_set(Path(file))
    described = load_site(site)
    change = change_set.change
    with history_of(Path(store), write=True) as history:
        summary = _summary(history, change_set, Path(file))
        change_sets.apply(history, change_set, described)
        heading = (
            f"Signed in change set {change.number} ({change.id[:SHORT]}). An edit needs a new change set."
        )
        text = commented_yaml(
            {"version": 1, **stated(change_set.site), "change_set": change.number}, heading, {}
        )
        written = write_text(Path(out) / f"{safe_name(change.site)}-{change.number}.yaml", text)
    try:
        _note_number(locate(site, "sites"), change.number)
    except InputError:
        warn(f"{site} could not be marked, so it still accepts older admitted sets. Use {written} instead.")
    return replace(summary, site_file=written)


def _note_number(path: Path, number: int) -> None:
    """Set `change_set` in a site's own file, so that a guard refuses older admitted sets. All else stays."""
    if path.is_relative_to(BUILTIN):
        return
    path = path.resolve()
    text = read_text(path)
    newline = "\r\n" if "\r\n" in text else "\n"
    line = f"change_set: {number}"
    text, found = re.subn(r"(?m)^change_set:[^\r\n]*", line, text)
    if not found:
        text, _ = re.subn(r"(?m)^(?=name:)", line + newline, text, count=1)
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
        shutil.copymode(path, draft)
        if load_site(draft) != load_site(path).model_copy(update={"change_set": number}):
            raise InputError("cannot be marked", "Write it as one key to a line.", path)


def changeset_issues(*logs: Name, store: Name = DEFAULT_STORE) -> Issues:
    """File the disagreements in these run logs, and list the attestation issues that are open."""
    from surefoot.logs.run.reader import RunLog

    found = []
    for path in map(Path, logs):
        run = RunLog(path)
        limit = run.header.policy.terrain.condition.issue_after_disagreements
        conditions = (finding for _, finding in run.findings(SurfaceCondition))
        found += disagreements(run.header.site, conditions, file_digest(path), limit)
    with history_of(Path(store), create=bool(logs)) as history:
        for each in found:
            history.add(each)
    return Issues(issues=tuple(open_issues(history)))


def _written(history: History, change_set: ChangeSet, out: Name, renewing: bool = False) -> ChangeSummary:
    """The id is in the name, so that a new proposal never replaces one that is gathering signatures."""
    change = change_set.change
    path = Path(out) / f"{safe_name(change.site)}-{change.number}-{change.id[:6]}.json"
    summary = _summary(history, change_set, path)
    current = history.current(change.site)
    renewing = renewing or current is None or change_sets.renewal_due(current.change)
    if not renewing and all(each.subject == EXPIRES for each in summary.differences):
        remedy = "Edit the site, record a trial, or give --robot or --policy. To renew it early, give --valid-days."
        raise InputError(f"nothing would change at {change.site}", remedy)
    if not path.exists():
        write_change_set(path, change_set)
    return summary


def _summary(history: History, change_set: ChangeSet, path: Path) -> ChangeSummary:
    trust = (history.current(change_set.change.site) or change_set).site.trust
    return replace(_bare(change_set, path, trust), differences=tuple(differences(history, change_set)))


def _bare(change_set: ChangeSet, path: Path, trust: Trust | None) -> ChangeSummary:
    change = change_set.change
    return ChangeSummary(
        file=path,
        id=change.id,
        site=change.site,
        number=change.number,
        reason=change.reason,
        signed_by=tuple(signed_by(change_set, trust)) if trust else (),
        signatures_required=trust.required if trust else 1,
    )
