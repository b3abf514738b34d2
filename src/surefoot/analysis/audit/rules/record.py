"""The log as a record: it replays, hints loosened nothing, and the robot was admitted where it went."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import numpy as np

from surefoot.analysis.audit.moment import Breach, Judgement, Moment, RuleBook, over, top_speed
from surefoot.core.evidence.key import key_of
from surefoot.core.frame import Hints
from surefoot.core.kinds import GroundClass, Mode
from surefoot.core.limits import Limits
from surefoot.core.records.terrain import GroundAllowance, SurfaceCondition
from surefoot.core.units import Polygon, Vec2
from surefoot.guard.gates.approval import unapproved
from surefoot.guard.rules.intersection import CEILINGS, FLOORS, REQUESTS, SPEEDS
from surefoot.logs.run.derived import codec_for, hints_of, record_codec
from surefoot.logs.run.header import RunHeader

BODY = ("imu", "joints", "left_foot", "right_foot")
WRISTS = ("left_wrist", "right_wrist")

rules = RuleBook()


@lru_cache(maxsize=16)
def extent(polygon: Polygon) -> Vec2:
    """How far it reaches from the sole's centre: along, then across."""
    return max((abs(x) for x, _ in polygon), default=0.0), max((abs(y) for _, y in polygon), default=0.0)


def extent_text(reach_m: Vec2) -> str:
    return f"±{reach_m[0] * 1e3:.1f} by ±{reach_m[1] * 1e3:.1f} mm"


def loosenings(limits: Limits, than: Limits) -> Iterator[tuple[str, Any, Any]]:
    """Each field in which `limits` allows more, with both values."""
    for name in (*REQUESTS, *SPEEDS, *CEILINGS, *FLOORS):
        ours, theirs = getattr(limits, name), getattr(than, name)
        if over(theirs, ours) if name in (*REQUESTS, *FLOORS) else over(ours, theirs):
            yield name, ours, theirs
    if over(than.cadence_hz[0], limits.cadence_hz[0]) or over(limits.cadence_hz[1], than.cadence_hz[1]):
        yield "cadence_hz", limits.cadence_hz, than.cadence_hz
    for name in ("cop_left", "cop_right"):
        ours, theirs = extent(getattr(limits, name)), extent(getattr(than, name))
        if any(map(over, ours, theirs)):
            yield name, ours, theirs
    if limits.release and limits.release.admitted and not (than.release and than.release.admitted):
        yield "release", "admitted", "refused"


def shown(value: Any) -> str:
    if isinstance(value, tuple) and len(value) == 2:
        return f"({shown(value[0])}, {shown(value[1])})"
    return f"{value:.4g}" if isinstance(value, float) else f"{value!s:.120}"


def _same(hint: Any, ours: Any, theirs: Any) -> bool:
    encode = codec_for(hint).encode
    return encode(ours) == encode(theirs)


@rules.add("replay", *BODY, every_tick=True)
class Replays:
    """The raw samples give the logged limits and findings again, bit for bit.

    Fails when a logged limit or finding differs by one bit from the replay's.
    """

    def __init__(self, header: RunHeader) -> None:
        self._fields = hints_of(Limits)
        self._encode_logged, self._encode_replayed = (
            record_codec(Limits, remember=True).encode for _ in range(2)
        )

    def __call__(self, now: Moment) -> Judgement:
        logged, replayed = now.logged, now.replayed
        changed = (logged.renewed or replayed.renewed) and (
            self._encode_logged(logged.limits) != self._encode_replayed(replayed.limits)
        )
        for name in self._fields if changed else ("t_ns", "valid_until_ns"):
            ours, theirs = getattr(logged.limits, name), getattr(replayed.limits, name)
            if not (_same(self._fields[name], ours, theirs) if changed else ours == theirs):
                exact = repr if shown(ours) == shown(theirs) and isinstance(ours, float) else shown
                return Breach(f"The log has {name} = {exact(ours)}, where the guard gives {exact(theirs)}.")
        if not (logged.findings or replayed.findings):
            return True
        # Every finding of the replay counts, so one that the log's reader does not know is a breach.
        for said, found in zip_longest(logged.findings, replayed.findings):
            if type(said) is not type(found) or not _same(type(said), said, found):
                return Breach(f"The log and the guard differ on this tick's {type(found or said).__name__}.")
        return True


@rules.add("hints_only_tighten", "hints")
def hints_only_tighten(now: Moment) -> Judgement:
    """No limit is tighter when every hint is removed.

    Fails when a ceiling, floor, band, request, centre-of-pressure polygon or release is looser than with no hints.
    """
    if now.hints == Hints():
        return False
    for name, ours, theirs in loosenings(now.logged.limits, now.bare.limits):
        return Breach(f"{name} was {shown(ours)}, and without hints it is {shown(theirs)}.{now.hints_text()}")
    return True


@rules.add("admitted", *BODY, every_tick=True)
class Admitted:
    """The robot walked only where trials admit it and its load.

    Fails when the limits allow motion (in shadow: the robot steps) where no trial admits it, or the admitted set
    belongs to another robot, sole, controller, gravity or site.
    """

    def __init__(self, header: RunHeader) -> None:
        self._foreign = _foreign(header)

    def __call__(self, now: Moment) -> Judgement:
        mode, limits, allowance = now.header.mode, now.logged.limits, now.replayed.latest(GroundAllowance)
        # In shadow the limits are the physical ones, so it is the robot's own motion that needs admission.
        walking = (
            not all(now.state.contact) and now.state.valid if mode is Mode.SHADOW else top_speed(limits) > 0
        )
        if mode is Mode.COMMISSIONING or allowance is None or not walking:
            return False
        if self._foreign:
            return Breach(self._foreign)
        return allowance.admitted or Breach(f"The robot could walk without admission. {allowance.reason}")


def _foreign(header: RunHeader) -> str:
    robot, site, held = header.robot, header.site, header.admitted
    ours = (robot.name, robot.soles.material, key_of(robot, site).controller, site.name)
    theirs = (held.robot, held.sole_material, held.controller, held.site)
    if ours == theirs and np.isclose(held.gravity_mps2, site.gravity_mps2, rtol=0.01):
        return ""
    return f"The admitted set is for {', '.join(theirs)} at {held.gravity_mps2:g} m/s², not this run's."


@rules.add("zones_signed", "hints")
class ZonesSigned:
    """Every zone that was used is the site's, and the robot moved only on what was signed.

    Fails when a zone's name, ground class or map version is not the site's; or, in service, the limits allow motion
    although the site, robot, policy or records are not the signed ones.
    """

    def __init__(self, header: RunHeader) -> None:
        in_service = header.mode is Mode.SERVICE
        self._unsigned = (
            unapproved(header.robot, header.site, header.admitted, header.policy) if in_service else ""
        )

    def __call__(self, now: Moment) -> Judgement:
        if self._unsigned and top_speed(now.logged.limits) > 0:
            return Breach(f"The robot could walk on what was not signed. {self._unsigned}")
        return _zones_match(now)


def _zones_match(now: Moment) -> Judgement:
    site = now.header.site
    used: list[tuple[str, GroundClass | None, int]] = [
        (each.zone_id, each.ground_class, each.map_version) for each in now.logged.new(SurfaceCondition)
    ]
    used += [
        (each.footing.zone_id, each.footing.ground_class, site.map_version)
        for each in now.logged.new(GroundAllowance)
        if each.footing.zone_id is not None
    ]
    for name, ground, version in used:
        if version != site.map_version or not any(
            (zone.name, zone.ground) == (name, ground) for zone in site.zones
        ):
            return Breach(
                f"The site did not sign zone {name} as {ground} in map {version}.{now.hints_text()}"
            )
    return bool(used)
