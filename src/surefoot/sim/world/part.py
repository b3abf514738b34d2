"""The seam through which loads, people, weather and sensors join the simulated world."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from surefoot.sim.world.world import World


class WorldPart:
    """Override what the part needs; the world calls only that."""

    idle_until_ns: float = 0
    """`sense` is not called before this time."""

    def extend(self, spec: Any) -> None:
        """Add bodies to the MuJoCo specification. They come after the robot in `qpos` and `qvel`."""

    def start(self, world: "World") -> None:
        """The model is compiled, and the robot stands at the start."""

    def push(self, world: "World") -> None:
        """Every physics step, with poses and velocities current: add to `data.xfrc_applied`, which starts at zero."""

    def sense(self, world: "World", samples: dict[str, Any]) -> None:
        """Every control tick: add the samples that arrive now, by their field names in `Frame`."""

    def truth(self, world: "World") -> list[object]:
        """Fifty times a second: frozen records for the log's truth topics."""
        return []
