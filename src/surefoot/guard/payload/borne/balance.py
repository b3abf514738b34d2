"""Follows what rests on the hold: keeps the tare, notices a change, weighs it, and sees a load go."""

import math
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from surefoot.core.policy.payload import BornePolicy
from surefoot.core.units import SIGMAS, Array, Vec3
from surefoot.guard.payload.borne.gauge import KEPT_INTERVALS, Gauge, Stretch
from surefoot.guard.payload.borne.scale import Change, Scale, Weight
from surefoot.guard.payload.weighing.scales import RESTART_S

LOOK_EVERY = 5
WATCHED = 10
WEIGHED = 30
"""In intervals of 50 ms: how often the readings are judged, over how many for a change, and for a weighing."""
TARE_DELAY = 15
"""A stretch becomes the tare only once this many later intervals have shown that no load was arriving."""
PATIENT = 50
"""A weighing waits this many intervals for the joints to move both ways, and then takes them as they are."""
MOVING_SHARE = 0.5
STEADY_SHARE = 0.02
"""The two halves of a weighing may differ by this share of the load, and by half of the least change."""
BETTER = 0.6
"""A new tare or weighing replaces the old once its variance is under this share of the old one's."""
UNTARED_SIGMAS = 4.0
"""Before the first tare a bias reads as a load, and at 3σ one robot in a few hundred would never get its tare."""
GONE_SHARE = 0.35
GONE_SIGMAS = 4.0
GONE_INTERVALS = 2
SUDDEN_INTERVALS = 3
"""A load that was whole this few intervals before it had gone was not lifted off."""
NOTHING = np.zeros(4)


class Event(Enum):
    CHANGED = auto()
    """Something came, went or moved, and is to be weighed."""
    WEIGHED = auto()
    REFINED = auto()
    TAKEN = auto()
    FELL = auto()
    """The load went within a few intervals."""


class Reading(NamedTuple):
    weight: Weight
    stretch: Stretch


class Balance:
    """Call `update` after each interval that the gauge takes."""

    def __init__(self, gauge: Gauge, container_m: Vec3, policy: BornePolicy) -> None:
        self.scale = Scale(gauge, container_m)
        self.tare: Stretch | None = None
        self.borne: Reading | None = None
        """The load that is believed."""
        self.attempt: Reading | None = None
        """The latest weighing, which `accept` makes the believed one."""
        self.is_weighing = False
        self._gauge = gauge
        self._least_kg = policy.least_change_kg
        self._intervals = 0
        """Since the last event."""
        self._changes = 0
        self._gone = 0
        self._since_whole = 0
        self._quick: tuple[Array, float, int] | None = None

    @property
    def load(self) -> Array:
        return self.borne.weight.load if self.borne else NOTHING

    def update(self) -> Event | None:
        self._intervals += 1
        if self._quick and (gone := self._watch_for_loss(*self._quick)):
            return self._empty(gone)
        if self._intervals % LOOK_EVERY or self._gauge.count < WATCHED:
            return None
        if self.is_weighing:
            return self._weigh()
        if event := self._watch():
            return event
        if self.borne:
            return self._refine()
        self._keep_tare()
        return None

    def accept(self) -> None:
        self.borne = self.attempt
        assert self.borne is not None
        if self.is_weighing:
            self._restart(is_weighing=False)
        self._arm_loss_watch(self.borne.stretch)

    def weigh_again(self) -> None:
        self._restart(is_weighing=True)

    def _restart(self, is_weighing: bool) -> None:
        self.is_weighing = is_weighing
        self._intervals = 0
        self._changes = 0

    def _empty(self, event: Event) -> Event:
        self.borne = None
        self._quick = None
        self._restart(is_weighing=False)
        return event

    def _is_real(self, change: Change) -> bool:
        sigmas = SIGMAS if self.tare else UNTARED_SIGMAS
        return abs(change.mass_kg) > max(self._least_kg, sigmas * change.sigma_kg)

    def _watch(self) -> Event | None:
        """A change must show in two looks in a row."""
        if self._intervals < WATCHED:
            return None
        now = self._gauge.stretch(WATCHED, self.load)
        change = self.scale.change(now, self.borne.stretch if self.borne else self.tare, self.load)
        self._changes = self._changes + 1 if self._is_real(change) else 0
        if self._changes >= 2:
            self.weigh_again()
            return Event.CHANGED
        if self.borne and not self._changes:
            self._arm_loss_watch(now)
        return None

    def _weigh(self) -> Event | None:
        gauge = self._gauge
        if min(self._intervals, gauge.count) < WEIGHED:
            return None
        halves = [gauge.stretch(WEIGHED // 2, self.load, skipped) for skipped in (0, WEIGHED // 2)]
        stretch = gauge.stretch(WEIGHED, self.load)
        against_tare = self.scale.change(stretch, self.tare, NOTHING)
        unsteady_kg = abs(self.scale.change(halves[0], halves[1], self.load).mass_kg)
        if unsteady_kg > self._least_kg / 2 + STEADY_SHARE * abs(against_tare.mass_kg):
            return None
        if against_tare.mass_kg < max(self._least_kg / 2, 2.0 * against_tare.sigma_kg):
            if self._is_real(against_tare):
                # It is lighter than its tare, which must have held a load.
                self.tare = stretch
            return self._empty(Event.TAKEN)
        if np.median(stretch.resting[:-1]) > MOVING_SHARE and self._intervals < PATIENT:
            return None
        rough = self.scale.weigh(stretch, self.tare)
        stretch = gauge.stretch(WEIGHED, rough.load)
        self.attempt = Reading(self.scale.weigh(stretch, self.tare), stretch)
        return Event.WEIGHED

    def _refine(self) -> Event | None:
        """Walking moves every joint both ways, so its friction cancels there too."""
        assert self.borne is not None
        count = KEPT_INTERVALS - TARE_DELAY
        if self._changes or self._intervals % KEPT_INTERVALS or self._gauge.count < KEPT_INTERVALS:
            return None
        old = self.borne.weight
        stretch = self._gauge.stretch(count, old.load, TARE_DELAY)
        new = self.scale.weigh(stretch, self.tare)
        agrees = abs(new.mass_kg - old.mass_kg) <= SIGMAS * old.sigma_kg
        if not (new.is_consistent and agrees and new.sigma_kg**2 < BETTER * old.sigma_kg**2):
            return None
        self.attempt = Reading(new, stretch)
        return Event.REFINED

    def _keep_tare(self) -> None:
        gauge = self._gauge
        is_quiet = min(self._intervals, gauge.count) >= WEIGHED + TARE_DELAY and not self._changes
        if not is_quiet or (self.tare and self._intervals % WATCHED):
            return
        now = gauge.stretch(WATCHED, NOTHING)
        stretch = gauge.stretch(WEIGHED, NOTHING, TARE_DELAY)
        if self.tare:
            # A load that comes slowly must not be tared away.
            change = self.scale.change(stretch, self.tare, NOTHING)
            variances = [self.scale.tare_variance(each, now) for each in (stretch, self.tare)]
            if change.mass_kg > 2.0 * change.sigma_kg or variances[0] > BETTER * variances[1]:
                return
        self.tare = stretch

    def _arm_loss_watch(self, stretch: Stretch) -> None:
        """The lighter a load is against one interval's noise, the more intervals in a row must miss it."""
        gains, sigma_kg = self.scale.quick_gains(stretch, self.load)
        mass_kg = self.load.item(0)
        if self.tare is None or mass_kg < self._least_kg:
            return
        # n intervals that each miss it by z σ count as √n·z.
        intervals = math.ceil((GONE_SIGMAS * sigma_kg / ((1.0 - GONE_SHARE) * mass_kg)) ** 2)
        tared = float(gains @ self.tare.value)
        self._quick = (gains / mass_kg, tared / mass_kg, max(intervals, GONE_INTERVALS))

    def _watch_for_loss(self, gains: Array, tared: float, intervals: int) -> Event | None:
        share = float(gains @ self._gauge.latest) - tared
        self._gone = self._gone + 1 if share < GONE_SHARE else 0
        self._since_whole = 0 if share > 1.0 - GONE_SHARE / 2 else self._since_whole + 1
        if self._gone < intervals:
            return None
        is_sudden = self._since_whole - self._gone < SUDDEN_INTERVALS
        self._gone = 0
        return Event.FELL if is_sudden else Event.TAKEN

    def snapshot(self, t_s: float) -> dict[str, Any] | None:
        tare = self.tare
        if tare is None:
            return None
        return {
            "age_s": abs(t_s - tare.end_s),
            "table": tare.table.tolist(),
            "scatter": tare.scatter.tolist(),
        }

    def restore(self, saved: dict[str, Any], t_s: float) -> None:
        table = np.array(saved["table"], float).reshape(self._gauge.channels, -1)
        scatter = np.array(saved["scatter"], float).reshape(self._gauge.channels)
        end_s = t_s - float(saved["age_s"]) - RESTART_S
        if not np.isfinite(table.sum() + scatter.sum() + end_s):
            raise ValueError("tare")
        self.tare = Stretch(end_s, end_s, table, scatter, WEIGHED)
