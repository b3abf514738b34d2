"""The body model of ISO/TS 15066, Annex A, from secondary sources. It is read-only."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType


@dataclass(frozen=True, slots=True)
class BodyRegion:
    name: str
    pinned_n: float
    """The greatest force where the person cannot recoil."""
    transient_n: float
    stiffness_n_per_m: float
    mass_kg: float
    head: bool = False


REGIONS: Mapping[str, BodyRegion] = MappingProxyType(
    {
        region.name: region
        for region in (
            BodyRegion("skull", 130.0, 0.0, 150e3, 4.4, head=True),
            BodyRegion("face", 65.0, 0.0, 75e3, 4.4, head=True),
            BodyRegion("neck", 150.0, 300.0, 50e3, 1.2),
            BodyRegion("back", 210.0, 420.0, 35e3, 40.0),
            BodyRegion("chest", 140.0, 280.0, 25e3, 40.0),
            BodyRegion("abdomen", 110.0, 220.0, 10e3, 40.0),
            BodyRegion("pelvis", 180.0, 360.0, 25e3, 40.0),
            BodyRegion("upper_arm", 150.0, 300.0, 30e3, 3.0),
            BodyRegion("forearm", 160.0, 320.0, 40e3, 2.0),
            BodyRegion("hand", 140.0, 280.0, 75e3, 0.6),
            BodyRegion("thigh", 220.0, 440.0, 50e3, 75.0),
            BodyRegion("lower_leg", 130.0, 260.0, 60e3, 75.0),
        )
    }
)
