"""`Stream`: the native columns that one channel gives, on that channel's clock."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.mapping.clock import in_order
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.samples import MappedSamples, Stamps
from surefoot.logs.mapping.source import Batch, Source
from surefoot.logs.mapping.transform_chain import IDENTITY, RigidPose

_LATEST_NS = 2**62


class TimeUnitError(InputError):
    """The times cannot be in the unit that was taken for them."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """How some native columns follow from some fields."""

    columns: tuple[str, ...]
    fields: tuple[str, ...]
    convert: Callable[[Array], Array]
    """From rows by fields to rows by columns."""
    in_world: bool = False
    """The vector is along the world's axes, and has yet to be turned into its part's."""


@dataclass(frozen=True, slots=True)
class Clock:
    field: str | None
    """None counts the rows."""
    tick_s: float = 1.0
    offset_s: float = 0.0
    fraction: str | None = None
    """For a stamp in two fields: the one that is added to the whole seconds of `field`, and its unit."""
    fraction_s: float = 1 / NS_PER_S


@dataclass(frozen=True, slots=True)
class OdometryFrames:
    base_from_tracked: RigidPose = IDENTITY
    twist_in_world: bool = False
    doubt: str = ""
    """What is assumed of a tracked frame that the map does not place."""


@dataclass(frozen=True, slots=True)
class Withheld:
    """Stretches of one epoch in which some columns hold no reading. Each includes its start and its end."""

    columns: tuple[str, ...]
    epoch: int
    starts_ns: Stamps
    ends_ns: Stamps

    def covers(self, t_ns: Stamps) -> NDArray[np.bool_]:
        latest = np.searchsorted(self.starts_ns, t_ns, side="right") - 1
        return (latest >= 0) & (t_ns <= self.ends_ns[latest])


@dataclass(frozen=True, slots=True, eq=False)
class Stream:
    name: str
    source: Source
    channel: str
    clock: Clock | None
    recipes: tuple[Recipe, ...]
    problems: Problems
    odometry: OdometryFrames | None = None
    withheld: list[Withheld] = field(default_factory=list)
    """Where the checks have found a sensor failed. Its columns are empty there from then on."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for recipe in self.recipes for name in recipe.columns)

    def chunks(self, names: Sequence[str] | None = None) -> Iterator[MappedSamples]:
        """The stream's own rows, in order of time. Empty cells are NaN."""
        parts = self._converted(self.columns if names is None else names)
        return map(self._screened, in_order(parts, self.name, self.problems) if self.clock else parts)

    def _screened(self, part: MappedSamples) -> MappedSamples:
        columns = dict(part.columns)
        for stretches in self.withheld:
            names = [name for name in stretches.columns if name in part]
            if names and stretches.epoch == part.epoch and (failed := stretches.covers(part.t_ns)).any():
                columns |= {name: np.where(failed, np.nan, columns[name]) for name in names}
        return replace(part, columns=columns)

    def _converted(self, names: Sequence[str]) -> Iterator[MappedSamples]:
        recipes = [recipe for recipe in self.recipes if not set(recipe.columns).isdisjoint(names)]
        time = self.clock.field if self.clock else None
        fraction = self.clock.fraction if self.clock else None
        fields = list(
            dict.fromkeys([*filter(None, (time, fraction)), *(f for r in recipes for f in r.fields)])
        )
        done = untimed = 0
        for batch in self.source.read(self.channel, fields, time):
            count = len(batch[fields[0]])
            ticks = batch[time] if time else np.arange(done, done + count)
            done += count
            t_ns, valid = self.stamps(ticks)
            if self.clock and fraction:
                fractions_ns = np.rint(batch[fraction] * (self.clock.fraction_s * NS_PER_S))
                valid = valid & (np.abs(fractions_ns) < _LATEST_NS / 4)
                t_ns = t_ns + np.where(valid, fractions_ns, 0).astype(np.int64)
            part = MappedSamples(t_ns, _cooked(batch, recipes, names), np.zeros(count, bool))
            if not valid.all():
                untimed += count - int(valid.sum())
                message = f"{self.name}: {untimed} rows have no time, and were left out."
                self.problems.add("missing_time", Severity.INCOMPLETE, self.name, message)
            # In an export of several topics, most rows belong to the others.
            filled = valid & np.logical_or.reduce([~np.isnan(values) for values in part.columns.values()])
            part = part if filled.all() else part.rows(filled)
            if len(part):
                yield part

    def stamps(self, ticks: NDArray[Any]) -> tuple[Stamps, NDArray[np.bool_]]:
        """The clock field's values in nanoseconds, and which of them are times."""
        if self.clock is None:
            return ticks, np.ones(len(ticks), bool)
        tick_ns, offset_ns = self.clock.tick_s * NS_PER_S, round(self.clock.offset_s * NS_PER_S)
        if ticks.dtype.kind in "mM":
            valid = ~np.isnat(ticks)
            return ticks.astype(f"{ticks.dtype.kind}8[ns]").astype(np.int64) + offset_ns, valid
        valid = np.isfinite(ticks)
        ticks = np.where(valid, ticks, 0)
        if (largest := np.abs(ticks.astype(float)).max(initial=0)) >= _LATEST_NS / tick_ns:
            cause = (
                f"a time of {largest:.6g} is too large for a clock that ticks every {self.clock.tick_s:g} s"
            )
            remedy = (
                "Call a column of nanoseconds t_ns, or give the time's unit in a map (see `surefoot check`)."
            )
            raise TimeUnitError(cause, remedy, self.source.path, f"column '{self.clock.field}'")
        if abs(tick_ns - round(tick_ns)) > 1e-6:
            return np.rint(ticks * tick_ns).astype(np.int64) + offset_ns, valid
        # Whole ticks are multiplied as integers, so that a date in seconds keeps its fraction.
        whole = ticks.astype(np.int64)
        fraction = np.rint((ticks - whole) * tick_ns).astype(np.int64) if ticks.dtype.kind == "f" else 0
        return whole * round(tick_ns) + fraction + offset_ns, valid


def _cooked(batch: Batch, recipes: Sequence[Recipe], names: Sequence[str]) -> Mapping[str, Array]:
    columns: dict[str, Array] = {}
    with np.errstate(all="ignore"):
        for recipe in recipes:
            values = recipe.convert(np.array([batch[field] for field in recipe.fields], np.float64).T)
            columns.update(zip(recipe.columns, values.T, strict=True))
    return {name: columns[name] for name in names}
