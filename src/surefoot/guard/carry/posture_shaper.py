"""How to carry: close, low, as stiffly as the load likes, and out of step with its liquid."""

import math

from surefoot.core.kinds import PayloadClass
from surefoot.core.policy.carry import CarryPolicy
from surefoot.core.records.carry import ArmImpedance, ArmSwing, CarryPosture, GraspHold, HoldVerdict
from surefoot.core.records.payload import PayloadView
from surefoot.core.units import Vec2
from surefoot.guard.physics.model.arms import ArmGeometry

KEPT_LEVEL = {PayloadClass.LIQUID, PayloadClass.LOOSE, PayloadClass.UNKNOWN}
TRUNK_GAP_M = 0.03
GRIP_STEP_N = 10.0


class CarryPostureShaper:
    """It gives a posture and a band. It commands neither the centre of pressure nor a footstep."""

    def __init__(self, arms: ArmGeometry, policy: CarryPolicy) -> None:
        self._arms = arms
        self._policy = policy
        self._limit_n = arms.grip_limit_n
        torso = arms.has_waist and policy.posture.arm_swing == "replaced_by_torso_yaw"
        self.arm_swing = ArmSwing.REPLACED_BY_TORSO if torso else ArmSwing.NONE

    def shape(
        self,
        view: PayloadView,
        hold: GraspHold | None,
        jolted: bool,
        cadence_hz: Vec2,
        labels: frozenset[PayloadClass],
    ) -> CarryPosture:
        arms = self._arms
        policy = self._policy.posture
        classes = labels | ({view.measured_class} if view.measured_class else set())
        close = "close" in policy.prefer
        hugged = close and bool(classes) and classes <= policy.hug
        # Only a load that may touch the trunk can be brought closer than its container allows.
        clear_m = (
            arms.trunk_front_m + TRUNK_GAP_M + view.bbox_m[0] / 2 if close and view.bbox_m[0] else math.inf
        )
        ahead_m = arms.closest_m[0] if hugged else max(min(clear_m, arms.pick_m[0]), arms.closest_m[0])
        above_m = (arms.closest_m if "low" in policy.prefer else arms.pick_m)[1]
        compliant = view.mass_kg > 0.0 and bool(classes & policy.compliant)
        return CarryPosture(
            payload_offset_m=round(view.offset_m[0], 2),
            palms_m=(ahead_m, above_m),
            arm_impedance=ArmImpedance.COMPLIANT if compliant else ArmImpedance.STIFF,
            stiffness_n_per_m=self._spring_n_per_m(view.mass_kg) if compliant else math.inf,
            step_freq_band_hz=cadence_hz,
            arm_swing=self.arm_swing,
            grip_n=self._limit_n if jolted else self._grip_n(hold),
            max_tilt_rad=0.0 if classes & KEPT_LEVEL else math.inf,
            hugged=hugged,
        )

    def _spring_n_per_m(self, load_kg: float) -> float:
        """k = m·ω², where the forearms and hands ride on the spring too."""
        return (load_kg + self._arms.sprung_kg) * (math.tau * self._policy.posture.compliant_hz) ** 2

    def _grip_n(self, hold: GraspHold | None) -> float:
        policy = self._policy.grasp
        if hold is None:
            return min(policy.least_grip_n, self._limit_n)
        if hold.verdict is not HoldVerdict.HOLDING:
            return self._limit_n
        wanted_n = policy.grip_factor * hold.needed_grip_n + 3.0 * hold.sigma_margin_n / hold.friction
        return min(GRIP_STEP_N * math.ceil(max(wanted_n, policy.least_grip_n) / GRIP_STEP_N), self._limit_n)
