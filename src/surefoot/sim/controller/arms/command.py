"""What the arms' routine asks of the whole-body controller."""

from dataclasses import dataclass

from surefoot.core.frame import Grasp
from surefoot.core.numerics.quick import quick
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES


def upper_joints(body: Body) -> list[int]:
    """Every joint that is in neither leg, as indices into `body.joint_names`."""
    legs = {joint for sole in SOLES for joint in body.chain(sole)}
    return [joint for joint in range(len(body.joint_names)) if joint not in legs]


@quick
@dataclass(frozen=True, slots=True)
class ArmCommand:
    """Arrays have one entry for each of `upper_joints`.

    Each joint gets the torque that holds the published model against gravity and the trunk's motion, plus
    stiffness·(q − measured q) + damping·(dq − measured dq).
    """

    q: Array
    dq: Array
    stiffness: Array
    damping: Array
    palm_wrenches: Array
    """Two rows, left then right: what each palm should exert at its centre, force then moment, in the world.

    That is the squeeze, and any weight that the published model does not hold yet. The legs balance it.
    """
    grasp: Grasp = Grasp.NONE
    may_walk: bool = True
    busy: bool = False
    """The hands still have work to finish, so the run is not over."""
