from pathlib import Path

import numpy as np

from surefoot import GaitPlayback, Renderer, load_gaits
from surefoot.autonomy import Camera, Engine, Perception

STEP_S = 0.02


class Walker:
    """Plays the baked walk along x, and stands once its camera finds a hazard within 2 m."""

    sensors = (Camera(),)

    def __init__(self):
        self.position_m = np.array([0.0, 0.0, 1.2])
        self.heading_rad = 0.0
        self.perception = Perception(self.sensors[0])
        self.playback = GaitPlayback(load_gaits("greeter"))
        self.wanted_mps = 0.0

    def see(self, picture):
        percept = self.perception.perceive(picture, self.position_m, np.eye(3))
        is_blocked = percept.blind or any(percept.feet_m.real - self.position_m[0] < 2.0)
        self.wanted_mps = 0.0 if is_blocked else 0.4

    def update(self, t_ns):
        self.pose = self.playback.step(self.wanted_mps, 0.0, STEP_S)
        self.position_m[0] += self.playback.speed_mps * STEP_S


engine = Engine(1 / STEP_S, Renderer(Path(__file__).with_name("own-scenery.yaml")))
engine.add(walker := Walker())
for frame in range(750):
    engine.step(frame * 20_000_000)
print(f"It stands at x = {walker.position_m[0]:.1f} m.")
