"""What `audit` costs over the work that it cannot avoid. Set LOG to time a log of your own."""

import os
import tempfile
import time

from bench._everything import SCENARIO, conditions
from surefoot.audit.replay import _guard, chunks, replay
from surefoot.commands.auditing import audit
from surefoot.commands.simulating import simulate
from surefoot.logs.run.reader import RunLog


def floor(path) -> tuple[float, float]:
    """The CPU time of decoding the log once, and of its two replays, with nothing judged."""
    started = time.thread_time()
    log = RunLog(path)
    replay_s = -time.thread_time()
    hinted, bare = _guard(log.header), _guard(log.header)
    replay_s += time.thread_time()
    for chunk in chunks(log):
        frames = [frame for frame, _, _ in chunk]
        replay_s -= time.thread_time()
        replay(hinted, frames)
        replay(bare, frames, hinted=False)
        replay_s += time.thread_time()
    return time.thread_time() - started - replay_s, replay_s


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        path = os.environ.get("LOG") or simulate(SCENARIO, out=out).log
        log = RunLog(path)
        _guard(log.header).warm_up()
        decode_s, replay_s = floor(path)
        started = time.thread_time()
        verdict = audit(path, out=out).verdict
        audit_s = time.thread_time() - started
    print(f"{log.tick_count} ticks: decoding {decode_s:.2f} s, two replays {replay_s:.2f} s")
    print(f"audit, with its report: {audit_s:.2f} s, {verdict}")
    print(f"{audit_s / (decode_s + replay_s):.2f}× the decoding and replays (target: 1.3); {conditions()}")
