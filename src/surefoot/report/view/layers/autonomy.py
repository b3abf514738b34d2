"""A machine that sees: the scenery, its camera's picture, its visor, and its LiDAR's fan as a debug overlay."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
import trimesh
from pydantic import ValidationError

from surefoot.autonomy.perception.channel import GAMMA, Picture
from surefoot.autonomy.records import RESTING_VISOR, Decision, Demeanour
from surefoot.core.units import Array, to_ns
from surefoot.guard.physics.lidar_scan import beam_directions
from surefoot.report.view.pit_playback import PitPlayback
from surefoot.report.view.playback import LogPlayback, Series, Show
from surefoot.report.view.shapes import Lines, label, place, quaternion, write
from surefoot.sim.scenarios.scenery import Prop, Scenery
from surefoot.sim.world.surroundings import dock_panel

RANGED, OCCUPIED, GLOW = (20, 200, 60), (220, 40, 40), (90, 240, 255)
FRESH_NS = to_ns(0.5)
WALL_SHOWN_M = 0.4
"""Walls are cut down to this, so that they hide nothing."""
_TO_VIEWER = np.array([(0.936, 0.0, -0.352), (0.352, 0.0, 0.936), (0.0, -1.0, 0.0)])
"""A picture's x is to its right and its y is down. This stands it square to the viewer's first place."""

_ARC = [(-1.0, -0.4), (-0.6, 0.4), (0.0, 0.7), (0.6, 0.4), (1.0, -0.4)]
_BANG = [[(0.0, 1.2), (0.0, -0.3)], [(0.0, -0.8), (0.0, -1.2)]]
_STROKES = {
    "•": [[(-0.4, -0.4), (0.4, -0.4), (0.4, 0.4), (-0.4, 0.4), (-0.4, -0.4)]],
    "–": [[(-1.0, 0.0), (1.0, 0.0)]],
    "◠": [_ARC],
    "!": _BANG,
    "?": [[(-0.6, 0.7), (0.0, 1.2), (0.6, 0.7), (0.0, 0.1), (0.0, -0.3)], _BANG[1]],
    "▂": [[(-1.5, -0.7), (1.5, -0.7), (1.5, 0.7), (-1.5, 0.7), (-1.5, -0.7)], [(-1.0, -0.7), (-1.0, 0.7)]],
    "z": [[(-0.7, 0.7), (0.7, 0.7), (-0.7, -0.7), (0.7, -0.7)]],
}
"""Each sign of the visor as strokes, since the page holds no font for them."""


def scenery(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    try:
        solids = Scenery.model_validate(playback.header.metadata["scenario_file"]["scenery"]).solids()
    except (ValidationError, KeyError, TypeError):
        solids = []
    props = [*solids, *(post for dock in playback.header.site.docks for post in dock_panel(dock))]
    draw_props(scene, name, props)
    return (lambda t_ns: None) if props else None


def draw_props(scene: Any, name: str, props: Sequence[Prop]) -> None:
    for index, prop in enumerate(props):
        x, y, z = prop.size
        z = min(z, WALL_SHOWN_M) if prop.name == "wall" else z
        if prop.shape == "mound":
            mesh = trimesh.creation.icosphere(2).apply_transform(np.diag([x / 2, x / 2, z, 1.0]))
            mesh.vertices[:, 2] = np.maximum(mesh.vertices[:, 2], 0.0)
        else:
            mesh = (
                trimesh.creation.box((x, y, z))
                if prop.shape == "box"
                else trimesh.creation.cylinder(x / 2, z)
            )
            mesh.apply_translation((0.0, 0.0, z / 2))
        look = {
            "color": shown_colour(prop.colour),
            "flat_shading": True,
            "position": (*prop.centre, prop.above),
        }
        scene.add_mesh_simple(f"{name}/{index}", mesh.vertices, mesh.faces, **look)


def shown_colour(shares: Sequence[float]) -> tuple[int, ...]:
    return tuple(round(255 * share ** (1 / GAMMA)) for share in shares)


def picture(scene: Any, name: str, playback: LogPlayback | PitPlayback) -> Show | None:
    pictures, decisions, size_m = playback.findings(Picture), playback.findings(Decision), playback.size_m
    if not decisions.values:
        return None
    blank = np.zeros((8, 8, 3), np.uint8)
    turn = quaternion(_TO_VIEWER)
    board = scene.add_image(f"{name}/picture", blank, 0.6 * size_m, 0.6 * size_m, format="png", wxyz=turn)
    text, shown = label(scene, f"{name}/activity", "bottom-center"), None

    def show(t_ns: int) -> None:
        nonlocal shown
        latest, decision = pictures.at(t_ns), decisions.at(t_ns)
        latest = latest if latest and t_ns - latest.t_ns < FRESH_NS else None
        if latest is not shown:
            shown, board.image = latest, np.ascontiguousarray(latest.rgba[..., :3]) if latest else blank
        centre_m = playback.pose(t_ns).position_m * (1, 1, 0) + size_m * np.array([-1.2, -0.3, 1.45])
        place(board, centre_m)
        place(text, centre_m + np.array([0.0, 0.0, 0.32 * size_m]))
        write(
            text, f"{decision.activity}: {decision.speed_mps:.2f} m/s by {decision.bound}" if decision else ""
        )

    return show


def visor(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    demeanours, body = playback.findings(Demeanour), playback.body
    if not demeanours.values or "head" not in body.sites:
        return None
    lines = Lines(scene, f"{name}/signs", GLOW, 3.0)
    data = mujoco.MjData(body.model)
    head = body.sites["head"]

    def show(t_ns: int) -> None:
        data.qpos[:] = playback.qpos(t_ns)
        mujoco.mj_kinematics(body.model, data)
        demeanour = demeanours.at(t_ns)
        lines.draw(_signs(demeanour.visor if demeanour else RESTING_VISOR))
        place(lines.handle, data.site_xpos[head], quaternion(data.site_xmat[head]))

    return show


def _signs(text: str) -> list[Array]:
    signs, pieces = text.replace(" ", ""), []
    for index, sign in enumerate(signs):
        for stroke in _STROKES.get(sign, ()):
            points = np.array(
                [(0.095, 0.07 * (index - (len(signs) - 1) / 2) + 0.02 * y, 0.02 * z) for y, z in stroke]
            )
            pieces.append(np.stack([points[:-1], points[1:]], axis=1))
    return pieces


def fan(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    """A sector with no range is drawn in red, out to where ranging starts."""
    lidar = playback.header.robot.sensors.lidar
    scans = Series((scan.t_ns, scan) for scan in playback.log.samples("lidar")) if lidar else Series(())
    if lidar is None or not scans.values:
        return None
    ranged = Lines(scene, f"{name}/ranged", RANGED, 1.0)
    occupied = Lines(scene, f"{name}/occupied", OCCUPIED, 2.0)
    beams = beam_directions(lidar)
    nearest_m = lidar.scan.own_radius_m if lidar.scan else lidar.receiver.min_range_m
    from_base_m = (0.0, 0.0, 0.0) if lidar.scan else lidar.mount.position_m

    def show(t_ns: int) -> None:
        scan = scans.at(t_ns) or scans.values[0]
        fresh = 0 <= t_ns - scan.t_ns < FRESH_NS and np.shape(scan.range_m) == (len(beams),)
        range_m = scan.range_m if fresh else np.full(len(beams), np.nan)
        pose = playback.pose(scan.t_ns if fresh else t_ns)
        origin_m = pose.position_m + pose.world_from_base @ from_base_m
        known = np.isfinite(range_m)
        shown_m = np.where(known, range_m, nearest_m)
        ends_m = origin_m + shown_m[:, None] * beams @ pose.world_from_base.T
        pairs = np.stack([np.broadcast_to(origin_m, ends_m.shape), ends_m], axis=1)
        ranged.draw([pairs[known]])
        occupied.draw([pairs[~known]])

    return show
