"""When a fallen humanoid may get up: once it has lain still, and only while nobody is near."""

import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.units import to_ns

LYING_NS = to_ns(3.0)
SCAN_LASTS_NS = to_ns(0.3)


class Recovery:
    def __init__(self, clear_m: float) -> None:
        """`clear_m` is the distance that people are owed."""
        self._clear_m = clear_m
        self._fell_ns: int | None = None
        self._clear_ns = -SCAN_LASTS_NS
        self.may_rise = False

    @property
    def is_down(self) -> bool:
        """Until the guard has seen the robot upright again."""
        return self._fell_ns is not None

    def feel(self, frame: Frame, limits: Limits) -> None:
        t_ns = frame.t_ns
        if limits.fall is None:
            self._fell_ns = None
            self.may_rise = False
            return
        self._fell_ns = self._fell_ns or t_ns
        if (scan := frame.people) is not None:
            is_clear = bool((np.linalg.norm(scan.positions_m, axis=1) > self._clear_m).all())
            self._clear_ns = t_ns if is_clear else t_ns - SCAN_LASTS_NS
        has_lain = t_ns - self._fell_ns >= LYING_NS
        self.may_rise = has_lain and t_ns - self._clear_ns < SCAN_LASTS_NS
