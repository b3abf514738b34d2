"""Paints the viewer's scene into the README's animation: python docs/animate.py LOG docs/demo.gif

It needs no browser and no graphics card. Solids are painted from the farthest to the nearest.
"""

import sys
from types import SimpleNamespace

import numpy as np
import trimesh
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from surefoot.logs.run.reader import RunLog
from surefoot.report.view.layers import LAYERS
from surefoot.report.view.playback import LogPlayback

SIZE, FINE = (520, 320), 2
STEP_NS, FRAME_MS = 160_000_000, 80
"""Twice as fast as the run."""
EYE_M, AIM_M, FOCAL_PX = np.array((1.6, -4.2, 2.4)), np.array((0.3, 0.0, 0.9)), 640
LIGHT = np.array((0.3, -0.5, 0.8))


class Scene:
    """The part of viser's scene that the layers of a simulated run use."""

    def __init__(self):
        self.nodes = []

    def _add(self, name, **fields):
        node = SimpleNamespace(name=name, position=np.zeros(3), wxyz=np.eye(4)[0], visible=True, **fields)
        self.nodes.append(node)
        return node

    def add_mesh_simple(self, name, vertices, faces, color, side="front", **_):
        parts = trimesh.Trimesh(vertices, faces).split(only_watertight=False, repair=False)
        return self._add(name, kind="floor" if side == "double" else "solid", parts=parts, colour=color)

    def add_box(self, name, color, dimensions, **_):
        return self._add(name, kind="solid", parts=[trimesh.creation.box(dimensions)], colour=color)

    def add_line_segments(self, name, points, colors, **_):
        return self._add(name, kind="lines", points=points, colour=colors)

    def add_label(self, name, text, anchor, **_):
        return self._add(name, kind="label", text=text, anchor="lm" if anchor == "center-left" else "ms")


def paint(nodes, centre_m):
    picture = Image.new("RGB", (FINE * SIZE[0], FINE * SIZE[1]), "white")
    pen, eye_m = ImageDraw.Draw(picture), centre_m + EYE_M
    ahead = (AIM_M - EYE_M) / np.linalg.norm(AIM_M - EYE_M)
    right = np.cross(ahead, (0, 0, 1)) / np.hypot(*ahead[:2])
    camera = np.array([right, np.cross(ahead, right), ahead])

    def pixels(points_m):
        seen = (points_m - eye_m) @ camera.T
        return FINE * (FOCAL_PX * seen[..., :2] / np.maximum(seen[..., 2:], 0.05) + np.array(SIZE) / 2)

    strokes = []
    for node in (node for node in nodes if node.visible):
        turn = Rotation.from_quat(node.wxyz, scalar_first=True).as_matrix().T
        if node.kind == "label":
            style = {"font": ImageFont.load_default(14 * FINE), "anchor": node.anchor, "fill": "black"}
            (x, y), half = pixels(node.position), style["font"].getlength(node.text) / 2
            strokes.append((np.inf, pen.text, (max(x, half + 10), y), {"text": node.text, **style}))
        elif node.kind == "lines":
            # A polygon that rides on a foot lies just in front of it. The rest lie on the floor.
            order = 0.06 - np.linalg.norm(node.position - eye_m) if node.position.any() else -1e3
            for ends in pixels(node.points @ turn + node.position):
                strokes.append((order, pen.line, ends.ravel().tolist(), {"fill": node.colour, "width": 3}))
        for part in getattr(node, "parts", ()):
            corners_m = part.vertices @ turn + node.position
            flat, floor = pixels(corners_m), node.kind == "floor"
            order = -np.inf if floor else -np.linalg.norm(corners_m.mean(axis=0) - eye_m)
            if len(part.faces) > 12:
                style = {"fill": node.colour, "outline": _shaded(node.colour, 0.6)}
                strokes.append((order, pen.polygon, flat[ConvexHull(flat).vertices].ravel().tolist(), style))
                continue
            for face, normal in zip(part.faces, part.face_normals @ turn, strict=True):
                if floor or normal @ (eye_m - corners_m[face[0]]) > 0:
                    style = {"fill": _shaded(node.colour, 0.8 + 0.45 * abs(normal @ LIGHT))}
                    strokes.append((order, pen.polygon, flat[face].ravel().tolist(), style))
    for _, draw, where, style in sorted(strokes, key=lambda stroke: stroke[0]):
        draw(where, **style)
    return picture.reduce(FINE)


def _shaded(colour, light):
    return tuple(min(round(part * light), 255) for part in colour)


def main(log, target):
    playback, scene = LogPlayback(RunLog(log)), Scene()
    shows = [show for title, layer in LAYERS.items() if (show := layer(scene, title, playback))]
    pictures = []
    for t_ns in range(playback.start_ns, playback.end_ns, STEP_NS):
        for show in shows:
            show(t_ns)
        # The camera moves on in leaps, since a background that stands still takes no room in the file.
        leap_m = 1.0 + 2.0 * max(playback.pose(t_ns).position_m[0] // 2.0, 0.0)
        pictures.append(
            paint(
                scene.nodes,
                np.array((min(leap_m, playback.poses.values[-1].position_m[0] - 1.0) - AIM_M[0], 0.0, 0.0)),
            )
        )
    palette = pictures[len(pictures) * 2 // 3].quantize(63, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(target, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
