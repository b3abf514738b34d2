"""Lets an estimator take back what it learnt from a sensor whose fault was recognised only afterwards."""

from collections import deque
from copy import copy
from typing import Any

from surefoot.core.units import to_ns

LONGEST_DOUBT_NS = to_ns(3.0)
"""No fault reaches farther back than this."""

_CONTAINERS = (list, dict, set, deque)


class Checkpoints:
    """Attributes are saved one level deep: a container is copied, and what it holds must not be changed in place."""

    def __init__(self) -> None:
        self._kept: deque[tuple[int, object, dict[str, Any]]] = deque()

    def keep(self, t_ns: int, learner: object, *names: str) -> None:
        """Call it before the learner takes in samples up to this stamp. Without names, every attribute is saved."""
        kept = self._kept
        while kept and abs(t_ns - kept[0][0]) > LONGEST_DOUBT_NS:
            kept.popleft()
        values = {name: getattr(learner, name) for name in names} if names else vars(learner)
        saved = {name: copy(value) if type(value) in _CONTAINERS else value for name, value in values.items()}
        kept.append((t_ns, learner, saved))

    def rewind(self, since_ns: int) -> bool:
        """Put each learner back as it was before it took in any sample later than this. False if none had."""
        doubted = [each for each in self._kept if each[0] > since_ns]
        self._kept = deque(each for each in self._kept if each[0] <= since_ns)
        for _, learner, saved in reversed(doubted):
            for name, value in saved.items():
                setattr(learner, name, value)
        return bool(doubted)

    def clear(self) -> None:
        self._kept.clear()
