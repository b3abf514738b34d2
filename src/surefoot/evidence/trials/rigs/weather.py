"""The depth camera on a walk in each weather, and the surface sensor through a frosty morning."""

import math
from collections.abc import Iterator

from surefoot.core.evidence.key import Sky
from surefoot.core.frame import SurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.records.terrain import DepthDegradation
from surefoot.core.site import Zone
from surefoot.core.units import to_ns
from surefoot.evidence.trials.rigs.proving_ground import ProvingGround, found
from surefoot.evidence.trials.rules.weather import DepthRow, FrostRow
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.zones import Area
from surefoot.sim.sensors.depth_camera import DepthCameraPart, TrueDepthNoise

WALK_S, SETTLING_S = 3.5, 0.5
MORNING_S, LOOK_EVERY_S = 3600.0, 120.0
WARMING_C = {False: (-3.0, 14.0), True: (-4.0, 2.5)}
"""From dawn to an hour later: in the sun, and in the shade."""


def depth(ground: ProvingGround) -> Iterator[DepthRow]:
    for sky in Sky if ground.subject.robot.sensors.depth else ():
        course = [ground.segment(ground.home, 6.0)]
        run = ground.run(("depth", sky), course, WALK_S, weather={sky.lower(): 1.0})
        camera = next(part for part in run.world.parts if isinstance(part, DepthCameraPart))
        true: dict[int, float] = {}
        while run.ending is None:
            run.tick()
            true |= {each.t_ns: each.multiplier for each in found(camera.truth(run.world), TrueDepthNoise)}
        for image in found(run.findings, DepthDegradation):
            if image.sample_ns >= to_ns(SETTLING_S) and math.isfinite(
                image.multiplier_m + true[image.sample_ns]
            ):
                yield DepthRow(
                    sky=sky, reference_multiplier=true[image.sample_ns], multiplier=image.multiplier_m
                )


def frost(ground: ProvingGround) -> Iterator[FrostRow]:
    """The zone is attested dry, looks dry, and the forecast mostly agrees."""
    sensor, policy = ground.subject.robot.sensors.surface, ground.subject.policy.terrain.condition
    if sensor is None:
        return
    zone = Zone(name="path", polygon=((0, 0), (1, 0), (0, 1)), ground=ground.home.ground)
    count, every = round(MORNING_S * sensor.rate_hz), max(round(LOOK_EVERY_S * sensor.rate_hz), 1)
    forecasts = (Condition.DRY, Condition.DRY, Condition.WET, Condition.FROZEN_POSSIBLE)
    for shaded, (dawn_c, later_c) in WARMING_C.items():
        ground.tell(f"frost in the {'shade' if shaded else 'sun'}")
        attestor = SurfaceConditionAttestor([Area(zone)], sensor, policy, 1)
        sigmas = (sensor.temperature_sigma_c, sensor.moisture_sigma)
        noise = ground.random("frost", shaded).normal(0.0, sigmas, (count, 2)).tolist()
        for index, (error_c, error) in enumerate(noise):
            true_c = dawn_c + (later_c - dawn_c) * index / count
            attestor.observe(
                SurfaceSample(to_ns(index / sensor.rate_hz), true_c + error_c, 0.05 + error), [0]
            )
            if index % every == 0:
                forecast = forecasts[index // every % len(forecasts)]
                sensed, hinted = attestor.judge(0).condition, attestor.judge(0, forecast).condition
                yield FrostRow(
                    shaded=shaded, reference_c=true_c, forecast=forecast, sensed=sensed, condition=hinted
                )
