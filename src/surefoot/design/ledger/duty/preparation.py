"""Makes a design ready to be billed for a log's work, with what its description lacks guessed or fitted."""

import math
from collections.abc import Callable
from dataclasses import replace
from os import PathLike

import numpy as np

from surefoot.design.ledger.build import Build
from surefoot.design.ledger.duty.drive_fit import fit_drives, guesses
from surefoot.design.ledger.duty.recording import read_recording
from surefoot.design.ledger.subject import LedgerSubject

SPEED_MPS = 0.5
"""Where the description gives no working speed. A log's torques do not depend on it."""


def at_its_work(
    subject: LedgerSubject,
    log: str | PathLike[str],
    map: str | PathLike[str] | None,
    runtime_s: float | None,
    announce: Callable[[str], None],
    warn: Callable[[str], None],
) -> LedgerSubject:
    build = Build(subject.robot, subject.site.gravity_mps2)
    joints = build.body.joint_names
    work = read_recording(log, map, joints, announce)
    duty = subject.robot.design.duty
    unknown = guesses(subject)
    if not (duty and "walking_share" in duty.model_fields_set):
        unknown["design.duty.walking_share"] = float(work.walks(build.leg_joints).mean())
    if duty and duty.payload_kg:
        warn("a log's torques hold its own loads, so design.duty.payload_kg is not added.")
    subject = replace(subject.supposing(unknown), recording=work)
    has_heat = bool(np.isfinite(work.winding_c).any())
    has_power = bool(np.isfinite(work.battery_w).any()) or runtime_s is not None
    if any(key.startswith(("actuators", "electronics")) for key in unknown):
        if not has_heat:
            warn("the log has no winding_JOINT temperatures, so the drives' heat rests on guesses.")
        if not has_power:
            warn("the log has no battery_power, so the draw rests on guesses. Map it, or give --runtime.")
    announce("fitting the drives")
    fit = fit_drives(subject, joints, work, runtime_s if runtime_s and math.isfinite(runtime_s) else None)
    fitted = subject.supposing(fit.best)
    return replace(
        fitted,
        draws=fit.draws if fit.best else (),
        housing_share=fit.housing_share,
        is_fitted=has_heat or has_power,
    )
