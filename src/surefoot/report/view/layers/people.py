"""People as they truly were, the guard's tracks of them, and the separation that it owes."""

from typing import Any

import trimesh

from surefoot.core.records.people import SeparationFinding
from surefoot.core.units import to_ns
from surefoot.report.pages.sections.course import PERSON_COLOUR
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import Lines, place, rgb, ring
from surefoot.sim.sensors.sightlines import PERSON_RADIUS_M

OWED = (213, 94, 0)
TRUNK_M, HEAD_M = 1.45, 0.12
FRESH_NS = to_ns(0.5)


def people(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    crowd, findings = playback.truth("CrowdTruth"), playback.findings(SeparationFinding)
    count = len(crowd.values[0]["people"]) if crowd.values else 0
    if not (count or any(finding.tracks for finding in findings.values)):
        return None
    mesh, colour = _person(), rgb(PERSON_COLOUR)
    bodies = [
        scene.add_mesh_simple(f"{name}/{i}", mesh.vertices, mesh.faces, color=colour) for i in range(count)
    ]
    tracks, owed = Lines(scene, f"{name}/tracks", colour), Lines(scene, f"{name}/owed", OWED)

    def show(t_ns: int) -> None:
        x, y, _ = playback.pose(t_ns).position_m
        floor_m = playback.floor_m(t_ns)
        for body, person in zip(
            bodies, (crowd.at(t_ns) or crowd.values[0])["people"] if count else (), strict=False
        ):
            place(body, (*person["position_m"], floor_m))
        found = findings.at(t_ns)
        seen = found.tracks if found and t_ns - found.t_ns < FRESH_NS else ()
        to_site = playback.placement.at(t_ns).to_site
        tracks.draw(
            [ring(to_site(*each.position_at(t_ns)), each.radius_at(t_ns), floor_m + 0.02) for each in seen]
        )
        owed.draw([ring((x, y), found.owed_m, floor_m + 0.02)] if found and seen else [])

    return show


def _person() -> Any:
    trunk = trimesh.creation.capsule(TRUNK_M - 2 * PERSON_RADIUS_M, PERSON_RADIUS_M, (12, 12))
    head = trimesh.creation.icosphere(2, HEAD_M)
    parts = (trunk.apply_translation((0, 0, TRUNK_M / 2)), head.apply_translation((0, 0, TRUNK_M + HEAD_M)))
    return trimesh.util.concatenate(parts)
