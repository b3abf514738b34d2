"""Keeps the stages' slow jobs off each other's ticks, so that no one tick is long.

It goes by the frames' stamps and never by a clock, so a replay waits exactly as the run did.
"""

SHORT_TICK_NS = 2_500_000
"""A caller whose ticks are farther apart has time for everything, and nothing waits."""
PATIENCE_NS = 8_000_000


class Turns:
    """A job that a hint can start must only use `allows`, so that no hint moves another job's tick."""

    def __init__(self) -> None:
        self._t_ns = 0
        self._short = self._taken = False

    def begin(self, t_ns: int, taken: bool) -> None:
        self._short = short = 0 < t_ns - self._t_ns <= SHORT_TICK_NS
        self._t_ns = t_ns
        self._taken = taken and short

    def take(self) -> None:
        """For a job that cannot wait."""
        self._taken = self._short

    def allows(self, late_ns: float, patience_ns: int = PATIENCE_NS) -> bool:
        """Whether a job that has been due for this long may run now."""
        return not (self._taken and 0 <= late_ns < patience_ns)

    def grant(self, late_ns: float, patience_ns: int = PATIENCE_NS) -> bool:
        """Likewise, and if so the tick is that job's."""
        if allowed := self.allows(late_ns, patience_ns):
            self._taken = self._short
        return allowed
