"""Walks that end in a stop: empty or with ballast, on the level, on a slope or on stairs."""

import math
from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from surefoot.core.evidence.admitted import WalkTrial
from surefoot.core.files.description import NonNegative, Positive
from surefoot.core.kinds import PayloadClass
from surefoot.core.policy.people import SeparationPolicy
from surefoot.core.quantity import Origin
from surefoot.evidence.trials.row import Ground, LoadClass, Row, Ruling, Subject, Surface, first, more

RUNS = 3
CONTENTS = (PayloadClass.RIGID, PayloadClass.LIQUID, PayloadClass.LOOSE)
"""A load of the class UNKNOWN may be any of these, so its trial carries each."""
MOST_SLIDE_M = 0.02
MOST_STRAY_M = 0.2
"""Two thirds of the drift that counts as a runaway."""
TRACKING = 0.9
"""A controller that reaches this share of its speed limit has shown that limit."""


class WalkRow(Row):
    apart_by: ClassVar[tuple[str, ...]] = ("ground", "condition", "speed_mps", "braking_mps2", "slope_deg")
    ground: Ground
    """The class of the ground."""
    condition: Surface
    """The condition of its surface."""
    stiffness_n_per_m: Positive | None = None
    """By the plate. Empty on ground that does not yield."""
    slope_deg: float = Field(0.0, ge=0, lt=45)
    """The slope that was walked."""
    speed_mps: Positive
    """The commissioning cap on speed."""
    braking_mps2: Positive
    """The commissioning cap on braking."""
    reached_mps: NonNegative
    """The highest speed, averaged over a stride."""
    stop_from_mps: NonNegative
    """The speed as the stop was asked for."""
    stop_distance_m: NonNegative
    """From there to rest."""
    stop_time_s: NonNegative
    """From then to rest."""
    slide_m: NonNegative
    """The longest slide of a loaded foot, after the scuff of its first 40 ms."""
    finished: bool
    """False if it fell, gave up or lost its load."""
    why: str = ""
    """What ended a walk that was not finished."""
    halted_by_slip: bool = False
    """The guard stopped it, on its feet, for a slip. It shows no stop, so the walk is made again."""
    held_within_m: NonNegative | None = None
    """The farthest that it strayed in the 10 s after the stop, while the velocity filter held its place."""
    needs_hold: bool = False
    """The stop was made with that hold, since the controller drifts without it."""
    or_slower: bool = False
    """A walk that stays under `speed_mps` may pass, for the speed that it reached."""


class StairsRow(WalkRow):
    apart_by = (*WalkRow.apart_by, "step_m")
    step_m: float = Field(gt=0, le=1)
    """The height of a step."""


class BallastWalkRow(WalkRow):
    apart_by: ClassVar[tuple[str, ...]] = (*WalkRow.apart_by, "payload_class", "band")
    payload_class: LoadClass
    """The class of load that the record is for."""
    band: str = ""
    """Any name, to keep several mass bands apart."""
    contents: LoadClass | None = None
    """For the class UNKNOWN: what was really carried."""
    mass_kg: Positive
    """The mass of the load."""
    offset_m: NonNegative
    """From the pelvis to the load's centre of mass."""
    heat_margin_c: float
    """How far the hottest joint stayed under its derate."""


class LoadedStairsRow(BallastWalkRow):
    apart_by = (*BallastWalkRow.apart_by, "step_m")
    step_m: float = Field(gt=0, le=1)
    """The height of a step."""


def walk(rows: Sequence[WalkRow], subject: Subject) -> Ruling:
    """The record claims no more than was tried: the softest ground, the heaviest load, the speed reached.

    Passes when all walks finish, the middle one reaches 90% of the speed, no foot slides 20 mm after its landing's
    scuff, and each stop is within the site's distance and time. With a load, no joint may reach its derate.
    """
    site, asked, slide_m = subject.site, rows[0], max(row.slide_m for row in rows)
    halted, whole = sum(row.halted_by_slip for row in rows), [row for row in rows if not row.halted_by_slip]
    everything = rows
    rows = whole or rows
    loads = [row for row in rows if isinstance(row, BallastWalkRow)]
    unfinished = sum(not row.finished for row in whole)
    stop_m, stop_s = max(row.stop_distance_m for row in rows), max(row.stop_time_s for row in rows)
    # The middle run: one that was held back by another bound says nothing against this one.
    reached_mps = sorted(row.reached_mps for row in rows)[(len(rows) - 1) // 2]
    speed_mps = min(asked.speed_mps, _floored(reached_mps / TRACKING))
    braking_mps2 = min(asked.braking_mps2, *(_floored(_braking(row, subject)) for row in rows))
    why = next((f". {row.why}" for row in (*whole, *everything) if row.why), "")
    strayed_m = max((row.held_within_m for row in rows if row.held_within_m is not None), default=math.inf)
    holds_station = strayed_m <= MOST_STRAY_M
    failure = first(
        unfinished and f"{unfinished} of {len(rows)} walks were not finished{why}",
        halted >= RUNS and f"a slip halted {halted} walks{why}",
        slide_m > MOST_SLIDE_M and f"a foot slid {slide_m * 1000:.0f} mm",
        stop_m > site.stopping_budget_m and f"a stop took {stop_m:.2f} m, of {site.stopping_budget_m:g}",
        stop_s > site.stopping_time_s and f"a stop took {stop_s:.2f} s, of {site.stopping_time_s:g}",
        any(row.needs_hold for row in rows)
        and not holds_station
        and f"it drifts at a command of zero, and a hold did not keep it within {MOST_STRAY_M:g} m",
        any(row.heat_margin_c < 0 for row in loads) and "a joint reached its derate",
        whole and not (speed_mps > 0 and braking_mps2 > 0) and "the robot did not walk and brake",
    )
    if failure or not whole:
        speed_mps, braking_mps2 = asked.speed_mps, asked.braking_mps2
    too_slow = speed_mps < asked.speed_mps and not all(row.or_slower for row in rows)
    at_speed = sum(row.stop_from_mps >= 0.8 * TRACKING * speed_mps for row in rows)
    trial = WalkTrial(
        origin=Origin.MEASURED,
        ground=asked.ground,
        conditions=(asked.condition,),
        min_stiffness_n_per_m=min(filter(None, (row.stiffness_n_per_m for row in rows)), default=None),
        payload_class=loads[0].payload_class if loads else None,
        mass_band_kg=(0.0, _heaviest_kg(loads)),
        offset_band_m=(0.0, max((row.offset_m for row in loads), default=0.0)),
        speed_mps=speed_mps,
        braking_mps2=braking_mps2,
        slope_deg=asked.slope_deg,
        step_m=getattr(asked, "step_m", 0.0),
        holds_station=holds_station,
        note=f"brakes at {braking_mps2:g} m/s², longest stop {stop_m:.2f} m and {stop_s:.2f} s"
        + (f"; a slip halted {halted} more" if halted else ""),
    )
    lacking = first(
        more(len(whole), RUNS, "walks"),
        loads
        and not _heaviest_kg(loads)
        and "one walk each is needed with RIGID, LIQUID and LOOSE 'contents'",
        too_slow
        and f"it walked at {reached_mps:.2f} m/s of the {asked.speed_mps:g} on trial. "
        f"Walk faster, or claim {speed_mps:g} m/s with or_slower=true",
        more(at_speed, 1, "stops from full speed"),
    )
    return Ruling(trial, failure, lacking)


def _heaviest_kg(loads: Sequence[BallastWalkRow]) -> float:
    """For the class UNKNOWN, the mass up to which each kind of contents was carried."""
    if loads and loads[0].payload_class is PayloadClass.UNKNOWN:
        return min(
            max((row.mass_kg for row in loads if row.contents is kind), default=0.0) for kind in CONTENTS
        )
    return max((row.mass_kg for row in loads), default=0.0)


def _braking(row: WalkRow, subject: Subject) -> float:
    """The a for which d = v·t + v²/2a, with t the reaction and the rest of the step under way."""
    # A longer delay leaves less of the stop to braking, which flatters it. The policy given here is unsigned.
    finish_step_s = min(subject.policy.people.separation.finish_step_s, SeparationPolicy().finish_step_s)
    delay_s = subject.robot.controller.reaction_s + finish_step_s
    braked_m = row.stop_distance_m - row.stop_from_mps * delay_s
    return row.stop_from_mps**2 / (2.0 * braked_m) if braked_m > 0 else row.braking_mps2


def _floored(value: float) -> float:
    return math.floor(min(value, 1e6) * 100 + 1e-9) / 100
