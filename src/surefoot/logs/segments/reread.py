"""The digest of a log that has none: a single run, or a segment that was cut."""

from pathlib import Path

from surefoot.core.records.payload import ModelStatus
from surefoot.core.units import to_ns
from surefoot.logs.run.pieces import SegmentMark
from surefoot.logs.run.reader import RunLog
from surefoot.logs.segments.digest import FINDINGS, Digest, Digester

LIMITS_EVERY_NS = to_ns(0.1)
STATE_EVERY_NS = to_ns(0.2)


def digest_of(path: Path) -> tuple[Digest, bool, SegmentMark | None]:
    """With whether the log is whole, and its mark if it is a segment. It reads the file once, and keeps none of it."""
    log = RunLog(path)
    digester = Digester(log.header, log.simulated)
    for t_ns, kind, record in log.thinly(FINDINGS, LIMITS_EVERY_NS, STATE_EVERY_NS):
        if kind == "limits":
            model = record.loaded_model
            digester.limit(
                t_ns,
                record.forward_mps,
                record.binding,
                bool(model and model.status is not ModelStatus.EMPTY),
            )
        elif kind == "state":
            digester.state(record)
        elif kind == "operator":
            digester.act(record)
        else:
            digester.findings(t_ns, [record])
    return digester.take(), log.complete, log.mark
