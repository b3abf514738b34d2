"""What a machine that decides for itself writes in its log."""

from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.units import Vec2, Vec3


class Activity(StrEnum):
    BAKED = "BAKED"
    PATROL = "PATROL"
    AVOID = "AVOID"
    LISTEN = "LISTEN"
    ATTEND = "ATTEND"
    """Turning to a voice."""
    GREET = "GREET"
    WAVE = "WAVE"
    OFFER = "OFFER"
    FALLEN = "FALLEN"
    """Lying, or getting up."""
    UNDOCK = "UNDOCK"
    DOCK = "DOCK"
    DOCKED = "DOCKED"
    EVACUATE = "EVACUATE"
    RUN = "RUN"
    RETURN = "RETURN"
    DIG = "DIG"
    HAUL = "HAUL"
    DUMP = "DUMP"


class Contacts(StrEnum):
    DEAD = "DEAD"
    VERIFYING = "VERIFYING"
    """Still dead."""
    WAITING = "WAITING"
    """Live, and feeding the robot but not its pack."""
    CHARGING = "CHARGING"
    FULL = "FULL"


VISORS = {
    Activity.BAKED: "– –",
    Activity.AVOID: "!",
    Activity.LISTEN: "?",
    Activity.ATTEND: "?",
    Activity.GREET: "◠ ◠",
    Activity.WAVE: "◠ ◠",
    Activity.OFFER: "◠ ◠",
    Activity.FALLEN: "× ×",
    Activity.DOCK: "▂",
    Activity.DOCKED: "z z",
    Activity.EVACUATE: "!!",
    Activity.RUN: "!!",
}
RESTING_VISOR = "• •"


@dataclass(frozen=True, slots=True)
class Decision:
    """Five times a second, and whenever the activity changes."""

    t_ns: int
    activity: Activity
    command: Vec2
    """Forward speed and turn rate."""
    speed_mps: float
    bound: str
    """The most that it may go at, and what sets that."""
    hazard: Vec3
    blind: bool
    exposure_s: float
    """These three are NaN, true and NaN with no fresh picture."""


@dataclass(frozen=True, slots=True)
class Demeanour:
    """Beside each of a humanoid's decisions."""

    t_ns: int
    visor: str
    charge: float
    contacts: Contacts
    gap_m: float
    """To the eyes of whoever is being greeted. NaN otherwise."""
    head_rad: Vec2
    """Yaw, and pitch downward."""


@dataclass(frozen=True, slots=True)
class Remark:
    t_ns: int
    text: str


@dataclass(frozen=True, slots=True)
class PlannedWay:
    """Filed for each new plan of a navigator."""

    t_ns: int
    corners_m: tuple[Vec2, ...]
    """In the site's frame, from where the robot stood. Empty if there is no way."""
    problem: str = ""
    """Why there is no way."""
