"""A site: its gravity, its stopping budget and its signed zones."""

from collections import Counter
from os import PathLike
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from surefoot.core.errors import suggest
from surefoot.core.files.description import Description, NonNegative, Positive, Section, load, locate
from surefoot.core.files.digest import digest
from surefoot.core.files.values import NOT_SIGNED, signed
from surefoot.core.kinds import Condition, FallProtection, GroundClass, PayloadClass
from surefoot.core.site_map import SiteMap
from surefoot.core.units import Polygon, Vec2, Vec3

PublicKey = Annotated[str, Field(pattern="^ed25519:[0-9a-f]{64}$")]


class SubZone(Section):
    """Part of a zone whose condition is judged apart, such as a strip in the shade."""

    name: str
    """It follows the zone's, as in `lawn/trees`."""
    polygon: Polygon = Field(min_length=3)
    """Its corners, as x and y in the site's frame."""
    shaded: bool = True
    """Its condition is judged apart, since shade stays frozen after the rest has thawed."""


class Zone(Section):
    """Says which evidence applies where. It never says how stiff the ground is."""

    name: str
    """Reasons and reports call the zone by it."""
    polygon: Polygon = Field(min_length=3)
    """Its corners, as x and y in the site's frame."""
    ground: GroundClass
    """It says which evidence applies, and never how stiff the ground is."""
    condition: Condition = Condition.DRY
    """The condition last attested. The robot's own sensors may only find worse until they prove better."""
    conditions: tuple[Condition, ...] = tuple(Condition)[:-1]
    """Those in which the zone may be walked, given the evidence for them."""
    slope_deg: float = Field(0.0, ge=0, lt=45)
    """The steepest slope in it."""
    step_m: NonNegative = 0.0
    """The highest curb or stair in it."""
    subzones: tuple[SubZone, ...] = ()
    """Parts of the zone whose condition is judged apart."""
    indoor: bool = False
    """It stands in for a surface sensor: the ground is in its attested condition."""
    closed_to_people: bool = False
    """It stands in for a people sensor."""
    trained_staff_only: bool = False
    """Only trained staff go there, and they stay on their feet. Without this there is no force-limited creep."""
    drop_allowed: bool = False
    """A falling robot may let a load go here."""
    fall_protection: FallProtection | None = None
    """Stands in for fall trials here. Whatever is admitted on that ground names it as a restriction."""

    @model_validator(mode="after")
    def _excludes_people(self) -> Self:
        if self.fall_protection is FallProtection.EXCLUSION_ZONE and not self.closed_to_people:
            raise ValueError("an exclusion zone has nobody in it. Set 'closed_to_people', or use a TETHER.")
        return self


class Container(Section):
    """The largest container of a payload class that the site handles."""

    payload_class: PayloadClass
    """The class of the loads that come in it."""
    size_m: tuple[Positive, Positive, Positive]
    """Its length, width and height."""


class MappedDock(Section):
    """A LiDAR saturates on a dock long before the robot is on it, so its panel is exempt, at a creep."""

    name: str = "dock"
    """Reasons call the dock by it."""
    position_m: Vec2
    """Of the docked robot's base. The ledge takes a robot within 8 cm and 12°."""
    heading_deg: float = 0.0
    """Where the robot stands on it, and which way it faces."""
    panel_ahead_m: Positive = 0.55
    """From the docked robot to the panel that saturates its LiDAR."""
    panel_width_m: Positive = 1.6
    """Of the panel that saturates the LiDAR."""
    creep_mps: float = Field(0.15, gt=0, le=0.25)
    """The speed allowed while that panel is exempt."""


class FixedSurfaceSensor(Section):
    """A sensor in the ground or on a mast. It stands in for a surface sensor that the robot does not have."""

    name: str
    """Its samples carry this name."""
    zones: tuple[str, ...] = Field(min_length=1)
    """What it speaks for: zones by name, and sub-zones as ZONE/SUBZONE. A shaded sub-zone must be named."""
    period_s: float = Field(10.0, gt=0, le=600)
    """Between its readings."""
    temperature_sigma_c: Positive = 0.5
    """The σ of a temperature."""
    moisture_sigma: Positive = 0.03
    """The σ of a moisture, which runs from 0 to 1."""


class Signer(Section):
    name: str
    """Reports show it beside a signature."""
    key: PublicKey
    """The public key, as `changeset keygen` prints it."""


class Trust(Section):
    """Who may approve a change set."""

    signers: tuple[Signer, ...] = Field(min_length=1)
    """The keys that count."""
    required: int = Field(1, ge=1)
    """How many of them must sign."""

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        keys = {signer.key for signer in self.signers}
        if len(keys) < len(self.signers):
            raise ValueError("two signers have the same key. Give each a key of their own.")
        if self.required > len(keys):
            raise ValueError(f"{self.required} must sign, of {len(keys)}. Add signers, or lower 'required'.")
        return self


class Site(Description):
    name: str
    """Evidence is filed under it."""
    map_version: int = 1
    """A change set with new zones needs a higher one."""
    gravity_mps2: Positive
    """Every result uses this gravity."""
    stopping_budget_m: Positive
    """Ground and load lower the speed until this holds. They never change it."""
    stopping_time_s: Positive
    """The longest that a stop may take, likewise."""
    start: Annotated[Vec3, NOT_SIGNED] = (0.0, 0.0, 0.0)
    """Where the robot stands when the guard starts: x, y and heading. A change set signs it beside `sha256`."""
    zones: tuple[Zone, ...] = ()
    """The signed areas in which the robot may walk."""
    enclosed: bool = False
    """Walls or barriers keep the robot inside the zones, so no drift of its position puts it outside."""
    map: SiteMap | None = None
    """The walls, keep-out areas and speed limits."""
    surface_sensors: tuple[FixedSurfaceSensor, ...] = ()
    """Fixed sensors that stand in for one on the robot."""
    inspectors: tuple[Signer, ...] = ()
    """Whose signed inspection of a surface stands in for a surface sensor that the robot does not have."""
    containers: tuple[Container, ...] = ()
    """The largest of each class. They bound what a weighing cannot see."""
    docks: tuple[MappedDock, ...] = ()
    """Where the robot may creep up to a panel that saturates its LiDAR."""
    trust: Trust | None = None
    """Whose signatures put a change set in force."""
    attestations: tuple[Signer, ...] = ()
    """Outside systems, each of which must vouch for a robot before anything is admitted."""
    change_set: Annotated[int, NOT_SIGNED] = Field(0, ge=0)
    """The number of the last change set that was applied. An admitted set from an earlier one is refused."""

    @property
    def sha256(self) -> str:
        """Of the value in force of every key that is not marked `NOT_SIGNED`."""
        return digest(signed(self))

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [zone.name for zone in self.zones]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"two zones are called '{min(twice)}'. Give each its own name.")
        return self

    @model_validator(mode="after")
    def _sensors_have_zones(self) -> Self:
        names = [sensor.name for sensor in self.surface_sensors]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"two surface sensors are called '{min(twice)}'. Give each its own name.")
        spoken_for = [zone for sensor in self.surface_sensors for zone in set(sensor.zones)]
        if twice := {zone for zone, count in Counter(spoken_for).items() if count > 1}:
            raise ValueError(f"two surface sensors speak for '{min(twice)}'. Split the zone between them.")
        areas = self.area_names
        for sensor in self.surface_sensors:
            if unknown := set(sensor.zones).difference(areas):
                cause = f"the surface sensor '{sensor.name}' speaks for '{min(unknown)}', which is no zone"
                raise ValueError(f"{cause}. {suggest(min(unknown), areas)}")
        return self

    @property
    def area_names(self) -> list[str]:
        """Each zone's name, followed by ZONE/SUBZONE for each of its sub-zones."""
        return [
            name
            for zone in self.zones
            for name in (zone.name, *(f"{zone.name}/{subzone.name}" for subzone in zone.subzones))
        ]


def load_site(name: str | PathLike[str], beside: Path | None = None) -> Site:
    """A built-in site by name, or a YAML file."""
    return load(Site, locate(name, "sites", beside))
