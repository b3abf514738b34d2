"""How a robot bears a load that it does not pinch, and how well its drives can feel one."""

from enum import StrEnum

from pydantic import Field

from surefoot.core.files.description import NonNegative, Positive, Section
from surefoot.core.robot.sensors import Mount

HOLD_SITES = ("left_hold", "right_hold")


class HoldKind(StrEnum):
    FOREARMS = "FOREARMS"
    """The load stands on two supports. Its margin is in tilt and acceleration, against sliding and against tipping
    off an end.
    """
    HUG = "HUG"
    """The load is squeezed between the arms, clear of the chest. Its margin is the measured squeeze, against its
    weight and acceleration.
    """
    HANDLES = "HANDLES"
    """The load hangs by its handles. Its margin is the tilt at which a handle leaves its hook."""
    RACK = "RACK"
    """The load stands on a rack, with the margins of FOREARMS."""
    STRAPPED = "STRAPPED"
    """The load is tied on, and needs no margin."""


class Gearboxes(Section):
    """Bounds for the drives of the arms and the waist. Every σ of a weighing follows from them."""

    friction_nm: NonNegative = 0.3
    """With no load. A drive's own `friction_nm` holds where it is larger."""
    friction_share: float = Field(0.05, ge=0, le=0.5)
    """The friction that grows with the torque, as a share of it."""
    gain_error: float = Field(0.03, ge=0, le=0.5)
    """The share by which a reported torque may be wrong, either way."""


class Hold(Section):
    """With this section, the guard feels loads by joint torques alone, and nobody need announce one."""

    kind: HoldKind
    """How the load is borne."""
    left: Mount
    """The middle of the left support, with x forward and z up while it carries."""
    right: Mount
    """The middle of each side's support, with x forward and z up while a load is carried."""
    length_m: Positive = 0.2
    """Of each support, along its x."""
    friction: Positive = 0.7
    """Against the load. For HANDLES, the tangent of the tilt at which a handle leaves its hook."""
    play_m: Positive | None = None
    """How far a load can slide before it meets a raised edge. The simulator uses it, and no limit counts on it."""
    pose_rad: dict[str, float] = Field(default_factory=dict)
    """The arms' angles for carrying, by joint name, where `*` matches any text. Others keep their rest angles."""
    gearboxes: Gearboxes = Gearboxes()
    """Bounds on their errors. Every σ of a weighing follows from them."""
