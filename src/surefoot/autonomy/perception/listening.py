"""Turning to a voice. A walking robot hears only its own gearboxes, so it stops now and then to listen."""

import math
from dataclasses import dataclass

from surefoot.core.units import to_ns

EVERY_NS, PAUSE_NS = to_ns(45.0), to_ns(4.5)
QUIET_NS = to_ns(0.8)
"""How long the robot must have stood before a sound is believed."""
AGREEING = 3
AGREE_RAD, FACING_RAD = 0.35, 0.15
LONGEST_NS, REST_NS = to_ns(10.0), to_ns(20.0)


@dataclass(frozen=True, slots=True)
class SoundSample:
    t_ns: int
    bearing_rad: float
    """Of the loudest sound, from the heading."""


class Listening:
    def __init__(self) -> None:
        self._standing_ns: int | None = None
        self._heard_rad: list[float] = []
        self._turn: tuple[int, float] | None = None
        self._rest_until_ns = 0
        self._pause_ns = EVERY_NS

    def hear(self, t_ns: int, sound: SoundSample | None, standing: bool, heading_rad: float) -> None:
        if not standing:
            self._standing_ns, self._heard_rad = None, []
            return
        self._standing_ns = t_ns if self._standing_ns is None else self._standing_ns
        if sound is None or sound.t_ns - self._standing_ns < QUIET_NS or t_ns < self._rest_until_ns:
            return
        newest = heading_rad + sound.bearing_rad
        offs = [math.remainder(each - newest, math.tau) for each in self._heard_rad[1 - AGREEING :]]
        self._heard_rad = [*(newest + off for off in offs if abs(off) < AGREE_RAD), newest]
        if len(self._heard_rad) == AGREEING:
            self._turn = (t_ns, sum(self._heard_rad) / AGREEING)
            self._rest_until_ns, self._heard_rad = t_ns + REST_NS, []

    def turn_rad(self, t_ns: int, heading_rad: float) -> float | None:
        """What is left of the turn to a voice, while there is one."""
        if self._turn is None:
            return None
        left_rad = math.remainder(self._turn[1] - heading_rad, math.tau)
        if t_ns - self._turn[0] > LONGEST_NS or abs(left_rad) < FACING_RAD:
            self._turn, self._pause_ns = None, t_ns
            return None
        return left_rad

    def pausing(self, t_ns: int) -> bool:
        if t_ns > self._pause_ns + PAUSE_NS:
            self._pause_ns = t_ns + EVERY_NS
        return t_ns >= self._pause_ns
