"""The options that the bring-up commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

Store = Annotated[Path, Parameter(help="The evidence store.")]
Robot = Annotated[str, Parameter(help="A built-in name or a description.")]
Site = Annotated[str | None, Parameter(help="A built-in name or a file. The robot's own by default.")]
Simulated = Annotated[bool, Parameter(help="The robot runs in a simulator, so simulated evidence counts.")]
Reason = Annotated[str, Parameter(help="Why, for the record.")]
