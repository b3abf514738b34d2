"""PayloadInertiaIdentifier: what is held, with its σ, or why that cannot be said."""

import math
from dataclasses import dataclass, replace

import numpy as np

from surefoot.core.policy.payload import IdentifyPolicy
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity, WeighedPose, WeighingSource
from surefoot.core.units import Array, Vec3, to_ns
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
"""Real sensors miss by about this much however many poses are taken."""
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
    """`bbox_m` is the largest container that the load can be in, if that is known."""

    def __init__(self, policy: IdentifyPolicy, gravity_mps2: float, bbox_m: Vec3 | None = None) -> None:
        self._policy = policy
        self._gravity = gravity_mps2
        self._bbox = bbox_m

    def identify(self, weighing: Weighing, second: Weighing | None = None) -> PayloadIdentity:
        """The better source comes first. A second one must agree with it, and is not averaged in."""
        identity = self._judge(weighing)
        return identity if second is None else self.cross_check(identity, weighing, second)

    def cross_check(self, identity: PayloadIdentity, weighing: Weighing, second: Weighing) -> PayloadIdentity:
        identity = replace(identity, source=WeighingSource.BOTH)
        if identity.verdict is not IdentityVerdict.IDENTIFIED:
            return identity
        ours = self.fit(weighing)
        theirs = self.fit(second)
        gap = (ours.parameters - theirs.parameters)[:4]
        variance = np.diag(ours.covariance + theirs.covariance)[:4]
        if (gap**2 <= 9 * variance).all():
            return identity
        what = "mass" if gap[0] ** 2 > 9 * variance[0] else "centre of mass"
        reason = (
            f"The wrists ({ours.parameters[0]:.2f} kg) and the joint torques ({theirs.parameters[0]:.2f} kg) "
            f"disagree on the {what}. Check both sensors, and that nothing touches the arms."
        )
        return refused(identity, IdentityVerdict.UNKNOWN, reason)

    def fit(self, weighing: Weighing) -> LoadFit:
        repeats = pose_repeats(weighing.poses, self._policy.distinct_pose_deg)
        return fit_load(weighing.poses, weighing.channels, weighing.shared, repeats)

    def _judge(self, weighing: Weighing) -> PayloadIdentity:
        poses = weighing.poses
        policy = self._policy
        test = fit_load(poses, weighing.channels, weighing.shared)
        fit = self.fit(weighing)
        mass = float(fit.parameters[0])
        floor = math.hypot(FORCE_FLOOR_N / self._gravity, weighing.channels.gain_error * mass)
        sigma = math.sqrt(fit.covariance[0, 0] + floor**2)
        blank = PayloadIdentity(
            verdict=IdentityVerdict.UNKNOWN,
            reason="",
            source=weighing.source,
            bbox_m=self._bbox,
            poses=_listed(weighing, test),
            t_start_ns=to_ns(poses.span_s[0, 0]),
            t_end_ns=to_ns(poses.span_s[-1, 1]),
        )
        if not test.explained:
            reason = (
                f"No rigid load explains these poses; pose {test.misfit.argmax() + 1} of {len(poses)} fits "
                "worst. The load moved, or something touched it. Hold it clear and weigh again."
            )
            return refused(blank, IdentityVerdict.INCONSISTENT, reason)
        turn = next_pose(poses.down, policy.pose_b_rotation_deg)
        advice = f"Next, turn {turn.angle_deg:g}° about {axis_name(turn.axis)}."
        if not sigma <= max(policy.max_sigma_mass_kg, 2 * floor):
            cause = "The sensors cannot resolve the mass in these poses."
            if not weighing.tared:
                cause = "The poses are too alike to tell the weight from the sensor's bias."
            return replace(blank, reason=f"{cause} {advice}", next_pose=turn)
        # Beyond 4σ, so that an empty hand is not refused for its noise.
        if mass < -4 * sigma:
            reason = f"The load pulls upward ({mass:.2f} kg): the sign is flipped, or the tare held a load."
            return refused(blank, IdentityVerdict.INCONSISTENT, reason)
        centre = centre_of_mass(fit.parameters, fit.covariance, self._bbox)
        sigma_com = np.sqrt(np.diag(centre.covariance))
        if (np.abs(centre.position_m) - 3 * sigma_com > (self._bbox or REACH_M)).any():
            reason = (
                f"The centre of mass lies {np.linalg.norm(centre.position_m):.2f} m away, outside any "
                "container. Check the moment's unit and origin, and that the load rests on nothing."
            )
            return refused(blank, IdentityVerdict.INCONSISTENT, reason)
        unseen = as_axis(centre.unseen[-1]) if len(centre.unseen) else None
        identity = replace(blank, mass_kg=max(mass, 0.0), sigma_mass=sigma, unseen_axis=unseen)
        if self._bbox or not unseen:
            x, y, z = map(as_vector, centre.covariance)
            position = as_vector(centre.position_m)
            spread = as_vector(sigma_com)
            identity = replace(identity, com_m=position, sigma_com=spread, com_covariance=(x, y, z))
        if lack := self._lack(weighing):
            return replace(identity, reason=f"{lack} {advice}", next_pose=turn)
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

    def _lack(self, weighing: Weighing) -> str | None:
        """What more it would take to see a shift."""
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
        if weighing.motion and self._policy.inertia == "excitation_or_bounding":
            motion, shared = weighing.motion
            if found := excited_inertia(motion, weighing.channels, shared):
                return replace(identity, inertia_kgm2=found[0], sigma_inertia=found[1])
        if self._bbox is None:
            return identity
        heaviest = identity.mass_kg + 3 * identity.sigma_mass
        return replace(identity, bounding_inertia=bounding_inertia(heaviest, self._bbox))


def refused(identity: PayloadIdentity, verdict: IdentityVerdict, reason: str) -> PayloadIdentity:
    """The same evidence with no estimate, so that nobody uses a number that was refused."""
    kept = ("source", "grasp_id", "tare_age_ms", "com_frame", "bbox_m", "poses", "t_start_ns", "t_end_ns")
    return PayloadIdentity(verdict=verdict, reason=reason, **{name: getattr(identity, name) for name in kept})


def _listed(weighing: Weighing, fit: LoadFit) -> tuple[WeighedPose, ...]:
    """Each pose by itself; of a long log, every so many and the worst."""
    count = len(weighing.poses)
    rows = np.union1d(np.arange(0, count, math.ceil(count / MOST_POSES_LISTED)), fit.misfit.argmax())
    poses = weighing.poses[rows]
    maps = to_wrench(poses, weighing.channels)
    left = (maps @ fit.residual[rows, :, None])[:, :, 0]
    per_kg = poses.pull_mps2 / np.maximum((poses.pull_mps2**2).sum(axis=1, keepdims=True), 1e-9)
    masses = fit.parameters[0] + (per_kg * left[:, :3]).sum(axis=1)
    slope = per_kg[:, None, :] @ maps[:, :3]
    sigmas = np.sqrt(slope @ own_covariance(poses, weighing.channels) @ slope.swapaxes(1, 2))[:, 0, 0]
    return tuple(
        WeighedPose(start, end, as_vector(down), mass, sigma, as_vector(rest[:3]), as_vector(rest[3:]))
        for (start, end), down, mass, sigma, rest in zip(
            poses.span_s.tolist(), poses.down, masses.tolist(), sigmas.tolist(), left, strict=True
        )
    )
