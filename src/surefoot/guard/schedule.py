"""When slow work runs: how often each job is due, and which job gets a tick when several want it.

Slow jobs are kept off each other's ticks, so that no one tick is long. The schedule goes by the frames' stamps
and never by a clock, so a replay waits exactly as the run did.
"""

from surefoot.core.frame import Frame

MS = 1_000_000
SHORT_TICK_NS = 2_500_000
"""A caller whose ticks are farther apart has time for everything, so no job waits."""
PATIENCE_NS = 8 * MS
"""The longest that a job waits for a tick of its own, unless it asks for longer."""
GROUND_PERIOD_NS = 110 * MS
"""The ground's bounds are worked out at least this often, and the approach rule allows for that delay."""


class Job:
    """Work that repeats. It is due at first, once its period has passed, and whenever the clock steps back."""

    __slots__ = ("period_ns", "ran_ns")

    def __init__(self, period_ns: int) -> None:
        self.period_ns = period_ns
        self.ran_ns = -(2**62)

    def is_due(self, t_ns: int) -> bool:
        return not 0 <= t_ns - self.ran_ns < self.period_ns

    def late_ns(self, t_ns: int) -> int:
        return t_ns - self.ran_ns - self.period_ns

    def hurry(self) -> None:
        """Make the job due on the next tick."""
        self.ran_ns -= self.period_ns


class Schedule:
    """A job that a hint can start must never reserve a tick, so that no hint moves another job's tick."""

    def __init__(self) -> None:
        self.foot_batch = Job(20 * MS)
        """The feet's estimators read the samples that have gathered."""
        self.stance_review = Job(60 * MS)
        """Each stance's sinking rate and centre-of-pressure authority."""
        self.ground = Job(GROUND_PERIOD_NS)
        """The zones and their bounds. A landing, a slip, an image or a hint does not wait for it."""
        self.site_map = Job(GROUND_PERIOD_NS - PATIENCE_NS)
        """The map's walls, keep-out areas and speed limits. A change in the position's status does not wait."""
        self.people = Job(20 * MS)
        """The stance and the watch for falls. A scan does not wait for it."""
        self.fall_outlook = Job(500 * MS)
        """Ranks the ways to fall with a load, so that a plan is ready."""
        self.grasp = Job(10 * MS + 1)
        """Judges the grasp if no touch sample has prompted it. The extra nanosecond lets a 100 Hz sample lead."""
        self.external_wrench = Job(40 * MS)
        """The momentum observer, which feels collisions."""
        self.heating = Job(40 * MS)
        """Feeds the joints' torques to the thermal model."""
        self.heat_review = Job(1000 * MS)
        """The derate, and the time left before it."""
        self.carry = Job(100 * MS)
        """The loaded bounds, posture and release. A change in the grasp or the load does not wait for it."""
        self._t_ns = 0
        self._short = False
        self._reserved = False

    def begin(self, frame: Frame) -> None:
        """Start a tick. A scan for people or obstacles is acted on at once, so other work makes way for it."""
        self._short = 0 < frame.t_ns - self._t_ns <= SHORT_TICK_NS
        self._t_ns = frame.t_ns
        self._reserved = self._short and (frame.people is not None or frame.lidar is not None)

    def reserve_now(self) -> None:
        """Reserve this tick for a job that cannot wait."""
        self._reserved = self._short

    def has_room(self, late_ns: float, patience_ns: int = PATIENCE_NS) -> bool:
        """Whether a job that has been due for `late_ns` may run on this tick."""
        return not (self._reserved and 0 <= late_ns < patience_ns)

    def reserve(self, late_ns: float, patience_ns: int = PATIENCE_NS) -> bool:
        """Reserve this tick for a slow job. Return False if another job has it and this one can wait."""
        granted = self.has_room(late_ns, patience_ns)
        if granted:
            self._reserved = self._short
        return granted

    def may_run(self, job: Job, t_ns: int) -> bool:
        """Whether a job is due and this tick has room for it. It does not reserve the tick."""
        return job.is_due(t_ns) and self.has_room(job.late_ns(t_ns))
