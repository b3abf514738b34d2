"""Whether a load moves on its own, from the residual r = w − Y·φ: the measured wrench less a rigid load's.

Three signs are looked for. A step in r that stays is a shift. A lightly damped mode in r is slosh. A large r with
no one frequency is a rattle. RIGID is granted only after the load has been shaken and has shown none.
"""

import math
from dataclasses import replace

import numpy as np

from surefoot.core.policy.payload import MotionPolicy
from surefoot.core.records.payload import LoadMotion, MotionVerdict
from surefoot.core.units import SIGMAS, Array, Vec2, to_ns
from surefoot.guard.payload.motion.resonance import (
    SPECTRUM_HZ,
    Resonance,
    amplitudes,
    find_resonance,
    spectrum,
    trend_basis,
)

PERIOD_S = 0.05
"""Each residual is the mean over this long."""
JUDGE_EVERY = 4
"""The verdict is worked out once in this many intervals."""
CALM_JUDGEMENTS = 3
"""A shaken load must be calm in this many judgements in a row to be RIGID."""
WINDOW = 100
SHORT_WINDOW = 48
"""With `WINDOW`, how many intervals a search for a mode looks at."""
ONE_SECOND = 20
"""How many intervals make a second."""
PEAK_TOLERANCE = 0.05
"""The least half-width of the slosh band, as a share of the peak's frequency."""
EXPLAINED = 0.7
RINGING = 0.2
"""A residual is slosh if one mode explains the share `EXPLAINED` of it, and this share is at that frequency."""
EXPLAINED_UNMODELLED = 0.85
"""Without a model the residual also holds whatever pushed the load, so it must fit better."""
BASELINE_INTERVALS = 10
SLIDE_INTERVALS = 6
"""A sudden step is measured from the mean of a baseline, which ends early enough to leave the slide itself out."""
SUDDEN_S = 0.9
"""The time from the middle of that baseline to the middle of the step."""
CROSSTALK = 0.3
"""A rigid model's error on one axis grows with this share of the acceleration on all three."""
KNOCK_S = 1.0
"""Arms that are knocked ring for less than this, so a briefer mode is not slosh."""


class ShiftingLoadDetector:
    """Watches one identified load. SHIFTED and SLOSHING latch, as neither undoes itself.

    `mass_kg` is None where there is no model. Without `accel_known`, a change in force may be the
    hand's own acceleration, so only a step in the moment alone is a shift.
    """

    def __init__(
        self, policy: MotionPolicy, mass_kg: float | None, gravity_mps2: float, accel_known: bool = True
    ) -> None:
        self._policy = policy
        self._modelled = mass_kg is not None
        self._mass = mass_kg or 0.0
        self._accel_known = accel_known
        weight = self._mass * gravity_mps2
        self._least_step = np.repeat([0.5 + 0.02 * weight, 0.05 + policy.min_shift_m * weight], 3)
        self._least_slosh_n = 0.1 + 0.002 * weight
        self._step_limit, self._sudden_limit = np.full((2, 6), np.inf)
        self._noise_n = np.zeros(3)
        # Each row of this averages 0.2 s, which takes the heel strikes out of a step.
        held = math.ceil(policy.step_s / PERIOD_S - 1e-9)
        self._smooth = np.mean([np.eye(held, held + 3, k) for k in range(4)], axis=0)
        self._rows = np.zeros((2 * max(WINDOW, held + 3 + SLIDE_INTERVALS + BASELINE_INTERVALS), 9))
        """For each interval, the residual's force and moment, then the acceleration."""
        self._end = self._count = self._judged = self._excited_count = self._rattle_count = (
            self._calm_count
        ) = 0
        self._t_s = 0.0
        self._modes: dict[int, tuple[float, Resonance]] = {}
        """For each axis that rings, the merit of its best fit so far, and that fit."""
        self.shifted = self._excited = self._proved_rigid = self.rattles = False
        self.invalid = ""
        self.ringing_spectrum: tuple[Vec2, ...] = ()
        """The spectrum of the window that measured a mode best."""
        self._measures = LoadMotion(verdict=MotionVerdict.UNKNOWN)

    def expect(self, sigma_static: Array, noise_n: Array) -> None:
        """Set the σ of the residual's slow part (six axes), and of one interval's force (three)."""
        self._step_limit = np.hypot(SIGMAS * sigma_static, self._least_step)
        self._noise_n = noise_n

    def expect_sudden(self, sigma: Array) -> None:
        """The σ of the slow part's change over `SUDDEN_S`. Errors that wander slowly mostly cancel in it."""
        self._sudden_limit = np.hypot(SIGMAS * sigma, self._least_step)

    def observe(self, t_s: float, residual: Array, accel_mps2: Array, excites: bool = True) -> bool:
        """Take the next interval. True if the verdict has been worked out again."""
        if self._end == len(self._rows):
            half = self._end // 2
            self._rows[:half] = self._rows[half:]
            self._end = half
        row = self._rows[self._end]
        row[:6] = residual
        row[6:] = accel_mps2
        self._end += 1
        self._count += 1
        self._excited_count = self._excited_count + 1 if excites else 0
        self._t_s = t_s
        if self._count % JUDGE_EVERY:
            return False
        self._judge()
        return True

    def interrupt(self, why: str) -> None:
        """The data is invalid, or has a gap. The verdict is UNKNOWN until a whole step could show again."""
        self.invalid = why
        self._count = 0
        self._excited_count = 0

    def pause(self) -> None:
        """The load is meant to touch something now. The verdict stands, and the windows start anew."""
        self._count = self._excited_count = 0

    def allow_slides(self) -> None:
        """Ignore steps in moment. The load is planned for at every corner already, so only its weight matters."""
        self._least_step[3:] = self._step_limit[3:] = self._sudden_limit[3:] = np.inf

    def motion(self) -> LoadMotion:
        """The verdict from the measurements alone, with no label and no history."""
        verdict, reason = self._verdict()
        return replace(self._measures, verdict=verdict, reason=reason)

    @property
    def excited(self) -> bool:
        """Whether the load has been shaken enough to show what it is."""
        return self._excited or self.shifted or bool(self._modes)

    def _verdict(self) -> tuple[MotionVerdict, str]:
        if self.invalid:
            return MotionVerdict.UNKNOWN, self.invalid
        if self.shifted:
            return MotionVerdict.SHIFTED, "The load's static wrench stepped, and stayed."
        if self._modes:
            return MotionVerdict.SLOSHING, f"The residual rings at {self._measures.slosh_peak_hz:.2f} Hz."
        if not self._modelled:
            return MotionVerdict.UNKNOWN, "There is no identified load to compare with."
        if self.rattles:
            return MotionVerdict.UNKNOWN, "The load rattles: its residual is large, and has no one frequency."
        if not self._proved_rigid:
            return MotionVerdict.UNKNOWN, "Too little excitation: still liquid looks rigid."
        return MotionVerdict.RIGID, "A rigid load explains the wrench, under excitation."

    def _latest(self, count: int) -> Array:
        return self._rows[self._end - min(count, self._count) : self._end]

    def _judge(self) -> None:
        if self._count < self._smooth.shape[1]:
            return
        self.invalid = ""
        self._judged += 1
        step = self._watch_step()
        recent = self._latest(ONE_SECOND)
        # A slow tilt is no excitation: liquid follows it, and looks rigid.
        trend = trend_basis(len(recent))
        swing = recent - trend.T @ (trend @ recent)
        # Differenced velocities put their noise at the highest frequencies; this takes it out.
        swing = 0.25 * (swing[:-2] + swing[2:]) + 0.5 * swing[1:-1]
        rms = np.sqrt((swing * swing).sum(axis=0) / len(swing))
        self._watch_rattle(rms[:3], rms[6:], recent[-1, 6:])
        if self._judged % 2 == 0:
            self._watch_slosh(rms[:3], rms[6:])
        force = math.hypot(*rms[:3].tolist())
        shown = self._measures.spectrum
        if self._judged % 10 == 0:
            shown = _spectrum(self._latest(WINDOW))
        modes = [mode for _, mode in self._modes.values()]
        strongest = max(modes, key=lambda mode: mode.force_n, default=None)
        self._measures = LoadMotion(
            verdict=MotionVerdict.UNKNOWN,
            residual_rms_n=force,
            slosh_peak_hz=strongest.frequency_hz if strongest else None,
            slosh_band_hz=_band(modes) if modes else None,
            # The band taken off the friction must not breathe with each beat.
            slosh_force_n=max(math.sqrt(2) * force, 0.97 * self._measures.slosh_force_n) if modes else 0.0,
            damping_ratio=strongest.damping_ratio if strongest else None,
            static_step_n=step[0],
            static_step_nm=step[1],
            spectrum=shown,
            t_start_ns=to_ns(self._t_s - min(self._count, WINDOW) * PERIOD_S),
            t_end_ns=to_ns(self._t_s),
        )

    def _watch_step(self) -> Vec2:
        """Set `shifted` if the residual has stayed beyond its limit for `step_s`. Returns its force and moment.

        The limit is tested twice: from zero, and more tightly from the level of a moment before.
        """
        if self.shifted:
            return self._measures.static_step_n, self._measures.static_step_nm
        levels = self._smooth @ self._latest(self._smooth.shape[1])[:, :6]
        # A liquid leans with a steady acceleration, which is not a shift.
        limit = self._step_limit + 2 * self._least_step if self._modes else self._step_limit
        low = levels.min(axis=0)
        high = levels.max(axis=0)
        beyond = (low > limit) | (high < -limit)
        if not self._modes and self._excited_count >= (
            span := self._smooth.shape[1] + SLIDE_INTERVALS + BASELINE_INTERVALS
        ):
            before = self._latest(span)[:BASELINE_INTERVALS, :6].mean(axis=0)
            beyond |= np.maximum(low - before, before - high) > self._sudden_limit
        if beyond.any() and self._excited_count >= len(levels):
            unpushed = (np.maximum(-low, high) < limit)[:3].all()
            self.shifted = bool(self._accel_known or unpushed)
        middle = ((low + high) / 2).tolist()
        return math.hypot(*middle[:3]), math.hypot(*middle[3:])

    def _watch_rattle(self, force_n: Array, accel_mps2: Array, up: Array) -> None:
        """Compare the residual's RMS with noise plus a share of m·a: all that a rigid load's error can explain."""
        shaking = math.hypot(*accel_mps2.tolist())
        upright = up * up > 0.5 * (up @ up)
        # Each heel strike bounces even a rigid load on the palms' pads, too fast for the intervals to follow.
        tolerance = self._policy.rigid_tolerance * (1 + 3 * upright)
        inertial = tolerance * self._mass * (accel_mps2 + CROSSTALK * shaking)
        if (force_n > 2 * self._noise_n + inertial).any():
            self.rattles = True
            self._proved_rigid = False
            self._rattle_count += 1
            self._calm_count = 0
            # One knock stays in the window for a second, and says nothing of the load.
            self._excited |= (
                self._rattle_count > 2 * ONE_SECOND // JUDGE_EVERY and self._excited_count >= ONE_SECOND
            )
            return
        self._rattle_count = 0
        sideways = math.sqrt(max(shaking**2 - float(accel_mps2**2 @ up**2) / max(float(up @ up), 1e-9), 0.0))
        # It takes a smaller residual to earn RIGID than to keep it: a slosh starts small.
        calm = (force_n < 1.3 * self._noise_n + inertial / 2) | upright
        shaken = self._excited_count >= ONE_SECOND and sideways >= self._policy.excitation_mps2
        self._calm_count = self._calm_count + 1 if shaken and calm.all() else 0
        if self._calm_count >= CALM_JUDGEMENTS:
            self._excited = self._proved_rigid = True
            self.rattles = False

    def _watch_slosh(self, force_n: Array, accel_mps2: Array) -> None:
        """Fit a mode on each axis that is not quiet. The short window sees one sooner, the long one better."""
        window = self._latest(SHORT_WINDOW if self._judged % 4 else WINDOW)
        quiet = np.maximum(self._least_slosh_n / 2, self._noise_n if self._modelled else self._noise_n / 2)
        quiet += self._policy.rigid_tolerance / 2 * self._mass * accel_mps2
        for axis in np.flatnonzero(force_n > quiet).tolist():
            force = window[:, axis].copy()
            accel = window[:, 6 + axis].copy()
            mode = find_resonance(force, accel, PERIOD_S, self._policy.slosh_cycles)
            if mode is None or mode.ringing < RINGING or mode.lasts_s < KNOCK_S:
                continue
            if mode.explained < (EXPLAINED if self._modelled else EXPLAINED_UNMODELLED):
                continue
            # On a line of the gait, a rigid model's error gives a fraction of m·u. A resonance gives more.
            driven = self._mass * mode.accel_mps2
            shaken = self._mass * math.hypot(*amplitudes(window[:, 6:], mode.frequency_hz, PERIOD_S))
            rigid_n = 3 * self._policy.rigid_tolerance * max(driven, CROSSTALK * shaken)
            if mode.force_n < max(self._least_slosh_n, rigid_n):
                continue
            # Prefer a long window, a close fit, and a frequency at which the gait is not driving the load.
            merit = len(window) / (1.01 - mode.explained) * (0.01 if driven > 0.2 * mode.force_n else 1.0)
            if merit > self._modes.get(axis, (0.0,))[0]:
                self._modes[axis] = (merit, mode)
                self.ringing_spectrum = _spectrum(window)


def _spectrum(rows: Array) -> tuple[Vec2, ...]:
    return tuple(zip(SPECTRUM_HZ.round(2).tolist(), spectrum(rows[:, :3], PERIOD_S).tolist(), strict=True))


def _band(modes: list[Resonance]) -> Vec2:
    """The frequencies that the modes span.

    A box has one peak along its length and another across it. Faint echoes on other axes are left out.
    """
    loudest = max(mode.force_n for mode in modes)
    peaks = [
        (mode.frequency_hz, max(PEAK_TOLERANCE * mode.frequency_hz, mode.resolution_hz))
        for mode in modes
        if mode.force_n > 0.2 * loudest
    ]
    return round(min(hz - off for hz, off in peaks), 3), round(max(hz + off for hz, off in peaks), 3)
