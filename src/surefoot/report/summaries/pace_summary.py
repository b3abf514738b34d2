"""A measured gait, for the terminal."""

from collections.abc import Sequence
from pathlib import Path

from surefoot.analysis.survey.gait_survey import LEAST_STRIDES
from surefoot.core.robot.gait import Pace
from surefoot.report.blocks import Table, counted, number
from surefoot.report.summaries.terminal import show_line, show_table

_COLUMNS = {
    "speed_mps": ("m/s", 2, 1.0),
    "strides": ("Strides", 0, 1.0),
    "mu": ("μ used", 2, 1.0),
    "step_length_m": ("Step, m", 2, 1.0),
    "step_width_m": ("Width, m", 2, 1.0),
    "cadence_hz": ("Steps/s", 2, 1.0),
    "double_support_s": ("Both feet, ms", 0, 1e3),
    "clearance_m": ("Swing, mm", 0, 1e3),
    "liftoff_mps": ("Lift-off, m/s", 2, 1.0),
}


def show_gait(strides: int, paces: Sequence[Pace], updated: Path | None) -> None:
    if not paces:
        show_line(
            f"{counted(strides, 'stride')}, and no speed has {LEAST_STRIDES}. Record a longer, steady walk."
        )
        return
    rows = [
        [
            number(getattr(pace, name), decimals, scale=scale)
            for name, (_, decimals, scale) in _COLUMNS.items()
        ]
        for pace in paces
    ]
    show_table(Table([title for title, _, _ in _COLUMNS.values()], rows, counted(strides, "stride")))
    show_line(f"Written to {updated}." if updated else "Give --update to write this into the description.")
