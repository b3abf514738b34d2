"""What a load has shown of itself during one grasp. A shift or a slosh still counts after a new weighing."""

from dataclasses import dataclass, replace
from typing import Any, Self

from surefoot.core.kinds import PayloadClass
from surefoot.core.records.payload import LoadMotion, MotionVerdict
from surefoot.guard.payload.motion.shifting_load_detector import ShiftingLoadDetector


@dataclass(slots=True)
class LoadHistory:
    loose: bool = False
    slosh: LoadMotion | None = None

    @property
    def payload_class(self) -> PayloadClass:
        if self.slosh:
            return PayloadClass.LIQUID
        return PayloadClass.LOOSE if self.loose else PayloadClass.RIGID

    def judge(self, detector: ShiftingLoadDetector, may_stop: bool) -> LoadMotion:
        """The detector's verdict, given the past and whether the robot can stop where it is."""
        motion = detector.motion()
        self.loose |= detector.shifted
        if motion.verdict is MotionVerdict.SLOSHING:
            self.slosh = motion
        elif self.slosh and not (detector.shifted or detector.invalid):
            return replace(self.slosh, t_start_ns=motion.t_start_ns, t_end_ns=motion.t_end_ns)
        if motion.verdict in (MotionVerdict.SHIFTED, MotionVerdict.UNKNOWN) and not may_stop:
            reason = f"{motion.reason} Stopping here is unsafe."
            return replace(motion, verdict=MotionVerdict.WORST_CASE, reason=reason)
        if not detector.excited:
            reason = detector.invalid or "Weighed, but not yet excited: still liquid looks rigid."
            return replace(motion, verdict=MotionVerdict.WORST_CASE, reason=reason)
        if self.loose and not (self.slosh or detector.shifted or detector.invalid):
            return replace(motion, verdict=MotionVerdict.WORST_CASE, reason="This load has shifted before.")
        return motion

    def snapshot(self) -> dict[str, Any]:
        slosh = self.slosh
        numbers = slosh and [slosh.slosh_peak_hz, *(slosh.slosh_band_hz or ()), slosh.slosh_force_n]
        return {"loose": self.loose, "slosh": numbers}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        if saved["slosh"] is None:
            return cls(bool(saved["loose"]))
        peak, low, high, force = map(float, saved["slosh"])
        slosh = LoadMotion(
            verdict=MotionVerdict.SLOSHING,
            reason="It sloshed before the restart.",
            slosh_peak_hz=peak,
            slosh_band_hz=(low, high),
            slosh_force_n=force,
        )
        return cls(bool(saved["loose"]), slosh)
