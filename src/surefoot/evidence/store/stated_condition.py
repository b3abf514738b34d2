"""The condition that the guard would find in an area, given a stated weather and no robot standing there.

`admit`, `limits` and `trials plan` get it from the guard's own attestor, fed by the source that the area has.
"""

import math
from dataclasses import replace
from datetime import UTC, datetime

from surefoot.core.frame import FixedSurfaceSample, SurfaceSample
from surefoot.core.kinds import Condition
from surefoot.core.policy.terrain import ConditionPolicy
from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import SurfaceSensor
from surefoot.core.site import Site
from surefoot.guard.gates.inspector import made_up_inspector, signed_inspection
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.surface_sources import StandIns, SurfaceSource, surface_source
from surefoot.guard.terrain.zones import Area

MILD_C = 15.0


def attestor_told(
    robot: Robot,
    site: Site,
    area: Area,
    policy: ConditionPolicy,
    temperature_c: float = MILD_C,
    wet: bool = False,
) -> SurfaceConditionAttestor:
    """An attestor of that one area, whose source has just reported this weather. NaN is a failed reading."""
    stand_ins = StandIns.of(site)
    sensor = robot.sensors.surface
    source = surface_source(sensor, stand_ins, area)
    if source is SurfaceSource.INDOOR and (wet or temperature_c != MILD_C):
        # The robot would not know, but whoever states it wants the limits for it.
        sensor = SurfaceSensor()
    inspector = made_up_inspector() if source is SurfaceSource.INSPECTION else None
    if inspector:
        stand_ins = replace(stand_ins, inspector_keys=frozenset((inspector[0],)))
    attestor = SurfaceConditionAttestor(
        [replace(area, parent=None)], sensor, policy, site.map_version, stand_ins
    )
    if sensor is not None:
        attestor.observe(SurfaceSample(0, temperature_c, float(wet)), [0])
    elif fixed := stand_ins.sensor_for(area):
        attestor.observe_fixed(FixedSurfaceSample(0, fixed.name, temperature_c, float(wet)))
    elif inspector and math.isfinite(temperature_c):
        inspection = signed_inspection(
            inspector,
            datetime.fromtimestamp(0, UTC),
            site=site.name,
            zones=(area.name,),
            found=str(Condition.WET if wet else Condition.DRY),
            temperature_c=temperature_c,
        )
        attestor.inspect(inspection.sample(0, 0.0))
    return attestor
