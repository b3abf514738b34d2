"""The bounds that a weighed load sets: those of the loaded machine, of busy arms, and of slosh."""

from collections.abc import Sequence

from surefoot.core.bound import Bound
from surefoot.core.records.carry import ArmSwing
from surefoot.guard.carry.cadence import CarryGait, quiet_cadence_hz
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.carry_status import Burden, LoadedLimits
from surefoot.guard.physics.capture import pendulum_frequency
from surefoot.guard.rules.bounds_rederiver import LoadedBoundsRederiver
from surefoot.guard.setup import Setup

STRIDE_WIDTH_SOLES = 2.0


class LoadedRules:
    """`apply` depends on its argument alone. It keeps its last answer, since a burden seldom changes."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._rederiver = LoadedBoundsRederiver(setup)
        self._last: tuple[Burden, LoadedLimits] | None = None

    def apply(self, burden: Burden) -> LoadedLimits:
        if self._last is None or self._last[0] != burden:
            self._last = (burden, self._derive(burden))
        return self._last[1]

    def _derive(self, burden: Burden) -> LoadedLimits:
        """Each reading of the load, measured and labelled, gives bounds. The tighter reading gives the record."""
        policy = self._setup.policy
        derived = [self._rederiver.derive(load, burden.ground, burden.torque_share) for load in burden.loads]
        record = min(
            (record for record, _ in derived), key=lambda each: (each.v_stop_mps, -each.lost_reach_m)
        )
        bounds = [bound for _, some in derived for bound in some]
        if burden.arm_swing is ArmSwing.NONE:
            # Nothing cancels the legs' yaw momentum, so the soles' friction must.
            yaw_radps = policy.carry.posture.turn_share * self._setup.robot.controller.yaw_radps
            bounds.append(Bound("arms_busy", yaw_radps=yaw_radps))
        trial = burden.ground.trial
        speed_mps = trial.speed_mps if trial else policy.guard.commissioning_speed_mps
        return LoadedLimits(record, (*bounds, *slosh_bounds(burden.loads, speed_mps, self._setup)))


def slosh_bounds(loads: Sequence[Carried], speed_mps: float, setup: Setup) -> tuple[Bound, ...]:
    """A band of cadence f that keeps clear of the slosh, and v ≤ f·L with the longest step L.

    The measured reading comes first in `loads`, so its peak is used before any that a label implies.
    """
    liquid = next((load for load in loads if load.slosh_hz), None)
    if not (liquid and liquid.slosh_hz):
        return ()
    traits = setup.robot.controller
    policy = setup.policy.carry.posture
    omega_radps = pendulum_frequency(setup.site.gravity_mps2, traits.com_height_m)
    stride = CarryGait(omega_radps, speed_mps, STRIDE_WIDTH_SOLES * setup.robot.soles.width_m, traits.reach_m)
    margins = (policy.slosh_freq_separation, policy.capture_error_m)
    band_hz = quiet_cadence_hz(traits.cadence_hz, liquid.slosh_hz, liquid.damping_ratio, stride, *margins)
    if band_hz:
        return (Bound("slosh", speed_mps=band_hz[0] * traits.step_length_m, cadence_hz=band_hz),)
    why = "No cadence that the robot can walk at keeps clear of the liquid's slosh."
    return (Bound("slosh", stop=True, set_down=True, reason=why),)
