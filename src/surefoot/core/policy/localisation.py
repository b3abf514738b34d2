"""How far the robot's localisation is trusted."""

from surefoot.core.files.description import Positive, Section


class LocalisationPolicy(Section):
    sigma_floor_m: Positive = 0.04
    """The least σ of a fix's place, whatever the fix reports."""
    sigma_floor_rad: Positive = 0.005
    """No fix is taken as better than these, whatever it or the robot's description claims."""
    worst_sigma_m: Positive = 1.0
    """A fix that reports a larger σ has flagged itself as failed."""
    lost_after_s: Positive = 1.0
    """The fix is lost once it is this much later than its rate and latency explain."""
    hold_s: Positive = 2.0
    """How long a fix must hold, after a jump or a loss, before it is trusted."""
    operator_jump_m: Positive = 1.0
    """A fix that jumps farther waits for the operator."""
    operator_jump_deg: Positive = 20.0
    """A jump of more than either waits for the operator."""
    drift_window_s: Positive = 30.0
    """How far back the fix is compared with dead reckoning."""
    stride_sigma: Positive = 0.005
    """Dead reckoning's error of scale, as a share of the distance, which that comparison allows for."""
    resume_within_s: Positive = 60.0
    """After a longer break the robot may have been moved, so a fix or the operator must confirm its place."""
