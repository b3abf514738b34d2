"""The verdict on a weighing, worked out a step at a time so that no one tick is long."""

from collections.abc import Sequence

from surefoot.core.records.payload import PayloadIdentity
from surefoot.guard.payload.weighing.inertia_identifier import PayloadInertiaIdentifier, Weighing
from surefoot.guard.payload.weighing.scales import Scales


class Judgement:
    """The steps: each source's evidence, then the fit to the better source, then its check against the other."""

    def __init__(
        self, scales: Sequence[Scales], identifier: PayloadInertiaIdentifier, advice: str | None
    ) -> None:
        self.advice = advice
        """None if the poses are finished. Otherwise what to tell the arms, or empty to leave that to the fit."""
        self.weighings: list[Weighing] = []
        self._unread = list(scales)
        self._identifier = identifier
        self._unchecked: PayloadIdentity | None = None

    def advance(self) -> PayloadIdentity | None:
        """Take one step. The last gives the verdict."""
        if self._unread:
            self.weighings += filter(None, [self._unread.pop(0).weighing()])
            return None
        if self._unchecked:
            return self._identifier.cross_check(self._unchecked, *self.weighings)
        self._unchecked = self._identifier.identify(self.weighings[0])
        return self._unchecked if len(self.weighings) == 1 else None
