"""The bounds of the loaded machine. A formula may lower a loaded trial's bound, and never replaces one."""

import math
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.evidence.admitted import WalkTrial
from surefoot.core.kinds import Mode, PayloadClass
from surefoot.core.records.carry import LoadedBounds
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.carry_status import Underfoot
from surefoot.guard.feet.authority.cop_authority import authority_from_stiffness
from surefoot.guard.feet.compliance.patch_fit import firm_floor
from surefoot.guard.gates.walk_trials import pick_walk_trial
from surefoot.guard.payload.shares import combined_offset_m
from surefoot.guard.physics.capture import capture_regions, capture_speed, pendulum_frequency
from surefoot.guard.physics.friction import friction_braking, spare_friction
from surefoot.guard.physics.gait import gait_within
from surefoot.guard.physics.measured_gait import speed_under
from surefoot.guard.physics.stopping import budget_speed
from surefoot.guard.rules.governor import SpeedGovernor
from surefoot.guard.setup import Setup

CAPTURE_STEPS = 2


def mass_ratio(empty_kg: float, load_kg: float) -> float:
    """(M + m)/M. Stance torque grows by it, copper loss by its square, and braking falls by it."""
    return (empty_kg + load_kg) / empty_kg


class LoadedBoundsRederiver:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._empty_kg = setup.body.empty_mass_kg
        self._walker = SpeedGovernor(
            setup.robot, self._empty_kg, setup.site, setup.policy, setup.admitted, setup.mode
        ).walker

    def derive(
        self, load: Carried, ground: Underfoot, torque_share: float = 1.0
    ) -> tuple[LoadedBounds, tuple[Bound, ...]]:
        """The record has no stamp and no thermal carry time. The carry's plan adds them when it files it."""
        site = self._setup.site
        traits = self._setup.robot.controller
        gravity = site.gravity_mps2
        budget = (site.stopping_budget_m, site.stopping_time_s)
        weight_n = (self._empty_kg + load.mass_kg) * gravity
        trial = ground.trial if ground.trial and ground.trial.payload_class else None
        a_torque = self._torque_braking(load, ground, trial, torque_share)

        # Friction does not care about mass. A liquid pushes sideways without pressing down.
        band = self._slosh_force_n(load) / weight_n
        mu = max(ground.mu - band, 0.0)
        a_friction = friction_braking(mu, ground.slope_rad, gravity)

        # The pelvis goes back by the combined offset, and takes the hips with it.
        x, y, z = load.offset_m
        lost_m = combined_offset_m(load.mass_kg, math.hypot(x, y) + load.doubt_m, self._empty_kg)
        height_m = traits.com_height_m + combined_offset_m(load.mass_kg, max(z, 0.0), self._empty_kg)
        omega = pendulum_frequency(gravity, height_m)
        reach_m = traits.reach_m - lost_m
        # A lower ω is the worse for the speed, and the robot's own the worse for the delay.
        v_capture = min(
            capture_speed(w, reach_m, 0.0, ground.latency_s) for w in (omega, self._walker.omega_radps)
        )

        v_torque, v_friction = (budget_speed(*budget, a, ground.latency_s) for a in (a_torque, a_friction))
        reason = "" if trial else "No loaded trial covers this load on this ground."
        bounds = [
            _bound("loaded_torque", v_torque, reason or "The drives cannot brake the load.", a_torque),
            _bound("loaded_capture", v_capture, "No step could catch the loaded robot."),
        ]
        if band:
            bounds.append(self._slosh_friction(mu, ground.slope_rad, v_friction, a_friction))
        # The trials of the class UNKNOWN carried liquid and loose loads, so their speed stands in for this cap.
        if load.worst_case and load.payload_class is not PayloadClass.UNKNOWN:
            why = "The load's centre of mass may be at any corner of its container."
            bounds.append(
                Bound("worst_case", speed_mps=self._setup.policy.carry.bounds.worst_case_mps, reason=why)
            )

        v_stop = min(v_torque, v_friction)
        stiffness = ground.stiffness_n_per_m
        feet = self._setup.policy.feet
        tilt_rad = feet.authority.foot_tilt_max_rad
        sole_m = self._setup.robot.soles.length_m
        authority_m = authority_from_stiffness(stiffness, sole_m, weight_n, tilt_rad) if stiffness else None
        firm_n_per_m = firm_floor(
            weight_n, 0.0, 0.0, feet.compliance.kin_sigma_m, feet.compliance.firm_if_sinkage_below_k_sigma
        )
        regions = capture_regions(
            (min(v_stop, v_capture) / omega, 0.0),
            (0.0, 0.0),
            omega_radps=omega,
            authority_m=authority_from_stiffness(stiffness or firm_n_per_m, sole_m, weight_n, tilt_rad),
            reach_m=reach_m,
            step_s=traits.min_step_s,
            latency_s=ground.latency_s,
            sigma_m=0.0,
            steps=CAPTURE_STEPS,
        )
        record = LoadedBounds(
            t_ns=0,
            mass_band=trial.mass_band_kg if trial else None,
            com_offset_band=trial.offset_band_m if trial else None,
            a_torque_mps2=a_torque,
            a_friction_mps2=a_friction,
            v_stop_mps=v_stop,
            capture_regions=regions,
            descent_admitted=trial is not None and trial.step_m > 0.0,
            thermal_carry_s=math.inf,
            lost_reach_m=lost_m,
            firm_floor_n_per_m=firm_n_per_m,
            sinkage_m=weight_n / stiffness if stiffness else 0.0,
            cop_authority_m=authority_m,
            slosh_band=band,
            reason=reason,
        )
        return record, tuple(bounds)

    def _slosh_friction(self, mu: float, slope_rad: float, stopping_mps: float, braking_mps2: float) -> Bound:
        """Steps that need no more friction than the liquid leaves, or a speed at which the controller's own do not."""
        traits = self._setup.robot.controller
        spare = spare_friction(mu, slope_rad)
        gait = gait_within(spare, self._walker)
        speed_mps = min(stopping_mps, gait.speed_mps)
        shape: dict[str, Any] = {}
        if "step" in traits.accepts and "friction" in traits.accepts:
            shape = {"step_length_m": gait.step_length_m, "step_width_m": gait.step_width_m}
            shape["double_support_s"] = gait.double_support_s
        elif traits.paces and self._setup.mode is not Mode.SHADOW:
            speed_mps = min(stopping_mps, speed_under(traits.paces, "mu", spare))
        why = "The liquid takes a share of the friction."
        stop = not speed_mps > 0.0
        return Bound(
            "slosh_friction",
            speed_mps=speed_mps,
            stop=stop,
            acceleration_mps2=braking_mps2,
            mu=mu,
            reason=why,
            **shape,
        )

    def _torque_braking(
        self, load: Carried, ground: Underfoot, trial: WalkTrial | None, share: float
    ) -> float:
        """The loaded trial's, or the empty robot's scaled by mass if that is less."""
        ratio = mass_ratio(self._empty_kg, load.mass_kg)
        if not (share > 0.0 and ratio >= 1.0):
            return 0.0
        if trial is None:
            capped = min(ground.braking_mps2, share * self._setup.policy.guard.commissioning_braking_mps2)
            return 0.0 if self._setup.mode is Mode.SERVICE else capped / ratio
        empties = (
            pick_walk_trial(
                self._setup.admitted, trial.ground, condition, ground.stiffness_n_per_m, protected=True
            )
            for condition in trial.conditions
        )
        scaled = (empty.braking_mps2 / ratio for empty in empties if isinstance(empty, WalkTrial))
        return min(share, 1.0) * min([trial.braking_mps2, *scaled])

    def _slosh_force_n(self, load: Carried) -> float:
        if load.slosh_hz is None and load.payload_class is not PayloadClass.UNKNOWN:
            return 0.0
        if load.slosh_force_n is not None:
            return load.slosh_force_n
        return (
            self._setup.policy.carry.bounds.assumed_slosh_share * load.mass_kg * self._setup.site.gravity_mps2
        )


def _bound(name: str, speed_mps: float, why_zero: str, braking_mps2: float = math.inf) -> Bound:
    if speed_mps > 0.0:
        return Bound(name, speed_mps=speed_mps, acceleration_mps2=braking_mps2)
    return Bound(name, stop=True, reason=why_zero)
