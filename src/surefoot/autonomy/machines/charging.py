"""The dock's contacts: dead until the mate is verified, and charging the pack just in time."""

from surefoot.autonomy.machines.battery import Pack
from surefoot.autonomy.records import Contacts
from surefoot.core.robot import Robot
from surefoot.core.robot.energy import Battery

VERIFY_S = 1.0
RESERVE = 0.02
"""Of the pack, for the walk to the dock."""
EARLY_S = 300.0
"""The pack is to be full this long before the shift."""


def dock_below(battery: Battery) -> float:
    """A design may state a threshold under its own floor. The floor wins."""
    return max(battery.dock_below, battery.floor + RESERVE)


class Charger:
    def __init__(self, robot: Robot, next_shift_s: float) -> None:
        assert robot.battery and robot.dock and robot.electronics
        self._battery, self._dock, self._own_w = robot.battery, robot.dock, robot.electronics.docked_w
        self._full_by_s = next_shift_s - EARLY_S
        self._mated_s: float | None = None
        self.contacts = Contacts.DEAD

    @property
    def live(self) -> bool:
        return self.contacts not in (Contacts.DEAD, Contacts.VERIFYING)

    def step(self, t_s: float, mated: bool, charge: float) -> Contacts:
        """`mated` is the pilot contact, which closes last and opens first. Any break starts the check again."""
        pack = Pack(self._battery, charge)
        self._mated_s = None if not mated else t_s if self._mated_s is None else self._mated_s
        if self._mated_s is None:
            self.contacts = Contacts.DEAD
        elif t_s - self._mated_s < VERIFY_S:
            self.contacts = Contacts.VERIFYING
        elif pack.full:
            self.contacts = Contacts.FULL
        elif self.contacts is not Contacts.CHARGING:
            early = pack.wait_s(self._dock, self._own_w, self._full_by_s - t_s) > 0.0
            self.contacts = Contacts.WAITING if early else Contacts.CHARGING
        return self.contacts
