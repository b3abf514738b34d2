"""What a machine that decides for itself writes in its log."""

from dataclasses import dataclass
from enum import StrEnum

from surefoot.core.units import Vec2, Vec3


class Activity(StrEnum):
    BAKED = "BAKED"
    """With no frames, the robot patrols round only what it had already mapped. The baked loops set its speed, turn
    and arms. The guard's limits still hold, and so do docking and evacuation.
    """
    PATROL = "PATROL"
    """The robot walks a figure of eight."""
    AVOID = "AVOID"
    """The robot takes the open heading that is nearest to its patrol's."""
    LISTEN = "LISTEN"
    """A walking robot hears only its own gearboxes, so it stands for 4.5 s after each 45 s."""
    ATTEND = "ATTEND"
    """The robot turns to a voice that it hears three times while it stands."""
    GREET = "GREET"
    """From 2.5 m the robot faces the person, pitches its head to their eyes and smiles."""
    WAVE = "WAVE"
    """The robot waves at 1.6 m, or after 5 s, and only from a verified stable stance."""
    OFFER = "OFFER"
    """Once the guard sets `hand_over`, the robot holds out its gift. It lets go when its shoulder has felt a pull
    for 0.3 s.
    """
    FALLEN = "FALLEN"
    """With `gets_up`, the robot lies for 3 s, and rises once a scan shows nobody near."""
    UNDOCK = "UNDOCK"
    """As a shift begins, the contacts go dead. The robot turns on the spot, since its LiDAR does not look behind
    it, and creeps off.
    """
    DOCK = "DOCK"
    """The robot sets off when its shift is over, or 2% above the pack's floor, or at `dock_below` if that is
    higher. It lines up 2.6 m out, creeps in, and backs off to try again if the mate fails.
    """
    DOCKED = "DOCKED"
    """The contacts are dead until the pilot contact has held for 1 s, and dead again as soon as it opens. The
    drives then fade, and the ledge bears the robot. Charging starts so as to end 5 minutes before the next shift.
    """
    EVACUATE = "EVACUATE"
    """An alarm sends the robot to the exit at a walk."""
    RUN = "RUN"
    """An operator's action arms running. Arming is refused, and a run is dropped on the same 2 ms step, if a person
    or hidden space is inside the radius or the scan is stale. Running then stays off until it is armed again.
    """
    RETURN = "RETURN"
    """The excavator drives empty to the face."""
    DIG = "DIG"
    """The excavator fills its bucket."""
    HAUL = "HAUL"
    """The excavator drives loaded to the mound."""
    DUMP = "DUMP"
    """The excavator tips its bucket out."""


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
