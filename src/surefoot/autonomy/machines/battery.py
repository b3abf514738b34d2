"""A pack's charge: how it empties, how a dock fills it, and when the filling should start."""

import math

import numpy as np

from surefoot.core.robot.energy import Battery, Dock

S_PER_H = 3600.0
CELL_LIMIT_V = 4.2
_CHARGES = (0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
_RESTING_V = (3.0, 3.45, 3.58, 3.72, 3.95, 4.08, CELL_LIMIT_V)
"""A typical nickel-manganese-cobalt cell at rest, at each of those states of charge."""


class Pack:
    """`charge` is the share of today's capacity that is left, and `health` today's capacity over the new one."""

    def __init__(self, battery: Battery, charge: float, health: float = 1.0) -> None:
        self.battery = battery
        self.charge = charge
        self.capacity_j = battery.capacity_wh * S_PER_H * health

    @property
    def full(self) -> bool:
        return self.charge >= self.battery.ceiling

    def discharge(self, draw_w: float, dt_s: float) -> None:
        self.charge = min(max(self.charge - draw_w * dt_s / self.capacity_j, 0.0), 1.0)

    def accepts_w(self, charge: float) -> float:
        """The most that keeps a cell under its voltage limit. Above it a charger holds the voltage instead."""
        headroom_v = CELL_LIMIT_V - float(np.interp(charge, _CHARGES, _RESTING_V))
        return headroom_v / self.battery.sag_v_per_c * self.capacity_j / S_PER_H

    def recharge(self, dock: Dock, own_draw_w: float, dt_s: float) -> None:
        """The dock feeds the robot first and the pack with the rest, up to the ceiling."""
        highest = max(self.charge, self.battery.ceiling)
        self.discharge(-min(dock.power_w - own_draw_w, self.accepts_w(self.charge)), dt_s)
        self.charge = min(self.charge, highest)

    def charge_time_s(self, dock: Dock, own_draw_w: float) -> float:
        """To the ceiling. Infinite if the robot takes all that the dock gives."""
        if self.full:
            return 0.0
        if dock.power_w <= own_draw_w:
            return math.inf
        edges = np.linspace(self.charge, self.battery.ceiling, 65)
        into_w = [min(dock.power_w - own_draw_w, self.accepts_w(at)) for at in (edges[1:] + edges[:-1]) / 2]
        return float(np.sum(np.diff(edges) * self.capacity_j / into_w))

    def wait_s(self, dock: Dock, own_draw_w: float, needed_in_s: float) -> float:
        """How long to stay parked before charging, so that the pack is full when it is needed.

        Meanwhile the dock feeds the robot, and the pack rests at a low charge, where it ages least.
        """
        if dock.charging == "on-arrival":
            return 0.0
        return max(needed_in_s - self.charge_time_s(dock, own_draw_w), 0.0)
