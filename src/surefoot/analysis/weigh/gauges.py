"""Gauges that have saturated or stuck. Either makes a clean-looking, wrong number."""

import numpy as np

from surefoot.analysis.weigh.wrist_track import WristTrack
from surefoot.core.robot.sensors import ForceTorque


def beyond_range(track: WristTrack, sensor: ForceTorque) -> str | None:
    limits = np.repeat([sensor.force_range_n, sensor.moment_range_nm], 3)
    over = (np.abs(track.wrench) >= 0.999 * limits).reshape(len(track.wrench), -1).any(axis=0)
    return _saturated(track.names[over.argmax()], "the described range") if over.any() else None


def clipped(track: WristTrack, least_rows: int) -> str | None:
    """A channel whose samples pile up on one extreme value, while its neighbours go on changing."""
    values = track.wrench.reshape(len(track.wrench), -1)
    for name, column in zip(track.names, values.T, strict=True):
        levels, counts = np.unique(column, return_counts=True)
        for end in (0, -1) if len(levels) > 1 else ():
            piled = counts[end] >= least_rows and counts[end] >= 2 * counts[1:-1].max(initial=1)
            if piled and len(np.unique(values[column == levels[end]], axis=0)) > counts[end] / 2:
                return _saturated(name, f"{levels[end]:g} in {counts[end]:,} samples")
    return None


def stuck(track: WristTrack) -> list[str]:
    """The channels that never change."""
    spans = np.ptp(track.wrench.reshape(len(track.wrench), -1), axis=0)
    return [name for name, span in zip(track.names, spans, strict=True) if span == 0]


def _saturated(name: str, level: str) -> str:
    return f"The sensor is saturated: {name} is clipped at {level}. Use a lighter load or a gentler pose."
