"""Walks at the speed on trial, each ended by a stop and measured by simulator truth."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from surefoot.core.evidence.key import TrialKind
from surefoot.core.kinds import PayloadClass
from surefoot.core.records.carry import JointHeat
from surefoot.core.units import STRIDE_S
from surefoot.evidence.trials.plan import Samples, Walk
from surefoot.evidence.trials.rigs.ballast import band_corners
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, Section, found
from surefoot.evidence.trials.rigs.walk_and_stop import WalkAndStop
from surefoot.evidence.trials.row import Row
from surefoot.evidence.trials.rules.walks import CONTENTS, RUNS
from surefoot.evidence.trials.steps import STEPS
from surefoot.evidence.trials.walk_measures import heat_margin_c
from surefoot.guard.gates.scope import walk_kind
from surefoot.logs.run.writer import writing_run
from surefoot.sim.scenarios.grounds import true_ground
from surefoot.sim.scenarios.segment import Segment

APPROACH_M, TREAD_M = 0.7, 0.38
CRUISE_S = 2.4
"""How long it walks on once it could have reached its speed."""
TIME_LIMIT_S = 45.0
FOOTING_NS = 700_000_000
RUNG = 0.88
"""Of each speed in a search to the one before. It is also the margin under a speed that passed."""


def walks(kind: TrialKind, ground: ProvingGround) -> Iterator[Row]:
    for walk in ground.plan.walks:
        if walk_kind(walk.payload_class is not None, walk.step_m) is kind:
            for condition in walk.conditions:
                yield from _fastest(kind, ground, walk, ground.samples(walk.ground, condition))


def _fastest(kind: TrialKind, ground: ProvingGround, walk: Walk, samples: Samples) -> list[Row]:
    """The rows of the first speed that passes just under another that passed. With none, those of `speed_mps`."""
    speed_mps = walk.up_to_mps or 0.0
    has_margin = False
    while speed_mps > walk.speed_mps:
        # The braking keeps its ratio to the speed, so a stop takes as long.
        braking_mps2 = round(walk.braking_mps2 * speed_mps / walk.speed_mps, 2)
        faster = walk.model_copy(update={"speed_mps": speed_mps, "braking_mps2": braking_mps2})
        rows = _passing(kind, ground, _rows(kind, ground, faster, samples))
        if rows and has_margin:
            return rows
        has_margin = bool(rows)
        speed_mps = round(RUNG * speed_mps, 2)
    return list(_rows(kind, ground, walk, samples))


def _passing(kind: TrialKind, ground: ProvingGround, made: Iterator[Row]) -> list[Row]:
    """Empty as soon as the rule fails them, or if they do not come to a whole trial."""
    rows: list[Row] = []
    lacking = ""
    for row in made:
        rows.append(row)
        claimed = [each.model_copy(update={"or_slower": ground.plan.or_slower}) for each in rows]
        ruling = STEPS[kind].rule(claimed, ground.subject)
        if ruling.failure:
            return []
        lacking = ruling.lacking
    return [] if lacking else rows


def _rows(kind: TrialKind, ground: ProvingGround, walk: Walk, samples: Samples) -> Iterator[Row]:
    done = 0
    halted = 0
    while max(done, halted) < RUNS:
        cells = _walk(kind, ground, walk, samples, done, (halted,) if halted else ())
        yield STEPS[kind].row(**cells)
        again = bool(cells.get("halted_by_slip"))
        done += not again
        halted += again


def _course(ground: ProvingGround, walk: Walk, samples: Samples, index: int) -> tuple[list[Section], float]:
    """With the x to pass before the stop. The middle run goes up, and is on the usual stiffness."""
    truth = {"stiffness": walk.softest_n_per_m} if walk.softest_n_per_m and index != 1 else {}
    sign = 1 if index == 1 else -1
    start, rest = ground.segment(samples, APPROACH_M, truth), ground.segment(samples, 20.0, truth)
    if walk.step_m:
        count = 1 if index == 2 else 2
        steps = ground.segment(
            samples, count * TREAD_M, truth, steps={"rise": sign * walk.step_m, "count": count}
        )
        return [start, steps, rest], APPROACH_M + count * TREAD_M
    if walk.slope_deg:
        return [start, {**rest, "slope_deg": sign * walk.slope_deg}], APPROACH_M + 0.5
    return [rest], 0.0


def _walk(
    kind: TrialKind, ground: ProvingGround, walk: Walk, samples: Samples, index: int, again: tuple[int, ...]
) -> dict[str, Any]:
    course, past_m = _course(ground, walk, samples, index)
    is_searching = walk not in ground.plan.walks
    loads = ground.plan.loads
    if loads:
        loads = loads.model_copy(
            update=walk.model_dump(include={"heaviest_kg", "longest_m"}, exclude_none=True)
        )
    payload = band_corners(walk.payload_class, loads)[index] if walk.payload_class and loads else None
    name = (
        kind,
        samples.condition,
        samples.ground,
        walk.payload_class or "empty",
        walk.speed_mps,
        *filter(None, [walk.heaviest_kg]),
        index,
        *again,
    )
    staged = partial(
        ground.run, name, course, TIME_LIMIT_S, walk.speed_mps, walk.braking_mps2, payload=payload
    )
    # Each run is stopped at another phase of the step.
    cruise_s = walk.speed_mps / walk.braking_mps2 + CRUISE_S + index * STRIDE_S / (2 * RUNS)
    drive = WalkAndStop(staged(), past_m, cruise_s)
    if drive.is_outside and drive.drifted(ground.subject.site.stopping_time_s):
        drive = WalkAndStop(staged(), past_m, cruise_s, with_hold=True)
    run = drive.run
    tried = Segment.model_validate(course[-1])
    stiffness = true_ground(tried.ground, tried.condition, tried.truth).stiffness
    # The simulator stands a robot up with its arms out, and the walk begins once it has found its footing.
    waited_ns = max(run.held_ns.start, FOOTING_NS) if run.staging.robot.hold else 0
    stances = [stance for stance in run.stances.all if stance.t_start_ns >= waited_ns]
    cells = {
        **walk.model_dump(include={"ground", "speed_mps", "braking_mps2", "slope_deg"}),
        **drive.stop,
        "condition": samples.condition,
        "stiffness_n_per_m": stiffness if math.isfinite(stiffness) else None,
        "slide_m": max((stance.slide_after_landing_m for stance in stances), default=0.0),
        "finished": drive.finished,
        "halted_by_slip": drive.halted_by_slip,
        "needs_hold": drive.with_hold,
    }
    if not drive.finished:
        cells["why"] = drive.why_unfinished()
    elif drive.is_outside:
        cells["held_within_m"] = drive.hold()
    if not drive.finished and ground.logs and not is_searching:
        # A run repeats exactly, so only one that fails need pay for a log.
        path = ground.logs / f"{'-'.join(map(str, name)).lower()}.mcap"
        repeated = staged()
        with writing_run(path, repeated.header()) as log:
            WalkAndStop(repeated, past_m, cruise_s, drive.with_hold, log)
        cells["why"] += f" Its log is {path}"
    if walk.step_m:
        cells["step_m"] = walk.step_m
    if payload:
        margin_c = heat_margin_c(found(run.findings, JointHeat))
        cells |= {"payload_class": walk.payload_class, "mass_kg": payload.truth.total_kg}
        cells |= {"contents": CONTENTS[index]} if walk.payload_class is PayloadClass.UNKNOWN else {}
        cells |= {"band": f"to {walk.heaviest_kg:g} kg"} if walk.heaviest_kg else {}
        cells |= {"offset_m": math.floor(drive.offset_m * 100) / 100, "heat_margin_c": margin_c or 0.0}
    return cells
