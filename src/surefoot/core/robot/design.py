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
    """The length of a shift."""
    shifts_per_day: int = Field(1, ge=1)
    """How many shifts it works in `day_s`."""
    day_s: Positive = 86_400.0
    """The length of a day where it works."""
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
    """Of the air around the robot."""
    pressure_pa: float = Field(101_325.0, gt=0, le=1e6)
    """Thinner air cools less."""


class Shell(Section):
    area_m2: Positive | None = None
    """Without it, that of a person of the same mass and height."""
    emissivity: Share = 0.9
    """Of its surface, for the heat that it radiates."""
    touch_limit_c: float = 43.0
    """The hottest that a person may touch."""
    vented_share: Fraction = 0.0
    """The share of the robot's heat that fans carry off past the shell."""


class Thigh(Section):
    """A tube, as long as the model's thigh, that cools the housing of the hip's drives."""

    radius_m: Positive
    """Of the tube."""
    wall_m: Positive
    """The thickness of the tube's wall."""
    conductivity_w_per_mk: Positive = 167.0
    """Of the wall's material."""
    housing_area_m2: Positive = 0.03
    """The surface of the hip's housing that meets the air."""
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
    """Whether the tray is pinched by its rim or carried on the palm."""
    tray_kg: Positive
    """The tray with all that is on it."""
    press_n: Positive
    """The force with which the fingers press down on the tray."""
    pad_m: Positive = 0.02
    """The side of a finger's pad."""
    rim_to_centre_m: NonNegative = 0.15
    """The distance from the pinch to the tray's centre of mass."""
    palm_to_centre_m: NonNegative = 0.02
    """How far the tray's centre of mass is from the palm's middle."""
    centre_height_m: Positive = 0.02
    """The height of the tray's centre of mass over its underside."""


class People(Section):
    avoid_m: Positive | None = None
    """How near a person comes before the robot gives way. Without it, the guard's separation."""
    greet_m: Positive = 1.6
    """The distance at which it greets."""
    force_limited: bool = False
    """The working speed must be harmless in a collision, and not rest on separation alone."""
    region: str = "chest"
    """Where that collision lands."""
    skin_m: NonNegative = 0.0
    """The thickness of its foam skin."""
    skin_efficiency: Share = 0.4
    """What the foam absorbs, over its peak force times its thickness."""
    meets_eyes: bool = False
    """The robot must be able to look a seated person in the eye at a handover."""
    seated_eye_m: Positive = 1.2
    """The height of a seated person's eyes."""
    wave_mps: Positive = 0.5
    """The speed of its hand as it waves."""


class Visor(Section):
    """A glass plate behind a metal rim."""

    guard_m: NonNegative
    """How far the rim stands proud of the glass."""
    guard_area_m2: Positive = 3e-4
    """The part of the rim that meets the floor."""
    guard_yield_pa: Positive = 250e6
    """The stress at which the visor's guard crushes."""
    glass_area_m2: Positive = 0.0128
    """Of the glass."""
    glass_m: Positive = 0.003
    """The thickness of the glass."""
    glass_strength_pa: Positive = 600e6
    """The stress at which the glass breaks."""
    glass_modulus_pa: Positive = 70e9
    """Young's modulus of the glass."""


class Optics(Section):
    """The floor that the navigation camera must see without blur, and the tightest turn over it."""

    light_lux: Positive = 30.0
    """On the scene."""
    reflectance: Share = 0.3
    """The share of that light which the scene returns."""
    turn_radius_m: Positive = 1.0
    """Of the turn in which blur is judged."""


class Ranging(Section):
    """What the LiDAR must do, over its whole span."""

    reflectivity: Share = 0.5
    """Of the surface that is ranged."""
    daylight_lux: float = Field(0.0, ge=0, le=2e5)
    """On that surface."""
    error_m: Positive = 0.01
    """The most error that passes."""


class Room(Section):
    length_m: RoomSide
    """Of the room."""
    width_m: RoomSide
    """Of the room."""
    height_m: RoomSide
    """Of the room."""
    walls: Absorption
    """Six absorptions, for the octaves from 125 Hz to 4 kHz. The floor and the ceiling have the same form."""
    floor: Absorption
    """The floor's six absorptions."""
    ceiling: Absorption
    """The ceiling's six absorptions."""
    noise_db: Level = 50.0
    """The level of the room's own noise."""


class Voice(Section):
    room: Room
    """Where it listens."""
    microphones: int = Field(6, ge=3, le=16)
    """How many are in the ring."""
    ring_radius_m: float = Field(0.09, gt=0, le=0.5)
    """Of the ring of microphones."""
    self_noise_db: Level = 30.0
    """Of each microphone."""
    talker_db: Level = 60.0
    """The level of a talker's voice at one metre."""
    mouth_height_m: Positive = 1.55
    """Of the person who speaks."""
    gear_noise_share: Share = 1e-5
    """The share of the mechanical power through a gearbox that leaves as sound."""
    meshes_per_turn: Positive = 60.0
    """Tooth meshes in each turn of the rotor, which set the pitch of the whine."""
    needed_db: float = 0.0
    """Speech over noise, behind the beam."""
    bearing_error_deg: Positive = 15.0
    """The most error in a voice's bearing that passes."""
    listens_while_walking: bool = False
    """It must hear while it walks, too."""


class Design(Section):
    duty: Duty | None = None
    """The work that is billed."""
    air: Air = Air()
    """What the robot is cooled by."""
    floor_friction: Positive = 0.6
    """Of the floor in the simulated walk."""
    shell: Shell = Shell()
    """The robot's skin, for its temperature."""
    thigh: Thigh | None = None
    """The tube that cools the hip's drives."""
    grasp: Grasp | None = None
    """A tray that it carries in one hand."""
    people: People = People()
    """How it meets people."""
    visor: Visor | None = None
    """The guard and the glass over its face."""
    optics: Optics = Optics()
    """The light in which its camera works."""
    ranging: Ranging = Ranging()
    """What its LiDAR must range."""
    voice: Voice | None = None
    """The room and the microphones."""
    ranges: dict[str, tuple[float, float]] | None = None
    """The least and the most that a key may be. The ledger's σ follows from them."""
    assumed: tuple[str, ...] = ()
    """Keys of the description whose values are guesses; `*` matches any text."""
