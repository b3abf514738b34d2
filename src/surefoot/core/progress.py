"""Long work says how far it has come, and whoever shows progress listens. With no listener, nothing happens."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Within the block, `listener` is given the name of each stage of the work, and the share of it that is done."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_share(stage: str, share: float) -> None:
    if listener := _listener.get():
        listener(stage, share)


def report_reading(share: float) -> None:
    """For one pass through a log. A command may make several."""
    report_share("reading the log", share)


def counted(stage: str, items: Collection[T]) -> Iterator[T]:
    """The items, with the share that is done reported before each."""
    for index, item in enumerate(items):
        report_share(stage, index / len(items))
        yield item
