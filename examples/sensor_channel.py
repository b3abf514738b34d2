import numpy as np

from surefoot.autonomy import Engine, Handover, Picture, Slew


class Shutter:
    """Sways on its own, and closes in bright light while it has a camera."""

    sensors = ({"type": "camera", "width": 64, "height": 64, "rate_hz": 5},)

    def __init__(self):
        self.handover, self.brightness = Handover(), 0.0
        self.angle = Slew(0.0, most_rate=1.0, most_acceleration=4.0)

    def see(self, picture):
        self.handover.see(picture.t_ns)
        self.brightness = picture.rgba[..., :3].mean() / 255

    def update(self, t_ns):
        baked = 0.2 * np.sin(t_ns / 1e9)
        self.angle.step(self.brightness if self.handover.autonomous(t_ns) else baked, 0.02)


def render(asset, camera, t_ns):
    return Picture(t_ns, camera.name, np.full((camera.height, camera.width, 4), 255, np.uint8))


for engine in (Engine(50, render), Engine(50)):
    engine.add(shutter := Shutter())
    for frame in range(150):
        engine.step(frame * 20_000_000)
    print(f"{shutter.angle.value:.1f}")  # 1.0, then 0.1
