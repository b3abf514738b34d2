"""One tick of an audit: what the log says, beside what two replays make of the same samples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Frame, Grasp, Hints, Intent
from surefoot.core.limits import Limits
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.topics import STREAMS, substance_of

T = TypeVar("T")

ROUNDING = 1e-9


class GuardOutputs:
    """The limits and findings of one source, so far."""

    limits: Limits

    def __init__(self) -> None:
        self.findings: list[object] = []
        self.changed = False
        """On this tick, in the limits beyond their stamps, or by a finding."""
        self.renewed = False
        """On this tick, in the limits beyond their stamps."""
        self._latest: dict[type, Any] = {}
        self._substance: tuple[Any, ...] = ()

    def advance(self, limits: Limits, findings: list[object]) -> None:
        substance = substance_of(limits)
        self.renewed = substance != self._substance
        self.changed = self.renewed or bool(findings)
        self.limits, self.findings, self._substance = limits, findings, substance
        self.remember(findings)

    def remember(self, findings: list[object]) -> None:
        for finding in findings:
            self._latest[type(finding)] = finding

    def new(self, kind: type[T]) -> list[T]:
        return [finding for finding in self.findings if isinstance(finding, kind)]

    def latest(self, kind: type[T]) -> T | None:
        found: T | None = self._latest.get(kind)
        return found


class Moment:
    """`replayed` had the log's hints, and `bare` had none. `state` and `position` are the replay's estimates."""

    frame: Frame
    state: BodyState
    position: SitePosition

    def __init__(self, header: RunHeader, start_ns: int, admitted: AdmittedSet, zero_ns: int = 0) -> None:
        self.header = header
        self.start_ns = start_ns
        self.zero_ns = zero_ns
        self.is_resumed = False
        """The log begins in the middle of a run, so the limits before its start are not known."""
        self.admitted = admitted
        """Those of the log's trial records that the gates pass."""
        self.logged, self.replayed, self.bare = GuardOutputs(), GuardOutputs(), GuardOutputs()
        self.hints, self.intent = Hints(), Intent()
        self.stamps: dict[str, int] = {}
        """Of the latest sample in each field of `Frame`."""
        self.grasp_ns: int | None = None
        """When the hands closed on what they hold. None while they are empty."""
        self.dropped = False
        """On this tick they let go of a load that was being neither set down nor handed over."""

    def advance(self, frame: Frame) -> None:
        self.frame, self.dropped = frame, False
        for field in STREAMS:
            if (sample := getattr(frame, field)) is not None:
                self.stamps[field] = getattr(sample, "t_ns", frame.t_ns)
        self.hints = frame.hints or self.hints
        if frame.intent is not None:
            empty = frame.intent.grasp in (Grasp.NONE, Grasp.TARE, Grasp.RELEASE)
            self.dropped = empty and self.intent.grasp is Grasp.HOLD
            if empty or self.grasp_ns is None:
                self.grasp_ns = None if empty else frame.t_ns
            self.intent = frame.intent

    def resume(self, hints: Hints, intent: Intent, findings: list[object]) -> None:
        """With what stood at a segment's checkpoint."""
        self.is_resumed = True
        self.advance(Frame(t_ns=self.start_ns, hints=hints, intent=intent))
        for outputs in (self.logged, self.replayed, self.bare):
            outputs.remember(findings)

    def seconds(self, t_ns: int) -> float:
        """As the pages show it."""
        return (t_ns - self.zero_ns) / NS_PER_S

    def hints_text(self) -> str:
        """A sentence that names the hints in force, if there are any."""
        hints, said = self.hints, []
        if hints.manifest:
            mass = "" if hints.manifest.mass_kg is None else f"{hints.manifest.mass_kg:g} kg"
            listed = ", ".join(filter(None, (mass, *sorted(hints.manifest.tags))))
            said.append(f"the manifest ({listed})" if listed else "the manifest")
        if hints.surface_label:
            said.append(f"the surface label {hints.surface_label}")
        if hints.forecast:
            said.append(f"the forecast {hints.forecast}")
        return f" Hints in force: {'; '.join(said)}." if said else ""


@dataclass(frozen=True, slots=True)
class Breach:
    detail: str
    span_ns: tuple[int, int] | None = None
    """Of the samples behind it. By default they are the latest of each stream."""
    t_ns: int | None = None
    """By default, the present tick."""
    has_sequel: bool = False
    """A later breach of the same rule will say more, and is added to this one."""


Judgement = Breach | bool
"""True where the rule applied and held; False where it did not apply."""
Check = Callable[[Moment], Judgement]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    claim: str
    streams: tuple[str, ...]
    """The fields of `Frame` whose samples bear on it."""
    check: Check
    every_tick: bool = False
    """Otherwise it is checked when a limit, a finding, a hint or the intent is new."""


class RuleBook:
    """The rules of one subject, in the order in which they are defined.

    A check is a function, or a class whose instance remembers earlier ticks. Its docstring's first line is the
    claim that reports print.
    """

    def __init__(self) -> None:
        self._entries: list[tuple[str, tuple[str, ...], Any, bool]] = []

    def add(self, name: str, *streams: str, every_tick: bool = False) -> Callable[[T], T]:
        def enter(check: T) -> T:
            self._entries.append((name, streams, check, every_tick))
            return check

        return enter

    def __call__(self, *given: object) -> list[Rule]:
        """The rules for one audit. Each class is made afresh from `given`."""
        return [
            Rule(name, _claim(check), streams, check(*given) if type(check) is type else check, every_tick)
            for name, streams, check, every_tick in self._entries
        ]


def _claim(check: object) -> str:
    return str(check.__doc__).partition("\n")[0]


def over(value: float, most: float) -> bool:
    """NaN is over everything."""
    return not value <= most + ROUNDING


def top_speed(limits: Limits) -> float:
    return 0.0 if limits.stop else max(limits.forward_mps, limits.backward_mps, limits.sideways_mps)
