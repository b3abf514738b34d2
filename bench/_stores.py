"""Writers of an evidence store, as processes of their own that can be killed."""

import os
import random
import signal
import sqlite3
import time
from contextlib import closing

from surefoot.evidence.store.store import opened

PADDING = "x" * 6000
"""So that one entry spans pages, and a torn write would show."""


def start_writer(path, name, count=None):
    """Returns its id, and a file with a line for each write that it has acknowledged."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        return child, os.fdopen(reading)
    status = 1
    try:
        for index in range(count or 10**6):
            with opened(path, create=True) as store:
                for part in (0, 1):
                    store.append("test", {"id": f"{name}.{index}", "part": part, "padding": PADDING})
            os.write(writing, f"{name}.{index}\n".encode())
        status = 0
    finally:
        os._exit(status)


def stored(path):
    """Each write's id, once for each of its two entries."""
    with opened(path) as store:
        names = [entry.body["id"] for entry in store.entries]
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return names


def kill_mid_write(path, kills, seed):
    """Kills writers until that many died with a transaction open, which leaves a journal. Returns the tally."""
    draw, journal = random.Random(seed), path.with_name(path.name + "-journal")
    tally = dict.fromkeys(("kills", "mid_write", "acknowledged", "lost", "torn"), 0)
    acknowledged = set()
    while tally["mid_write"] < kills:
        child, lines = start_writer(path, tally["kills"])
        with lines:
            heard = [lines.readline()]
            assert heard[0], "the writer could not open the store"
            while not journal.exists():
                time.sleep(0)
            time.sleep(draw.uniform(0.0, 0.001))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            acknowledged |= {line.strip() for line in (*heard, *lines)}
        tally["kills"] += 1
        tally["mid_write"] += journal.exists()
        names = stored(path)
        tally["lost"] += len(acknowledged - set(names))
        tally["torn"] += names[::2] != names[1::2]
    return tally | {"acknowledged": len(acknowledged)}


def write_together(path, writers, count):
    """The writes that were acknowledged, and what the store holds. They also race to create it."""
    started = [start_writer(path, name, count) for name in range(writers)]
    acknowledged = []
    for child, lines in started:
        with lines:
            acknowledged += lines.read().split()
        os.waitpid(child, 0)
    return acknowledged, stored(path)
