"""Shares work among the processor's cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_every_core(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """The results, in order. Forked workers need no guard round the caller's script, and end with an interrupt."""
    workers = min(len(items), usable_cores())
    if workers < 2:
        yield from map(work, items)
        return
    dies_quietly = (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(workers, get_context("fork"), signal.signal, dies_quietly)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
