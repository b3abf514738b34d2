"""A scenario for the excavator."""

from os import PathLike
from typing import Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import Description, Document, builtin_names, locate
from surefoot.sim.missions.shift_script import Seeing
from surefoot.sim.scenarios.people_script import Person, Place
from surefoot.sim.scenarios.scenery import Prop, Scenery

FOLDER = "mines"


class MineScript(Description, Seeing):
    """The machine starts at the origin, facing along x."""

    machine: Literal["excavator"]
    """It marks a scenario for the excavator."""
    face: Place
    """Where it digs."""
    mound: Prop
    """Its spoil, which is on its map."""
    mound_exempt: bool = True
    """Near the mapped mound, what the camera finds is no obstacle."""
    loads: int = Field(2, ge=1, le=1000)
    """How many it digs and dumps."""
    hardness_pa: float = Field(50e3, ge=1e3, le=1e7)
    """Truth: the part of the cutting force that cohesion gives, over the section of the cut."""
    friction_deg: float = Field(35.0, ge=10, le=45)
    """Truth: the soil's angle of internal friction."""
    density_kg_per_m3: float = Field(1600.0, ge=100, le=3000)
    """Of the soil."""
    people: tuple[Person, ...] = Field((), max_length=100)
    """Those who stand or walk about."""
    scenery: Scenery
    """What the camera sees."""
    time_limit: float = Field(300.0, gt=0, le=1e5)
    """In seconds."""

    @model_validator(mode="after")
    def _a_mound(self) -> Self:
        if self.mound.shape != "mound" or self.mound.size[0] > 3.2 or self.mound.size[2] > 1.5:
            raise ValueError(
                "the bucket cannot reach over this. Give 'shape: mound', up to 3.2 m wide and 1.5 m high."
            )
        return self


def load_mine(name: str | PathLike[str]) -> MineScript | None:
    """None if the name is that of a walking robot's scenario."""
    document = Document(locate(name, FOLDER if name in builtin_names(FOLDER) else "scenarios"))
    return document.read_as(MineScript, document.values) if "machine" in document.values else None
