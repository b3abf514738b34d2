"""What Numba makes of a kernel, and the time that it takes to."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core import event, registry, types

from surefoot.core.numerics.kernel_cache import KernelCache


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile it again for each constant that another kernel passes to it.
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


def dispatcher_for(function: Callable[..., Any], allocates: bool) -> Any:
    if numba.config.DISABLE_JIT:
        return function
    options = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": allocates}
    compiled = _Kernel(function, targetoptions=options)
    compiled._cache = KernelCache(compiled)
    return compiled


@contextmanager
def stopwatch(clock: Callable[[], float] = time.perf_counter) -> Iterator[Callable[[], float]]:
    """Yields the time since the block began, less any spent compiling or loading kernels."""
    compiling = _Compiling(clock)
    with event.install_listener("numba:compiler_lock", compiling):
        started = clock()
        yield lambda: clock() - started - compiling.spent_s


class _Compiling(event.Listener):  # type: ignore[misc]
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._depth = 0
        self.spent_s = 0.0

    def on_start(self, _: Any) -> None:
        self.spent_s -= 0.0 if self._depth else self._clock()
        self._depth += 1

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        self.spent_s += 0.0 if self._depth else self._clock()
