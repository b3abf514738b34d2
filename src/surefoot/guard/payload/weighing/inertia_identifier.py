"""What is held, with its σ, or the reason that it cannot be said."""

import math
from dataclasses import dataclass, replace

import numpy as np

from surefoot.core.policy.payload import IdentifyPolicy
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity, WeighedPose, WeighingSource
from surefoot.core.units import SIGMAS, Array, Vec3, to_ns
from surefoot.guard.payload.weighing.centre_of_mass import (
    as_axis,
    as_vector,
    axis_name,
    centre_of_mass,
    next_pose,
)
from surefoot.guard.payload.weighing.inertia import bounding_inertia, excited_inertia
from surefoot.guard.payload.weighing.load_fit import LoadFit, fit_load, own_covariance, to_wrench
from surefoot.guard.payload.weighing.poses import TRIMMED_S, pose_repeats, tilt_groups
from surefoot.guard.payload.weighing.readings import Channels, Readings

FORCE_FLOOR_N = 0.1
"""The least σ of a weight. Real sensors miss by about this much, however many poses are taken."""
REACH_M = 1.0
"""With no container, a centre of mass farther off than this is a fault in the data."""
MOST_POSES_LISTED = 200


@dataclass(frozen=True, slots=True)
class Weighing:
    """One source's evidence: its poses, less any tare, and the errors that they share."""

    source: WeighingSource
    poses: Readings
    shared: Array
    channels: Channels
    tared: bool
    motion: tuple[Readings, Array] | None = None
    """Short intervals of the same weighing, moves included, and their shared errors."""


class PayloadInertiaIdentifier:
    """Fits a rigid load to the poses, and refuses a fit that is inconsistent or leaves too much unseen.

    `bbox_m` is the largest container that the load can be in, if that is known.
    """

    def __init__(self, policy: IdentifyPolicy, gravity_mps2: float, bbox_m: Vec3 | None = None) -> None:
        self._policy = policy
        self._gravity = gravity_mps2
        self._bbox = bbox_m
        self._fitted: tuple[Weighing, LoadFit] | None = None
        """The last weighing that was judged, whose fit is asked for again."""

    def cross_check(self, identity: PayloadIdentity, weighing: Weighing, second: Weighing) -> PayloadIdentity:
        """Refuse an identified load if the two sources differ by over 3σ in its mass or its first moment.

        The `second` is the poorer source, and is not averaged in.
        """
        identity = replace(identity, source=WeighingSource.BOTH)
        if identity.verdict is not IdentityVerdict.IDENTIFIED:
            return identity
        first_fit = self.fit(weighing)
        second_fit = self.fit(second)
        gap = (first_fit.parameters - second_fit.parameters)[:4]
        variance = np.diag(first_fit.covariance + second_fit.covariance)[:4]
        if (gap**2 <= SIGMAS**2 * variance).all():
            return identity
        what = "mass" if gap[0] ** 2 > SIGMAS**2 * variance[0] else "centre of mass"
        reason = (
            f"The wrists ({first_fit.parameters[0]:.2f} kg) and the joint torques ({second_fit.parameters[0]:.2f} kg) "
            f"disagree on the {what}. Check both sensors, and that nothing touches the arms."
        )
        return refused(identity, IdentityVerdict.UNKNOWN, reason)

    def fit(self, weighing: Weighing) -> LoadFit:
        """The estimate of the load. Readings that share a tilt share their errors, so together they count once."""
        if self._fitted and self._fitted[0] is weighing:
            return self._fitted[1]
        repeats = pose_repeats(weighing.poses, self._policy.distinct_pose_deg)
        return fit_load(weighing.poses, weighing.channels, weighing.shared, repeats)

    def identify(self, weighing: Weighing) -> PayloadIdentity:
        """The first check that fails gives the verdict.

        In order: a rigid load explains the poses; its mass is resolved; its mass is not negative; its centre lies
        in the container; and the poses would have shown a shift.
        """
        poses = weighing.poses
        policy = self._policy
        # The test of consistency counts every reading, so that a change within one pose shows.
        consistency = fit_load(poses, weighing.channels, weighing.shared)
        fit = self.fit(weighing)
        self._fitted = (weighing, fit)
        mass = float(fit.parameters[0])
        floor = math.hypot(FORCE_FLOOR_N / self._gravity, weighing.channels.gain_error * mass)
        sigma = math.sqrt(fit.covariance[0, 0] + floor**2)
        unknown = PayloadIdentity(
            verdict=IdentityVerdict.UNKNOWN,
            reason="",
            source=weighing.source,
            bbox_m=self._bbox,
            poses=_listed_poses(weighing, consistency),
            t_start_ns=to_ns(poses.span_s[0, 0]),
            t_end_ns=to_ns(poses.span_s[-1, 1]),
        )
        if not consistency.explained:
            reason = (
                f"No rigid load explains these poses; pose {consistency.misfit.argmax() + 1} of {len(poses)} fits "
                "worst. The load moved, or something touched it. Hold it clear and weigh again."
            )
            return refused(unknown, IdentityVerdict.INCONSISTENT, reason)
        turn = next_pose(poses.down, policy.pose_b_rotation_deg)
        advice = f"Next, turn {turn.angle_deg:g}° about {axis_name(turn.axis)}."
        if not sigma <= max(policy.max_sigma_mass_kg, 2 * floor):
            cause = "The sensors cannot resolve the mass in these poses."
            if not weighing.tared:
                cause = "The poses are too alike to tell the weight from the sensor's bias."
            return replace(unknown, reason=f"{cause} {advice}", next_pose=turn)
        # Beyond 4σ, so that an empty hand is not refused for its noise.
        if mass < -4 * sigma:
            reason = f"The load pulls upward ({mass:.2f} kg): the sign is flipped, or the tare held a load."
            return refused(unknown, IdentityVerdict.INCONSISTENT, reason)
        centre = centre_of_mass(fit.parameters, fit.covariance, self._bbox)
        sigma_com = np.sqrt(np.diag(centre.covariance))
        if (np.abs(centre.position_m) - SIGMAS * sigma_com > (self._bbox or REACH_M)).any():
            reason = (
                f"The centre of mass lies {np.linalg.norm(centre.position_m):.2f} m away, outside any "
                "container. Check the moment's unit and origin, and that the load rests on nothing."
            )
            return refused(unknown, IdentityVerdict.INCONSISTENT, reason)
        unseen = as_axis(centre.unseen[-1]) if len(centre.unseen) else None
        identity = replace(unknown, mass_kg=max(mass, 0.0), sigma_mass=sigma, unseen_axis=unseen)
        if self._bbox or not unseen:
            x, y, z = map(as_vector, centre.covariance)
            position = as_vector(centre.position_m)
            spread = as_vector(sigma_com)
            identity = replace(identity, com_m=position, sigma_com=spread, com_covariance=(x, y, z))
        if missing := self._missing_poses(weighing):
            return replace(identity, reason=f"{missing} {advice}", next_pose=turn)
        reason = f"A rigid load explains all {len(poses)} poses."
        if len(centre.unseen) == 3:
            reason += " It is too light for its centre of mass to be seen."
        elif unseen and not self._bbox:
            reason = f"The centre of mass is unseen along {axis_name(unseen)}. {advice}"
            return replace(identity, reason=reason, next_pose=turn)
        elif unseen:
            reason += f" Along {axis_name(unseen)} the container bounds its centre of mass."
            identity = replace(identity, next_pose=turn)
        return self._with_inertia(
            replace(identity, verdict=IdentityVerdict.IDENTIFIED, reason=reason), weighing
        )

    def _missing_poses(self, weighing: Weighing) -> str | None:
        """What more it would take to see a shift of the load. None if these poses are enough."""
        poses = weighing.poses
        policy = self._policy
        groups = tilt_groups(poses.down, policy.distinct_pose_deg)
        tilts = groups.max() + 1
        visits = 1 + np.count_nonzero(np.diff(groups))
        held_s = poses.span_s[-1, 1] - poses.span_s[0, 0] + TRIMMED_S
        if tilts == 1 and weighing.tared and self._bbox and held_s >= policy.level_hold_s - 1e-6:
            return None
        if tilts == 1:
            return "One tilt leaves the centre of mass unseen along gravity."
        if tilts < policy.static_poses:
            return f"{tilts} tilts cannot show that the load stayed put; it takes {policy.static_poses}."
        if visits < 4 and not weighing.tared:
            return "Three poses without a tare cannot show a shift: return to the first, or take a fourth."
        return None

    def _with_inertia(self, identity: PayloadIdentity, weighing: Weighing) -> PayloadIdentity:
        """Add the measured inertia if the moves excited it, and otherwise the container's upper bound."""
        if weighing.motion and self._policy.inertia == "excitation_or_bounding":
            motion, shared = weighing.motion
            if found := excited_inertia(motion, weighing.channels, shared):
                return replace(identity, inertia_kgm2=found[0], sigma_inertia=found[1])
        if self._bbox is None:
            return identity
        heaviest = identity.mass_kg + SIGMAS * identity.sigma_mass
        return replace(identity, bounding_inertia=bounding_inertia(heaviest, self._bbox))


def refused(identity: PayloadIdentity, verdict: IdentityVerdict, reason: str) -> PayloadIdentity:
    """The same evidence with no estimate, so that nobody uses a number that was refused."""
    kept = ("source", "grasp_id", "tare_age_ms", "com_frame", "bbox_m", "poses", "t_start_ns", "t_end_ns")
    return PayloadIdentity(verdict=verdict, reason=reason, **{name: getattr(identity, name) for name in kept})


def _listed_poses(weighing: Weighing, fit: LoadFit) -> tuple[WeighedPose, ...]:
    """What each pose says by itself, for the report. A long log is thinned, and keeps its worst pose."""
    count = len(weighing.poses)
    rows = np.union1d(np.arange(0, count, math.ceil(count / MOST_POSES_LISTED)), fit.misfit.argmax())
    poses = weighing.poses[rows]
    maps = to_wrench(poses, weighing.channels)
    residuals = (maps @ fit.residual[rows, :, None])[:, :, 0]
    per_kg = poses.pull_mps2 / np.maximum((poses.pull_mps2**2).sum(axis=1, keepdims=True), 1e-9)
    masses = fit.parameters[0] + (per_kg * residuals[:, :3]).sum(axis=1)
    slope = per_kg[:, None, :] @ maps[:, :3]
    sigmas = np.sqrt(slope @ own_covariance(poses, weighing.channels) @ slope.swapaxes(1, 2))[:, 0, 0]
    return tuple(
        WeighedPose(start, end, as_vector(down), mass, sigma, as_vector(rest[:3]), as_vector(rest[3:]))
        for (start, end), down, mass, sigma, rest in zip(
            poses.span_s.tolist(), poses.down, masses.tolist(), sigmas.tolist(), residuals, strict=True
        )
    )
