"""The LiDAR receiver's figures, from the photon model."""

import time

import numpy as np

from surefoot.core.robot.lidar import Receiver
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.devices.lidar.accuracy import GREY, accuracy, first_design
from surefoot.sim.devices.lidar.fitting import fit_fast_model
from surefoot.sim.devices.lidar.monte_carlo import histograms, measure
from surefoot.sim.devices.lidar.ranging import range_histograms

SEED = 905
RECEIVER = Receiver()
# The error is worst at the ends. Near, it also depends on where in a bin the echo falls.
RANGES_M = (2.5, 2.575, 2.65, 2.725, 2.8, 3.5, 5.0, 10.0, 15.0, 19.85, 20.0)
LUX = (0, 1000, 10_000, 30_000)
COMPARED = (
    *((2.5, 0.9, 0), (2.65, 0.9, 10_000), (2.8, 0.5, 1000), (3.2, 0.5, 0), (3.6, 0.9, 300), (5.0, 0.1, 0)),
    *((7.3, 0.5, 100_000), (10.0, 0.5, 1000), (14.0, 0.3, 30_000), (17.0, 0.02, 0), (20.0, 0.1, 1000)),
    *((20.0, 0.9, 10_000), (20.0, 0.5, 30_000), (20.0, 0.01, 10_000), (20.0, 0.003, 0)),
)


def main() -> None:
    for index, part in enumerate(
        (_envelope, _first_design, _proximity, _outliers, _wider_pulse, _fast_model)
    ):
        part(np.random.default_rng([SEED, index]))


def _envelope(random: np.random.Generator) -> None:
    print("Worst RMS error over 2.5–20 m in mm, and the least share ranged (target: under 10 mm)")
    print("reflectivity" + "".join(f"{lux:>14,} lux" for lux in LUX))
    for reflectivity in (0.02, 0.05, 0.1, 0.5, 0.9, 1.0):
        row = f"{reflectivity:12.0%}"
        for lux in LUX:
            frames = [1000 if range_m < 3.0 and reflectivity >= GREY else 300 for range_m in RANGES_M]
            points = [
                accuracy(RECEIVER, range_m, reflectivity, lux, count, random)
                for range_m, count in zip(RANGES_M, frames, strict=True)
            ]
            worst = max(point.rms_m or 0.0 for point in points)
            row += f"{worst * 1e3:10.1f} {min(point.ranged_share for point in points):7.1%}"
        print(row, flush=True)


def _first_design(random: np.random.Generator) -> None:
    first = first_design()
    for width_s in (first.pulse_width_s, 6.7e-9):
        receiver = first.model_copy(update={"pulse_width_s": width_s})
        point = accuracy(receiver, 20.0, GREY, 0.0, 300, random)
        print(
            f"First design, {first.pulse_energy_j * 1e6:.1f} µJ in {width_s * 1e9:g} ns: bias "
            f"{point.uncorrected_bias_m:+.2f} m, {point.proximity_share:.0%} saturated (stated: −1 m)"
        )


def _proximity(random: np.random.Generator, frames: int = 20_000) -> None:
    range_m, reflectivity = random.uniform(0.02, 2.0, frames), 10 ** random.uniform(-2.0, 0.0, frames)
    scan = measure(RECEIVER, range_m, reflectivity, 10 ** random.uniform(0.0, 5.0, frames), random).scan
    counts = {reading.name: int((scan.reading == reading).sum()) for reading in Reading}
    print(f"Inside 2 m, 1–100% reflective, up to 100,000 lux: {counts} (target: no RANGE)")


def _outliers(random: np.random.Generator, frames: int = 20_000) -> None:
    range_m, reflectivity = random.uniform(2.0, 25.0, frames), 10 ** random.uniform(-3.0, 0.0, frames)
    scan = measure(RECEIVER, range_m, reflectivity, 10 ** random.uniform(0.0, 5.0, frames), random).scan
    sigmas = (np.abs(scan.range_m - range_m) / scan.sigma_m)[scan.reading == Reading.RANGE]
    print(
        f"2–25 m, 0.1–100% reflective, up to 100,000 lux: of {len(sigmas):,} ranges "
        f"{np.mean(sigmas < 3):.2%} within 3σ (Gaussian: 99.73%), the worst at {sigmas.max():.1f}σ"
    )


def _wider_pulse(random: np.random.Generator) -> None:
    wider = Receiver(pulse_width_s=1.05 * RECEIVER.pulse_width_s)
    for range_m in (2.5, 10.0):
        scan = range_histograms(RECEIVER, *histograms(wider, np.full(1000, range_m), 0.9, 0.0, random)).scan
        bias_mm = 1e3 * np.nanmean(scan.range_m - range_m)
        print(f"Pulse 5% wider than declared, {range_m} m: bias {bias_mm:+.1f} mm")


def _fast_model(random: np.random.Generator) -> None:
    started = time.process_time()
    model = fit_fast_model(RECEIVER)
    print(f"Fast model: fitted in {time.process_time() - started:.1f} s. Monte Carlo, then fast, in mm:")
    worst = 0.0
    for range_m, reflectivity, lux in COMPARED:
        ranges_m, surfaces = np.full(200_000, range_m), np.full(200_000, reflectivity)
        fast = 1e3 * (model.scan(ranges_m, surfaces, lux, random).range_m - range_m)
        # Enough frames to know the Monte Carlo's own bias to a quarter of a millimetre.
        frames = max(int((np.nanstd(fast) / 0.25) ** 2), 3000)
        slow = 1e3 * (measure(RECEIVER, ranges_m[:frames], reflectivity, lux, random).scan.range_m - range_m)
        pairs = [(moment(slow), moment(fast)) for moment in (np.nanmean, np.nanstd)]
        worst = max(worst, *(abs(a - b) / max(0.1 * abs(a), 1.0) for a, b in pairs))
        print(
            f"  {range_m:5.2f} m {reflectivity:6.1%} {lux:7,} lux: "
            f"bias {pairs[0][0]:+.2f} {pairs[0][1]:+.2f}, spread {pairs[1][0]:.2f} {pairs[1][1]:.2f}",
            flush=True,
        )
    print(f"  worst gap: {worst:.2f} of the allowance of 10% or 1 mm (target: under 1)")

    ranges_m, surfaces = np.linspace(1.0, 22.0, RECEIVER.beams), np.full(RECEIVER.beams, GREY)
    started = time.process_time()
    for _ in range(5000):
        model.scan(ranges_m, surfaces, 1000.0, random)
    print(f"  a frame: {(time.process_time() - started) / 5:.3f} ms (target: 0.2)")
