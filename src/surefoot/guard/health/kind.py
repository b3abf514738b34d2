"""How one kind of sample is read, and what a repeat or a zero means for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from surefoot.core.records.health import SensorStatus
from surefoot.core.units import Array

Flaw = tuple[SensorStatus, str]
"""A status, and the words that follow the sensor's name in its reason."""

LARGEST = 1e6
NOT_FINITE: Flaw = (SensorStatus.INVALID, "sends values that are not finite, or the wrong number of them")


@dataclass(frozen=True, slots=True)
class ZeroRule:
    """For a sensor that may read exactly zero while it has nothing to measure."""

    is_idle: Callable[[Any], bool]
    """Whether a sample that is not zero was taken with nothing to measure."""
    idle_s: float
    """A sensor that is idle for this long without reading zero has shown that it never does."""
    rules_out: Callable[[Any], bool]
    """Whether zero cannot follow directly on this sample."""
    must_read: Callable[[], bool]
    """Whether other sensors say that there is something to measure."""
    passes: bool = True
    """Whether later stages are given the zeros that are not a fault."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    fingerprint: Callable[[Any], object]
    """Equal for equal readings."""
    reading: Callable[[Any], Array]
    """The sample's channels as one row."""
    flaw: Callable[[Any], Flaw | None]
    """What one sample shows to be wrong by itself."""
    must_change: Callable[[Sequence[Any]], bool]
    """Given the readings up to the one that repeats, whether the robot's motion would have changed it."""
    chance: Callable[[Sequence[Any]], float] | None = None
    """The chance of a repeat, given the readings before it. By default it follows from their noise."""
    blank: object = None
    """The mark that the monitor takes of an all-zero reading. None if `flaw` deals with those."""
    zero: ZeroRule | None = None
    """Without one, an all-zero reading is always filler."""
    vital: tuple[str, ...] = ()
    """The names of the first channels, each of which must live by itself."""
    vital_always_noisy: bool = False
    """A vital channel that has never changed is dead too, and not merely resting."""
    quarantined: bool = False
    """Its samples are withheld until it has recovered, because the guard has a rule for doing without it."""
    speaks_unasked: bool = True
    """False for a sensor that is silent whenever it has nothing in sight."""
    withholds_repeats: bool = True


def is_finite(values: Array, size: int) -> bool:
    return values.shape == (size,) and abs(sum(values.tolist())) < LARGEST


def never(_: object) -> bool:
    return False
