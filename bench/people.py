"""People and falls, in closed-loop simulation of porter, against the simulator's truth."""

import math
import statistics
from collections import Counter

from bench._encounters import encounter
from bench._falls import carried_out, ignored, limp, mishap, shove_at_someone, until_alarm
from surefoot.core.records.people import SeparationFinding
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.violations import violations_in
from surefoot.sim.scenarios.scenario import Scenario, load_scenario, stage

FIRST_SEED = 2000
"""Those below it were used in development."""
WALKS = ("sand", "mud", "lawn", "snow", "wet-leaf", "black-ice", "rain", "slope", "stairs", "crossing")


def _figure(name: str, value: str, target: str = "") -> None:
    print(f"  {name:<62}{value:>22}   {target}", flush=True)


def _of(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"


def _seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def _tally(run: Run, seed: int, steps: Counter) -> None:
    """For a run in which nothing pushes the robot. An alarm is false if the robot could have gone on."""
    steps["taken"] += max(len(run.stances.all) - 2, 0)
    if run.limits.fall or run.contact.impact_ns is not None:
        steps["falls"] += 1
        again = Run(run.staging, seed)
        steps["false"] += until_alarm(again) is not None and ignored(again).impact is None


def encounters(steps: Counter, count: int = 200) -> None:
    wrong, fell, nearest, under_way = [], 0, math.inf, []
    for seed in _seeds(count):
        ground, kind, staging = encounter(seed)
        run, still = Run(staging, seed), 0
        # It is over once the robot stands and the person has come up to it. `arrivals` has it set off again.
        while run.ending is None and still < 250:
            run.tick()
            last = run.crowd.history[-1]
            apart = math.dist(last.robot_m, last.people[0].position_m)
            near = apart < 2.9 and last.people[0].in_sight and run.duration_s > 2.5
            still = still + 1 if near and math.hypot(*last.robot_mps) < 0.03 else 0
        moving = [record for record in run.crowd.history if math.hypot(*record.robot_mps) > 0.05]
        gaps = [math.dist(r.robot_m, r.people[0].position_m) for r in moving if r.people[0].in_sight]
        nearest = min([nearest, *gaps])
        under_way.append(any(gap < 5.4 for gap in gaps))
        fell += run.contact.impact_ns is not None
        _tally(run, seed, steps)
        if found := violations_in(run):
            wrong.append(seed)
            print(f"    seed {seed}, {ground}, {kind}: {found[0]}", flush=True)
    _figure("Encounters with a violation", f"{len(wrong)} of {count}", "none")
    _figure("  the robot was moving with the person inside the envelope", _of(under_way))
    _figure("  the robot fell", f"{fell} of {count}")
    _figure("  the nearest that anyone in sight came to a moving robot", f"{nearest:.2f} m")


def arrivals(steps: Counter, count: int = 20) -> None:
    for name in ("passer-by", "handover"):
        arrived, wrong, passed = [], [], []
        for seed in _seeds(count):
            run = Run(load_scenario(name), seed)
            run.finish()
            arrived.append(run.ending.outcome is Outcome.ARRIVED)
            wrong.append(bool(violations_in(run)))
            passed += [run.load.taken] if run.load else []
            _tally(run, seed, steps)
            if not arrived[-1]:
                print(f"    seed {seed}: {run.ending.reason}", flush=True)
        _figure(f"{name}: ARRIVED", _of(arrived), "19 of 20")
        _figure("  with a violation", _of(wrong), "none")
        if passed:
            _figure("  the box was passed", _of(passed))


def same_encounter() -> None:
    icy = load_scenario("passer-by-on-ice").scenario.model_dump(exclude_unset=True) | {"time_limit": 7.0}
    for name, condition in (("asphalt", "DRY"), ("ice", "FROZEN")):
        course = [{"length": 8.0, "ground": "PAVED", "condition": condition}]
        run = Run(stage(Scenario.model_validate(icy | {"course": course})), FIRST_SEED)
        run.finish()
        found = [f for f in run.findings if isinstance(f, SeparationFinding) and f.tracks]
        near = min(found, key=lambda finding: abs(finding.kept_m - 4.5))
        value = f"{near.envelope_m:.2f} m, {near.allowed_mps:.2f} m/s"
        _figure(
            f"On {name}: the envelope, and the speed allowed at 4.5 m", value, "the same, and lower on ice"
        )


def false_alarms(steps: Counter, count: int = 1) -> None:
    for name in WALKS:
        for seed in _seeds(count):
            run = Run(load_scenario(name), seed)
            run.finish()
            _tally(run, seed, steps)
    value = f"{steps['false']} in {steps['taken']} steps"
    _figure("False alarms in admitted walking", value, "at most 1 in 1,000")
    _figure("  falls in those runs", str(steps["falls"]))


def falls(count: int = 100) -> None:
    warnings, own_warnings, errors, pairs, caught, needless = [], [], [], [], 0, 0
    for seed in _seeds(count):
        run = Run(mishap(seed), seed)
        if (alarm := until_alarm(run)) is None:
            caught += run.contact.impact_ns is None
            warnings += [] if run.contact.impact_ns is None else [0.0]
        elif (unheeded := ignored(run).impact) is None:
            needless += 1
        else:
            chosen = carried_out(run, alarm.plans[0]).impact
            warnings.append((unheeded.impact_ns - alarm.t_ns) / 1e9)
            own_warnings.append((chosen.impact_ns - alarm.t_ns) / 1e9)
            errors.append(alarm.time_left_s - own_warnings[-1])
            pairs.append((chosen, limp(run).impact))
    _figure(
        "Shoves and slips: fell, caught, alarm though catchable", f"{len(warnings)}, {caught}, {needless}"
    )
    _figure("Seen 200 ms or more before the impact", _of([s >= 0.2 for s in warnings]), "95%")
    _figure("  median warning", f"{statistics.median(warnings) * 1e3:.0f} ms")
    _figure("  and before the chosen fall's own first touch", _of([s >= 0.2 for s in own_warnings]))
    _figure(
        "  median error of the predicted time left", f"{statistics.median(map(abs, errors)) * 1e3:.0f} ms"
    )
    for name, field, unit, target in (
        ("Head stopped from a lower speed than when limp", "head_descent_mps", "m/s", "90%"),
        ("Head meets the ground more slowly than when limp", "head_speed_mps", "m/s", "90%"),
        ("Pads take less energy than when limp", "energy_j", "J", ""),
    ):
        ours, theirs = ([getattr(pair[side], field) for pair in pairs] for side in (0, 1))
        _figure(name, _of([a < b for a, b in zip(ours, theirs, strict=True)]), target)
        _figure(
            "  mean, chosen and limp", f"{statistics.mean(ours):.1f} and {statistics.mean(theirs):.1f} {unit}"
        )
    _figure(
        "The head is over 10% faster than when limp",
        _of([a.head_speed_mps > 1.1 * b.head_speed_mps for a, b in pairs]),
        "none",
    )
    _figure("The head touches in neither", _of([a.head_speed_mps == b.head_speed_mps == 0 for a, b in pairs]))


def falls_near_people(count: int = 40) -> None:
    planned, struck, avoidable = [], [], []
    for seed in _seeds(count):
        run = Run(shove_at_someone(seed), seed)
        if alarm := until_alarm(run):
            chosen, *others = alarm.plans
            planned.append("person" in chosen.hazards and any("person" not in p.hazards for p in others))
            struck.append(carried_out(run, chosen).strikes)
            avoidable.append(struck[-1] and not all(carried_out(run, plan).strikes for plan in others))
    _figure("Planned toward a person though another mode was clear", _of(planned), "none")
    _figure("  struck the person, by truth", _of(struck))
    _figure("  of which another open mode would have missed them", str(sum(avoidable)), "none")


def main() -> None:
    steps = Counter()
    falls()
    falls_near_people()
    same_encounter()
    arrivals(steps)
    encounters(steps)
    false_alarms(steps)
