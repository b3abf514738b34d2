"""When the humanoid works and when it charges: it docks as a shift ends, and leaves as the next begins."""

import math
from dataclasses import dataclass

from surefoot.autonomy.machines.charging import Charger, dock_below
from surefoot.autonomy.navigation.docking import DockFix, Docking, DockingStage
from surefoot.autonomy.records import Contacts
from surefoot.core.robot import Robot
from surefoot.core.site import MappedDock


@dataclass(frozen=True, slots=True)
class Timetable:
    """Shift k, counted from 0, begins k periods into the day."""

    period_s: float
    shifts: int = 1
    length_s: float = math.inf
    starts_docked: bool = False


class Roster:
    def __init__(self, robot: Robot, dock: MappedDock, fix: DockFix, timetable: Timetable) -> None:
        assert robot.battery is not None
        self._robot = robot
        self._dock = dock
        self._fix = fix
        self._timetable = timetable
        self._low_charge = dock_below(robot.battery)
        self.begun = 0 if timetable.starts_docked else 1
        """How many shifts have begun."""
        self.charger = self._charger_for_next_shift()
        self.docking = Docking(dock, fix, DockingStage.MATE) if timetable.starts_docked else None
        """From when it sets off for the dock until it is clear of it again."""

    @property
    def is_last_shift(self) -> bool:
        return self.begun >= self._timetable.shifts

    def step(self, t_ns: int, day_s: float, charge: float, mated: bool) -> list[str]:
        """Returns a remark for each change."""
        if self.docking is None:
            return self._end_shift_when_due(day_s, charge)
        if self.docking.stage is DockingStage.GONE:
            self.docking = None
            return ["It is clear of the dock."]
        if self.docking.is_leaving:
            return []
        if self.charger.live and not self.is_last_shift and day_s >= self.begun * self._timetable.period_s:
            self.begun += 1
            self.charger = self._charger_for_next_shift()
            self.docking.leave(t_ns)
            return [f"Shift {self.begun} begins with {charge:.1%}. The dock's contacts are {Contacts.DEAD}."]
        before = self.charger.contacts
        contacts = self.charger.step(day_s, mated, charge)
        return [] if contacts is before else [f"The dock's contacts are {contacts}."]

    def _end_shift_when_due(self, day_s: float, charge: float) -> list[str]:
        timetable = self._timetable
        is_over = day_s >= (self.begun - 1) * timetable.period_s + timetable.length_s
        if charge >= self._low_charge and not is_over:
            return []
        self.docking = Docking(self._dock, self._fix)
        return [
            f"{'The shift is over' if is_over else f'The charge is {charge:.1%}'}, so it sets off for the dock."
        ]

    def _charger_for_next_shift(self) -> Charger:
        return Charger(self._robot, self.begun * self._timetable.period_s)
