"""Inputs that hold between messages: the emergency stop, the torque scale and the velocity command."""

from surefoot.core.units import Vec3, to_ns

COMMAND_TIMEOUT_S = 0.5
STICKS_TIMEOUT_S = 0.1
STILL: Vec3 = (0.0, 0.0, 0.0)


class Permit:
    """A value from 0 to 1, of which less is safer: the torque scale, or that the emergency stop is released.

    The lowest of any publisher counts. A `required` one is 0 while nobody is known to say otherwise.
    """

    def __init__(self, required: bool, timeout_s: float | None = None) -> None:
        self._required, self._timeout_ns = required, to_ns(timeout_s) if timeout_s else None
        self._said: dict[int, tuple[float, int]] = {}
        self._left_behind = self._lowest = 1.0

    def hear(self, publisher: int, value: float, now_ns: int) -> None:
        value = min(value, 1.0) if value > 0.0 else 0.0
        self._said[publisher] = (value, now_ns)
        self._left_behind, self._lowest = 1.0, min(self._lowest, value)

    def forget(self, publisher: int) -> None:
        """The last word of a publisher that has gone stands until another speaks."""
        if publisher in self._said:
            self._left_behind = min(self._left_behind, self._said.pop(publisher)[0])

    def silent(self, now_ns: int) -> bool:
        if not self._said:
            return self._required
        return self._timeout_ns is not None and any(
            now_ns - t > self._timeout_ns for _, t in self._said.values()
        )

    def take(self, now_ns: int) -> float:
        """A value that came and went since the last tick still counts for this one."""
        lowest, self._lowest = self._lowest, 1.0
        if self.silent(now_ns):
            return 0.0
        return min(lowest, self._left_behind, *[value for value, _ in self._said.values()])


class Command:
    """Forward, leftward and yaw rate. It falls to zero when its publisher goes quiet."""

    def __init__(self, timeout_s: float | None = None) -> None:
        self._timeout_ns = to_ns(timeout_s or COMMAND_TIMEOUT_S)
        self._velocity, self._heard_ns = STILL, 0

    def hear(self, velocity: Vec3, now_ns: int) -> None:
        self._velocity, self._heard_ns = velocity, now_ns

    def at(self, now_ns: int) -> Vec3:
        return self._velocity if now_ns - self._heard_ns <= self._timeout_ns else STILL


class Wanted:
    """The remote's sticks while they are off centre, and else the command's topic."""

    def __init__(self, timeout_s: float | None = None) -> None:
        self.topic = Command(timeout_s)
        self.sticks = Command(STICKS_TIMEOUT_S)

    def at(self, now_ns: int) -> Vec3:
        sticks = self.sticks.at(now_ns)
        return sticks if any(sticks) else self.topic.at(now_ns)
