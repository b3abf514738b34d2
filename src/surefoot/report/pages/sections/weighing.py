"""The weighing: each pose's own mass, what a rigid load leaves unexplained, and the centre of mass."""

import math
from collections.abc import Sequence

from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity, WeighedPose, WeighingSource
from surefoot.core.units import Vec3
from surefoot.report.blocks import MISSING, Fact, Table, Tone, measured, number
from surefoot.report.chart import INK, PALETTE, TONE_COLOURS, Chart, line, points
from surefoot.report.pages.page import PageSection
from surefoot.report.pages.traces import band, error_bars

_SOURCES = {
    WeighingSource.WRIST_FT: "wrist force and torque",
    WeighingSource.JOINT_TORQUE: "joint torques",
    WeighingSource.BOTH: "wrists, checked against joint torques",
}


def mass_text(identity: PayloadIdentity) -> str:
    return measured(identity.mass_kg, identity.sigma_mass, 3 if identity.sigma_mass < 0.03 else 2, "kg")


def identity_facts(identity: PayloadIdentity, includes_hand: bool = False) -> list[Fact]:
    facts = []
    if math.isfinite(identity.mass_kg):
        label = "Mass, with the hand" if includes_hand else "Mass"
        facts.append(Fact(label, mass_text(identity), f"1σ, from {_SOURCES[identity.source]}"))
    for axis, value, sigma in zip("xyz", identity.com_m, identity.sigma_com, strict=True):
        if math.isfinite(value):
            text = measured(value, sigma, 1, "mm", 1e3)
            facts.append(Fact(f"Centre of mass, {axis}", text, f"{identity.com_frame} frame"))
    if identity.manifest_mass_kg is not None:
        facts.append(Fact("Manifest", number(identity.manifest_mass_kg, 1, "kg"), "logged, never used"))
    return facts


def weighing_section(
    identity: PayloadIdentity, lead: str = "", facts: Sequence[Fact] = (), zero_s: float = 0.0
) -> PageSection:
    if identity.verdict is IdentityVerdict.UNKNOWN and math.isnan(identity.mass_kg):
        # Weight and bias could not be told apart, so what each pose says would mislead.
        return PageSection("Weighing", lead, _unseen(identity), facts)
    blocks = [
        _masses(identity),
        _residuals(identity.poses, "force", "N", [pose.force_residual_n for pose in identity.poses]),
        _residuals(identity.poses, "moment", "N·m", [pose.moment_residual_nm for pose in identity.poses]),
        *_unseen(identity),
        _inertia(identity),
        _poses(identity.poses, zero_s),
    ]
    return PageSection("Weighing", lead, blocks, facts)


def _masses(identity: PayloadIdentity) -> Chart | None:
    poses, mass, sigma = identity.poses, identity.mass_kg, identity.sigma_mass
    if not poses:
        return None
    ends, traces = [0.5, len(poses) + 0.5], []
    if math.isfinite(mass):
        traces.append(band("3σ", ends, [mass - 3 * sigma] * 2, [mass + 3 * sigma] * 2, PALETTE[0]))
        traces.append(line("Estimate", ends, [mass] * 2, PALETTE[0]))
    if (stated := identity.manifest_mass_kg) is not None:
        traces.append(line("Manifest", ends, [stated] * 2, TONE_COLOURS[Tone.UNSURE], dash="dash"))
    each = points("Each pose, 3σ", range(1, len(poses) + 1), [pose.mass_kg for pose in poses], INK, size=6)
    traces.append(each | error_bars([3 * pose.sigma_mass for pose in poses], INK))
    return Chart("Mass in each pose", "Pose", "Mass (kg)", traces, "", _by_pose(poses), 220)


def _residuals(poses: Sequence[WeighedPose], what: str, unit: str, rows: Sequence[Vec3]) -> Chart:
    columns = zip("xyz", zip(*rows, strict=True), PALETTE, ("circle", "square", "diamond"), strict=False)
    traces = [
        points(axis, range(1, len(rows) + 1), column, colour, size=6, symbol=symbol)
        for axis, column, colour, symbol in columns
    ]
    layout = _by_pose(poses) | {"yaxis": {"zeroline": True}}
    return Chart(f"Unexplained {what}", "Pose", f"Residual ({unit})", traces, "", layout, 260, half=True)


def _by_pose(poses: Sequence[WeighedPose]) -> dict[str, object]:
    return {
        "xaxis": {"range": [0.5, len(poses) + 0.5], "dtick": 1 if len(poses) < 13 else None},
        "showlegend": True,
    }


def _direction(axis: Vec3) -> str:
    return f"({', '.join(number(part) for part in axis)})"


def _unseen(identity: PayloadIdentity) -> list[str]:
    notes = []
    if identity.unseen_axis:
        notes.append(f"The centre of mass was not measured along {_direction(identity.unseen_axis)}.")
    if turn := identity.next_pose:
        notes.append(f"Next pose: turn the hand {turn.angle_deg:g}° about {_direction(turn.axis)}.")
    return [" ".join(notes)]


def _inertia(identity: PayloadIdentity) -> Table | None:
    if identity.inertia_kgm2:
        sigmas = identity.sigma_inertia or (math.nan,) * 6
        cells = [
            measured(value, sigma, 4) for value, sigma in zip(identity.inertia_kgm2, sigmas, strict=True)
        ]
        return Table(
            ["xx", "yy", "zz", "xy", "xz", "yz"], [cells], "Inertia about the centre of mass (kg·m²)"
        )
    return None


def _poses(poses: Sequence[WeighedPose], zero_s: float) -> Table:
    timed = any(pose.t_end_s > pose.t_start_s for pose in poses)
    rows = [
        [
            str(index),
            f"{number(pose.t_start_s - zero_s)} to {number(pose.t_end_s - zero_s)}" if timed else MISSING,
            _direction(pose.down),
            measured(pose.mass_kg, pose.sigma_mass, 3),
            number(math.hypot(*pose.force_residual_n), 2),
            number(math.hypot(*pose.moment_residual_nm), 3),
        ]
        for index, pose in enumerate(poses, 1)
    ]
    columns = [
        "Pose",
        "Time (s)",
        "Load pulls along",
        "Mass (kg)",
        "Unexplained force (N)",
        "Unexplained moment (N·m)",
    ]
    return Table(columns, rows, "Every pose; ± is 1σ")
