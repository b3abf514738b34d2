"""A local worker: pickled jobs on standard input, and their results on standard output.

It ends as soon as its input closes, so a campaign that is killed leaves nothing running.
"""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue
from typing import Any

from surefoot.core.errors import InputError


def _listen(jobs: SimpleQueue[Any]) -> None:
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    results = os.fdopen(os.dup(1), "wb")
    # Whatever a controller prints must not mix with the results.
    os.dup2(2, 1)
    from surefoot.sim.campaign.attempt import attempt

    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    while True:
        try:
            pickle.dump(attempt(*jobs.get()), results)
        except InputError as error:
            pickle.dump(error, results)
        results.flush()


if __name__ == "__main__":
    main()
