"""`MappedSamples`: rows of native columns on one clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from surefoot.core.units import Array, Flags

Stamps = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class MappedSamples:
    """Values are in SI units, and NaN where the log has none."""

    t_ns: Stamps
    """Rises strictly, except at a break. The row's number in a log without time."""
    columns: Mapping[str, Array]
    breaks: Flags
    """True for a row that does not follow on from the one before: after a gap, or a jump back in time."""
    epoch: int = 0
    """How often the clock had jumped back before the first row."""

    def __len__(self) -> int:
        return len(self.t_ns)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def stack(self, names: Sequence[str]) -> Array:
        """Rows by columns. A column that the log lacks is NaN."""
        absent = np.full(len(self), np.nan)
        return np.column_stack([self.columns.get(name, absent) for name in names])

    def rows(self, which: slice | Flags | NDArray[np.intp]) -> "MappedSamples":
        columns = {name: values[which] for name, values in self.columns.items()}
        return MappedSamples(self.t_ns[which], columns, self.breaks[which], self.epoch)


def joined(parts: Sequence[MappedSamples]) -> MappedSamples:
    if len(parts) == 1:
        return parts[0]
    return MappedSamples(
        np.concatenate([part.t_ns for part in parts]),
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0].columns},
        np.concatenate([part.breaks for part in parts]),
        parts[0].epoch,
    )
