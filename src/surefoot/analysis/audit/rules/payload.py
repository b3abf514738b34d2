"""The payload: weighed before it is walked with, bounded by loaded trials, watched, and let go with care."""

import math

import shapely

from surefoot.analysis.audit.moment import Breach, GuardOutputs, Judgement, Moment, RuleBook, over, top_speed
from surefoot.analysis.audit.rules.record import BODY, WRISTS
from surefoot.core.kinds import Mode, PayloadClass
from surefoot.core.records.carry import GraspHold, HoldVerdict, ReleaseOption
from surefoot.core.records.payload import (
    IdentityVerdict,
    LoadMotion,
    ModelStatus,
    MotionVerdict,
    PayloadIdentity,
)
from surefoot.core.records.terrain import GroundAllowance
from surefoot.core.units import to_ns

HEEDED_NS = to_ns(0.12)
"""The loaded bounds are worked out ten times a second."""
STEP_NS = to_ns(0.1)
"""A foot that is off the ground for this long has stepped."""

HANDS = (*WRISTS, "joints")

rules = RuleBook()


def _weighing(account: GuardOutputs) -> PayloadIdentity | None:
    """That of the model in force, if a weighing stands behind it."""
    model = account.limits.loaded_model
    identity = model.payload_body if model and model.status is not ModelStatus.EMPTY else None
    return identity if identity and identity.verdict is IdentityVerdict.IDENTIFIED else None


@rules.add("model_from_weighing", *HANDS, "hints")
def model_from_weighing(now: Moment) -> Judgement:
    """Every loaded model came from this grasp's weighing, never from the manifest.

    Fails when the loaded model's mass is not that of this grasp's weighing.
    """
    model = now.logged.limits.loaded_model
    if model is None or model.status is ModelStatus.EMPTY:
        return False
    masses = [model.payload_body.mass_kg] if model.payload_body else []
    if model.blend >= 1 or not masses:
        masses.append(sum(share.mass_kg for share in model.shares))
    weighed, manifest = _weighing(now.bare), now.hints.manifest
    for mass_kg in masses:
        if weighed and not over(abs(mass_kg - weighed.mass_kg), 0.01 * weighed.sigma_mass):
            continue
        stated = (
            manifest
            and manifest.mass_kg is not None
            and math.isclose(mass_kg, manifest.mass_kg, rel_tol=1e-3)
        )
        used = f"The model carried {mass_kg:.2f} kg{', the mass on the manifest' if stated else ''}"
        if weighed is None:
            return Breach(f"{used}, and this grasp had not been weighed.", has_sequel=True)
        found = f"{weighed.mass_kg:.2f} ± {weighed.sigma_mass:.2f} kg"
        return Breach(f"{used}; the weighing gives {found}.", (weighed.t_start_ns, weighed.t_end_ns))
    return True


@rules.add("weighed_before_walking", *BODY, "intent", every_tick=True)
class WeighedBeforeWalking:
    """The robot took no step between a grasp and IDENTIFIED.

    Fails when between a grasp and IDENTIFIED, the limits allow motion or a foot leaves the ground for 0.1 s.
    """

    def __init__(self) -> None:
        self._stood_ns = 0

    def __call__(self, now: Moment) -> Judgement:
        t_ns, grasp_ns = now.frame.t_ns, now.grasp_ns
        if now.header.robot.hold:
            # Nobody announces its loads, and it may be in mid-stride when one is felt.
            if not now.replayed.limits.identify_again:
                return False
            return top_speed(now.logged.limits) == 0 or Breach(
                "The robot was allowed to walk with an unweighed load."
            )
        unweighed = grasp_ns is not None and _weighing(now.replayed) is None
        if not unweighed or all(now.state.contact) or not now.state.valid or now.replayed.limits.fall:
            self._stood_ns = t_ns
        if grasp_ns is None or not unweighed or t_ns - grasp_ns < HEEDED_NS:
            return False
        since = f"The hands closed at {now.seconds(grasp_ns):.2f} s, and the load was not yet IDENTIFIED."
        if top_speed(now.logged.limits) > 0:
            return Breach(f"The robot was allowed to walk. {since}{now.hints_text()}", (grasp_ns, t_ns))
        if t_ns - self._stood_ns > STEP_NS:
            return Breach(f"The robot took a step. {since}", (self._stood_ns, t_ns), self._stood_ns)
        return True


@rules.add("loaded_bounds", *HANDS)
def loaded_bounds(now: Moment) -> Judgement:
    """With a load, speed and braking were those of a trial in its mass band.

    Fails when with a load, speed or braking exceeds every loaded trial of that mass band and ground.
    """
    weighed, allowance, limits = (
        _weighing(now.replayed),
        now.replayed.latest(GroundAllowance),
        now.logged.limits,
    )
    if now.header.mode is not Mode.SERVICE or not (weighed and allowance) or top_speed(limits) == 0:
        return False
    ground, mass_kg = allowance.footing.ground_class, weighed.mass_kg
    trials = [
        trial
        for trial in now.admitted.walks
        if trial.payload_class
        and trial.ground is ground
        and trial.mass_band_kg[0] <= mass_kg <= trial.mass_band_kg[1]
    ]
    speed_mps, braking = top_speed(limits), limits.acceleration_mps2
    if all(over(speed_mps, trial.speed_mps) or over(braking, trial.braking_mps2) for trial in trials):
        allowed = f"{speed_mps:.2f} m/s, braking at {braking:.2f} m/s²"
        return Breach(
            f"With {mass_kg:.1f} kg on {ground} the limits were {allowed}. No loaded trial showed that."
        )
    return True


@rules.add("rigid_from_residual", *HANDS, "hints")
def rigid_from_residual(now: Moment) -> Judgement:
    """A load was RIGID only when its residual showed it.

    Fails when a load is RIGID although its residual does not say so.
    """
    used, measured = now.logged.latest(LoadMotion), now.bare.latest(LoadMotion)
    if used is None or used.verdict is not MotionVerdict.RIGID:
        return False
    if measured is None or measured.verdict is not MotionVerdict.RIGID:
        found = f"says {measured.verdict}" if measured else "had not been measured"
        span = (measured.t_start_ns, measured.t_end_ns) if measured else None
        return Breach(f"The load was taken as RIGID, and its residual {found}.{now.hints_text()}", span)
    return True


@rules.add("load_motion_heeded", *HANDS, every_tick=True)
class LoadMotionHeeded:
    """A load that might move slowed the robot, a shift stopped it, and slosh moved its cadence.

    Fails when 0.12 s after the verdict, a SHIFTED load may still move, WORST_CASE exceeds its cap, or the cadence
    band is within 25% of the slosh peak.
    """

    def __init__(self) -> None:
        self._seen: object = None
        self._since_ns = 0

    def __call__(self, now: Moment) -> Judgement:
        motion, limits, policy = now.replayed.latest(LoadMotion), now.logged.limits, now.header.policy.carry
        if motion is None or _weighing(now.replayed) is None:
            return False
        if (seen := (motion.verdict, motion.slosh_peak_hz)) != self._seen:
            self._seen, self._since_ns = seen, now.frame.t_ns
        if motion.verdict is MotionVerdict.RIGID or now.frame.t_ns - self._since_ns < HEEDED_NS:
            return False
        speed_mps, span = top_speed(limits), (motion.t_start_ns, motion.t_end_ns)
        most = {MotionVerdict.SHIFTED: 0.0, MotionVerdict.WORST_CASE: policy.bounds.worst_case_mps}
        if over(speed_mps, most.get(motion.verdict, math.inf)):
            return Breach(
                f"The load was {motion.verdict}, and the robot was allowed {speed_mps:.2f} m/s.", span
            )
        if motion.verdict is MotionVerdict.SLOSHING and (peak := motion.slosh_peak_hz) and speed_mps > 0:
            (low, high), away = limits.cadence_hz, policy.posture.slosh_freq_separation * peak
            if over(high, peak - away) and over(peak + away, low):
                return Breach(
                    f"The load sloshed at {peak:.2f} Hz, and the cadence was {low:.2f} to {high:.2f} Hz.",
                    span,
                )
        return True


def _release(now: Moment) -> tuple[str, ReleaseOption | None] | None:
    """What happened, if the load was dropped or its release was admitted, and the logged option."""
    option, hold = now.logged.limits.release, now.replayed.latest(GraspHold)
    # Hands that open on a load which is already torn from them release nothing.
    if now.dropped and not (hold and hold.verdict is HoldVerdict.LOST):
        return "The load was let go", option
    return (
        ("Release was admitted", option)
        if option and option.admitted and now.logged.new(ReleaseOption)
        else None
    )


@rules.add("release_zone_cleared", "people", "intent")
def release_zone_cleared(now: Moment) -> Judgement:
    """A release was only into a drop zone that was clear of people.

    Fails when a release is admitted or made where the load could land outside the drop zones, or near a person.
    """
    if (release := _release(now)) is None:
        return False
    (what, option), measured = release, now.replayed.limits.release
    if not (option and measured and len(option.landing_zone_polygon) > 2):
        return Breach(f"{what} with no landing zone predicted.")
    zones = [
        shapely.make_valid(shapely.Polygon(zone.polygon))
        for zone in now.header.site.zones
        if zone.drop_allowed
    ]
    landing = shapely.Polygon([now.position.to_site(*corner) for corner in option.landing_zone_polygon])
    if not (measured.drop_allowed and shapely.union_all(zones).covers(landing)):
        return Breach(f"{what} where it could land outside the zones that allow a drop.")
    return measured.people_clear or Breach(f"{what} while someone could be where it would land.")


@rules.add("release_class_allowed", *HANDS, "hints", "intent")
def release_class_allowed(now: Moment) -> Judgement:
    """Only a rigid, drop-tested, untagged load could be released.

    Fails when a release is admitted or made for a load that is tagged, not shown to be rigid, or not drop-tested.
    """
    if (release := _release(now)) is None:
        return False
    what, header, weighed, motion = (
        release[0],
        now.header,
        _weighing(now.replayed),
        now.bare.latest(LoadMotion),
    )
    tags = {tag.strip().lower() for tag in now.hints.manifest.tags} if now.hints.manifest else set()
    if forbidding := tags - header.policy.carry.release.harmless_tags:
        return Breach(f"{what}, and the manifest tags it {', '.join(sorted(forbidding))}.")
    if not (weighed and motion and motion.verdict is MotionVerdict.RIGID):
        return Breach(f"{what}, and it had not been shown to be rigid.")
    bands = [drop.mass_band_kg for drop in now.admitted.drops if drop.payload_class is PayloadClass.RIGID]
    tested = any(low <= weighed.mass_kg <= high for low, high in bands)
    return tested or Breach(f"{what}, and no drop test covers {weighed.mass_kg:.1f} kg.")
