"""Weighing a recording: choosing its poses and its baseline, and explaining a refusal."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from surefoot.analysis.weigh.baseline import Baseline, from_empty
from surefoot.analysis.weigh.conventions import diagnose
from surefoot.analysis.weigh.gauges import beyond_range, clipped, stuck
from surefoot.analysis.weigh.motion import recorded_motion
from surefoot.analysis.weigh.scatter import odd_pose, rescaled
from surefoot.analysis.weigh.track_readings import Recording, track_recording
from surefoot.analysis.weigh.wrist_track import WristTrack
from surefoot.core.policy.payload import PayloadPolicy
from surefoot.core.records.payload import (
    IdentityVerdict,
    LoadMotion,
    MotionVerdict,
    PayloadIdentity,
    WeighingSource,
)
from surefoot.core.robot.sensors import ForceTorque
from surefoot.core.units import Vec3
from surefoot.guard.payload.weighing.inertia_identifier import PayloadInertiaIdentifier, Weighing, refused
from surefoot.guard.payload.weighing.poses import pieces, still_poses, tilt_groups
from surefoot.guard.payload.weighing.readings import Readings
from surefoot.guard.payload.weighing.sources import described_tare, hand_prior

if TYPE_CHECKING:
    from surefoot.guard.payload.weighing.arm_model import ArmModel

IDENTIFIED, INCONSISTENT, UNKNOWN = IdentityVerdict
PIECE = 5
"""Intervals to a piece of a moving log: a quarter of a second, over which vibration averages out."""
FITS_ITS_OWN_BIAS_KG = 0.05
EXACT = 1e-3
"""A table whose every χ² is this small was computed, and may repeat a value without being clipped."""


@dataclass(frozen=True, slots=True)
class Found:
    identity: PayloadIdentity
    baseline: Baseline
    poses: Readings
    """As they were recorded."""
    weighing: Weighing


class RecordedWeighing:
    def __init__(self, policy: PayloadPolicy, gravity_mps2: float, bbox_m: Vec3 | None = None) -> None:
        self._policy = policy
        self._gravity = gravity_mps2
        self._identifier = PayloadInertiaIdentifier(policy.identify, gravity_mps2, bbox_m)

    def weigh_wrists(
        self, track: WristTrack, empty: WristTrack | None = None, sensor: ForceTorque | None = None
    ) -> tuple[PayloadIdentity, LoadMotion]:
        recording = track_recording(track, self._gravity, sensor)
        baseline = self.baseline(recording, track_recording(empty, self._gravity, sensor) if empty else None)
        found = self.identify(recording, baseline, WeighingSource.WRIST_FT)
        identity, motion = self.watch(recording, found)
        if not track.oriented:
            identity = refused(identity, UNKNOWN, "The log has no orientation, so it cannot give a mass.")
        elif fault := self._gauge_fault(track, found, sensor) or (empty and clipped(empty, 10)):
            identity = refused(identity, UNKNOWN, fault)
            motion = LoadMotion(verdict=MotionVerdict.UNKNOWN, reason="A gauge is saturated or stuck.")
        elif identity.verdict is INCONSISTENT or identity.mass_kg < 3 * identity.sigma_mass:
            identity = self._explained(identity, track, empty is not None, sensor)
        return replace(identity, com_frame="sensor" if track.wrench.shape[1] == 1 else "grasp"), motion

    def weigh_body(
        self, arms: "ArmModel", loaded: list[Recording], empty: list[Recording] | None
    ) -> tuple[PayloadIdentity, LoadMotion]:
        """One recording for each source. Without an empty log, the model stands in for the tare."""
        found = []
        for index, (source, recording) in enumerate(zip(arms.sources, loaded, strict=True)):
            channels, start_s = recording.channels, float(recording.readings.span_s[0, 0])
            if empty:
                blocks = empty[index].readings
                poses = still_poses(blocks, self._gravity, self._policy.identify) or pieces(blocks, PIECE)
                baseline = from_empty(poses, channels, start_s, hand_prior(arms.hand_mass_kg))
            else:
                tare = described_tare(arms.body.robot, source, len(channels.floor), arms.hand_mass_kg)
                baseline = Baseline(channels, start_s, tare)
            steady = replace(baseline, warming=0.0) if source is WeighingSource.JOINT_TORQUE else baseline
            found.append(self.identify(recording, steady, source))
        identity, motion = self.watch(loaded[0], found[0])
        if len(found) == 2:
            identity = self._identifier.cross_check(identity, found[0].weighing, found[1].weighing)
        if identity.verdict is IDENTIFIED and not empty:
            identity = replace(
                identity, reason=f"{identity.reason} Without --empty, errors in the model count."
            )
        elif identity.verdict is INCONSISTENT:
            identity = replace(identity, reason=f"{identity.reason} The log must hold the load throughout.")
        return identity, motion

    def baseline(self, recording: Recording, empty: Recording | None) -> Baseline:
        start_s = float(recording.readings.span_s[0, 0])
        if empty is None:
            return Baseline(recording.channels, start_s)
        poses = pieces(empty.readings, PIECE) if empty.continuous else empty.readings
        return from_empty(poses, recording.channels, start_s)

    def identify(self, recording: Recording, baseline: Baseline, source: WeighingSource) -> Found:
        """From the still poses if they settle it, and otherwise from the whole motion."""
        blocks, policy = recording.readings, self._policy.identify
        if not recording.continuous:
            return self._with_best_bias(recording, blocks, baseline, source)
        if stills := still_poses(blocks, self._gravity, policy):
            found = self._with_best_bias(recording, stills, baseline, source)
            if found.identity.verdict is not UNKNOWN:
                return found
        whole = self._with_best_bias(recording, pieces(blocks, PIECE), baseline, source)
        level = tilt_groups(blocks.down, policy.distinct_pose_deg).max() == 0
        # Where the hand's own acceleration is not logged, it explains a misfit as well as anything.
        pushed = level and not recording.accel_known and whole.identity.verdict is INCONSISTENT
        return found if stills and pushed else whole

    def watch(self, recording: Recording, found: Found) -> tuple[PayloadIdentity, LoadMotion]:
        identity = found.identity
        poses = found.poses if identity.verdict is IDENTIFIED else None
        motion = recorded_motion(recording, found.baseline, poses, self._policy.motion, self._gravity)
        if poses and motion.verdict is MotionVerdict.SHIFTED:
            identity = refused(identity, INCONSISTENT, "The load shifted outside the poses. Weigh it again.")
        return identity, motion

    def _with_best_bias(
        self, recording: Recording, poses: Readings, baseline: Baseline, source: WeighingSource
    ) -> Found:
        """Trust the empty log's bias only where these poses cannot give their own, and do not refute it."""
        found = self._judge(recording, poses, baseline, source)
        if baseline.tare and source is WeighingSource.WRIST_FT:
            again = self._judge(recording, poses, replace(baseline, age_s=math.inf), source)
            better = (
                found.identity.verdict is INCONSISTENT or again.identity.sigma_mass < FITS_ITS_OWN_BIAS_KG
            )
            if better and again.identity.verdict is IDENTIFIED:
                return again
        return found

    def _judge(
        self, recording: Recording, poses: Readings, baseline: Baseline, source: WeighingSource
    ) -> Found:
        tared = baseline.tare is not None and baseline.age_s < math.inf
        weighing = Weighing(source, *baseline.subtract(poses), baseline.channels, tared)
        odd = None if recording.continuous else odd_pose(weighing)
        if not recording.described:
            baseline = replace(baseline, channels=rescaled(weighing, recording.continuous))
        excited = recording.continuous and recording.readings.turn_radps.max() > 0.3
        motion = (
            baseline.subtract(recording.readings[recording.readings.turn_radps > 0.1]) if excited else None
        )
        weighing = replace(weighing, channels=baseline.channels, motion=motion)
        identity = self._identifier.identify(weighing)
        if odd is not None and identity.verdict is not INCONSISTENT:
            reason = (
                f"Pose {odd + 1} misses by far more than the others. Something touched the load; drop it."
            )
            identity = refused(identity, INCONSISTENT, reason)
        return Found(identity, baseline, poses, weighing)

    def _gauge_fault(self, track: WristTrack, found: Found, sensor: ForceTorque | None) -> str | None:
        if sensor and (fault := beyond_range(track, sensor)):
            return fault
        if len(track.wrench) > 3 and not track.wrench.any():
            return "Every channel is zero throughout, so the sensor is absent. Check it and the map."
        fit = self._identifier.fit(found.weighing)
        refuted = found.identity.verdict is INCONSISTENT
        rough = np.median(np.abs(np.diff(track.wrench, 3, axis=0))) > 0 if len(track.wrench) > 50 else True
        if not refuted and (fit.misfit.max() < EXACT or not rough):
            return None
        if fault := clipped(track, 2 if refuted else 4):
            return fault
        if 0 < len(names := stuck(track)) < len(track.names) and len(track.wrench) > 3:
            return (
                f"A constant channel is absent, not zero: {', '.join(names)}. Check the sensor and the map."
            )
        return None

    def _explained(
        self, identity: PayloadIdentity, track: WristTrack, tared: bool, sensor: ForceTorque | None
    ) -> PayloadIdentity:
        def fits(other: WristTrack) -> bool:
            recording = track_recording(other, self._gravity, sensor)
            found = self.identify(recording, self.baseline(recording, None), identity.source).identity
            return found.verdict is IDENTIFIED and found.mass_kg > 10 * found.sigma_mass

        # If the log is sound by itself, the fault is in the empty one.
        if not (tared and fits(track)) and (finding := diagnose(track, fits)):
            return refused(identity, INCONSISTENT, finding)
        steady_n = float(np.linalg.norm(track.wrench[:, :, :3].mean(axis=0), axis=1).max())
        if identity.verdict is IDENTIFIED and not tared and steady_n > 3.0:
            reason = (
                f"The force of {steady_n:.1f} N does not turn with the sensor. Either nothing is held and it "
                "is bias, or the wrench is in the base frame or has had gravity removed. Add --empty to tell."
            )
            return refused(identity, UNKNOWN, reason)
        return identity
