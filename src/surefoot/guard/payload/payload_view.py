"""What the payload estimator tells the others of a held load, with and without the manifest."""

import math
from enum import Enum, auto
from typing import NamedTuple

from surefoot.core.frame import Manifest
from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.records.payload import LoadedModel, LoadMotion, PayloadIdentity, PayloadView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.units import Array, Vec3
from surefoot.guard.payload.manifest import enlarged, labelled_classes, labelled_motion, strictest
from surefoot.guard.payload.placement import AT_GRASP, place
from surefoot.guard.payload.weighing.arm_model import ArmModel

AT_REST_MPS = 0.05


class Weighing(Enum):
    """Where the knowledge of the load stands. Only SETTLED lets the robot step."""

    SETTLED = auto()
    """The hands are empty, or the load is weighed and watched."""
    UNDER_WAY = auto()
    GIVEN_UP = auto()
    UNWATCHED = auto()
    """The load is weighed, but the sensors that watch it for shifts are not valid."""
    RELEASING = auto()
    """The hands have opened, and the weight is not yet measured to be gone."""


class LoadStatus(NamedTuple):
    view: PayloadView
    robot_kg: float
    """The empty robot, as its feet last weighed it."""
    weighing: Weighing = Weighing.SETTLED
    reason: str = ""


def held_view(
    state: BodyState,
    manifest: Manifest | None,
    arms: ArmModel,
    container_m: Vec3 | None,
    identity: PayloadIdentity | None,
    model: LoadedModel | None,
    motion: LoadMotion | None,
    measured_class: PayloadClass,
    middle_m: Array = AT_GRASP,
) -> PayloadView:
    body = model.payload_body if model else None
    bbox = enlarged(container_m, manifest)
    labels = labelled_classes(manifest)
    placed = place(body, bbox, arms, state, middle_m)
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


def may_stop(state: BodyState, terrain: TerrainView) -> bool:
    """Not in mid-stair, and not on ice, unless the robot stands there already."""
    if terrain.step_m == 0 and terrain.here.condition is not Condition.FROZEN:
        return True
    return all(state.contact) and math.hypot(*state.com_velocity_mps.tolist()) < AT_REST_MPS
