"""A joint's drive."""

from typing import Self

from pydantic import Field, model_validator

from surefoot.core.files.description import NonNegative, Positive, Section

DERATE_FROM_C = 100.0
LIMIT_C = 120.0
DERATED_SHARE = 0.3


class Thermal(Section):
    """Two nodes: the winding sheds its heat to the housing, and the housing to the air."""

    winding_j_per_k: Positive
    """The winding's heat capacity."""
    housing_j_per_k: Positive
    """The housing's heat capacity."""
    winding_to_housing_k_per_w: Positive
    """The thermal resistance between the two."""
    housing_to_air_k_per_w: Positive
    """The thermal resistance from the housing to the air."""
    derate_from_c: float = DERATE_FROM_C
    """Above this winding temperature the torque limit falls."""
    limit_c: float = LIMIT_C
    """From the one to the other, the drive's torque limit falls to `derated_share` of itself."""
    derated_share: float = Field(DERATED_SHARE, gt=0, le=1)
    """What is left of the torque limit at the winding's own limit."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.derate_from_c >= self.limit_c:
            raise ValueError("the derate must start below the limit. Lower 'derate_from_c'.")
        return self


class Actuator(Section):
    joints: tuple[str, ...]
    """Names of the joints that have this drive; `*` matches any text."""
    torque_limit_nm: Positive
    """At the joint."""
    armature_kgm2: NonNegative = 0.06
    """The rotor's inertia, seen at the joint."""
    damping_nms: NonNegative = 0.1
    """Friction that grows with the joint's speed."""
    friction_nm: NonNegative = 0.0
    """Friction that does not grow with speed."""
    gear_ratio: Positive | None = None
    """The rotor's turns for one of the joint. The ledger and the thermal model need it."""
    gear_efficiency: float = Field(0.85, gt=0, le=1)
    """The share of the motor's work that reaches the joint."""
    motor_constant: Positive | None = None
    """At the rotor, with the winding at 25 °C, N·m/√W."""
    thermal: Thermal | None = None
    """Without it, the drive is watched by its winding's readings alone."""
    winding_limit_c: float | None = None
    """For a drive without `thermal`, which is watched by its temperature readings alone. By default 120 °C."""

    @model_validator(mode="after")
    def _heat_has_a_source(self) -> Self:
        if self.thermal and not (self.gear_ratio and self.motor_constant):
            raise ValueError(
                "'thermal' needs the drive's losses. Give 'gear_ratio' and 'motor_constant' too."
            )
        if self.thermal and self.winding_limit_c is not None:
            raise ValueError("'thermal' has its own limit. Move 'winding_limit_c' there, as 'limit_c'.")
        return self
