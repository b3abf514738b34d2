"""The wrists' force sensors and the palms' touch sensors, each with its errors."""

import math
from typing import Any

import numpy as np

from surefoot.core.frame import TouchSample, WrenchSample
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, point_velocity, put, rotate, scale, sub, take, unrotate
from surefoot.core.robot.sensors import Touch, WristForceTorque
from surefoot.core.units import NS_PER_S, Array
from surefoot.sim.loads.load import SimulatedLoad
from surefoot.sim.loads.load_contact import PALM
from surefoot.sim.missions.channel import Noise, SensorChannel
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import TICK_NS, World

WRIST = np.dtype(
    [
        ("hand", "i8"),
        ("site", "i8"),
        ("link", "i8"),
        ("mass", "f8"),
        ("inertia", "f8", 3),
        ("velocity", "f8", 3),  # These three are as they were at the last sample.
        ("momentum", "f8", 3),
        ("impulse", "f8", 6),
        ("bias", "f8", 6),
        ("gain", "f8", 6),
    ]
)


class WristSensors(WorldPart):
    """A sensor reads what the load does to the palm, and the weight and inertia of the link that it is on."""

    def __init__(self, sensor: WristForceTorque, load: SimulatedLoad | None) -> None:
        self._sensor, self._load = sensor, load
        self._channel: SensorChannel[dict[str, WrenchSample]] = SensorChannel(sensor)
        self._last_ns = -TICK_NS

    def start(self, world: World) -> None:
        sensor, model, data, random = self._sensor, world.model, world.data, world.random("wrists")
        hands = {name: i for i, name in enumerate(("left_wrist", "right_wrist")) if name in world.sites}
        self._names, self._noise = list(hands), Noise(random, 24)
        wrists = np.zeros(len(hands), WRIST)
        for wrist, (name, hand) in zip(wrists, hands.items(), strict=True):
            link = model.site_bodyid[world.sites[name]]
            wrist["hand"], wrist["site"], wrist["link"] = hand, world.sites[name], link
            wrist["mass"], wrist["inertia"] = model.body_mass[link], model.body_inertia[link]
            wrist["bias"] = random.normal(0.0, np.repeat((sensor.force_bias_n, sensor.moment_bias_nm), 3))
            wrist["gain"] = random.normal(1.0, sensor.gain_error, 6)
        sizes = (
            (sensor.force_noise_n, sensor.moment_noise_nm),
            (sensor.force_drift_n, sensor.moment_drift_nm),
            (sensor.force_range_n, sensor.moment_range_nm),
        )
        palms = self._load.palms if self._load else np.zeros(2, PALM)
        poses = (
            data.site_xpos,
            data.site_xmat,
            data.xipos,
            data.ximat,
            data.cvel,
            data.subtree_com[world.base],
        )
        self._inputs = (wrists, palms, np.repeat(sizes, 3, axis=1), *poses, world.gravity_mps2)

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns = world.t_ns
        if self._names and self._channel.due(t_ns):
            first, last = np.empty(6), np.empty(6)
            _wrenches(*self._inputs, (t_ns - self._last_ns) / NS_PER_S, self._noise.draw(), first, last)
            self._last_ns, names = t_ns, self._names
            # With one wrist, the two names are the same and `first` is its reading.
            self._channel.post(
                t_ns, {names[-1]: WrenchSample(t_ns, last), names[0]: WrenchSample(t_ns, first)}
            )
        if arrived := self._channel.arrived(t_ns):
            samples.update(arrived)


@lean_kernel
def _wrenches(
    wrists: Any,
    palms: Any,
    sizes: Array,
    site_xpos: Array,
    site_xmat: Array,
    xipos: Array,
    ximat: Array,
    cvel: Array,
    origin: Array,
    gravity_mps2: float,
    elapsed_s: float,
    noise: Array,
    first: Array,
    last: Array,
) -> None:
    """The mean over the time since the last sample."""
    rate = 1.0 / elapsed_s
    for index in range(len(wrists)):
        wrist, reading = wrists[index], last if index else first
        palm, at, centre = palms[wrist.hand], take(site_xpos[wrist.site], 0), take(xipos[wrist.link], 0)
        velocity = point_velocity(cvel[wrist.link], take(origin, 0), centre)
        x, y, z = unrotate(ximat[wrist.link], take(cvel[wrist.link], 0))
        momentum = rotate(
            ximat[wrist.link], (wrist.inertia[0] * x, wrist.inertia[1] * y, wrist.inertia[2] * z)
        )
        specific = add(scale(sub(velocity, take(wrist.velocity, 0)), rate), (0.0, 0.0, gravity_mps2))
        own = scale(specific, -wrist.mass)
        push = scale(sub(take(palm.impulse, 0), take(wrist.impulse, 0)), rate)
        twist = sub(
            sub(take(palm.impulse, 3), take(wrist.impulse, 3)), sub(momentum, take(wrist.momentum, 0))
        )
        levers = add(cross(sub(centre, at), own), cross(sub(take(site_xpos[palm.site], 0), at), push))
        put(reading, 0, unrotate(site_xmat[wrist.site], add(own, push)))
        put(reading, 3, unrotate(site_xmat[wrist.site], add(levers, scale(twist, rate))))
        put(wrist.velocity, 0, velocity)
        put(wrist.momentum, 0, momentum)
        for axis in range(6):
            wrist.impulse[axis] = palm.impulse[axis]
            wrist.bias[axis] += sizes[1, axis] * math.sqrt(elapsed_s) * noise[12 * index + 6 + axis]
            value = wrist.gain[axis] * reading[axis] + wrist.bias[axis]
            value += sizes[0, axis] * noise[12 * index + axis]
            reading[axis] = min(max(value, -sizes[2, axis]), sizes[2, axis])


class TouchSensors(WorldPart):
    def __init__(self, sensor: Touch, load: SimulatedLoad | None) -> None:
        self._sensor, self._load = sensor, load
        self._channel: SensorChannel[list[TouchSample]] = SensorChannel(sensor)
        self._last_ns, self._slid_m = -TICK_NS, [0.0, 0.0]

    def start(self, world: World) -> None:
        random = world.random("touch")
        self._bias_n = random.normal(0.0, self._sensor.grip_bias_n, 2).tolist()
        self._noise = Noise(random, 4)
        palms = self._load.palms if self._load else np.zeros(2, PALM)
        self._grip, self._slid = palms["grip"], palms["slid"]

    def sense(self, world: World, samples: dict[str, Any]) -> None:
        t_ns, sensor = world.t_ns, self._sensor
        if self._channel.due(t_ns):
            noise, grip, slid = self._noise.draw().tolist(), self._grip.tolist(), self._slid.tolist()
            rate = NS_PER_S / (t_ns - self._last_ns)
            pair = [
                TouchSample(
                    t_ns,
                    grip[hand] + self._bias_n[hand] + sensor.grip_noise_n * noise[hand],
                    abs((slid[hand] - self._slid_m[hand]) * rate + sensor.slip_noise_mps * noise[2 + hand]),
                )
                for hand in (0, 1)
            ]
            self._last_ns, self._slid_m = t_ns, slid
            self._channel.post(t_ns, pair)
        if arrived := self._channel.arrived(t_ns):
            samples["left_touch"], samples["right_touch"] = arrived
        self.idle_until_ns = self._channel.wake_ns()
