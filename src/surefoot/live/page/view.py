"""What the page shows, as plain values: the site once, and the robot several times a second."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from surefoot.core.files.plain import plain
from surefoot.core.frame import OperatorAction
from surefoot.core.kinds import Mode
from surefoot.core.map_geometry import area_outlines, shape_of
from surefoot.core.records.health import SensorHealth
from surefoot.core.records.position import PositionStatus
from surefoot.core.site import Site
from surefoot.core.site_map import Region, SiteMap
from surefoot.guard.rules.registry import explain
from surefoot.live.health import DiagnosticStatus
from surefoot.live.outputs.overview import Overview
from surefoot.live.page.acts import INSPECTION, LABELS

DRAWN_TO_M = 0.03
_AFTER_A_SLIP = "Find what made the foot slip, and clear it. Then end the walk."
_UNINSPECTED = "Inspect the ground, and record the inspection."
_UNCONFIRMED = (
    "Check the map against where the robot stands. Then confirm the position, or put it at the start."
)


def site_view(site: Site, robot: str, mode: Mode) -> dict[str, Any]:
    mapped = site.map or SiteMap()
    offered = {*OperatorAction, *([INSPECTION] if site.inspectors else [])}
    return {
        "robot": robot,
        "site": site.name,
        "mode": mode,
        "start": site.start,
        "areas": [{"name": name, "outline": each} for name, each in area_outlines(site).items()],
        "walls": _rings(mapped.walls),
        "keep_out": _rings(mapped.keep_out),
        "inspectors": [each.key for each in site.inspectors],
        "actions": [
            {"action": name, "label": label, "states": states, "offered": name in offered}
            for name, (label, states) in LABELS.items()
        ],
    }


def robot_view(
    now: Overview | None,
    statuses: Sequence[DiagnosticStatus],
    sensors: Sequence[SensorHealth],
    acts: Sequence[dict[str, Any]],
) -> dict[str, Any]:
    """Stamps are text, since a browser's numbers cannot hold them."""
    view: dict[str, Any] = {
        "t_ns": str(now.limits.t_ns if now else 0),
        "statuses": [
            {"name": each.name, "level": each.level.name, "message": each.message} for each in statuses
        ],
        "sensors": [{"name": each.sensor, "level": each.status, "message": each.reason} for each in sensors],
        "acts": acts,
        "guard": _guard_view(now) if now else None,
    }
    made: dict[str, Any] = plain(view)
    return made


def _guard_view(now: Overview) -> dict[str, Any]:
    limits = now.limits
    bound = limits.binding.get("stop") if limits.stop else None
    bound = bound or limits.binding["forward_mps"]
    entry = explain(bound)
    advice, actions = _advice(now, bound)
    return {
        "limit_mps": now.speed_limit_mps,
        "asked_mps": math.hypot(*now.asked[:2]),
        "sent_mps": math.hypot(*now.sent[:2]),
        "bound": bound,
        "why": limits.reason or entry.meaning.strip(),
        "what_to_do": advice or entry.remedy,
        "suggested": actions,
        "pose": now.position.locate(now.state) if now.state.valid else None,
        "position": {"status": now.position.status, "sigma_m": now.position.sigma_m},
        "people": now.people_on_site(),
        "refused": {area.name: area.refusal for area in now.areas if area.refusal},
    }


def _advice(now: Overview, bound: str) -> tuple[str, list[str]]:
    """Where an action of the operator is the way on. The bound's own remedy stands otherwise."""
    if bound == "runaway":
        return "", [OperatorAction.RESET_RUNAWAY]
    if now.position.status is PositionStatus.UNCONFIRMED:
        return _UNCONFIRMED, [OperatorAction.CONFIRM_POSITION, OperatorAction.AT_START]
    if explain(bound).subject in ("Evidence", "The ground underfoot") or bound.startswith("approach"):
        causes = " ".join(area.cause for area in now.areas if area.refusal)
        if "slip" in causes or now.limits.binding["mu"] == "slip_ceiling":
            return _AFTER_A_SLIP, [OperatorAction.END_WALK]
        if "inspection" in causes:
            return _UNINSPECTED, [INSPECTION]
    return "", []


def _rings(regions: Sequence[Region]) -> list[list[list[float]]]:
    shape = shapely.simplify(shape_of(regions), DRAWN_TO_M)
    return [np.round(ring.coords, 2).tolist() for ring in shapely.get_rings(shapely.get_parts(shape))]
