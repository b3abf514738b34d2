"""The one way that hot loops are compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call and cache on disk. Division by zero gives inf or NaN, as in NumPy.

    The cache is keyed by the kernel's own file. After editing a kernel that other files call, run
    `make clean`.
    """
    return cast(Callable[P, R], numba.njit(cache=True, error_model="numpy")(function))
