"""The body model, which `core` holds so that the simulator's referee can read it too."""

from surefoot.core.body_regions import REGIONS, BodyRegion

__all__ = ["REGIONS", "BodyRegion"]
