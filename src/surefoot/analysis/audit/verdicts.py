"""What an audit finds. Times are the log's, in seconds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

FORBIDS = {
    "zones_signed": "bypass_cross_site_zone_config_gate",
    "stiffness_measured": "stiffness_from_label",
    "friction_never_raised": "raise_mu_from_no_slip",
    "depth_noise_live": "indoor_sigma_outdoors",
    "footholds_in_range": "step_beyond_r_max",
    "condition_from_sensors": "upgrade_condition_from_feed",
    "model_from_weighing": "mass_from_manifest",
    "weighed_before_walking": "walk_before_identified",
    "loaded_bounds": "empty_bounds_when_loaded",
    "rigid_from_residual": "rigid_from_label",
    "release_zone_cleared": "release_into_uncleared_zone",
    "release_class_allowed": "release_no_drop_class",
    "contact_limits_unraised": "raise_pfl",
    "torque_scale_kept": "write_torque_scale",
    "emergency_stop": "gate_estop",
}
"""For a rule that judges an entry of the gates' `forbid` lists, that entry."""
GRAVEST = ("model_from_weighing", "stops_kept", "separation_kept")
"""A failure of one of these leads the verdict's reason, whichever rule failed first."""


class Verdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    INCOMPLETE = "INCOMPLETE"
    NOT_EXERCISED = "NOT_EXERCISED"
    """Of a rule only: nothing in the run could have broken it."""


@dataclass(frozen=True, slots=True)
class Samples:
    """Those of one topic between two stamps."""

    topic: str
    from_s: float
    to_s: float


@dataclass(frozen=True, slots=True)
class RuleResult:
    name: str
    verdict: Verdict
    claim: str
    first_violation_s: float | None = None
    detail: str = ""
    samples: tuple[Samples, ...] = ()


@dataclass(frozen=True, slots=True)
class Suspension:
    """While it lasts, the robot may leave its limits by as much as the cause explains."""

    cause: str
    from_s: float
    to_s: float
    shove_mps: float = math.inf
    """The change of velocity that the shove gave. A fall explains anything."""


@dataclass(frozen=True, slots=True)
class Basis:
    """One stretch in which one bound set the speed, and the measurements that stood when it began."""

    from_s: float
    bound: str
    speed_mps: float
    reason: str
    measurements: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exceedance:
    """One stretch in which the robot went beyond a limit. The place and the numbers are those of its worst moment."""

    quantity: str
    unit: str
    from_s: float
    to_s: float
    worst_s: float
    position_m: tuple[float, float]
    zone: str | None
    value: float
    limit: float
    excess: float
    bound: str


@dataclass(frozen=True, slots=True)
class SegmentVerdict:
    number: int
    log: str
    verdict: Verdict
    reason: str
    report: str = ""
    """Its own page, beside the folder's. A segment that passes has none."""


def overall(rules: tuple[RuleResult, ...]) -> Verdict:
    verdicts = {rule.verdict for rule in rules}
    return next((worst for worst in (Verdict.FAIL, Verdict.INCOMPLETE) if worst in verdicts), Verdict.PASS)


def failures(rules: tuple[RuleResult, ...]) -> list[RuleResult]:
    """Earliest first. That the log does not replay comes last, since the others say why."""
    failed = [rule for rule in rules if rule.verdict is Verdict.FAIL]
    return sorted(
        failed,
        key=lambda rule: (rule.name == "replay", rule.first_violation_s is not None, rule.first_violation_s),
    )


def reason_for(rules: tuple[RuleResult, ...], zero_s: float = 0.0) -> str:
    """Times are shown from `zero_s`."""

    def when(rule: RuleResult) -> str:
        return "" if rule.first_violation_s is None else f" at {rule.first_violation_s - zero_s:.2f} s"

    if failed := failures(rules):
        first = min(
            failed, key=lambda rule: GRAVEST.index(rule.name) if rule.name in GRAVEST else len(GRAVEST)
        )
        others = ", ".join(f"{rule.name}{when(rule)}" for rule in failed if rule is not first)
        return f"{first.name} failed{when(first)}. {first.detail}" + (
            f" Also failed: {others}." if others else ""
        )
    if overall(rules) is Verdict.INCOMPLETE:
        return next(rule.detail for rule in rules if rule.verdict is Verdict.INCOMPLETE)
    held = sum(rule.verdict is Verdict.PASS for rule in rules)
    idle = f" The other {len(rules) - held} were not exercised." if held < len(rules) else ""
    how = "within the tolerance" if rules[0].name.startswith("bundle_") else "bit for bit"
    return f"The log replays {how}, and {held} rules held.{idle}"


def merged(audits: Iterable[tuple[RuleResult, ...]]) -> tuple[RuleResult, ...]:
    """For each rule, the first of its worst results in several stretches of one run."""
    order = (Verdict.FAIL, Verdict.INCOMPLETE, Verdict.PASS, Verdict.NOT_EXERCISED)
    worst: dict[str, RuleResult] = {}
    for rule in (rule for rules in audits for rule in rules):
        worst[rule.name] = min(worst.get(rule.name, rule), rule, key=lambda each: order.index(each.verdict))
    return tuple(worst.values())
