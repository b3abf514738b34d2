"""One pass of the bucket, as deep as the measured cutting force allows and until the bucket is full."""

from enum import Enum, auto

from surefoot.autonomy.machines.dig_cycle import BUCKET_M3, CARRYING, CURLED_RAD, CUTTING_RAD, Tip

FAR_M, NEAR_M = 3.3, 1.9
DEEPEST_M = -0.9
DRAG_MPS, SINK_MPS, CURL_RADPS = 0.25, 0.2, 0.6
AIMED_FORCE_N = 5000.0
FULL = 0.85


class _Stage(Enum):
    REACH = auto()
    DRAG = auto()
    CURL = auto()
    LIFT = auto()


def near(tip: Tip, goal: Tip) -> bool:
    return all(abs(now - wanted) < 0.08 for now, wanted in zip(tip, goal, strict=True))


class Digging:
    def __init__(self, swing_rad: float, tip: Tip) -> None:
        """A bucket that is already in the ground goes on from there."""
        self._stage = _Stage.DRAG if tip.height_m < 0.0 else _Stage.REACH
        self.target = tip if tip.height_m < 0.0 else Tip(swing_rad, FAR_M, 0.15, CUTTING_RAD)

    def step(self, step_s: float, tip: Tip, force_n: float, load_m3: float) -> bool:
        """Moves `target`, and says whether the pass is done."""
        swing_rad, reach_m, height_m, pitch_rad = self.target
        if self._stage is _Stage.REACH and near(tip, self.target):
            self._stage = _Stage.DRAG
        elif self._stage is _Stage.DRAG:
            spare = min(max(1.0 - force_n / AIMED_FORCE_N, -1.0), 1.0)
            height_m = max(height_m - SINK_MPS * spare * step_s, DEEPEST_M)
            # It hardly draws in until the teeth bite, and slows again as the soil hardens.
            reach_m -= DRAG_MPS * min(max(1.15 - abs(spare), 0.15), 1.0) * step_s
            self.target = Tip(swing_rad, reach_m, height_m, pitch_rad)
            if load_m3 >= FULL * BUCKET_M3 or reach_m <= NEAR_M:
                self._stage = _Stage.CURL
        elif self._stage is _Stage.CURL:
            pitch_rad = max(pitch_rad - CURL_RADPS * step_s, CURLED_RAD)
            reach_m = max(reach_m - DRAG_MPS * step_s, NEAR_M)
            self.target = Tip(swing_rad, reach_m, height_m + SINK_MPS * step_s, pitch_rad)
            if pitch_rad <= CURLED_RAD and tip.height_m > 0.1:
                self._stage, self.target = _Stage.LIFT, CARRYING
        return self._stage is _Stage.LIFT and near(tip, CARRYING)
