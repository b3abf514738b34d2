"""What the electronics draw, the pack that feeds them, and the dock that fills it."""

from typing import Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section


class Electronics(Section):
    awake_w: NonNegative
    """Computers, sensors and the drives' logic, while the robot works."""
    docked_w: NonNegative
    """What computers, sensors and the drives' logic draw on the dock."""
    inverter_efficiency: float = Field(0.95, gt=0, le=1)
    """The share of the pack's power that reaches a motor."""
    regeneration: Fraction = 0.0
    """The share of a braking joint's power that returns to the pack."""


class Ageing(Section):
    """Cycle and calendar fade add. The defaults are assumed, for nickel-manganese-cobalt cells."""

    end_of_life: float = Field(0.8, gt=0, lt=1)
    """The health at which a pack is retired."""
    cycles: Positive = 500.0
    """Full-equivalent cycles to end of life, at `cycles_at_depth`."""
    cycles_at_depth: float = Field(0.7, gt=0, le=1)
    """The depth of discharge for which the cycle life is given."""
    depth_exponent: float = Field(2.0, ge=0, le=5)
    """Wear in one cycle grows as its depth to this power."""
    first_year_fade: tuple[tuple[Fraction, Fraction], ...] = ((0.45, 0.014), (0.92, 0.043))
    """Pairs of a state of charge and the capacity lost in a first year of storage there."""
    reference_c: float = Field(22.0, gt=-100, lt=100)
    """The temperature for which the fade is given."""
    activation_j_per_mol: float = Field(50_000.0, ge=0, le=2e5)
    """Of Arrhenius's law, by which a warm pack fades faster."""

    @model_validator(mode="after")
    def _a_curve(self) -> Self:
        charges = [charge for charge, _ in self.first_year_fade]
        if not charges or charges != sorted(set(charges)):
            raise ValueError("'first_year_fade' is not a curve. Give pairs in rising order of charge.")
        return self


class Battery(Section):
    """States of charge are shares of the energy that the pack holds today."""

    capacity_wh: Positive
    """When new."""
    floor: Fraction = 0.25
    """The least charge that it may be run down to."""
    ceiling: Fraction = 0.95
    """The window that the pack is worked in."""
    dock_below: Fraction = 0.3
    """The state of charge at which the robot sets off for its dock."""
    sag_v_per_c: Positive = 0.1
    """How far a cell's voltage moves at a current of one capacity an hour."""
    ageing: Ageing = Ageing()
    """How the pack fades."""
    to_air_k_per_w: Positive = 0.5
    """The thermal resistance from the pack's bay to the air."""
    neighbour_w: NonNegative = 0.0
    """Heat from electronics that share the bay, while the robot works."""
    shell_coupling: Fraction = 0.0
    """The share of the shell's rise over the air that reaches the pack."""

    @model_validator(mode="after")
    def _a_window(self) -> Self:
        if self.floor >= self.ceiling:
            raise ValueError("the charge window is empty. Set 'floor' below 'ceiling'.")
        return self


class Dock(Section):
    voltage_v: Positive
    """At the contacts."""
    current_a: Positive
    """The most that the dock gives."""
    ledge: bool = False
    """The robot rests on it, so that its drives are off while it is parked."""
    dead_until_mated: bool = False
    """The contacts carry no voltage until the mate is verified."""
    charging: Literal["on-arrival", "just-in-time"] = "on-arrival"
    """Whether the pack is filled at once, or so as to be full when the next shift begins."""
    farthest_m: NonNegative = 50.0
    """The longest walk back to it."""

    @property
    def power_w(self) -> float:
        return self.voltage_v * self.current_a
