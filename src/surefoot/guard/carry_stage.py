"""The guard's carry stage."""

from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.frame import Frame
from surefoot.guard.situation import Setup, Situation


class CarryStage:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        return ()

    def snapshot(self) -> dict[str, Any]:
        return {}

    def restore(self, saved: dict[str, Any]) -> None:
        pass
