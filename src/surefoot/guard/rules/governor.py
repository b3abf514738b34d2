"""The speed governor: from a ground, a load and the admitted set to named bounds."""

import math
from dataclasses import dataclass
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.evidence.admitted import AdmittedSet, WalkTrial
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.numerics.quick import quick
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.gates.walk_trials import EMPTY, Load, pick_walk_trial
from surefoot.guard.physics.capture import capture_speed, pendulum_frequency
from surefoot.guard.physics.descent import descent_speed
from surefoot.guard.physics.friction import friction_braking, spare_friction, steepest_slope
from surefoot.guard.physics.gait import Gait, Walker, gait_within
from surefoot.guard.physics.measured_gait import speed_under
from surefoot.guard.physics.stopping import budget_speed, horizon_speed


@quick
@dataclass(frozen=True, slots=True)
class GroundConditions:
    """Everything that the bounds depend on, beyond the descriptions."""

    ground: GroundClass | None
    conditions: tuple[Condition, ...]
    """All that are plausible. Each quantity is taken from the worst of them, and each must be admitted."""
    stiffness_n_per_m: float | None = None
    """None on FIRM ground."""
    slope_deg: float = 0.0
    step_m: float = 0.0
    mu_ceiling: float = math.inf
    """Friction at the onset of a slip, before the safety factor."""
    r_max_m: float = math.inf
    load: Load = EMPTY
    cop_authority_m: float = 0.0
    sigma_capture_m: float = 0.0
    torque_scale: float = 1.0
    refusal: str = ""
    """Why this ground is not admitted, whatever the trials say."""
    doubt: str = ""
    """Why its condition is not known. It goes before any refusal."""
    protected: bool = False
    """The zone has signed fall protection."""


@dataclass(frozen=True, slots=True)
class Allowance:
    bounds: tuple[Bound, ...]
    speed_mps: float
    binding: str
    mu: float
    braking_mps2: float
    latency_s: float
    trial: WalkTrial | None
    refusal: str
    """Empty where the ground is admitted. Only in service does it stop the robot."""


class SpeedGovernor:
    def __init__(
        self,
        robot: Robot,
        empty_mass_kg: float,
        site: Site,
        policy: Policy,
        admitted: AdmittedSet,
        mode: Mode,
    ) -> None:
        traits = robot.controller
        speed = policy.terrain.speed
        omega = pendulum_frequency(site.gravity_mps2, traits.com_height_m)
        self.walker = Walker(
            com_height_m=traits.com_height_m,
            omega_radps=omega,
            single_support_s=max(traits.min_step_s, 1 / omega),
            narrowest_m=robot.soles.width_m + speed.foot_gap_m,
            longest_m=traits.step_length_m,
            cadence_hz=traits.cadence_hz,
            nominal_cadence_hz=speed.cadence_hz,
        )
        self._traits = traits
        self._mass_kg = empty_mass_kg
        self._site = site
        self._policy = policy
        self._admitted = admitted
        self._mode = mode

    def allow(self, given: GroundConditions) -> Allowance:
        site = self._site
        speed = self._policy.terrain.speed
        mu, trials, refusal = self._evidence(given)
        evidence, torque_braking = self._evidence_bounds(trials, refusal)
        torque_braking *= min(given.torque_scale, 1.0) if given.torque_scale > 0 else 0.0
        slope = math.radians(given.slope_deg)
        latency = self._traits.reaction_s + (0.0 if given.stiffness_n_per_m is None else speed.soft_latency_s)
        grip_braking = friction_braking(mu, slope, site.gravity_mps2)
        braking = min(grip_braking, torque_braking)
        gait = gait_within(spare_friction(mu, slope), self.walker)
        drop = max(given.step_m, gait.step_length_m * math.tan(slope))
        energy = speed.step_down_j_per_kg * self._mass_kg
        descent = descent_speed(energy, self._mass_kg + given.load.mass_kg, drop, site.gravity_mps2)
        reach = self._traits.reach_m + (given.cop_authority_m if "cop" in self._traits.accepts else 0.0)
        budget = (site.stopping_budget_m, site.stopping_time_s)
        steepest = math.degrees(steepest_slope(mu))
        bounds = (
            *evidence,
            _bound(
                "friction",
                budget_speed(*budget, grip_braking, latency),
                f"Friction of {mu:.3f} cannot brake on a slope over {steepest:.1f}°.",
                acceleration_mps2=grip_braking,
                mu=mu,
            ),
            _bound(
                "torque",
                budget_speed(*budget, torque_braking, latency),
                "The drives cannot brake within the stopping budget.",
                acceleration_mps2=torque_braking,
            ),
            self._gait_bound(given, mu, gait),
            _bound(
                "capture",
                capture_speed(self.walker.omega_radps, reach, given.sigma_capture_m, latency),
                "The capture point is too uncertain for a step to catch it.",
            ),
            _bound(
                "descent", descent, f"A step down of {drop * 1000:.0f} mm is more than a landing absorbs."
            ),
            _bound(
                "horizon",
                horizon_speed(given.r_max_m, gait.step_length_m, braking, latency),
                "The depth camera cannot see as far as the next step.",
            ),
        )
        least = min(bounds, key=lambda bound: bound.speed_mps)
        trial = None if refusal else min(trials, key=lambda trial: trial.speed_mps)
        return Allowance(bounds, least.speed_mps, least.name, mu, braking, latency, trial, refusal)

    def _gait_bound(self, given: GroundConditions, mu: float, gait: Gait) -> Bound:
        """Steps that need no more friction than there is, or a speed at which the controller's own do not."""
        traits = self._traits
        why = f"No gait in the cadence band needs as little friction as {mu:.3f}."
        if "step" in traits.accepts and "friction" in traits.accepts:
            shape = {"step_length_m": gait.step_length_m, "step_width_m": gait.step_width_m}
            return _bound("gait", gait.speed_mps, why, double_support_s=gait.double_support_s, **shape)
        cannot = f"The controller cannot be told to use less friction than {mu:.3f}"
        slipped = given.mu_ceiling != math.inf
        tried = all(
            given.ground and self._admitted.friction_for(given.ground, each) for each in given.conditions
        )
        # A friction that is only assumed refuses nothing, or no trial could ever be made.
        if traits.paces and (slipped or tried):
            speed_mps = speed_under(traits.paces, "mu", spare_friction(mu, math.radians(given.slope_deg)))
            return _bound(
                "gait", speed_mps, f"{cannot}, and its gait uses {traits.paces[0].mu:.2f} at its slowest."
            )
        if slipped:
            return _bound("gait", 0.0, f"{cannot}, and its gait is not measured. See `surefoot robot gait`.")
        return _bound("gait", gait.speed_mps, why)

    def _evidence(self, given: GroundConditions) -> tuple[float, list[WalkTrial], str]:
        """The admitted friction, the trial for each condition, and the first thing that is missing."""
        factor = self._policy.feet.traction.safety_factor
        mu = given.mu_ceiling / factor if given.mu_ceiling > 0 else 0.0
        trials = []
        missing = [given.refusal]
        for condition in given.conditions:
            walk = pick_walk_trial(
                self._admitted,
                given.ground,
                condition,
                given.stiffness_n_per_m,
                given.load,
                given.slope_deg,
                given.step_m,
                given.protected,
            )
            if isinstance(walk, str):
                missing.append(walk)
            else:
                trials.append(walk)
            friction = given.ground and self._admitted.friction_for(given.ground, condition)
            if not friction:
                missing.append(f"No slip trial gives the friction of {condition} {given.ground}.")
            mu = min(mu, friction.mu_p05 / factor if friction else self._policy.guard.untried_mu(condition))
        refusal = next(filter(None, missing), "")
        return mu, trials, f"{given.doubt} {refusal}".strip() if refusal else ""

    def _evidence_bounds(self, trials: list[WalkTrial], refusal: str) -> tuple[tuple[Bound, ...], float]:
        """The bounds that admission itself sets in this mode, and the braking that the drives have shown."""
        caps = self._policy.guard
        braking = min((trial.braking_mps2 for trial in trials), default=math.inf)
        if refusal or self._mode is Mode.COMMISSIONING:
            braking = min(braking, caps.commissioning_braking_mps2)
        if self._mode is Mode.SHADOW:
            return (), braking
        if self._mode is Mode.COMMISSIONING:
            return (Bound("commissioning", speed_mps=caps.commissioning_speed_mps),), braking
        if refusal:
            return (_bound("admission", 0.0, refusal, hold_mps=0.0),), braking
        speed_mps = min(trial.speed_mps for trial in trials)
        hold_mps = math.inf if all(trial.holds_station for trial in trials) else 0.0
        return (Bound("trial", speed_mps=speed_mps, hold_mps=hold_mps),), braking


def _bound(name: str, speed_mps: float, why_zero: str, **limits: Any) -> Bound:
    moving = speed_mps > 0
    return Bound(name, speed_mps=speed_mps, stop=not moving, reason="" if moving else why_zero, **limits)
