"""A scenario's `physics` section: whose contact model is used, and how the robot differs from its description."""

from typing import Any, Literal

from pydantic import Field, field_validator

from surefoot.core.files.description import NonNegative, Section

Contacts = Literal["soil", "mujoco"]


class ModelError(Section):
    """Each figure is the bound of an even draw, made for each link, joint or axis. All are assumed."""

    unit: int | None = Field(None, ge=0)
    """Which robot was built. Runs with one number share their errors; by default each seed draws its own."""
    link_mass: float = Field(0.08, ge=0, le=0.5)
    """A share of each link's mass and inertia, either way."""
    link_centre_m: float = Field(0.005, ge=0, le=0.05)
    """How far each link's centre of mass is moved, along each axis."""
    rotor_inertia: float = Field(0.3, ge=0, le=0.9)
    """A share of the described armature, either way."""
    friction_nm: NonNegative = 0.3
    """A gearbox's friction with no load is drawn from the described value up to this."""
    friction_share: float = Field(0.05, ge=0, le=0.5)
    """The friction that it adds, as a share of its torque."""
    backlash_rad: float = Field(0.005, ge=0, le=0.05)
    """The whole play between a link and its encoder, which is on the motor."""
    torque_gain: float = Field(0.03, ge=0, le=0.5)
    """By this share, either way, a drive gives other than it is asked for and reports."""
    imu_tilt_rad: float = Field(0.01, ge=0, le=0.2)
    """How far the IMU is turned on its mount, about each axis."""
    imu_offset_m: float = Field(0.005, ge=0, le=0.1)
    """How far the IMU is moved, along each axis."""
    imu_delay_s: float = Field(0.004, ge=0, le=0.05)
    """How much older an IMU sample is than its stamp says."""


class Physics(Section):
    contacts: Contacts = "soil"
    """With `mujoco`, a foot on rigid ground stands on MuJoCo's own contacts. Other ground keeps the soil law."""
    model_error: ModelError | None = None
    """`true` stands for every default."""
    bolted_kg: float = Field(0.0, ge=0, le=200)
    """Mass at the base link's centre that the robot's model lacks."""

    @field_validator("model_error", mode="before")
    @classmethod
    def _switch(cls, given: Any) -> Any:
        return ({} if given else None) if isinstance(given, bool) else given
