"""What only the design ledger reads. Every default here is assumed, and is reported as such."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section, Share

Level = Annotated[float, Field(ge=0, le=140)]
Absorption = Annotated[tuple[Annotated[float, Field(ge=0, lt=1)], ...], Field(min_length=6, max_length=6)]
"""The share of sound absorbed in each octave from 125 Hz to 4 kHz."""
RoomSide = Annotated[float, Field(ge=2, le=200)]


class Duty(Section):
    speed_mps: Positive
    """The working speed."""
    shift_s: Positive = 14_400.0
    shifts_per_day: int = Field(1, ge=1)
    day_s: Positive = 86_400.0
    walking_share: Fraction = 0.5
    """The share of a shift that is spent walking. For the rest the robot stands."""
    round_s: float = Field(600.0, ge=10, le=86_400)
    """The robot walks for that share of each round, and then rests."""
    payload_kg: NonNegative = 0.0
    """It is carried in the hands or on the hold, for `loaded_share` of the time."""
    loaded_share: Fraction = 0.5
    """Of its walking and of its standing, the share in which it bears that payload."""
    parked_waste_share: NonNegative = 0.05
    """What holding a pose on the dock may cost, as a share of the energy spent working."""

    @model_validator(mode="after")
    def _fits_a_day(self) -> Self:
        if self.shift_s * self.shifts_per_day >= self.day_s:
            raise ValueError("the shifts fill the whole day. Shorten 'shift_s' or lower 'shifts_per_day'.")
        return self


class Air(Section):
    """Still air, in a room whose walls are as warm as it is."""

    temperature_c: float = Field(22.0, ge=-80, le=80)
    pressure_pa: float = Field(101_325.0, gt=0, le=1e6)


class Shell(Section):
    area_m2: Positive | None = None
    """Without it, that of a person of the same mass and height."""
    emissivity: Share = 0.9
    touch_limit_c: float = 43.0
    vented_share: Fraction = 0.0
    """The share of the robot's heat that fans carry off past the shell."""


class Thigh(Section):
    """A tube, as long as the model's thigh, that cools the housing of the hip's drives."""

    radius_m: Positive
    wall_m: Positive
    conductivity_w_per_mk: Positive = 167.0
    housing_area_m2: Positive = 0.03
    contact_share: float = Field(0.5, ge=0.05, le=1)
    """How much of the tube's rim the housing is bolted to."""

    @model_validator(mode="after")
    def _thin(self) -> Self:
        if self.wall_m >= self.radius_m / 2:
            raise ValueError("the thigh is not a thin tube. Keep 'wall_m' under half of 'radius_m'.")
        return self


class Grasp(Section):
    """A tray in one level hand."""

    hold: Literal["palm", "pinch"]
    tray_kg: Positive
    press_n: Positive
    """The force with which the fingers press down on the tray."""
    pad_m: Positive = 0.02
    """The side of a finger's pad."""
    rim_to_centre_m: NonNegative = 0.15
    """The distance from the pinch to the tray's centre of mass."""
    palm_to_centre_m: NonNegative = 0.02
    centre_height_m: Positive = 0.02
    """The height of the tray's centre of mass over its underside."""


class People(Section):
    avoid_m: Positive | None = None
    """How near a person comes before the robot gives way. Without it, the guard's separation."""
    greet_m: Positive = 1.6
    force_limited: bool = False
    """The working speed must be harmless in a collision, and not rest on separation alone."""
    region: str = "chest"
    """Where that collision lands."""
    skin_m: NonNegative = 0.0
    skin_efficiency: Share = 0.4
    """What the foam absorbs, over its peak force times its thickness."""
    meets_eyes: bool = False
    """The robot must be able to look a seated person in the eye at a handover."""
    seated_eye_m: Positive = 1.2
    wave_mps: Positive = 0.5


class Visor(Section):
    """A glass plate behind a metal rim."""

    guard_m: NonNegative
    """How far the rim stands proud of the glass."""
    guard_area_m2: Positive = 3e-4
    """The part of the rim that meets the floor."""
    guard_yield_pa: Positive = 250e6
    glass_area_m2: Positive = 0.0128
    glass_m: Positive = 0.003
    glass_strength_pa: Positive = 600e6
    glass_modulus_pa: Positive = 70e9


class Optics(Section):
    """The floor that the navigation camera must see without blur, and the tightest turn over it."""

    light_lux: Positive = 30.0
    reflectance: Share = 0.3
    turn_radius_m: Positive = 1.0


class Ranging(Section):
    """What the LiDAR must do, over its whole span."""

    reflectivity: Share = 0.5
    daylight_lux: float = Field(0.0, ge=0, le=2e5)
    error_m: Positive = 0.01


class Room(Section):
    length_m: RoomSide
    width_m: RoomSide
    height_m: RoomSide
    walls: Absorption
    """Six absorptions, for the octaves from 125 Hz to 4 kHz. The floor and the ceiling have the same form."""
    floor: Absorption
    ceiling: Absorption
    noise_db: Level = 50.0


class Voice(Section):
    room: Room
    microphones: int = Field(6, ge=3, le=16)
    ring_radius_m: float = Field(0.09, gt=0, le=0.5)
    self_noise_db: Level = 30.0
    talker_db: Level = 60.0
    """The level of a talker's voice at one metre."""
    mouth_height_m: Positive = 1.55
    gear_noise_share: Share = 1e-5
    """The share of the mechanical power through a gearbox that leaves as sound."""
    meshes_per_turn: Positive = 60.0
    """Tooth meshes in each turn of the rotor, which set the pitch of the whine."""
    needed_db: float = 0.0
    """Speech over noise, behind the beam."""
    bearing_error_deg: Positive = 15.0
    listens_while_walking: bool = False


class Design(Section):
    duty: Duty | None = None
    air: Air = Air()
    floor_friction: Positive = 0.6
    shell: Shell = Shell()
    thigh: Thigh | None = None
    grasp: Grasp | None = None
    people: People = People()
    visor: Visor | None = None
    optics: Optics = Optics()
    ranging: Ranging = Ranging()
    voice: Voice | None = None
    ranges: dict[str, tuple[float, float]] | None = None
    """The least and the most that a key may be. The ledger's σ follows from them."""
    assumed: tuple[str, ...] = ()
    """Keys of the description whose values are guesses; `*` matches any text."""
