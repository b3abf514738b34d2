"""What the payload stage tells the others of a held load, with and without the manifest."""

import math

from surefoot.core.bound import Bound
from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.records.payload import LoadedModel, LoadMotion, PayloadIdentity, PayloadView
from surefoot.core.units import Vec3
from surefoot.guard.payload.manifest import enlarged, labelled_classes, labelled_motion, strictest
from surefoot.guard.payload.placement import place
from surefoot.guard.payload.shares import combined_offset_m
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.situation import Situation

AT_REST_MPS = 0.05
MARGIN_STEP_M = 0.0005


def held_view(
    now: Situation,
    arms: ArmModel,
    container_m: Vec3 | None,
    identity: PayloadIdentity | None,
    model: LoadedModel | None,
    motion: LoadMotion | None,
    measured_class: PayloadClass,
) -> PayloadView:
    manifest = now.hints.manifest
    body = model.payload_body if model else None
    bbox = enlarged(container_m, manifest)
    labels = labelled_classes(manifest)
    placed = place(body, bbox, arms, now.state)
    mass_kg = body.mass_kg if body else 0.0
    return PayloadView(
        held=True,
        identity=identity,
        loaded_model=model,
        mass_kg=mass_kg,
        sigma_mass=body.sigma_mass if body else 0.0,
        offset_m=placed.centre_m,
        sigma_offset_m=placed.sigma_m,
        grasp_offset_m=placed.grasp_m,
        corners_m=placed.corners_m,
        bbox_m=bbox,
        payload_class=strictest(labels | {measured_class}),
        motion=motion and labelled_motion(motion, labels, bbox, mass_kg, arms.body.gravity_mps2),
        measured_class=measured_class,
        measured_motion=motion,
    )


def sigma_bounds(view: PayloadView, robot_kg: float) -> tuple[Bound, ...]:
    """The centre of pressure gives up the σ of the combined centre of mass."""
    model = view.loaded_model
    if model is None or model.payload_body is None:
        return ()
    sigma_m = model.sigma
    if model.payload_body.unseen_axis:
        # The manifest's container can only widen what the model itself says.
        sigma_m = max(sigma_m, combined_offset_m(view.mass_kg, view.sigma_offset_m, robot_kg))
    return (Bound("payload_sigma", cop_margin_m=MARGIN_STEP_M * math.ceil(sigma_m / MARGIN_STEP_M)),)


def may_stop(now: Situation) -> bool:
    """Not in mid-stair, and not on ice, unless the robot stands there already."""
    terrain = now.terrain
    state = now.state
    if terrain.step_m == 0 and terrain.here.condition is not Condition.FROZEN:
        return True
    return all(state.contact) and math.hypot(*state.com_velocity_mps.tolist()) < AT_REST_MPS
