"""The one rule of an audit that a log cannot answer alone: was its evidence still in force?"""

from datetime import timedelta
from os import PathLike
from pathlib import Path

from surefoot.analysis.audit.verdicts import RuleResult, Verdict
from surefoot.core.files.outputs import DEFAULT_STORE
from surefoot.core.kinds import Mode
from surefoot.core.units import NS_PER_S
from surefoot.evidence.store.currency import lapses
from surefoot.evidence.store.history import history_of
from surefoot.logs.run.reader import RunLog

NAME = "evidence_in_force"
CLAIM = "The store had the run's change set and each of its records in force until the run ended."


def evidence_rule(run: RunLog, store: str | PathLike[str] | None) -> tuple[RuleResult, ...]:
    """Empty unless the run was in service under a change set. The default store serves if it knows the site."""
    admitted = run.header.admitted
    if admitted.approval is None or run.header.mode is not Mode.SERVICE:
        return ()
    unchecked = RuleResult(
        NAME, Verdict.NOT_EXERCISED, CLAIM, detail="Give --store to check for revocations."
    )
    if store is None and not DEFAULT_STORE.exists():
        return (unchecked,)
    with history_of(Path(store or DEFAULT_STORE)) as history:
        if store is None and history.current(admitted.site) is None:
            return (unchecked,)
        found = lapses(history, admitted)
    length = timedelta(seconds=((run.end_ns or 0) - (run.start_ns or 0)) / NS_PER_S)
    ended = admitted.read_at + length if admitted.read_at else None
    for lapse in found:
        if lapse.since is None or (ended and lapse.since <= ended):
            return (RuleResult(NAME, Verdict.FAIL, CLAIM, detail=lapse.why),)
    if found and ended is None:
        detail = f"{found[0].why} The log does not say whether it was made before that."
        return (RuleResult(NAME, Verdict.INCOMPLETE, CLAIM, detail=detail),)
    detail = f"Since the run: {' '.join(lapse.why for lapse in found[:3])}" if found else ""
    return (RuleResult(NAME, Verdict.PASS, CLAIM, detail=detail),)
