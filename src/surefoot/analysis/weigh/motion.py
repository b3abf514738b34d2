"""Running the ShiftingLoadDetector over a recording."""

from dataclasses import replace

from surefoot.analysis.weigh.baseline import Baseline
from surefoot.analysis.weigh.track_readings import Recording
from surefoot.core.policy.payload import MotionPolicy
from surefoot.core.records.payload import LoadMotion, MotionVerdict
from surefoot.guard.payload.motion.residual import expected_residual
from surefoot.guard.payload.motion.shifting_load_detector import ONE_SECOND, ShiftingLoadDetector
from surefoot.guard.payload.weighing.load_fit import fit_load, to_wrench, unknown_columns
from surefoot.guard.payload.weighing.poses import pieces
from surefoot.guard.payload.weighing.readings import Readings

SLAB = 50 * ONE_SECOND


def recorded_motion(
    recording: Recording,
    baseline: Baseline,
    poses: Readings | None,
    policy: MotionPolicy,
    gravity_mps2: float,
) -> LoadMotion:
    """`poses` are those that identified the load. Without them the log is compared with its own start."""
    blocks, channels = recording.readings, baseline.channels
    if not recording.continuous:
        return LoadMotion(verdict=MotionVerdict.UNKNOWN, reason="Still poses give no excitation.")
    start, shared = baseline.subtract(poses or pieces(blocks[:ONE_SECOND], 5))
    fit = fit_load(start, channels, shared)
    mass = max(float(fit.parameters[0]), 0.0) if poses else None
    detector = ShiftingLoadDetector(policy, mass, gravity_mps2, recording.accel_known)
    worst, end_s = None, blocks.span_s[0, 0]
    for first in range(0, len(blocks), SLAB):
        part, shared = baseline.subtract(blocks[first : first + SLAB])
        maps, design = to_wrench(part, channels), unknown_columns(part, shared)
        residual = (maps @ (part.value - design @ fit.unknowns)[:, :, None])[:, :, 0]
        static, noise = expected_residual(part, channels, maps, design @ fit.root)
        for row, (from_s, to_s) in enumerate(part.span_s.tolist()):
            if abs(from_s - end_s) > 1e-4:
                detector.interrupt("The log ends too soon after a gap.")
            end_s = to_s
            detector.expect(static[max(row - ONE_SECOND // 2, 0) : row + 1].max(axis=0), noise[row])
            if detector.observe(to_s, residual[row], -part.pull_mps2[row]) and detector.rattles:
                worst = worst or detector.motion()
    motion = detector.motion()
    # A load that rattled once is not rigid, however quietly the log ends.
    if motion.verdict is MotionVerdict.RIGID and worst:
        return worst
    if motion.verdict is MotionVerdict.SLOSHING:
        return replace(motion, spectrum=detector.ringing_spectrum)
    return motion
