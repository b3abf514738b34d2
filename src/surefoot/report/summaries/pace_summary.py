"""A measured gait and a calibration, for the terminal."""

from collections.abc import Callable, Sequence
from pathlib import Path

from surefoot.analysis.survey.gait_survey import LEAST_STRIDES
from surefoot.core.robot.gait import Pace
from surefoot.guard.state.leg_model import DriveFit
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
_DRIVE_COLUMNS: dict[str, Callable[[DriveFit], str]] = {
    "Joint": lambda fit: fit.joint,
    "Friction, N·m": lambda fit: f"{fit.friction_nm:.2f} ± {fit.sigma_friction_nm:.2f}",
    "Inertia, kg·m²": lambda fit: f"{fit.armature_kgm2:.4f} ± {fit.sigma_armature_kgm2:.4f}",
    "Damping, N·m·s": lambda fit: number(fit.damping_nms, 3),
}


def show_gait(strides: int, paces: Sequence[Pace], updated: Path | None) -> None:
    if not paces:
        show_line(
            f"{counted(strides, 'stride')}, and no speed has {LEAST_STRIDES}. Record a longer, steady walk."
        )
        return
    show_table(table_of(paces, _COLUMNS, counted(strides, "stride")))
    _show_written(updated)


def show_calibration(
    weighed_kg: float,
    model_kg: float,
    joints: Sequence[DriveFit],
    unfitted: Sequence[str],
    updated: Path | None,
) -> None:
    if not joints:
        show_line("No leg joint swung enough to be fitted. Record 20 s or more of walking.")
        return
    show_line(f"The feet bear {weighed_kg:.1f} kg. The model has {model_kg:.1f} kg.")
    show_table(table_of(joints, _DRIVE_COLUMNS, "Leg drives"))
    if unfitted:
        show_line(f"These swung too little to be fitted: {', '.join(unfitted)}.")
    _show_written(updated)


def _show_written(updated: Path | None) -> None:
    show_line(f"Written to {updated}." if updated else "Give --update to write this into the description.")
