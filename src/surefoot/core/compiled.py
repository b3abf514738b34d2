"""The one way that hot loops are compiled."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar, cast

import numba
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call and cache on disk. Division by zero gives inf or NaN, as in NumPy.

    The cache is keyed by the kernel's own file. After editing a kernel that other files call, run
    `make clean`.
    """
    return cast(Callable[P, R], numba.njit(cache=True, error_model="numpy")(function))


@contextmanager
def stopwatch() -> Iterator[Callable[[], float]]:
    """Yields a clock: the wall time since the block began, less any spent compiling or loading kernels."""
    compiling = event.TimingListener()
    with event.install_listener("numba:compiler_lock", compiling):
        started = time.perf_counter()
        yield lambda: time.perf_counter() - started - (compiling.duration if compiling.done else 0.0)
