"""Plays the layers on a viser server, which listens on this machine alone, or records them into one page."""

import io
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np
import viser

from surefoot.core.units import NS_PER_S
from surefoot.report.view.layers import LAYERS, PIT_LAYERS
from surefoot.report.view.pit_playback import PitPlayback
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import place

HOST = "127.0.0.1"
FRAME_NS = 40_000_000
STEADY_NS = 600_000_000
"""The camera follows the robot's mean position over twice this, so that it does not sway."""
CAMERA, LOOK_AT = (1.3, -2.6, 2.0), (0.3, 0.0, 1.0)
"""From the ground under the robot, in heights of its centre of mass."""


@contextmanager
def serving(port: int = 0) -> Iterator[Any]:
    """On the first free port from `port` up. Zero takes any."""
    # A browser opens spare connections and drops them, and each would print a traceback.
    logging.getLogger("websockets.server").setLevel(logging.CRITICAL)
    with redirect_stdout(io.StringIO()):
        server = viser.ViserServer(HOST, port, "Surefoot", verbose=False)
    try:
        # Sharing would send the run through someone else's relay.
        server.gui.configure_theme(show_logo=False, show_share_button=False)
        yield server
    finally:
        with redirect_stdout(io.StringIO()):
            server.stop()


class Player:
    def __init__(self, server: Any, playback: LogPlayback | PitPlayback) -> None:
        self._server, self._playback = server, playback
        scene, size = server.scene, playback.size_m
        server.initial_camera.position = size * np.array(CAMERA)
        server.initial_camera.look_at = size * np.array(LOOK_AT)
        server.initial_camera.fov = 0.85
        scene.configure_environment_map(None)
        scene.add_light_hemisphere(
            "/sky", ground_color=(150, 150, 150), intensity=1.8, position=(0.0, 0.0, 1.0)
        )
        # A recorded camera cannot move, so the world moves instead.
        self._world = scene.add_frame("/world", show_axes=False)
        self._way_m = np.array([pose.position_m for pose in playback.poses.values])
        self.nodes: dict[str, Any] = {}
        self._shows: list[Show] = []
        layers: dict[str, Any] = PIT_LAYERS if isinstance(playback, PitPlayback) else LAYERS
        for index, (title, layer) in enumerate(layers.items()):
            node = scene.add_frame(f"/world/{index}", show_axes=False)
            if show := layer(scene, node.name, playback):
                self.nodes[title] = node
                self._shows.append(show)

    def show(self, t_ns: int) -> None:
        poses = self._playback.poses
        first = min(poses.count(t_ns - STEADY_NS), len(self._way_m) - 1)
        x, y, z = self._way_m[first : max(poses.count(t_ns + STEADY_NS), first + 1)].mean(axis=0)
        with self._server.atomic():
            place(self._world, (-x, -y, self._way_m[0, 2] - z))
            for show in self._shows:
                show(t_ns)

    def record(self, from_ns: int, until_ns: int) -> str:
        """One HTML page that plays with no server."""
        self.show(from_ns)
        recorder = self._server.get_scene_serializer()
        for t_ns in range(from_ns + FRAME_NS, until_ns + 1, FRAME_NS):
            recorder.insert_sleep(FRAME_NS / NS_PER_S)
            self.show(t_ns)
        return str(recorder.as_html())

    def play(self, from_ns: int, until_ns: int, zero_ns: int = 0) -> None:
        """In a loop, until it is interrupted."""
        gui, span_s = self._server.gui, max(until_ns - from_ns, FRAME_NS) / NS_PER_S
        playing = gui.add_checkbox("Play", True)
        first_s = (from_ns - zero_ns) / NS_PER_S
        clock = gui.add_slider("Seconds", first_s, first_s + span_s, FRAME_NS / NS_PER_S, first_s)
        rate = gui.add_slider("Rate", 0.1, 4.0, 0.1, 1.0)
        switches = {title: gui.add_checkbox(title, True) for title in self.nodes}
        before_s = time.monotonic()
        while True:
            time.sleep(FRAME_NS / NS_PER_S)
            now_s = time.monotonic()
            if playing.value and self._server.get_clients():
                clock.value = first_s + (clock.value - first_s + rate.value * (now_s - before_s)) % span_s
            before_s = now_s
            for title, switch in switches.items():
                self.nodes[title].visible = switch.value
            self.show(zero_ns + round(clock.value * NS_PER_S))
