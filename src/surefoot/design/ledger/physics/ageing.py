"""How a pack wears out: cycle fade by depth and calendar fade as √t, together, over its day."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.constants import gas_constant, zero_Celsius

from surefoot.autonomy.machines.battery import Pack
from surefoot.core.robot.design import Duty
from surefoot.core.robot.energy import Ageing, Battery, Dock
from surefoot.core.units import Array

YEAR_S = 365.25 * 86_400.0
_STEPS = 40
_CELL_V = 3.7


@dataclass(frozen=True, slots=True)
class Routine:
    """Equal shifts, equally spaced, each followed by a rest on the dock."""

    battery: Battery
    dock: Dock
    duty: Duty
    shift_w: float
    parked_w: float
    working_c: float
    parked_c: float

    @property
    def shift_j(self) -> float:
        return self.shift_w * self.duty.shift_s

    @property
    def rest_s(self) -> float:
        return self.duty.day_s / self.duty.shifts_per_day - self.duty.shift_s

    @property
    def parked_share(self) -> float:
        return self.rest_s / (self.rest_s + self.duty.shift_s)

    @property
    def window(self) -> float:
        """A shift ends at the floor, or sooner if the robot leaves for its dock above it."""
        return max(self.battery.ceiling - max(self.battery.floor, self.battery.dock_below), 0.0)

    def usable_j(self, health: float = 1.0) -> float:
        return Pack(self.battery, 1.0, health).capacity_j * self.window

    @property
    def health_needed(self) -> float:
        return self.shift_j / self.usable_j() if self.window else math.inf

    @property
    def smallest_pack_j(self) -> float:
        """That holds the shift at end of life."""
        return self.shift_j / (self.window * self.battery.ageing.end_of_life) if self.window else math.inf

    def after_shift(self, health: float = 1.0) -> Pack:
        pack = Pack(self.battery, self.battery.ceiling, health)
        pack.charge -= min(self.shift_j / pack.capacity_j, self.window)
        return pack

    @property
    def mean_working_charge(self) -> float:
        return (self.battery.ceiling + self.after_shift().charge) / 2

    def charge_s(self, health: float = 1.0) -> float:
        return self.after_shift(health).charge_time_s(self.dock, self.parked_w)

    def fade_rates(self, health: float) -> tuple[float, float]:
        """Each second's cycle fade, and its gain in the square of calendar fade."""
        ageing, top, pack = self.battery.ageing, self.battery.ceiling, self.after_shift(health)
        depth, period_s = top - pack.charge, self.rest_s + self.duty.shift_s
        charging_s = min(self.charge_s(health), self.rest_s)
        low_s = min(pack.wait_s(self.dock, self.parked_w, self.rest_s), self.rest_s - charging_s)
        ramp = pack.charge + depth * (np.arange(8) + 0.5) / 8
        squared = sum(
            time_s * float(np.mean(calendar_fade(ageing, charge, pack_c) ** 2))
            for time_s, charge, pack_c in (
                (self.duty.shift_s, ramp, self.working_c),
                (low_s, pack.charge, self.parked_c),
                (charging_s, ramp, self.parked_c),
                (self.rest_s - low_s - charging_s, top, self.parked_c),
            )
        )
        worn = (1 - ageing.end_of_life) * depth / cycle_life(ageing, depth)
        return worn / period_s, squared / YEAR_S / period_s

    def holding_j(self, holding_w: float) -> float:
        """What a pose costs, if it is held for every charge."""
        return holding_w * self.charge_s() * self.duty.shifts_per_day


@dataclass(frozen=True, slots=True)
class Life:
    """From new to end of life."""

    time_s: Array
    cycle_fade: Array
    calendar_fade: Array

    @property
    def health(self) -> Array:
        return 1.0 - self.cycle_fade - self.calendar_fade

    def until_s(self, health: float) -> float:
        return float(np.interp(-health, -self.health, self.time_s))


def cycle_life(ageing: Ageing, depth: float) -> float:
    """Wöhler's law, in full-equivalent cycles: N = N₀·(d₀/d)^p."""
    return (
        float(ageing.cycles * (ageing.cycles_at_depth / depth) ** ageing.depth_exponent)
        if depth
        else math.inf
    )


def arrhenius(ageing: Ageing, pack_c: float) -> float:
    """exp(E_a/R·(1/T₀ − 1/T))."""
    inverse = 1 / (ageing.reference_c + zero_Celsius) - 1 / (pack_c + zero_Celsius)
    return math.exp(ageing.activation_j_per_mol / gas_constant * inverse)


def calendar_fade(ageing: Ageing, charge: Array | float, pack_c: float) -> Array:
    """k in fade = k·√years."""
    return np.asarray(np.interp(charge, *np.transpose(ageing.first_year_fade)) * arrhenius(ageing, pack_c))


def pack_c(battery: Battery, air_c: float, shell_rise_k: float, draw_w: float, neighbour_w: float) -> float:
    """The pack's own loss is its power times the share of a cell's voltage that sags."""
    own_w = draw_w * battery.sag_v_per_c * draw_w / battery.capacity_wh / _CELL_V
    return air_c + battery.shell_coupling * shell_rise_k + battery.to_air_k_per_w * (neighbour_w + own_w)


def life(routine: Routine) -> Life:
    """In equal steps of health. A fading pack cycles deeper and charges sooner, so the rates are renewed."""
    lost = 1.0 - routine.battery.ageing.end_of_life
    rows = [(0.0, 0.0, 0.0)]
    for target in np.linspace(0.0, lost, _STEPS + 1)[1:]:
        time_s, cycle, calendar = rows[-1]
        wear, film = routine.fade_rates(1.0 - target + lost / _STEPS / 2)
        # wear·dt + √(calendar² + film·dt) = left, of whose two roots the smaller is the real one.
        left = target - cycle
        b, c = 2 * left * wear + film, left**2 - calendar**2
        if b <= 0:
            return Life(np.array([0.0, math.inf]), np.zeros(2), np.zeros(2))
        dt = 2 * c / (b + math.sqrt(max(b**2 - 4 * wear**2 * c, 0.0)))
        rows.append((time_s + dt, cycle + wear * dt, math.sqrt(calendar**2 + film * dt)))
    return Life(*np.transpose(rows))


def mean_power_w(energy_j: float, time_s: float) -> float:
    return energy_j / time_s
