"""What `audit` costs over the work that it cannot avoid. Set LOG to time a log of your own.

The decoding and the replays are timed inside the audit, so that they meet the same machine as the whole does.
"""

import os
import tempfile
import time
from collections import Counter
from unittest.mock import patch

from bench._everything import SCENARIO, conditions
from surefoot.analysis.audit import replay
from surefoot.commands._audit import audit
from surefoot.commands._simulate import simulate
from surefoot.logs.run.reader import RunLog


def main() -> None:
    spent_s = Counter()

    def timed(name, function):
        def call(*given, **named):
            started = time.thread_time()
            result = function(*given, **named)
            spent_s[name] += time.thread_time() - started
            return result

        return call

    def chunks(log, untimed=replay.chunks):
        source = untimed(log)
        return iter(timed("decoding", lambda: next(source, None)), None)

    with tempfile.TemporaryDirectory() as out:
        path = os.environ.get("LOG") or simulate(SCENARIO, out=out).log
        replay._guard(RunLog(path))[0].warm_up()
        with (
            patch.object(RunLog, "__init__", timed("decoding", RunLog.__init__)),
            patch.multiple(
                replay,
                chunks=chunks,
                replay=timed("replays", replay.replay),
                _guard=timed("replays", replay._guard),
            ),
        ):
            verdict = timed("audit", audit)(path, out=out).verdict
    print(f"decoding {spent_s['decoding']:.2f} s, two replays {spent_s['replays']:.2f} s")
    print(f"audit, with its report: {spent_s['audit']:.2f} s, {verdict}")
    ratio = spent_s["audit"] / (spent_s["decoding"] + spent_s["replays"])
    print(f"{ratio:.2f}× the decoding and replays (target: 1.3); {conditions()}")
