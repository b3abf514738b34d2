"""No step between a grasp and its weighing, and a margin for what the weighing leaves unknown."""

import math

from surefoot.core.bound import Bound
from surefoot.guard.payload.payload_view import LoadStatus, Weighing
from surefoot.guard.payload.shares import combined_offset_m

MARGIN_STEP_M = 0.0005
"""The margin is rounded up to this, so that the bound does not change with every interval."""


def payload_bounds(status: LoadStatus) -> tuple[Bound, ...]:
    return (*_stop(status), *_sigma_margin(status))


def weight_bounds(unexplained_kg: float) -> tuple[Bound, ...]:
    """Weight that no model explains is a load, whether or not anyone announced a grasp."""
    if unexplained_kg == 0:
        return ()
    reason = f"The feet bear {unexplained_kg:.1f} kg that is neither the robot nor a weighed load."
    return (Bound("unexplained_weight", stop=True, reason=reason),)


def _stop(status: LoadStatus) -> tuple[Bound, ...]:
    reason = status.reason
    if status.weighing is Weighing.RELEASING:
        return (Bound("payload_release", stop=True, reason="The weight is not yet measured to be gone."),)
    if status.weighing is Weighing.UNWATCHED:
        return (Bound("payload_unseen", stop=True, reason=reason),)
    if status.weighing is Weighing.GIVEN_UP:
        return (Bound("payload_refused", stop=True, set_down=True, reason=reason),)
    if status.weighing is Weighing.UNDER_WAY:
        return (Bound("payload_weighing", stop=True, identify_again=True, reason=reason),)
    return ()


def _sigma_margin(status: LoadStatus) -> tuple[Bound, ...]:
    """The centre of pressure gives up the σ of the combined centre of mass."""
    view = status.view
    model = view.loaded_model
    if model is None or model.payload_body is None or not view.held:
        return ()
    sigma_m = model.sigma
    if model.payload_body.unseen_axis:
        # σ = m·σ_d/(M + m), where a manifest's container can only widen the load's own σ_d.
        sigma_m = max(sigma_m, combined_offset_m(view.mass_kg, view.sigma_offset_m, status.robot_kg))
    return (Bound("payload_sigma", cop_margin_m=MARGIN_STEP_M * math.ceil(sigma_m / MARGIN_STEP_M)),)
