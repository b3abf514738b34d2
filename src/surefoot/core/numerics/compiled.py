"""The one way that hot loops are compiled. Numba takes 0.2 s to import, so that waits for the first call."""

from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")


class _DeferredKernel(partial[Any]):
    """It stands for Numba's dispatcher, which it makes when it is first called or asked about.

    It is a `partial` so that each later call reaches the dispatcher with no Python in between.
    """

    def __new__(cls, function: Callable[..., Any], allocates: bool) -> "_DeferredKernel":
        deferred = super().__new__(cls, lambda *given, **named: deferred._dispatcher()(*given, **named))
        vars(deferred).update(_function=function, _allocates=allocates, _is_made=False)
        return deferred

    def _dispatcher(self) -> Any:
        if not self._is_made:
            from surefoot.core.numerics.dispatcher import dispatcher_for

            made = dispatcher_for(self._function, self._allocates)
            self.__setstate__((made, (), {}, vars(self) | {"_is_made": True}))
        return self.func

    def __getattr__(self, name: str) -> Any:
        """Numba reads `_numba_type_` through this, when one kernel calls another."""
        return getattr(self._dispatcher(), name)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call and cache on disk. Division by zero gives inf or NaN, as in NumPy."""
    return cast(Callable[P, R], _DeferredKernel(function, allocates=True))


def lean_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that neither makes an array nor returns one, and so is spared counting references to them.

    It must not call a kernel that returns an array.
    """
    return cast(Callable[P, R], _DeferredKernel(function, allocates=False))
