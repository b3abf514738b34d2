"""How much worse the depth camera is now than indoors, from its own data alone.

A stereo camera's error is σ_z = m·z²/K, with K its stereo constant, so the error of 1/z is m/K at any range.
"""

import math
from collections import deque
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import DepthSample
from surefoot.core.numerics.compiled import kernel
from surefoot.core.policy.terrain import DepthPolicy
from surefoot.core.records.terrain import DepthDegradation
from surefoot.core.robot.sensors import DepthCamera
from surefoot.core.units import NS_PER_S, Array

BLIND = 100.0
"""The largest multiplier."""
LAG = 3
"""Pixels this far apart are compared, since stereo matching gives neighbours the same error."""
FEWEST_PAIRS = 20
FEWEST_RESIDUALS = 3
POOLING = 0.35
"""The weight of each image in the running noise level."""
SUDDEN = 1.4
"""An image this much noisier than the running level replaces it."""


def foothold_range(foothold_sigma_m: float, stereo_constant_m: float, multiplier: float) -> float:
    """r_max = √(σ_z·K/m): how far off the ground is still measured to within σ_z, well enough to step on."""
    return math.sqrt(foothold_sigma_m * stereo_constant_m / max(multiplier, 1.0))


def multiplier_for_range(foothold_sigma_m: float, stereo_constant_m: float, r_max_m: float) -> float:
    """m = σ_z·K/r_max², the inverse of `foothold_range`."""
    return foothold_sigma_m * stereo_constant_m / r_max_m**2


class WeatherDepthDegrader:
    """Estimates the noise multiplier m as the worst of four signals. It worsens at once, and recovers slowly."""

    def __init__(self, camera: DepthCamera, policy: DepthPolicy) -> None:
        self.multiplier = 1.0
        self._camera = camera
        self._policy = policy
        self._previous = np.zeros((camera.rows, camera.columns))
        self._scratch = np.zeros(camera.rows * camera.columns)
        self._last_ns: int | None = None
        self._noise = 0.0
        self._residuals: deque[tuple[int, float, float]] = deque(maxlen=policy.residual_steps)

    def touched(self, t_ns: int, residual_m: float, sigma_foot_m: float, depth_m: float) -> None:
        """Compare a foot's height for the ground with the camera's, which saw it at `depth_m`.

        The caller has taken measured canopy and sinkage out of the residual. Whatever the foot's own
        error could explain, at 2σ, is not held against the camera.
        """
        excess = math.sqrt(max(0.0, residual_m**2 - (2 * sigma_foot_m) ** 2))
        if math.isfinite(residual_m + sigma_foot_m) and depth_m > 0:
            self._residuals.append((t_ns, residual_m, excess * self._camera.stereo_constant_m / depth_m**2))

    def observe(self, t_ns: int, sample: DepthSample, near: NDArray[np.bool_]) -> DepthDegradation:
        """Update the multiplier from one image. `near` marks the pixels that look at the ground by the feet."""
        camera = self._camera
        policy = self._policy
        farthest = 1.2 * foothold_range(policy.foothold_sigma_m, camera.stereo_constant_m, 1.0)
        valid, spread, flicker = _image_signals(sample.depth_m, near, farthest, self._previous, self._scratch)
        # Each difference holds four readings; those of the first image hold two.
        noise = min(BLIND, spread * camera.stereo_constant_m / (math.sqrt(2) if self._last_ns is None else 2))
        if noise > SUDDEN * self._noise:
            # Half of each difference came from the quieter image before.
            self._noise = math.sqrt(2 * noise**2 - self._noise**2) if self._noise else noise
        elif spread >= 0:
            self._noise += POOLING * (noise - self._noise)
        while self._residuals and t_ns - self._residuals[0][0] > policy.residual_lifetime_s * NS_PER_S:
            self._residuals.popleft()
        settled = len(self._residuals) >= min(FEWEST_RESIDUALS, policy.residual_steps)
        signals = {
            # Fewer returns to a cell raise its σ by the square root.
            "valid_fraction": 1 / math.sqrt(valid) if valid > 0 else BLIND,
            "contact_residual": median(entry[2] for entry in self._residuals) if settled else 1.0,
            "speckle": self._noise * (1 + flicker) if spread >= 0 else max(self._noise, self.multiplier),
            # The error of a stereo match goes inversely with the texture's contrast.
            "lens_contrast": 1 / sample.contrast if 0 < sample.contrast < math.inf else BLIND,
        }
        cause = max(policy.multiplier_from, key=signals.__getitem__)
        found = min(BLIND, max(1.0, signals[cause]))
        elapsed_s = 0.0 if self._last_ns is None else (sample.t_ns - self._last_ns) / NS_PER_S
        kept = math.exp(-min(max(elapsed_s, 0.0), 2 / camera.rate_hz) / policy.recovery_s)
        # The multiplier falls back geometrically, with time constant `recovery_s`.
        self.multiplier = max(found, found ** (1 - kept) * self.multiplier**kept)
        self._last_ns = sample.t_ns
        squares = [entry[1] ** 2 for entry in self._residuals]
        return DepthDegradation(
            t_ns=t_ns,
            sensor_id="depth",
            valid_fraction=valid,
            contact_residual_rms_m=math.sqrt(sum(squares) / len(squares)) if squares else math.nan,
            speckle_fraction=flicker,
            contrast=float(sample.contrast),
            multiplier_m=self.multiplier,
            r_max_m=foothold_range(policy.foothold_sigma_m, camera.stereo_constant_m, self.multiplier),
            cause=cause,
            sample_ns=sample.t_ns,
        )

    def snapshot(self) -> dict[str, Any]:
        return {"multiplier": self.multiplier}

    def restore(self, saved: dict[str, Any]) -> None:
        self.multiplier = min(BLIND, max(1.0, float(saved["multiplier"])))


@kernel
def _image_signals(
    depth: NDArray[np.float32], near: NDArray[np.bool_], farthest: float, previous: Array, scratch: Array
) -> tuple[float, float, float]:
    """The valid fraction, the σ of the frame-to-frame change in 1/z, and the share of pixels that flicker.

    Over a plane, 1/z is linear in the pixel, so the camera's motion adds only a constant to the difference
    of that change between two pixels of a row. The σ is −1 where too few pixels are valid.
    """
    rows, columns = depth.shape
    wanted = returned = count = 0
    for row in range(rows):
        for column in range(columns):
            z = depth[row, column]
            inverse = 1.0 / z if 0 < z < farthest else math.nan
            if near[row, column]:
                wanted += 1
                returned += 0 < z < math.inf
            previous[row, column] = inverse - previous[row, column]
            if column >= LAG:
                scratch[count] = previous[row, column] - previous[row, column - LAG]
                count += math.isfinite(scratch[count])
        for column in range(columns):
            z = depth[row, column]
            previous[row, column] = 1.0 / z if 0 < z < farthest else math.nan
    valid = returned / max(wanted, 1)
    if count < FEWEST_PAIRS:
        return valid, -1.0, 0.0
    centre = 0.0
    gate = math.inf
    sigma = 0.0
    inside = count
    # Sigma clipping: σ = √(π/2) times the mean absolute deviation of the pairs inside the gate.
    for _ in range(6):
        total = deviation = 0.0
        inside = 0
        for k in range(count):
            if abs(scratch[k] - centre) <= gate:
                total += scratch[k]
                deviation += abs(scratch[k] - centre)
                inside += 1
        centre = total / max(inside, 1)
        sigma = math.sqrt(math.pi / 2) * deviation / max(inside, 1)
        gate = 3.5 * sigma + 1e-9
    # A pair holds four readings, and is an outlier if any one of them is.
    return valid, sigma, 1.0 - (inside / count) ** 0.25
