"""A logged run, as the series that the sections of its report share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from surefoot.core.kinds import Condition
from surefoot.core.records.feet import Step
from surefoot.core.records.terrain import SurfaceCondition
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.run.reader import RunLog
from surefoot.report.chart import Chart, Trace
from surefoot.report.placement import Placement

T = TypeVar("T")
START_UP_S = 1.0


@dataclass(frozen=True, slots=True)
class Allowed:
    """The limits at one time, as far as a report needs them."""

    t_s: float
    speed_mps: float
    """Forward; zero during a stop."""
    bound: str
    reason: str
    stop: bool
    mu: float
    bounds_mps: dict[str, float]


def stretch_starts(found: Sequence[tuple[float, T]], key: Callable[[T], object]) -> list[tuple[float, T]]:
    """The first timed record of each stretch in which `key` is constant."""
    return [next(group) for _, group in groupby(found, lambda pair: key(pair[1]))]


class LoggedWalk:
    """Times are those of the log, in seconds."""

    def __init__(self, log: RunLog) -> None:
        self.log = log
        self.header = log.header
        self.start_s, self.end_s = (log.start_ns or 0) / NS_PER_S, (log.end_ns or 0) / NS_PER_S
        self.states = log.states()
        self.placement = Placement(log)
        self.truths = log.true_base()
        self._found: dict[type, list[tuple[float, Any]]] = {}

    def found(self, record: type[T]) -> list[tuple[float, T]]:
        if record not in self._found:
            self._found[record] = [(t_ns / NS_PER_S, each) for t_ns, each in self.log.findings(record)]
        return self._found[record]

    def column(self, record: type[T], value: Callable[[T], float]) -> tuple[list[float], list[float]]:
        """The times of one kind of finding, and a number from each."""
        found = self.found(record)
        return [t_s for t_s, _ in found], [value(each) for _, each in found]

    @cached_property
    def steps(self) -> list[Step]:
        return sorted((step for _, step in self.found(Step)), key=lambda step: step.t_start_s)

    @cached_property
    def surfaces(self) -> list[tuple[float, SurfaceCondition]]:
        """Without the UNKNOWN that each zone has at start-up, until its sensor's first sample."""
        found = self.found(SurfaceCondition)
        sensed = {
            (each.zone_id, each.subzone_id) for _, each in found if each.sensed is not Condition.UNKNOWN
        }
        return [
            (t_s, each)
            for t_s, each in found
            if each.sensed is not Condition.UNKNOWN
            or t_s > self.start_s + START_UP_S
            or (each.zone_id, each.subzone_id) not in sensed
        ]

    @cached_property
    def set_off_s(self) -> float:
        """When the first step ended. What the guard holds before that is its start-up, and not the run's."""
        return next((step.t_end_s for step in self.steps if step.landed), self.end_s)

    @cached_property
    def allowed(self) -> list[Allowed]:
        rows = self.log.limits("t_ns", "forward_mps", "stop", "binding", "reason", "mu", "speed_bounds")
        return [
            Allowed(
                t_ns / NS_PER_S,
                0.0 if stop else speed_mps,
                binding.get("stop" if stop else "forward_mps", "none"),
                reason,
                stop,
                mu,
                bounds,
            )
            for t_ns, speed_mps, stop, binding, reason, mu, bounds in rows
        ]

    @cached_property
    def path(self) -> tuple[Array, Array]:
        """The estimate's times, and a row of x, y and z on the site for each."""
        times = np.array([state.t_ns / NS_PER_S for state in self.states])
        return times, np.array([self.placement.base(state)[0] for state in self.states]).reshape(-1, 3)

    def over_time(
        self, title: str, y_label: str, traces: Sequence[Trace], caption: str = "", **options: Any
    ) -> Chart:
        """Every such chart spans the whole run, so that they line up."""
        layout = {"xaxis": {"range": [self.start_s, self.end_s]}, "showlegend": True}
        layout |= options.pop("layout", {})
        return Chart(title, "Time (s)", y_label, traces, caption, layout, **{"height_px": 260, **options})
