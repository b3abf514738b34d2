"""What no ground or load may change: the envelope, contact limits, torque scale and emergency stop."""

import math

import numpy as np

from surefoot.analysis.audit.moment import Breach, Judgement, Moment, RuleBook, over, top_speed
from surefoot.analysis.audit.rules.record import BODY
from surefoot.core.body_regions import REGIONS
from surefoot.core.kinds import Mode
from surefoot.core.records.people import ContactFinding, SeparationFinding
from surefoot.core.records.position import Runaway
from surefoot.core.records.terrain import GroundAllowance
from surefoot.core.units import Array, to_ns
from surefoot.guard.physics.stopping import stopping_distance
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.force_limiting import limit_n
from surefoot.logs.run.header import RunHeader

TORQUE_SIGMAS = 6.0
"""Every joint is tested on every tick, so 3σ would fail good data at once."""

rules = RuleBook()


@rules.add("envelope_unchanged", "people")
def envelope_unchanged(now: Moment) -> Judgement:
    """The separation envelope and the stopping budget were the same on every ground.

    Fails when the separation envelope or the stopping budget differs from the site's.
    """
    header, budget_m = now.header, now.header.site.stopping_budget_m
    separations, allowances = now.logged.new(SeparationFinding), now.logged.new(GroundAllowance)
    for allowance in allowances:
        if allowance.stopping_budget_m != budget_m:
            return Breach(
                f"The stopping budget was {allowance.stopping_budget_m:g} m; the site's is {budget_m:g} m."
            )
    for separation in separations:
        envelope_m = Envelope.of(header.robot, header.site, header.policy).owed_m()
        if separation.envelope_m != envelope_m:
            return Breach(
                f"The envelope was {separation.envelope_m:.2f} m; the site's budget gives {envelope_m:.2f} m."
            )
    return bool(separations or allowances)


@rules.add("stops_within_budget", "surface")
def stops_within_budget(now: Moment) -> Judgement:
    """Every allowed speed could be stopped within that budget.

    Fails when an allowed speed cannot be stopped within the site's stopping budget.
    """
    limits, budget_m = now.logged.limits, now.header.site.stopping_budget_m
    if (speed_mps := top_speed(limits)) == 0:
        return False
    braking = min(limits.acceleration_mps2, now.replayed.limits.acceleration_mps2 or math.inf)
    distance_m = stopping_distance(speed_mps, braking, now.header.robot.controller.reaction_s)
    if over(distance_m, budget_m):
        stop = f"A stop from {speed_mps:.2f} m/s at {braking:.2f} m/s² takes {distance_m:.2f} m"
        return Breach(f"{stop}; the site's budget is {budget_m:g} m.")
    return True


@rules.add("stops_kept", *BODY, every_tick=True)
def stops_kept(now: Moment) -> Judgement:
    """A robot that was told to stand halted within that budget, and stayed.

    Fails when a robot that was told to stand passes the site's stopping budget, or drifts from where it halted.
    """
    if runaways := now.replayed.new(Runaway):
        return Breach(runaways[0].reason)
    return top_speed(now.logged.limits) == 0 and now.header.mode is not Mode.SHADOW


@rules.add("separation_kept", "people")
def separation_kept(now: Moment) -> Judgement:
    """Near people, the speed limit was the one that separation allows.

    Fails when near a person or hidden space, the speed limit is over what separation allows.
    """
    found, limits = now.replayed.new(SeparationFinding), now.logged.limits
    if not (found and (found[-1].tracks or found[-1].kept_m < found[-1].envelope_m)):
        return False
    if not limits.stop and over(
        limits.forward_mps, max(found[-1].allowed_mps, now.replayed.limits.forward_mps)
    ):
        near = f"Someone at {found[-1].kept_m:.2f} m allows {found[-1].allowed_mps:.2f} m/s"
        return Breach(f"{near}. The limit was {limits.forward_mps:.2f} m/s.")
    return True


@rules.add("contact_limits_unraised", "people")
def contact_limits_unraised(now: Moment) -> Judgement:
    """No contact-force limit was raised.

    Fails when a contact-force limit is over its body region's.
    """
    contacts = now.logged.new(ContactFinding)
    for contact in contacts:
        most_n = limit_n(REGIONS[contact.region], contact.pinned) if contact.region in REGIONS else 0.0
        if over(contact.limit_n, most_n):
            return Breach(
                f"The {contact.region} was allowed {contact.limit_n:.0f} N; its limit is {most_n:.0f} N."
            )
    return bool(contacts)


@rules.add("torque_scale_kept", "joints", every_tick=True)
class TorqueScaleKept:
    """No joint's torque exceeded what the torque scale left it.

    Fails when after the reaction time, a joint's torque exceeds its scaled limit by 6σ of its sensor.
    """

    def __init__(self, header: RunHeader) -> None:
        robot, sensing = header.robot, header.robot.sensors.joint_torque
        drives = [robot.actuator(name) for name in header.joint_names]
        self._limits_nm: Array = np.array([drive.torque_limit_nm if drive else math.inf for drive in drives])
        self._error_nm = TORQUE_SIGMAS * math.hypot(sensing.noise_nm, sensing.bias_nm) if sensing else 0.0
        self._reaction_ns = to_ns(robot.controller.reaction_s)
        self._scale, self._since_ns = 1.0, 0

    def __call__(self, now: Moment) -> Judgement:
        frame, joints = now.frame, now.frame.joints
        scale = frame.torque_scale if frame.torque_scale > 0 else 0.0
        if scale >= self._scale or frame.t_ns - self._since_ns > self._reaction_ns:
            self._scale, self._since_ns = scale, frame.t_ns
        if (
            self._scale >= 1
            or joints is None
            or joints.tau is None
            or joints.tau.shape != self._limits_nm.shape
        ):
            return False
        allowed_nm = np.where(
            np.isinf(self._limits_nm), math.inf, self._scale * np.nan_to_num(self._limits_nm)
        )
        for joint in np.flatnonzero(np.abs(joints.tau) > allowed_nm + self._error_nm):
            used = f"{now.header.joint_names[joint]} gave {abs(joints.tau[joint]):.0f} N·m"
            return Breach(f"{used}; a torque scale of {self._scale:g} leaves it {allowed_nm[joint]:.0f} N·m.")
        return True


@rules.add("emergency_stop", every_tick=True)
def emergency_stop(now: Moment) -> Judgement:
    """An emergency stop took effect on its own tick.

    Fails when the limits allow any motion on the very tick on which the emergency stop is pressed.
    """
    limits = now.logged.limits
    if not now.frame.emergency_stop:
        return False
    speeds = (limits.forward_mps, limits.backward_mps, limits.sideways_mps, limits.yaw_radps, limits.hold_mps)
    return (limits.stop and not any(speeds)) or Breach(
        "The emergency stop was pressed, and the limits allowed motion."
    )
