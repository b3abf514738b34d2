"""A measured gait, for the terminal."""

from collections.abc import Callable, Sequence
from pathlib import Path

from surefoot.analysis.survey.gait_survey import LEAST_STRIDES
from surefoot.core.robot.gait import Pace
from surefoot.report.blocks import counted, number, table_of
from surefoot.report.summaries.terminal import show_line, show_table

_COLUMNS: dict[str, Callable[[Pace], str]] = {
    "m/s": lambda pace: number(pace.speed_mps),
    "Strides": lambda pace: number(pace.strides, 0),
    "μ used": lambda pace: number(pace.mu),
    "Step, m": lambda pace: number(pace.step_length_m),
    "Width, m": lambda pace: number(pace.step_width_m),
    "Steps/s": lambda pace: number(pace.cadence_hz),
    "Both feet, ms": lambda pace: number(pace.double_support_s, 0, scale=1e3),
    "Swing, mm": lambda pace: number(pace.clearance_m, 0, scale=1e3),
    "Lift-off, m/s": lambda pace: number(pace.liftoff_mps),
}


def show_gait(strides: int, paces: Sequence[Pace], updated: Path | None) -> None:
    if not paces:
        show_line(
            f"{counted(strides, 'stride')}, and no speed has {LEAST_STRIDES}. Record a longer, steady walk."
        )
        return
    show_table(table_of(paces, _COLUMNS, counted(strides, "stride")))
    show_line(f"Written to {updated}." if updated else "Give --update to write this into the description.")
